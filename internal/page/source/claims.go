package source

import (
	"cmp"
	"regexp"
	"strings"

	"sightline/browser"
	"sightline/internal/page/source/markup"
)

// byClaims returns the first of the framework's claims that holds, with the later ones as its call sites.
// For an element of a library that is the app's own use of the component, and isOwnTag is false.
func (s *Subject) byClaims() (found Location, isOwnTag bool) {
	var ownFile *file
	var handedDown Location
	for _, c := range s.hints.Sites {
		isPlaced := found.Line != 0
		if isOwnTag && !c.Call {
			found.Component = cmp.Or(found.Component, safeName(c.Component))
		}
		if len(found.UsedAt) == maxUsedAt || isPlaced && !c.Call {
			continue
		}

		s.tie = nil
		at, ok := s.verify(c)
		if !c.Call && c.Via != viaAttribute {
			ownFile = s.named
		}
		if !ok {
			continue
		}

		here := s.locationOf(c, at)
		switch {
		case isPlaced:
			found.UsedAt = append(found.UsedAt, here.Site)
		case c.Via == viaAttribute && s.isOtherTag(at):
			// A component hands its own attribute down to its root element, over the element's.
			handedDown = here
			handedDown.Confidence = Matched
			s.named = nil
		default:
			found = here
			isOwnTag = !c.Call
		}
	}
	s.named = ownFile

	if found.Line == 0 {
		return handedDown, false
	}
	if !isOwnTag && s.hints.Framework == "preact" {
		found.Confidence = Matched // nothing tells a library's element from a clone of the app's
	}
	return found, isOwnTag
}

// locationOf describes the place of the claim that has just been verified.
func (s *Subject) locationOf(c claim, at place) Location {
	found := Location{Site: at.site(), Via: safeName(c.Via), Confidence: at.confidence()}
	found.Component = safeName(c.Component)
	if s.tie != nil {
		found.Confidence = Ambiguous
		found.Candidates = s.tie
	}
	return found
}

func (s *Subject) isOtherTag(at place) bool {
	tag := at.tag()
	return tag != nil && !strings.EqualFold(tag.Name, s.shape().Tag)
}

// verify checks that the expected tag stands where a claim says.
func (s *Subject) verify(c claim) (place, bool) {
	if c.Up > 0 {
		return s.host(c)
	}
	for _, index := range c.Stacks {
		if at, ok := s.inStack(s.hints.stack(index), c); ok {
			return at, true
		}
	}

	if c.File == "" {
		return place{}, false
	}
	f := s.openNamed(c.File)
	if f == nil {
		return place{}, false
	}
	if c.Names != nil {
		return s.useOf(f, c)
	}

	s.named = cmp.Or(s.named, f)
	if c.Via == "astro" {
		return s.astroTag(f, c)
	}
	return s.atClaimedPosition(f, c)
}

func (s *Subject) atClaimedPosition(f *file, c claim) (place, bool) {
	line, ok := preprocessedLine(f, c)
	if !ok {
		return place{}, false
	}

	// Tools disagree on whether columns count from 0, and some give none.
	for _, column := range []int{c.Column - 1, c.Column} {
		at, ok := f.atPosition(line-1, max(column, 0))
		if !ok {
			continue
		}
		opening := "<" + s.shape().Tag
		if c.Column == 0 && strings.Count(at.restOfLine(), opening) == 1 {
			at.offset += strings.Index(at.restOfLine(), opening)
		}

		at, ok = s.tagAt(at, c)
		if ok && (c.Call || !s.outdated(at)) {
			return at, true
		}
	}
	return place{}, false
}

// outdated catches a position from before an edit, where no map vouches for it.
// The sign is that another tag fits and this one does not.
func (s *Subject) outdated(at place) bool {
	tag := at.tag()
	if tag == nil || !tag.IsElement() {
		return false
	}
	claimed, _ := markup.Compare(tag, s.chain[:1])
	if claimed.Conflicts == 0 {
		return false
	}
	best, fit := markup.Best(at.tags(), s.chain[:1])
	return len(best) > 0 && fit.Conflicts == 0 && fit.Evidence > claimed.Evidence
}

var vnodeFactory = regexp.MustCompile(`^_?create\w*(?:VNode|Block)`)

func (s *Subject) inStack(stack []browser.CallSite, c claim) (place, bool) {
	// The frames of the framework's own factories come first. Beyond those lies whatever happened to be rendering.
	framesLeft := 4
	for _, frame := range stack {
		if !vnodeFactory.MatchString(frame.Function) {
			framesLeft--
		}

		at, isInProject := s.original(frame)
		if isInProject {
			at, ok := s.tagAt(at, c)
			if ok && (at.onDisk || c.Call || !s.outdated(at)) {
				return at, true
			}
		}

		if compiled, ok := s.compiledClaim(frame); ok {
			compiled.Call = c.Call
			return s.verify(compiled)
		}
		if isInProject || framesLeft == 0 {
			break
		}
	}
	return place{}, false
}

// factoryCall captures the tag that a call makes an element of. An optional namespace comes before it.
var factoryCall = regexp.MustCompile(
	`^(?:[\w$]+\.)*(?:createElement(?:NS)?|h|jsxs?)\(\s*` + `(?:["'][^"']*/[^"']*["'],\s*)?` + "[\"'`]?([\\w.$-]+)",
)

// factoryAt returns the start of such a call at a place, and its tag, which is empty if there is no such call.
func factoryAt(at place) (start place, tag string) {
	// V8 points at the method's name, and a map may point at its object.
	const lettersOfCallees = "abcdefghijklmnopqrstuvwxyzENRS."
	at.offset = len(strings.TrimRight(at.text[:at.offset], lettersOfCallees))

	call := factoryCall.FindStringSubmatch(at.ahead(200))
	if call == nil {
		return at, ""
	}
	return at, call[1]
}

// tagAt moves a place to the start of the tag or the call there, and says whether that fits a claim.
func (s *Subject) tagAt(at place, c claim) (place, bool) {
	if start, made := factoryAt(at); made != "" {
		return start, c.Call || strings.EqualFold(made, s.shape().Tag)
	}
	tag := at.tag()
	if tag == nil {
		return at, false
	}
	if c.Call {
		return at.placeAt(tag.Start), s.mayBeUse(tag)
	}
	return at.placeAt(tag.Start), s.mayBeOwnTag(tag, c.Via)
}

func isPlaceholder(tag *markup.Tag) bool { return tag.Name == "slot" || tag.Name == "template" }

// mayBeUse reports a tag that may be the use of a component.
func (s *Subject) mayBeUse(tag *markup.Tag) bool {
	if isPlaceholder(tag) {
		return false
	}
	// In Vue, a component's name may look like an element's.
	return !isPlainElement(tag) || s.hints.Framework == "vue" && tag.Name != s.shape().Tag
}

// mayBeOwnTag reports a tag that may have made the subject.
func (s *Subject) mayBeOwnTag(tag *markup.Tag, via string) bool {
	switch {
	case isPlaceholder(tag):
		return tag.Name == s.shape().Tag
	case via == viaAttribute && strings.Contains(tag.Name, "-"):
		return true
	case !tag.IsElement():
		// <Tag> and <component :is> choose their element when they run.
		return via != "svelte" || strings.HasPrefix(tag.Name, "svelte:")
	case !strings.EqualFold(tag.Name, s.shape().Tag):
		return false
	}

	id, hasID := tag.Attributes["id"]
	return !hasID || s.hints.Framework != "" || id == s.shape().Attributes["id"]
}
