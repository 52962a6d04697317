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
	// viewStep finds three things in a compiled template.
	viewStep = regexp.MustCompile(
		`function (\w+_Template)\(` + // the start of a view's function
			`|\b(\w+_Template)\b` + // a use of another view
			`|ɵɵ(?:domE|e)lement(?:Start)?(?:\(\d+, "[^"]+"[^)]*\))+`, // a statement that makes elements
	)
	madeTag = regexp.MustCompile(`\(\d+, "([^"]+)"`)
)

// inAngular finds the instruction that made the element.
func (s *Subject) inAngular(stack []browser.CallSite) (Location, bool) {
	isTemplate := func(frame browser.CallSite) bool { return strings.HasSuffix(frame.Function, "_Template") }
	i := slices.IndexFunc(stack, isTemplate)
	if i < 0 {
		return Location{}, false
	}
	frame := stack[i]
	text, offset, ok := s.generated(frame)
	if !ok {
		return Location{}, false
	}

	var made written
	if strings.Contains(frame.Script.URL, "/@ng/component") {
		made = s.inHotUpdate(text, offset)
	} else {
		made = s.inChain(frame, text, offset)
	}
	if made.tag == nil {
		return Location{}, false
	}

	// A host may seem to conflict, since the text that it was given lies deeper in it.
	fit, ok := markup.Compare(made.tag, s.chain[:1])
	if !ok || fit.Conflicts > 0 && s.up == 0 {
		return Location{}, false
	}
	return Location{Site: made.place().site(), Via: viaCreation, Confidence: made.confidence()}, true
}

// inChain handles `elementStart(0, "a")(1, "b")`, all of which maps to the first tag.
func (s *Subject) inChain(frame browser.CallSite, text string, offset int) written {
	lineStart := strings.LastIndexByte(text[:offset], '\n') + 1
	before := text[lineStart:offset]
	frame.Column = len(before) - len(strings.TrimLeft(before, " "))
	first, ok := s.original(frame)
	if !ok {
		return written{}
	}

	tags := slices.DeleteFunc(slices.Clone(first.tags()), func(tag *markup.Tag) bool { return tag.End <= first.offset })
	throughOwnCall := text[lineStart:min(len(text), offset+8)]
	earlierCalls := len(chainedCall.FindAllString(throughOwnCall, -1))
	if earlierCalls >= len(tags) {
		return written{}
	}
	return written{file: first.file, tag: tags[earlierCalls]}
}

// instruction makes one element. It spans the offsets from start to end of a compiled template.
type instruction struct {
	tag        string
	start, end int
}

// instructionsOf lists those of a compiled template. With each view put where it is used,
// they are in the order of the template's tags.
func instructionsOf(text string) []instruction {
	views := map[string][]instruction{}
	current := ""
	for _, span := range viewStep.FindAllStringIndex(text, -1) {
		step := text[span[0]:span[1]]
		groups := viewStep.FindStringSubmatch(step)
		declared, used := groups[1], groups[2]

		switch {
		case declared != "":
			current = declared
		case used != "":
			// A view is declared before its one use.
			inner := views[used]
			delete(views, used)
			views[current] = append(views[current], inner...)
		default:
			views[current] = append(views[current], instructionsIn(step, span[0])...)
		}
	}
	return views[current]
}

func instructionsIn(statement string, offset int) []instruction {
	var all []instruction
	start := offset
	for _, call := range madeTag.FindAllStringSubmatchIndex(statement, -1) {
		end := offset + call[1]
		all = append(all, instruction{tag: statement[call[2]:call[3]], start: start, end: end})
		start = end
	}
	return all
}

// inHotUpdate goes by the order of the instructions, since the map of an update describes generated code.
func (s *Subject) inHotUpdate(text string, offset int) written {
	instructions := instructionsOf(text)
	own := slices.IndexFunc(instructions, func(i instruction) bool { return i.start <= offset && offset < i.end })
	if own < 0 {
		return written{}
	}

	for _, f := range s.componentFiles() {
		tags := slices.DeleteFunc(slices.Clone(f.tags()), func(tag *markup.Tag) bool { return !tag.IsElement() })
		if slices.EqualFunc(
			tags,
			instructions,
			func(tag *markup.Tag, i instruction) bool { return tag.Name == i.tag },
		) {
			return written{file: f, tag: tags[own]}
		}
	}
	return written{}
}

// host finds the tag of a component's host element, which is that component's call site.
func (s *Subject) host(c claim) (place, bool) {
	if c.Up >= len(s.chain) {
		return place{}, false
	}
	handle, err := s.relative(c.Up, itself)
	if !s.could("the element's ancestors", err) {
		return place{}, false
	}

	above := Subject{
		query:   s.query,
		Element: s.Element,
		Handle:  handle,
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
