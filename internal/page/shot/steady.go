package shot

import (
	"context"

	"sightline/browser"
	"sightline/snapshot"
)

// holdStill stops what moves and hides what is to be hidden, in every frame, until release is called.
func holdStill(ctx context.Context, tab *browser.Tab, r Request) (release func(), err error) {
	var held []*browser.Document
	release = func() {
		for _, d := range held {
			_ = d.Call(ctx, nil, "steady.release")
		}
	}
	for _, d := range tab.Documents() {
		hidden := refsIn(d, r.Hidden)
		if len(hidden) == 0 && !r.Steady {
			continue
		}
		held = append(held, d)
		if len(hidden) > 0 {
			if err := d.Call(ctx, nil, "steady.hide", hidden); err != nil {
				return release, err
			}
		}
		// A frame that has just gone has nothing left to stop.
		if r.Steady {
			if err := d.Call(ctx, nil, "steady.hold"); err != nil && d.IsTop() {
				return release, err
			}
		}
	}
	return release, nil
}

func refsIn(d *browser.Document, elements []snapshot.Element) (refs []int) {
	for _, e := range elements {
		if e.Document == d {
			refs = append(refs, e.Ref)
		}
	}
	return refs
}
