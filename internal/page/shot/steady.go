package shot

import (
	"context"

	"sightline/browser"
	"sightline/snapshot"
)

// holdStill adds the caller's styles, stops what moves and hides what is to be hidden, in every frame, until release is called.
func (c *camera) holdStill(ctx context.Context) (release func(), err error) {
	var held []*browser.Document
	release = func() {
		for _, d := range held {
			tidy(ctx, d, "steady.release")
		}
	}
	for _, d := range c.top.Tab().Documents() {
		hidden := refsIn(d, c.Hidden)
		if len(hidden) == 0 && !c.Steady && !c.HideConsent && c.CSS == "" && c.Masks == nil {
			continue
		}
		held = append(held, d)
		run := func(wanted bool, function string, args ...any) {
			if wanted && err == nil {
				err = d.Call(ctx, nil, function, args...)
			}
		}
		run(c.CSS != "", "steady.addStyle", c.CSS)
		run(c.HideConsent, "consent.hide")
		run(len(hidden) > 0, "steady.hide", hidden)
		run(c.Steady, "steady.hold")
		// A frame that has just gone has nothing left to stop.
		if err != nil && (d.IsTop() || len(hidden) > 0) {
			return release, err
		}
		err = nil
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
