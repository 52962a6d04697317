package drive

import (
	"cmp"
	"context"

	"sightline/browser"
	"sightline/snapshot"
)

func init() {
	register[HoverStep](Kind{
		Name:      "hover",
		Summary:   "Move the mouse over an element or a point",
		Arguments: "target?",
	})
}

// HoverStep moves the mouse to an element or a point.
type HoverStep struct {
	Spot
	Buttons
}

// Validate checks the fields.
func (s *HoverStep) Validate() error {
	return cmp.Or(s.Spot.validate("hover"), s.Buttons.validate())
}

// Run moves the mouse.
func (s *HoverStep) Run(ctx context.Context, b *batch) (StepResult, error) {
	b.paint = true
	return b.atPointOrTarget(ctx, "hover", s.Spot, intent{}, func(_ snapshot.Element, at browser.Point) error {
		return b.Tab().Hover(ctx, at, s.click().Modifiers)
	})
}
