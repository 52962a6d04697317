package drive

import (
	"context"
	"time"

	"sightline/browser"
	"sightline/internal/base/incomplete"
	"sightline/internal/page/settle"
)

// Leaving a page cancels whatever it has yet to send, such as the form that the step before has submitted.

// noteInput marks the batch as one that may have set off a write.
func (b *batch) noteInput() {
	if !b.gaveInput {
		b.lastInput.Store(new(time.Now()))
	}
	b.gaveInput = true
}

// finishBeforeLeaving lets the page send what the steps so far have set off.
func (b *batch) finishBeforeLeaving(ctx context.Context) error {
	if !b.gaveInput {
		unanswered, err := b.finishWritesIn(ctx, b.Tab())
		b.incomplete.Merge(unanswered)
		return err
	}

	b.gaveInput = false
	if b.Tab().Err() != nil {
		return nil // a tab that has closed or crashed sends nothing more
	}
	policy := settle.BeforeLeaving(*b.lastInput.Load())
	unanswered, err := b.wait(ctx, policy)
	b.incomplete.Merge(unanswered)
	if b.Tab().Err() != nil {
		return nil
	}
	return err
}

// FinishWrites waits a few seconds for the answers to the writes that the last input has set off, in any tab.
// It names those that get none. It may be called at any time.
func (d *Driver) FinishWrites(ctx context.Context) (incomplete.List, error) {
	return d.finishWritesIn(ctx, d.Context.Tabs()...)
}

func (d *Driver) finishWritesIn(ctx context.Context, tabs ...*browser.Tab) (incomplete.List, error) {
	since := d.lastInput.Load()
	if since == nil {
		return nil, nil
	}

	var all incomplete.List
	for _, tab := range tabs {
		unanswered, err := settle.Writes(ctx, tab, *since)
		all.Merge(unanswered)
		if err != nil {
			return all, err
		}
	}
	return all, nil
}
