package drive

import (
	"context"
	"errors"
	"time"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/snapshot"
)

const (
	maxSettleTime = 700 * time.Millisecond
	pollInterval  = 4 * time.Millisecond
	// How long a step waits for an obstacle to go by itself, and how long while the page is at work on the batch.
	obstacleTimeout     = 500 * time.Millisecond
	busyObstacleTimeout = 5 * time.Second
)

func pause(ctx context.Context, d time.Duration) {
	guests, _ := ctx.Value(guestsKey{}).(<-chan func())
	select {
	case <-ctx.Done():
	case <-time.After(d):
	case look := <-guests:
		look()
	}
}

// settle returns as soon as nothing that the batch started is pending, and after maxSettleTime in any case.
func (b *batch) settle(ctx context.Context) {
	deadline := time.Now().Add(maxSettleTime)
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	// A message between frames is pending in neither, so they must all be seen idle twice.
	for idle := 0; ctx.Err() == nil; pause(ctx, pollInterval) {
		idle++
		if b.busy(ctx, deadline) {
			idle = 0
		} else if idle > 1 || len(b.Tab().Documents()) == 1 && len(b.Context.Tabs()) == 1 {
			return
		}
	}
}

// busy reports whether the batch has left work pending that can end by the deadline.
func (b *batch) busy(ctx context.Context, deadline time.Time) bool {
	current := b.Tab()
	for _, tab := range b.Context.Tabs() {
		if tab.Err() != nil {
			continue
		}
		// A popup that the batch opened may yet answer its opener.
		if tab != current && tab.Opened().Before(b.since) {
			continue
		}
		if b.loading(tab) || b.scriptsBusy(ctx, tab, deadline) || b.loading(tab) {
			return true
		}
	}
	return current != b.Tab()
}

func (b *batch) loading(tab *browser.Tab) bool {
	at := tab.Location()
	return at.Leaving || at.Parsing && at.Since.After(b.since) || tab.Awaiting(b.since) > 0
}

func (b *batch) scriptsBusy(ctx context.Context, tab *browser.Tab, deadline time.Time) bool {
	ctx, cancel := tab.UntilLeaving(ctx)
	defer cancel()
	documents := tab.Documents()
	answers := make(chan bool, len(documents))
	paint := b.paint
	b.paint = false
	for _, d := range documents {
		go func() {
			var busy bool
			err := d.Call(ctx, &busy, "settle.isBusy", b.since.UnixMilli(), deadline.UnixMilli(), paint)
			answers <- busy || errors.Is(err, browser.ErrGone)
		}()
	}
	busy := len(documents) == 0
	for range documents {
		busy = <-answers || busy
	}
	return busy
}

// arrive waits out a navigation that an earlier step began, so that the next step meets the new page.
func (b *batch) arrive(ctx context.Context) error {
	tab := b.Tab()
	for at := tab.Location(); at.Leaving && at.Pending == "" && ctx.Err() == nil; at = tab.Location() {
		pause(ctx, pollInterval)
	}
	if _, err := tab.Document(ctx); err != nil {
		return err
	}
	if at := tab.Location(); at.Since.After(b.since) {
		return errors.Join(tab.AwaitParsed(ctx), at.Failure)
	}
	return nil
}

// awaitNewPage waits for the HTML of a page that the batch has gone to, which a slow script in its head holds up.
func (b *batch) awaitNewPage(ctx context.Context) {
	const maxParseTime = 4 * time.Second
	if at := b.Tab().Location(); !at.Parsing || !at.Since.After(b.since) || at.Pending != "" {
		return
	}
	parsing, cancel := context.WithTimeout(ctx, maxParseTime)
	defer cancel()
	_ = b.Tab().AwaitParsed(parsing) // the reply says if it is still loading
	b.settle(ctx)
}

// obstacle is a failure that may pass, and that came before the step did anything. Only those are retried.
type obstacle struct {
	error
	// moving marks one that is known to be passing.
	moving bool
}

func (o obstacle) Unwrap() error { return o.error }

// onTarget finds a target and runs act on it, again and again while there is an obstacle and reason to wait.
func (b *batch) onTarget(ctx context.Context, target snapshot.Target, act func(snapshot.Element) error) error {
	for start := time.Now(); ; pause(ctx, 25*time.Millisecond) {
		element, err := b.Observer.Resolve(ctx, b.Tab(), target)
		switch {
		case err == nil:
			err = act(element)
		case fault.Is(err, fault.NotFound) && b.Tab().Err() == nil:
			err = obstacle{error: err}
		case b.unsettled && (fault.Is(err, fault.Ambiguous) || fault.Is(err, fault.StaleRef)) && b.busy(ctx, start.Add(busyObstacleTimeout)):
			err = obstacle{error: err}
		}
		blocked, mayPass := errors.AsType[obstacle](err)
		if !mayPass {
			return err
		}
		waited := time.Since(start)
		if waited > busyObstacleTimeout ||
			waited > obstacleTimeout && !blocked.moving &&
				(!b.unsettled || !b.busy(ctx, start.Add(busyObstacleTimeout))) {
			return blocked.error
		}
	}
}
