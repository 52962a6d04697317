package drive

import (
	"cmp"
	"context"

	"sightline/browser"
	"sightline/internal/base/scrub"
	"sightline/snapshot"
)

func init() {
	register[HoldStep](Kind{
		Name:      "hold",
		Summary:   "Press a mouse button or a key, and keep it down until a release step",
		Arguments: "target?",
	})
}

// HoldStep presses a mouse button or a key, and keeps it down.
type HoldStep struct {
	Spot
	Button string `json:"button,omitzero" jsonschema:"left, right or middle."`
	Key    string `json:"key,omitzero" jsonschema:"Such as Enter, ArrowDown or Control+a."`
}

// Validate checks the fields.
func (s *HoldStep) Validate() error {
	if s.Key == "" {
		return cmp.Or(s.validate("hold"), Buttons{Button: s.Button}.validate())
	}

	usesMouse := s.Target != "" || s.Point != nil || s.Button != ""
	if usesMouse {
		return invalid("hold takes either a key, or a target or a point")
	}
	_, err := browser.ParseChord(s.Key)
	return err
}

// Run presses.
func (s *HoldStep) Run(ctx context.Context, b *batch) (StepResult, error) {
	b.paint = true
	if s.Key != "" {
		return StepResult{Text: "hold " + scrub.Flatten(s.Key)}, b.Tab().HoldKey(ctx, key(s.Key))
	}
	return b.atPointOrTarget(
		ctx,
		"hold",
		s.Spot,
		intent{enabled: true},
		func(_ snapshot.Element, at browser.Point) error {
			return b.Tab().HoldButton(ctx, at, cmp.Or(s.Button, "left"))
		},
	)
}
