package source

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sightline/browser"
	"sightline/internal/page/source/markup"
)

// byClaims returns the first of the framework's claims that holds, with the later ones as its call sites.
// For an element of a library that is the app's own use of the component, and own is false.
func (s *Subject) byClaims() (found Location, own bool) {
	var ownFile *file
	var inherited Location
	for _, c := range s.hints.Sites {
		if len(found.UsedAt) == maxUsedAt || found.Line != 0 && !c.Call {
			if own && !c.Call {
				found.Component = cmp.Or(found.Component, plain(c.Component))
			}
			continue
		}
		s.tie = nil
		at, ok := s.verify(c)
		if !c.Call && c.Via != "attribute" {
			ownFile = s.named
		}
		if !ok {
			continue
		}
		site := at.site()
		site.Component = plain(c.Component)
		here := Location{Site: site, Via: plain(c.Via), Confidence: certainty(at.file)}
		if s.tie != nil {
			here.Confidence, here.Candidates = Ambiguous, s.tie
		}
		switch tag := markup.At(at.tags(), at.text, at.offset); {
		case found.Line != 0:
			found.UsedAt = append(found.UsedAt, site)
		case c.Via == "attribute" && tag != nil && !strings.EqualFold(tag.Name, s.chain[0].Tag):
			// A component hands its own attribute down to its root element, over the element's.
			inherited, inherited.Confidence, s.named = here, Matched, nil
		default:
			found, own = here, !c.Call
		}
	}
	s.named = ownFile
	if found.Line == 0 {
		return inherited, false
	} else if !own && s.hints.Framework == "preact" {
		found.Confidence = Matched // nothing tells a library's element from a clone of the app's
	}
	return found, own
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
	f, _ := s.open(pathOf(c.File, ""), nil)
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
	var ok bool
	c.Line, ok = preprocessedLine(f, c)
	if !ok {
		return place{}, false
	}
	// Tools disagree on whether columns count from 0, and some give none.
	for _, column := range []int{c.Column - 1, c.Column} {
		offset, ok := offsetOf(f.text, c.Line-1, max(column, 0))
		if line, _, _ := strings.Cut(
			f.text[offset:],
			"\n",
		); ok && c.Column == 0 &&
			strings.Count(line, "<"+s.chain[0].Tag) == 1 {
			offset += strings.Index(line, "<"+s.chain[0].Tag)
		}
		if at, found := s.tagAt(place{f, offset}, c); ok && found && (c.Call || !s.outdated(at)) {
			return at, true
		}
	}
	return place{}, false
}

// outdated catches a position from before an edit, where no map vouches for it. The sign is that another tag fits and this one does not.
func (s *Subject) outdated(at place) bool {
	tag := markup.At(at.tags(), at.text, at.offset)
	if tag == nil || !tag.IsElement() {
		return false
	}
	claimed, _ := markup.Compare(tag, s.chain[:1])
	best, fit := markup.Best(at.tags(), s.chain[:1])
	return claimed.Conflicts > 0 && len(best) > 0 && fit.Conflicts == 0 && fit.Evidence > claimed.Evidence
}

var vnodeFactory = regexp.MustCompile(`^_?create\w*(?:VNode|Block)`)

func (s *Subject) inStack(stack []browser.CallSite, c claim) (place, bool) {
	// The frames of the framework's own factories come first. Beyond those lies whatever happened to be rendering.
	reach := 4
	for _, frame := range stack {
		if !vnodeFactory.MatchString(frame.Function) {
			reach--
		}
		at, mapped := s.original(frame)
		if mapped {
			if at, ok := s.tagAt(at, c); ok && (at.onDisk || c.Call || !s.outdated(at)) {
				return at, true
			}
		}
		if written, ok := s.compiledClaim(frame); ok {
			written.Call = c.Call
			return s.verify(written)
		} else if mapped || reach == 0 {
			break
		}
	}
	return place{}, false
}

var sourceArgument = regexp.MustCompile(`lineNumber: (\d+),\s*columnNumber: (\d+)\s*\},\s*[\w ]+$`)

