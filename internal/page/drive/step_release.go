package drive

import (
	"context"

	"sightline/internal/base/fault"
)

func init() {
	register[ReleaseStep](Kind{
		Name:    "release",
		Summary: "Let go of the held mouse button, where the mouse now is, and then of the held keys",
	})
}

// ReleaseStep lets go of what hold steps have pressed.
type ReleaseStep struct{}

// Validate has nothing to check.
func (s *ReleaseStep) Validate() error {
	return nil
}

// Run lets go.
func (s *ReleaseStep) Run(ctx context.Context, b *batch) (StepResult, error) {
	b.paint = true
	held, err := b.Tab().Release(ctx)
	if err == nil && !held {
		err = fault.New(fault.Conflict, "no button or key is held; use hold first")
	}
	return StepResult{Text: "release"}, err
}
