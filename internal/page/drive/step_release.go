package drive

import (
	"context"

	"sightline/internal/base/fault"
)

func init() {
	register(Kind{
		Name:    "release",
		Summary: "Let go of the held mouse button, where the mouse now is, and then of the held keys",
		run:     (*batch).release,
	})
}

func (b *batch) release(ctx context.Context, _ Step) (StepResult, error) {
	b.paint = true
	held, err := b.Tab().Release(ctx)
	if err == nil && !held {
		err = fault.New(fault.Conflict, "no button or key is held; use hold first")
	}
	return StepResult{Text: "release"}, err
}
