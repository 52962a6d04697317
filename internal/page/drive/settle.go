package drive

import (
	"cmp"
	"context"
	"time"

	"sightline/internal/base/incomplete"
	"sightline/internal/base/poll"
	"sightline/internal/page/settle"
)

// pollInterval is for what costs the page nothing to ask.
const pollInterval = 4 * time.Millisecond

// admitGuest lends the page to a guest who is waiting for it, if there is one. Call it only between looks at the page.
func (d *Driver) admitGuest() {
	guests := d.Guests
	select {
	case visit := <-guests:
		d.Guests = nil // a guest has no guests of its own
		visit()
		d.Guests = guests
	default:
	}
}

// wait is settle.Wait on the current tab, and on the one that takes its place if that closes.
func (d *Driver) wait(ctx context.Context, policy settle.Policy) (incomplete.List, error) {
	policy.Meanwhile = d.admitGuest
	deadline := time.Now().Add(policy.Limit)
	for {
		tab := d.Tab()
		pending, err := settle.Wait(ctx, tab, policy)
		if d.Tab() == tab {
			return pending, err
		}
		policy.Limit = time.Until(deadline)
	}
}

// Wait lets the current tab come to rest, and returns what is still pending at the policy's limit.
// It sees a navigation through however long that takes, and fails if the tab then shows a load error.
func (d *Driver) Wait(ctx context.Context, policy settle.Policy) (incomplete.List, error) {
	pending, err := d.wait(ctx, policy)
	if err == nil && d.Tab().Location().Leaving {
		if err := d.arrive(ctx, policy.Since); err != nil {
			return nil, err
		}
		pending, err = d.wait(ctx, policy)
	}
	return pending, cmp.Or(err, d.Tab().Location().Failure)
}

// afterInput is the policy for what the batch has set off. It uses up the batch's need of a frame.
func (b *batch) afterInput() settle.Policy {
	policy := settle.AfterInput(b.since)
	policy.Paint = b.paint
	b.paint = false
	return policy
}

// settle returns as soon as nothing that the batch started is pending, and within a moment in any case.
// What is still pending then is kept for the reply.
func (b *batch) settle(ctx context.Context) {
	pending, err := b.wait(ctx, b.afterInput())
	if err != nil {
		return // the time is up or the tab has gone, and the next use of either fails with that
	}
	b.pending = pending
}

// stillWorking reports whether the batch has left work pending that can end by a deadline.
func (b *batch) stillWorking(ctx context.Context, deadline time.Time) bool {
	if !b.unsettled {
		return false
	}
	policy := b.afterInput()
	policy.Limit = time.Until(deadline)
	return settle.Busy(ctx, b.Tab(), policy)
}

// arrive waits out a navigation that is under way, so that the next step meets the new page.
// It fails if a page that has come since a time is a load error.
func (d *Driver) arrive(ctx context.Context, since time.Time) error {
	tab := d.Tab()
	err := poll.Until(ctx, pollInterval, func() (bool, error) {
		at := tab.Location()
		onlyAskedFor := at.Leaving && at.Pending == ""
		return !onlyAskedFor, nil
	})
	if err != nil {
		return err
	}
	if _, err := tab.Document(ctx); err != nil {
		return err
	}

	at := tab.Location()
	if !at.Since.After(since) {
		return nil
	}
	return cmp.Or(at.Failure, tab.AwaitParsed(ctx))
}

// land settles a page that has just been opened, which may have sent the tab on by script.
func (b *batch) land(ctx context.Context) error {
	b.settle(ctx)
	if !b.Tab().Location().Leaving {
		return nil
	}
	if err := b.arrive(ctx, b.since); err != nil {
		return err
	}
	b.settle(ctx)
	return nil
}

// awaitNewPage waits for the HTML of a page that the batch has gone to, which a slow script in its head holds up.
func (b *batch) awaitNewPage(ctx context.Context) {
	const maxParseTime = 4 * time.Second
	at := b.Tab().Location()
	isNewPage := at.Since.After(b.since) && at.Pending == ""
	if !isNewPage || !at.Parsing {
		return
	}

	parsing, cancel := context.WithTimeout(ctx, maxParseTime)
	defer cancel()
	_ = b.Tab().AwaitParsed(parsing) // settle finds out whether it ended
	b.settle(ctx)
}
