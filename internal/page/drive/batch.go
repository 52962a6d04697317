package drive

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/incomplete"
	"sightline/internal/base/scrub"
	"sightline/snapshot"
)

// Batch is steps to run in order.
type Batch struct {
	Steps         []Step `json:"steps" limit:"100" jsonschema:"Run in order, up to 100. The first failure stops the rest."`
	SnapshotAfter bool   `json:"snapshot_after,omitzero" jsonschema:"End with the whole snapshot instead of the diff."`
}

// batch is the state of one call that acts on the page.
type batch struct {
	*Driver
	// since is when it began. Work that the page started earlier is not its doing.
	since time.Time
	// unsettled is true once a step has acted, and so may have set something off.
	unsettled bool
	// paint is true after input whose effects come only with the next frame.
	paint bool
	// inputSince is when the batch first gave the present page input, or zero.
	inputSince time.Time
	// watches are on the fields whose values the page may correct during the current step.
	watches []*correctionWatch
	// corrections describe the values that it has corrected.
	corrections []string
	// pending is what the page was still at when it last settled.
	pending incomplete.List
	// incomplete is all else that could not be established.
	incomplete incomplete.List
}

func (d *Driver) newBatch() *batch { return &batch{Driver: d, since: time.Now()} }

// start is the page before a batch.
type start struct {
	address string
	// snapshot is nil if the caller has seen none.
	snapshot *snapshot.Snapshot
}

// Run validates all steps, runs them until one fails, and reports what changed.
// The error of a failed step carries the Outcome of those before it.
func (d *Driver) Run(ctx context.Context, request Batch) (Outcome, error) {
	if err := d.validate(ctx, request.Steps); err != nil {
		return Outcome{}, err
	}
	defer d.rest()
	baseline, err := d.baseline(ctx, request.Steps[0].Kind())
	if err != nil {
		return Outcome{}, err
	}
	before := start{address: d.Tab().Location().URL, snapshot: baseline}

	b := d.newBatch()
	outcome, failure := b.runSteps(ctx, request.Steps)
	if failure != nil && failure.Code == fault.Timeout {
		// A page that has not answered the step would not answer for the diff either.
		b.concludeUnseen(&outcome, failure)
	} else if err := b.conclude(ctx, &outcome, before, request.SnapshotAfter); err != nil && failure == nil {
		// Every step ran, and the caller must not run them again.
		failure = fault.From(err).AtStep(len(request.Steps) - 1)
		failure.Message = "the steps ran, but then " + failure.Message
	}
	if failure == nil {
		return outcome, nil
	}

	if len(outcome.Results) == 1 && !outcome.Changed {
		outcome.changes = "" // that a step which failed has changed nothing goes without saying
	}
	failure.Progress = outcome
	return outcome, failure
}

func (d *Driver) validate(ctx context.Context, steps []Step) error {
	if len(steps) == 0 || len(steps) > MaxSteps {
		return invalid("steps must hold 1 to %d steps, not %d", MaxSteps, len(steps))
	}
	var targets [][]snapshot.Target
	for i, step := range steps {
		own, err := step.Validate()
		if err != nil {
			return fault.From(err).AtStep(i)
		}
		targets = append(targets, own)
	}

	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	return snapshot.CheckSelectors(ctx, d.Tab(), targets)
}

// baseline is the page that the diff starts from. It is taken now, so that a change which came by itself
// is never put down to a step. Only a wait is about what the caller has not seen yet.
func (d *Driver) baseline(ctx context.Context, first Kind) (*snapshot.Snapshot, error) {
	if first.Loads {
		return d.seen, nil
	}
	if first.Waits && (d.seen != nil || d.Tab().Location().Leaving) {
		return d.seen, nil
	}

	ctx, cancel := context.WithTimeout(ctx, StepTimeout)
	defer cancel()
	return d.Observer.Take(ctx, d.Tab(), snapshot.Options{Unseen: true})
}

// runSteps stops at the first step that fails.
func (b *batch) runSteps(ctx context.Context, steps []Step) (Outcome, *fault.Error) {
	var outcome Outcome
	for i, step := range steps {
		result, err := b.runStep(ctx, step)
		if err != nil {
			result = StepResult{Action: step.Name(), Text: fault.From(err).Message}
		}
		outcome.add(result)

		// A trace shows the page after each step, but must not let go by what the next one waits for.
		nextWaits := i+1 < len(steps) && steps[i+1].Kind().Waits
		if b.Tracer.IsOn() && !nextWaits {
			b.settle(ctx)
		}
		b.Tracer.Add(ctx, result.Text, err == nil)

		if err != nil {
			return outcome, fault.From(err).AtStep(i)
		}
	}
	return outcome, nil
}

// conclude lets the page settle, and fills in what happened.
func (b *batch) conclude(ctx context.Context, outcome *Outcome, before start, wholeSnapshot bool) error {
	ctx, cancel := context.WithTimeout(ctx, StepTimeout)
	defer cancel()
	b.settle(ctx)
	b.awaitNewPage(ctx)
	after, err := b.look(ctx, snapshot.Options{})
	if err != nil {
		b.concludeUnseen(outcome, err)
		return err
	}

	at := b.Tab().Location()
	outcome.Events = b.events(ctx, after)
	outcome.URL = scrub.Address(at.URL)
	if after == nil {
		outcome.Changed = true
		return nil
	}

	isNewDocument := before.snapshot != nil && before.snapshot.Document != after.Document
	if isNewDocument || at.URL != before.address {
		outcome.tellFirst(arrival(at))
	}
	outcome.changes, outcome.Changed = snapshot.Changes(before.snapshot, after)
	outcome.Incomplete.Merge(after.Incomplete)
	if before.snapshot != nil && !isNewDocument && len(before.snapshot.Incomplete) > 0 {
		outcome.Incomplete.Add(
			"a frame could not be read before the steps, so what shows as new in it may have been there",
		)
	}
	if wholeSnapshot {
		outcome.changes = after.Window(-1, 0).Text
	}
	b.seen = after

	if outcome.Changed {
		return at.Failure
	}
	return nil
}

// concludeUnseen is conclude for a page that cannot be looked at, whose outcome would otherwise read as "no change".
func (b *batch) concludeUnseen(outcome *Outcome, cause error) {
	outcome.URL = scrub.Address(b.Tab().Location().URL)
	outcome.lines = b.corrections
	outcome.Incomplete.Merge(b.incomplete)
	outcome.Incomplete.Add(
		"the page could not be read after the steps (%s), so it may have changed",
		fault.From(cause).Code,
	)
}

func arrival(at browser.Location) string {
	line := "navigated to " + scrub.Address(at.URL)
	if at.Status >= http.StatusBadRequest {
		line += fmt.Sprintf(", which answered with status %d", at.Status)
	}
	return line
}

// look takes a snapshot, or gives nil if the last tab has closed or the current one is waiting for a server.
func (b *batch) look(ctx context.Context, options snapshot.Options) (*snapshot.Snapshot, error) {
	for {
		tab := b.Tab()
		if closedByItself(tab) || tab.Location().Pending != "" {
			return nil, nil
		}

		attempt, cancel := tab.UntilLeaving(ctx)
		taken, err := b.Observer.Take(attempt, tab, options)
		cancel()
		wasInterrupted := errors.Is(err, browser.ErrGone) || (err != nil && closedByItself(tab))
		if !wasInterrupted {
			return taken, err
		}

		b.settle(ctx)
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
	}
}

// closedByItself tells a tab that has closed from one that has gone with its session.
func closedByItself(tab *browser.Tab) bool { return tab.Closed() && tab.Context().Err() == nil }
