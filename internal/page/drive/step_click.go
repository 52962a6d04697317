package drive

import (
	"cmp"
	"context"

	"sightline/browser"
	"sightline/snapshot"
)

func init() {
	register[ClickStep](Kind{Name: "click", Summary: "Click an element or a point", Arguments: "target?"})
}

// ClickStep clicks an element or a point.
type ClickStep struct {
	Spot
	Buttons
}

// Validate checks the fields.
func (s *ClickStep) Validate() error { return cmp.Or(s.Spot.validate("click"), s.Buttons.validate()) }

// Run clicks. A click at a point is for whatever lies there, and so needs no guard.
func (s *ClickStep) Run(ctx context.Context, b *batch) (StepResult, error) {
	click := func(e snapshot.Element, at browser.Point) error {
		if s.Point != nil {
			return b.clickOrTap(ctx, at, s.click())
		}
		return b.clickGuarded(ctx, e, at, s.click())
	}
	return b.atPointOrTarget(ctx, "click", s.Spot, intent{enabled: true, guard: true}, click)
}
