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
	if s.hints.Production || slices.Contains([]string{"react", "vue", "preact"}, s.hints.Framework) {
		return Location{}, false // these make every element deep in their own code
	}
	switch s.hints.Framework {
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
		if start, made := factoryAt(at); strings.EqualFold(made, s.chain[0].Tag) {
			return Location{Site: start.site(), Via: "creation-stack", Confidence: certainty(at.file)}, true
		} else if made != "" {
			continue // a helper that is told which tag to make, so its caller is the place
		}
		line, _, _ := strings.Cut(at.text[at.offset:], "\n")
		if strings.Contains(strings.ReplaceAll(line, "'", `"`), `("`+s.chain[0].Tag+`"`) {
			return Location{Site: at.site(), Via: "creation-stack", Confidence: Matched}, true
		}
		return s.inTemplate(at.file, stringRoots(at), stack)
	}
	return Location{}, false
}

var scriptFile = regexp.MustCompile(`\.(?:[cm]?[jt]s|html?)$`)

// stringRoots lists the outermost tags in the strings of the statement at a place.
func stringRoots(at place) []*markup.Tag {
	tags := at.tags()
	first := slices.IndexFunc(tags, func(tag *markup.Tag) bool { return tag.Start >= at.offset })
	if first < 0 || tags[first].Start > at.offset+templateReach {
		return nil
	}
	code, _, backtick := strings.Cut(at.text[at.offset:tags[first].Start], "`")
	if !backtick && !strings.ContainsAny(code, `"'`) || !scriptFile.MatchString(at.name) ||
		strings.Contains(code, ";") ||
		strings.Count(code, "\n") > 1 {
		return nil
	}
	rest := at.text[tags[first].Start:]
	end := strings.Index(rest+";\n", ";\n")
	if backtick {
		end = max(end, strings.IndexByte(rest, '`'))
	}
	return slices.DeleteFunc(slices.Clone(tags[first:]), func(tag *markup.Tag) bool {
		return tag.Parent != tags[first].Parent || tag.Start > tags[first].Start+end
	})
}

// madeBy reports whether a stack created an element near the picked one: an ancestor, or with twin from 0, one of its twins.
func (s *Subject) madeBy(stack []browser.CallSite, steps, twin int) bool {
	other, err := s.element.Document.Element(s.ctx, "shape.relative", s.element.Ref, s.up+steps, twin)
	if err != nil {
		return false
	}
	theirs, _ := other.CreationStack(s.ctx)
	return slices.EqualFunc(stack, theirs, func(a, b browser.CallSite) bool {
		return a.Script.Is(b.Script) && a.Line == b.Line && a.Column == b.Column
	})
}

// bestOfBatch matches among tags that became elements together. Twins that were added later upset the count, so a tie is tried again without them.
func (s *Subject) bestOfBatch(
	tags []*markup.Tag,
	chain markup.Chain,
	stack []browser.CallSite,
) ([]*markup.Tag, markup.Fit) {
	best, fit := markup.Best(tags, chain)
	if len(best) < 2 {
		return best, fit
	}
	chain, budget := slices.Clone(chain), maxTwins
	for level, shape := range chain {
		if shape.Twins < 2 || shape.Twins > budget {
			continue
		}
		budget -= shape.Twins
		for twin := range shape.Twins {
			if twin != shape.Index && !s.madeBy(stack, level, twin) {
				chain[level].Twins--
				if twin < shape.Index {
					chain[level].Index--
				}
			}
		}
	}
	return markup.Best(tags, chain)
}

// inTemplate handles elements that one call made together, by cloning a template or by setting innerHTML.
func (s *Subject) inTemplate(f *file, roots []*markup.Tag, stack []browser.CallSite) (Location, bool) {
	depth := 0
	for len(roots) > 0 && depth+1 < len(s.chain) && s.madeBy(stack, depth+1, -1) {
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
	found := located(best, func(*markup.Tag) *file { return f }, "creation-stack")
	if len(best) == 1 {
		found.Confidence = certainty(f)
	}
	found.Component = componentAround(place{f, best[0].Start})
	return found, true
}

var componentStart = regexp.MustCompile(
	`(?m)^(?:export\s+)?(?:default\s+)?(?:async\s+)?(?:function|const|class)\s+(\w+)`,
)

// componentAround names the top-level declaration that holds a place, if it is written as a component's.
func componentAround(at place) string {
	if kind := path.Ext(at.name); kind == ".vue" || kind == ".svelte" || kind == ".astro" {
		return plain(strings.TrimSuffix(path.Base(at.name), kind))
	}
	if isTemplateName(at.name) {
		return ""
	}
	declared := componentStart.FindAllStringSubmatch(at.text[:at.offset], -1)
	if len(declared) == 0 || declared[len(declared)-1][1][0] > 'Z' {
		return ""
	}
	return plain(declared[len(declared)-1][1])
}
