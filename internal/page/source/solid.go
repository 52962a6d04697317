package source

import (
	"regexp"
	"slices"
	"strings"

	"sightline/browser"
	"sightline/internal/page/source/markup"
)

var (
	templateCall  = regexp.MustCompile(`_tmpl\$\w*[()]`)
	clonesHere    = regexp.MustCompile(`^(?:_tmpl\$|_\$getNextElement)`)
	componentCall = regexp.MustCompile(`^_\$createComponent\(([\w.$]+)`)
	controlFlow   = regexp.MustCompile(`^_\$|^(?:For|Index|Show|Switch|Match|Suspense|ErrorBoundary)$`)
)

// inSolid reads a stack that holds the cloning of a template, unless a library did that, and then the components around it.
func (s *Subject) inSolid(stack []browser.CallSite) (found Location, ok bool) {
	for _, frame := range stack {
		at, mapped := s.original(frame)
		if !mapped || len(found.UsedAt) == maxUsedAt {
			continue
		}
		text, offset, _ := s.generated(frame)
		if !ok && clonesHere.MatchString(text[offset:]) {
			s.named = at.file
			found, ok = s.inTemplate(at.file, solidRoot(at, s.sharing(at, frame, text[:offset], templateCall)), stack)
			if !ok {
				return found, false
			}
		} else if call := componentCall.FindStringSubmatch(text[offset:]); call != nil && !controlFlow.MatchString(call[1]) {
			if site, known := callSite(
				at,
				call[1],
				s.sharing(at, frame, text[:offset], regexp.MustCompile(regexp.QuoteMeta(call[0]+","))),
			); known &&
				ok {
				found.UsedAt = append(found.UsedAt, site)
			} else if known {
				found, ok = Location{Site: site, Via: "creation-stack", Confidence: Matched}, true
			}
		}
	}
	return found, ok
}

// sharing counts the earlier calls of a kind that map to the same place. The compiler gives its calls no position, so each
// inherits that of earlier code: the second of those that share one belongs to the second tag from there on.
func (s *Subject) sharing(at place, frame browser.CallSite, before string, kind *regexp.Regexp) int {
	skipped := 0
	for _, call := range slices.Backward(kind.FindAllStringIndex(before, -1)) {
		frame.Line, frame.Column = strings.Count(
			before[:call[0]],
			"\n",
		), call[0]-strings.LastIndexByte(
			before[:call[0]],
			'\n',
		)-1
		if earlier, ok := s.original(frame); !ok || earlier.name != at.name || earlier.offset != at.offset {
			break
		}
		skipped++
	}
	return skipped
}

// solidRoot finds the tag that a template was compiled from.
func solidRoot(at place, skipped int) []*markup.Tag {
	roots := slices.DeleteFunc(slices.Clone(at.tags()), func(tag *markup.Tag) bool {
		return tag.Start < at.offset-1 || !tag.IsElement() ||
			tag.Parent != nil && tag.Parent.IsElement() && !tag.Optional
	})
	return roots[min(skipped, len(roots)):min(skipped+1, len(roots))]
}

// callSite finds a use of a component from a place on.
func callSite(at place, component string, skipped int) (Site, bool) {
	for _, tag := range at.tags() {
		if tag.Name != component || tag.Start < at.offset-1 {
			continue
		} else if skipped--; skipped < 0 {
			site := place{at.file, tag.Start}.site()
			site.Component = componentAround(place{at.file, tag.Start})
			return site, true
		}
	}
	return Site{}, false
}
