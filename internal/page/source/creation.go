package source

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"sightline/browser"
	"sightline/internal/page/source/markup"
)

const (
	// A template's tag follows the call that uses it within this many bytes.
	templateReach = 400
	// Each twin that is asked about costs a few round trips.
	maxTwins = 40
)

// byCreation starts from the stack that the browser recorded when the element was created.
func (s *Subject) byCreation(stack []browser.CallSite) (Location, bool) {
	if s.hints.Production {
		return Location{}, false
	}
	switch s.hints.Framework {
	case "react", "vue", "preact":
		return Location{}, false // these make every element deep in their own code
	case "angular":
		return s.inAngular(stack)
	case "solid":
		return s.inSolid(stack)
	}

	for _, frame := range stack {
		at, ok := s.original(frame)
		if !ok {
			continue
		}

		start, made := factoryAt(at)
		if strings.EqualFold(made, s.shape().Tag) {
			return Location{Site: start.site(), Via: viaCreation, Confidence: at.confidence()}, true
		}
		if made != "" {
			continue // a helper that is told which tag to make, so its caller is the place
		}

		call := strings.ReplaceAll(at.restOfLine(), "'", `"`)
		if strings.Contains(call, `("`+s.shape().Tag+`"`) {
			return Location{Site: at.site(), Via: viaCreation, Confidence: Matched}, true
		}
		return s.inTemplate(at.file, stringRoots(at), stack)
	}
	return Location{}, false
}

var scriptFile = regexp.MustCompile(`\.(?:[cm]?[jt]s|html?)$`)

// stringRoots lists the outermost tags in the strings of the statement at a place.
func stringRoots(at place) []*markup.Tag {
	tags := at.tags()
	index := slices.IndexFunc(tags, func(tag *markup.Tag) bool { return tag.Start >= at.offset })
	if index < 0 || !scriptFile.MatchString(at.name) {
		return nil
	}
	first := tags[index]
	if first.Start > at.offset+templateReach {
		return nil
	}

	code, _, hasBacktick := strings.Cut(at.text[at.offset:first.Start], "`")
	isInString := hasBacktick || strings.ContainsAny(code, `"'`)
	isSameStatement := !strings.Contains(code, ";") && strings.Count(code, "\n") <= 1
	if !isInString || !isSameStatement {
		return nil
	}

	rest := at.text[first.Start:]
	length := strings.Index(rest+";\n", ";\n")
	if hasBacktick {
		length = max(length, strings.IndexByte(rest, '`'))
	}
	return slices.DeleteFunc(slices.Clone(tags[index:]), func(tag *markup.Tag) bool {
		return tag.Parent != first.Parent || tag.Start > first.Start+length
	})
}

// madeBy reports whether a stack created a relative of the subject.
func (s *Subject) madeBy(stack []browser.CallSite, levels, twin int) bool {
	other, err := s.relative(levels, twin)
	if !s.could("the elements around the element", err) {
		return false
	}
	theirs, err := other.CreationStack(s.ctx)
	if !s.could("the code that made the element", err) {
		return false
	}
	return slices.EqualFunc(stack, theirs, func(a, b browser.CallSite) bool {
		return a.Script.Is(b.Script) && a.Line == b.Line && a.Column == b.Column
	})
}

// bestOfBatch matches among tags that became elements together.
// Twins that were added later upset the count, so a tie is tried again without them.
func (s *Subject) bestOfBatch(
	tags []*markup.Tag,
	chain markup.Chain,
	stack []browser.CallSite,
) ([]*markup.Tag, markup.Fit) {
	best, fit := markup.Best(tags, chain)
	if len(best) < 2 {
		return best, fit
	}

	chain = slices.Clone(chain)
	budget := maxTwins
	for level, shape := range chain {
		if shape.Twins < 2 || shape.Twins > budget {
			continue
		}
		budget -= shape.Twins
		for twin := range shape.Twins {
			if twin == shape.Index || s.madeBy(stack, level, twin) {
				continue
			}
			chain[level].Twins--
			if twin < shape.Index {
				chain[level].Index--
			}
		}
	}
	return markup.Best(tags, chain)
}

// inTemplate handles elements that one call made together, by cloning a template or by setting innerHTML.
func (s *Subject) inTemplate(f *file, roots []*markup.Tag, stack []browser.CallSite) (Location, bool) {
	depth := 0
	for len(roots) > 0 && depth+1 < len(s.chain) && s.madeBy(stack, depth+1, itself) {
		depth++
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

	best, fit := s.bestOfBatch(candidates, s.chain[:depth+1], stack)
	if len(best) == 0 || fit.Conflicts > 0 {
		return Location{}, false
	}
	found := locatedAt(f.placesOf(best), viaCreation)
	if len(best) == 1 {
		found.Confidence = f.confidence()
	}
	found.Component = componentAround(f.placeAt(best[0].Start))
	return found, true
}

var componentStart = regexp.MustCompile(
	`(?m)^(?:export\s+)?(?:default\s+)?(?:async\s+)?(?:function|const|class)\s+(\w+)`,
)

// componentAround names the top-level declaration that holds a place, if it is written as a component's.
func componentAround(at place) string {
	switch kind := path.Ext(at.name); {
	case kind == ".vue", kind == ".svelte", kind == ".astro":
		return safeName(strings.TrimSuffix(path.Base(at.name), kind))
	case isTemplateName(at.name):
		return ""
	}

	declared := componentStart.FindAllStringSubmatch(at.text[:at.offset], -1)
	if len(declared) == 0 {
		return ""
	}
	name := declared[len(declared)-1][1]
	if isCapitalised := name[0] <= 'Z'; !isCapitalised {
		return ""
	}
	return safeName(name)
}
