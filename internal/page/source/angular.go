package source

import (
	"regexp"
	"slices"
	"strings"

	"sightline/browser"
	"sightline/internal/page/source/markup"
)

var (
	chainedCall = regexp.MustCompile(`\)\(\d+, "`)
	// In a compiled template: the start of a view's function, a use of another view, or a statement that makes elements.
	viewStep = regexp.MustCompile(
		`function (\w+_Template)\(|\b(\w+_Template)\b|ɵɵ(?:domE|e)lement(?:Start)?(?:\(\d+, "[^"]+"[^)]*\))+`,
	)
	madeTag = regexp.MustCompile(`\(\d+, "([^"]+)"`)
)

// inAngular finds the instruction that made the element.
func (s *Subject) inAngular(stack []browser.CallSite) (Location, bool) {
	for _, frame := range stack {
		if !strings.HasSuffix(frame.Function, "_Template") {
			continue
		}
		text, offset, ok := s.generated(frame)
		if !ok {
			break
		}
		find := s.inChain
		if strings.Contains(frame.Script.URL, "/@ng/component") {
			find = s.inHotUpdate
		}
		f, tag := find(frame, text, offset)
		if tag == nil {
			break
		}
		fit, ok := markup.Compare(tag, s.chain[:1])
		return Location{
				Site:       place{f, tag.Start}.site(),
				Via:        "creation-stack",
				Confidence: certainty(f),
			}, ok &&
				(fit.Conflicts == 0 || s.up > 0) // the text that a host was given lies deeper in it
	}
	return Location{}, false
}

// inChain handles `elementStart(0, "a")(1, "b")`, all of which maps to the first tag.
func (s *Subject) inChain(frame browser.CallSite, text string, offset int) (*file, *markup.Tag) {
	start := strings.LastIndexByte(text[:offset], '\n') + 1
	frame.Column = len(text[start:offset]) - len(strings.TrimLeft(text[start:offset], " "))
	at, ok := s.original(frame)
	if !ok {
		return nil, nil
	}
	tags := slices.DeleteFunc(slices.Clone(at.tags()), func(tag *markup.Tag) bool { return tag.End <= at.offset })
	if skipped := len(chainedCall.FindAllString(text[start:min(len(text), offset+8)], -1)); skipped < len(tags) {
		return at.file, tags[skipped]
	}
	return nil, nil
}

// inHotUpdate needs no map, as that of an update describes generated code. With each view put where it is used,
// the instructions are in the order of the template's tags.
func (s *Subject) inHotUpdate(_ browser.CallSite, text string, offset int) (*file, *markup.Tag) {
	type made struct {
		tag  string
		here bool
	}
	views, current := map[string][]made{}, ""
	for _, step := range viewStep.FindAllStringSubmatchIndex(text, -1) {
		if step[2] >= 0 {
			current = text[step[2]:step[3]]
		} else if step[4] >= 0 { // a view is declared before its one use
			used := text[step[4]:step[5]]
			inner := views[used]
			delete(views, used)
			views[current] = append(views[current], inner...)
		}
		from := step[0]
		for _, call := range madeTag.FindAllStringSubmatchIndex(text[step[0]:step[1]], -1) {
			to := step[0] + call[1]
			views[current], from = append(
				views[current],
				made{text[step[0]+call[2] : step[0]+call[3]], from <= offset && offset < to},
			), to
		}
	}
	here := slices.IndexFunc(views[current], func(m made) bool { return m.here })
	for _, f := range s.componentFiles() {
		tags := slices.DeleteFunc(slices.Clone(f.tags()), func(tag *markup.Tag) bool { return !tag.IsElement() })
		if here >= 0 &&
			slices.EqualFunc(tags, views[current], func(tag *markup.Tag, m made) bool { return tag.Name == m.tag }) {
			return f, tags[here]
		}
	}
	return nil, nil
}

// host finds the tag of a component's host element, which is that component's call site.
func (s *Subject) host(c claim) (place, bool) {
	if c.Up >= len(s.chain) {
		return place{}, false
	}
	handle, err := s.element.Document.Element(s.ctx, "shape.relative", s.element.Ref, s.up+c.Up, -1)
	if err != nil {
		return place{}, false
	}
	above := Subject{
		query:   s.query,
		element: s.element,
		handle:  handle,
		chain:   s.chain[c.Up:],
		up:      s.up + c.Up,
		hints:   hints{Framework: "angular", File: c.File},
	}
	found, ok := above.unaided()
	if !ok || found.Confidence == Ambiguous {
		return place{}, false
	}
	at, ok := s.placeOf(found.Site)
	if ok && found.Confidence != Exact {
		at.file = at.unconfirmed()
	}
	return at, ok
}
