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
	if b.inputSince.IsZero() {
		b.inputSince = time.Now()
	}

	// An earlier call's write may be unanswered still, as when one call clicks Save and the next shuts a toast.
	earlier := b.lastInput.Load()
	if earlier == nil || !settle.IsWriting(b.Tab(), *earlier) {
		b.lastInput.Store(new(b.inputSince))
	}
}

// finishBeforeLeaving lets the page send what the steps so far have set off.
func (b *batch) finishBeforeLeaving(ctx context.Context) error {
	since := b.inputSince
	b.inputSince = time.Time{}
	if since.IsZero() {
		unanswered, err := b.finishWritesIn(ctx, b.Tab())
		b.incomplete.Merge(unanswered)
		return err
	}
	if earlier := b.lastInput.Load(); earlier != nil {
		since = *earlier
	}

	if b.Tab().Err() != nil {
		return nil //nolint:nilerr // a tab that has closed or crashed sends nothing more
	}
	unanswered, err := b.wait(ctx, settle.BeforeLeaving(since))
	b.incomplete.Merge(unanswered)
	if b.Tab().Err() != nil {
		return nil //nolint:nilerr // it has closed meanwhile
	}
	return err
}

// forgetInput keeps what the next page sends by itself, such as a long poll, from being put down to earlier input.
// That is remembered only while another tab still awaits the answer to a write.
func (d *Driver) forgetInput() {
	since := d.lastInput.Load()
	if since == nil {
		return
	}
	for _, tab := range d.Context.Tabs() {
		if tab != d.Tab() && settle.IsWriting(tab, *since) {
			return
		}
	}
	d.lastInput.Store(nil)
}

// FinishWrites waits a few seconds for the answers to the writes that the last input has set off, in any tab.
// It names those that get none. It may be called at any time.
func (d *Driver) FinishWrites(ctx context.Context) (incomplete.List, error) {
	unanswered, err := d.finishWritesIn(ctx, d.Context.Tabs()...)
	if err == nil {
		d.lastInput.Store(nil) // what has been given up on is not waited for again
	}
	return unanswered, err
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