// compiledClaim reads the position that a development build passes to jsxDEV, for webpack's modes whose maps lack columns or are absent.
func (s *Subject) compiledClaim(frame browser.CallSite) (claim, bool) {
	if s.hints.Framework != "react" || s.named == nil {
		return claim{}, false
	}
	text, offset, ok := s.generated(frame)
	if !ok || !strings.HasSuffix(text[:offset], "jsxDEV)") {
		return claim{}, false
	}
	arguments := parenthesized(text[offset:])
	found := sourceArgument.FindStringSubmatch(arguments[max(0, len(arguments)-200):])
	name := fileNameOf(text[:offset], arguments)
	if found == nil || name == "" {
		return claim{}, false
	}
	line, _ := strconv.Atoi(found[1])
	column, _ := strconv.Atoi(found[2])
	return claim{File: name, Line: line, Column: column}, true
}

// fileNameOf finds the file of a call: SWC writes it among the arguments, and Babel once above.
func fileNameOf(before, arguments string) string {
	for _, in := range [][2]string{{arguments, `fileName: "`}, {before, `_jsxFileName = "`}} {
		if at := strings.LastIndex(in[0], in[1]); at >= 0 {
			name, _, _ := strings.Cut(in[0][at+len(in[1]):], `"`)
			return name
		}
	}
	return ""
}

// parenthesized returns the code up to the bracket that closes its first one.
func parenthesized(code string) string {
	depth, quote := 0, byte(0)
	for i := 0; i < len(code); i++ {
		switch c := code[i]; {
		case c == '\\':
			i++
		case quote != 0:
			if c == quote || c == '\n' && quote != '`' {
				quote = 0
			}
		case c == '"' || c == '\'' || c == '`':
			quote = c
		case c == '(':
			depth++
		case c == ')':
			depth--
			if depth == 0 {
				return code[:i]
			}
		}
	}
	return ""
}

// An element can be made by a call as well as by a tag.
var factoryCall = regexp.MustCompile(
	"^(?:[\\w$]+\\.)*(?:createElement(?:NS)?|h|jsxs?)\\(\\s*(?:[\"'][^\"']*/[^\"']*[\"'],\\s*)?[\"'`]?([\\w.$-]+)",
)

// factoryAt returns the start of such a call at a place, and its first argument.
func factoryAt(at place) (start place, argument string) {
	for at.offset > 0 && strings.ContainsRune("abcdefghijklmnopqrstuvwxyzENRS.", rune(at.text[at.offset-1])) {
		at.offset-- // V8 points at the method's name, and a map may point at its object
	}
	if call := factoryCall.FindStringSubmatch(at.text[at.offset:min(len(at.text), at.offset+200)]); call != nil {
		return at, call[1]
	}
	return at, ""
}

func (s *Subject) tagAt(at place, c claim) (place, bool) {
	if start, made := factoryAt(at); made != "" {
		return start, c.Call || strings.EqualFold(made, s.chain[0].Tag)
	}
	tag := markup.At(at.tags(), at.text, at.offset)
	if tag == nil {
		return at, false
	}
	at.offset = tag.Start
	switch {
	case slices.Contains([]string{"slot", "template"}, tag.Name):
		return at, !c.Call && tag.Name == s.chain[0].Tag
	case c.Call:
		return at, !tag.IsElement() || strings.Contains(tag.Name, "-") ||
			s.hints.Framework == "vue" && tag.Name != s.chain[0].Tag
	case c.Via == "attribute" && strings.Contains(tag.Name, "-"):
		return at, true
	case !tag.IsElement(): // <Tag> and <component :is> choose their element when they run
		return at, c.Via != "svelte" || strings.HasPrefix(tag.Name, "svelte:")
	}
	id, literal := tag.Attributes["id"]
	return at, strings.EqualFold(tag.Name, s.chain[0].Tag) &&
		(!literal || s.hints.Framework != "" || id == s.chain[0].Attributes["id"])
}
