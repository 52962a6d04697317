package shot

import (
	"context"
	"fmt"
	"slices"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/snapshot"
)

// maxCovered is how many elements one target may mask or hide.
const maxCovered = 1000

// targetSet holds the targets of mask or of hide, and remembers which have ever matched.
// A mask may match only further down a list that makes its rows as they come into view.
type targetSet struct {
	// kind is what a message calls one of them.
	kind    string
	written []string
	matched map[string]bool
}

func newTargetSet(kind string, written []string) targetSet {
	set := targetSet{kind: kind, matched: map[string]bool{}}
	for _, target := range written {
		if target != "" {
			set.written = append(set.written, target)
		}
	}
	return set
}

// match finds all that the targets match now.
func (s targetSet) match(ctx context.Context, o *snapshot.Observer, tab *browser.Tab) ([]snapshot.Element, error) {
	var all []snapshot.Element
	for _, written := range s.written {
		target, err := snapshot.ParseTarget(written, "")
		if err != nil {
			return nil, err
		}
		target.Listed = maxCovered
		found, err := o.Match(ctx, tab, target)
		if err != nil {
			return nil, err
		}

		if len(found.Incomplete) > 0 {
			const unsure = "the %s %s may match more than was found, so no picture was taken: %s"
			return nil, fault.New(fault.Timeout, unsure, s.kind, target, found.Incomplete[0])
		}
		if found.Total > maxCovered {
			const tooMany = "the %s %s matches over %d elements; name what holds them"
			return nil, fault.New(fault.TooLarge, tooMany, s.kind, target, maxCovered)
		}

		if found.Total > 0 {
			s.matched[written] = true
		}
		all = append(all, found.Elements...)
	}
	return all, nil
}

// notes name the targets that have never matched.
func (s targetSet) notes() []string {
	var notes []string
	for _, written := range s.written {
		target, err := snapshot.ParseTarget(written, "")
		if err == nil && !s.matched[written] {
			notes = append(notes, fmt.Sprintf("the %s %s matches nothing", s.kind, target))
		}
	}
	return notes
}

func refsIn(d *browser.Document, elements []snapshot.Element) []int {
	refs := []int{}
	for _, element := range elements {
		if element.Document == d {
			refs = append(refs, element.Ref)
		}
	}
	return refs
}

// Covered finds the elements that a request would mask or hide now.
func Covered(ctx context.Context, o *snapshot.Observer, tab *browser.Tab, r Request) ([]snapshot.Element, error) {
	return newTargetSet("mask", slices.Concat(r.Mask, r.Hide)).match(ctx, o, tab)
}
