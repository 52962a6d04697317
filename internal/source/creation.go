package source

import (
	"regexp"
	"slices"
	"strings"

	"sightline/browser"
	"sightline/internal/source/markup"
)

// A template's tag follows the call that uses it within this many bytes.
const templateReach = 400

// byCreation starts from the stack that the browser recorded when the element was created.
func (s *Subject) byCreation() (Location, bool) {
	stack, err := s.handle.CreationStack(s.ctx)
	if err != nil || s.hints.Production || slices.Contains([]string{"react", "vue", "preact"}, s.hints.Framework) && len(stack) > 0 {
		return Location{}, false // these make every element deep in their own code
	} else if len(stack) == 0 {
		return s.inStaticHTML()
	}
	for _, frame := range stack {
		at, ok := s.original(frame)
		if !ok {
			continue
		} else if s.hints.Framework == "angular" {
			return s.inAngularChain(at, frame)
		}
		start := at.offset
		for start > 0 && strings.ContainsRune("abcdefghijklmnopqrstuvwxyzEN.", rune(at.text[start-1])) {
			start-- // V8 points at the method's name, and a map may point at its object
		}
		if call := factoryCall.FindStringSubmatch(at.text[start:min(len(at.text), start+200)]); call != nil {
			if strings.EqualFold(call[1], s.chain[0].Tag) {
				return Location{Site: place{at.file, start}.site(), Via: "creation-stack", Confidence: certainty(at.file)}, true
			}
			continue // a helper that is told which tag to make, so its caller is the place
		}
		if found, ok := s.inTemplate(at, stack); ok {
			return found, true
		}
		line, _, _ := strings.Cut(at.text[at.offset:], "\n")
		if strings.Contains(strings.ReplaceAll(line, "'", `"`), `("`+s.chain[0].Tag+`"`) {
			return Location{Site: at.site(), Via: "creation-stack", Confidence: Matched}, true
		}
		break
	}
	return Location{}, false
}

// inTemplate handles elements that one call made together, by cloning a template or by setting innerHTML.
func (s *Subject) inTemplate(at place, stack []browser.CallSite) (Location, bool) {
	depth := 0
	for ; depth+1 < len(s.chain); depth++ {
		parent, err := s.element.Document.Element(s.ctx, "shape.ancestor", s.element.Ref, depth+1)
		if err != nil {
			break
		}
		theirs, _ := parent.CreationStack(s.ctx)
		if !slices.EqualFunc(stack, theirs, func(a, b browser.CallSite) bool {
			return a.Script.Is(b.Script) && a.Line == b.Line && a.Column == b.Column
		}) {
			break
		}
	}
	tags := at.tags()
	first := slices.IndexFunc(tags, func(tag *markup.Tag) bool { return tag.End > at.offset })
	if first < 0 || tags[first].Start > at.offset+templateReach {
		return Location{}, false
	}
	roots := []*markup.Tag{tags[first]}
	if tags[first].Start != at.offset {
		// A string may hold several tags side by side, and all of them come from this one call.
		end := tags[first].Start + strings.IndexByte(at.text[tags[first].Start:]+"`", '`')
		for _, tag := range tags[first+1:] {
			if tag.Parent == tags[first].Parent && tag.Start < end && strings.Contains(at.text[at.offset:tags[first].Start], "`") {
				roots = append(roots, tag)
			}
		}
	}
	var candidates []*markup.Tag
	for _, root := range roots {
		if strings.EqualFold(root.Name, s.chain[depth].Tag) {
			candidates = append(candidates, markup.Descendants(root, depth)...)
		}
	}
	if s.hints.Framework == "solid" && depth > 0 { // what an expression inserts has a template of its own
		candidates = slices.DeleteFunc(candidates, func(tag *markup.Tag) bool { return tag.Optional })
	}
	best, fit := markup.Best(candidates, s.chain[:depth+1])
	if len(best) == 0 || fit.Conflicts > 0 && tags[first].Start != at.offset {
		return Location{}, false
	}
	found := located(best, func(*markup.Tag) *file { return at.file }, "creation-stack")
	if len(best) == 1 && fit.Conflicts == 0 {
		found.Confidence = certainty(at.file)
	}
	found.Component = componentAround(at)
	return found, true
}

var componentStart = regexp.MustCompile(`(?m)^(?:export\s+)?(?:default\s+)?(?:async\s+)?(?:function|const|class)\s+(\w+)`)

// componentAround names the top-level declaration that holds a place, if it is written as a component's.
func componentAround(at place) string {
	declared := componentStart.FindAllStringSubmatch(at.text[:at.offset], -1)
	if len(declared) == 0 || declared[len(declared)-1][1][0] > 'Z' {
		return ""
	}
	return plain(declared[len(declared)-1][1])
}

var chainedCall = regexp.MustCompile(`\)\(\d+, "`)

// inAngularChain handles `elementStart(0, "a")(1, "b")`, all of which maps to the first tag.
func (s *Subject) inAngularChain(at place, frame browser.CallSite) (Location, bool) {
	info, err := frame.Script.Info(s.ctx)
	if err != nil {
		return Location{}, false
	}
	text := s.scriptText(frame.Script, info)
	offset, ok := offsetOf(text, frame.Line, frame.Column)
	tags := at.tags()
	first := slices.IndexFunc(tags, func(tag *markup.Tag) bool { return tag.End > at.offset })
	if !ok || first < 0 {
		return Location{}, false
	}
	first += len(chainedCall.FindAllString(text[strings.LastIndexByte(text[:offset], '\n')+1:min(len(text), offset+8)], -1))
	if first >= len(tags) {
		return Location{}, false
	}
	fit, ok := markup.Compare(tags[first], s.chain)
	return Location{Site: place{at.file, tags[first].Start}.site(), Via: "creation-stack", Confidence: certainty(at.file)}, ok && fit.Conflicts == 0
}

// inStaticHTML handles an element that the parser made, by finding it in the tree of the page's file.
func (s *Subject) inStaticHTML() (Location, bool) {
	for _, f := range s.servedFiles(s.address) {
		if !strings.Contains(f.name, ".htm") {
			continue
		}
		best, fit := markup.Best(f.tree(), s.chain)
		// A server may answer with a page of its own making, which has only its outline in common with this file.
		if len(best) == 0 || fit.Conflicts > 0 && fit.Evidence < 6*fit.Conflicts+len(s.chain) && (!fit.Placed || fit.Conflicts > 1) {
			continue
		}
		found := located(best, func(*markup.Tag) *file { return f }, "html")
		if len(best) == 1 && fit.Placed && fit.Conflicts == 0 && s.element.Document.Traced() {
			found.Confidence = Exact
		}
		return found, true
	}
	return Location{}, false
}
