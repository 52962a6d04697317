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

// inSolid reads a stack that holds the cloning of a template, unless a library did that,
// and then the components around it.
func (s *Subject) inSolid(stack []browser.CallSite) (found Location, isPlaced bool) {
	for _, frame := range stack {
		at, isInProject := s.original(frame)
		if !isInProject || len(found.UsedAt) == maxUsedAt {
			continue
		}
		text, offset, _ := s.generated(frame)

		if !isPlaced && clonesHere.MatchString(text[offset:]) {
			s.named = at.file
			earlier := s.sharing(at, frame, text[:offset], templateCall)
			found, isPlaced = s.inTemplate(at.file, solidRoot(at, earlier), stack)
			if !isPlaced {
				return Location{}, false
			}
			continue
		}

		site, isUse := s.solidUse(at, frame, text, offset)
		if isUse && isPlaced {
			found.UsedAt = append(found.UsedAt, site)
		} else if isUse {
			found = Location{Site: site, Via: viaCreation, Confidence: Matched}
			isPlaced = true
		}
	}
	return found, isPlaced
}

// solidUse finds the tag of the component that a frame creates, if it creates one of the app's.
func (s *Subject) solidUse(at place, frame browser.CallSite, text string, offset int) (Site, bool) {
	call := componentCall.FindStringSubmatch(text[offset:])
	if call == nil || controlFlow.MatchString(call[1]) {
		return Site{}, false
	}
	sameCall := regexp.MustCompile(regexp.QuoteMeta(call[0] + ","))
	return callSite(at, call[1], s.sharing(at, frame, text[:offset], sameCall))
}

// sharing counts the earlier calls of a kind that map to the same place. The compiler gives its calls no position,
// so each inherits that of earlier code: the second of those that share one belongs to the second tag from there on.
func (s *Subject) sharing(at place, frame browser.CallSite, before string, kind *regexp.Regexp) int {
	count := 0
	for _, call := range slices.Backward(kind.FindAllStringIndex(before, -1)) {
		upToCall := before[:call[0]]
		frame.Line = strings.Count(upToCall, "\n")
		frame.Column = len(upToCall) - strings.LastIndexByte(upToCall, '\n') - 1

		earlier, ok := s.original(frame)
		if !ok || earlier.name != at.name || earlier.offset != at.offset {
			break
		}
		count++
	}
	return count
}

// solidRoot finds the tag that a template was compiled from.
func solidRoot(at place, skipped int) []*markup.Tag {
	roots := slices.DeleteFunc(slices.Clone(at.tags()), func(tag *markup.Tag) bool {
		isInParentsTemplate := tag.Parent != nil && tag.Parent.IsElement() && !tag.Optional
		return tag.Start < at.offset-1 || !tag.IsElement() || isInParentsTemplate
	})
	return roots[min(skipped, len(roots)):min(skipped+1, len(roots))]
}

// callSite finds a use of a component from a place on.
func callSite(at place, component string, skipped int) (Site, bool) {
	for _, tag := range at.tags() {
		if tag.Name != component || tag.Start < at.offset-1 {
			continue
		}
		if skipped > 0 {
			skipped--
			continue
		}

		use := at.placeAt(tag.Start)
		site := use.site()
		site.Component = componentAround(use)
		return site, true
	}
	return Site{}, false
}
