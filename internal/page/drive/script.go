package drive

import (
	"context"
	"time"

	"sightline/browser"
	"sightline/internal/base/incomplete"
	"sightline/internal/page/settle"
	"sightline/snapshot"
)

// Script runs steps that nobody watches, one at a time, and spends nothing on telling what they changed.
type Script struct {
	batch *batch
	began time.Time
	// unsettledSince is when the first step began that has acted since the page last settled, or zero.
	unsettledSince time.Time
	// logged is the seq of the last console entry that Uncaught has seen.
	logged int
}

// NewScript starts a script. Make it before the page loads, so that its steps wait for what the load sets off.
func (d *Driver) NewScript() *Script {
	b := d.newBatch()
	b.unsettled = true
	return &Script{batch: b, began: b.since}
}

// Run runs one step, which Validate has accepted. Its text also names the values that the page has corrected.
func (s *Script) Run(ctx context.Context, step Step) (StepResult, error) {
	// A change of tab must work whatever state the page is in.
	if tabs, ok := step.Action.(*TabsStep); ok {
		return tabs.Run(ctx, s.batch)
	}

	// A target is worth waiting for while anything is pending. A look waits only for the steps just before it,
	// or every look at a page with a clock would take as long as settling may.
	if step.Kind().onlyLooks() {
		s.focusOnLastSteps()
	} else {
		s.batch.since = s.began
		if s.unsettledSince.IsZero() {
			s.unsettledSince = time.Now()
		}
	}

	result, err := s.batch.runStep(ctx, step)
	result.Text = joinLines(append([]string{result.Text}, s.batch.corrections...)...)
	s.batch.corrections = nil
	return result, err
}

// Incomplete is what the steps so far could not establish, such as that a write was answered before its page was left.
func (s *Script) Incomplete() incomplete.List { return s.batch.incomplete }

// focusOnLastSteps makes the next settling be for the steps since the one before.
func (s *Script) focusOnLastSteps() {
	s.batch.since = s.unsettledSince
	if s.unsettledSince.IsZero() {
		s.batch.since = time.Now()
	}
	s.unsettledSince = time.Time{}
}

// Settle waits briefly for what the last steps set off, and for a page that they have gone to.
func (s *Script) Settle(ctx context.Context) error {
	if s.unsettledSince.IsZero() {
		return nil
	}
	s.focusOnLastSteps()
	if s.batch.Tab().Closed() {
		return nil
	}

	ctx, cancel := context.WithTimeout(ctx, StepTimeout)
	defer cancel()
	if err := s.batch.land(ctx); err != nil {
		return err
	}
	return s.batch.Tab().Location().Failure
}

// Wait is Settle, and then waits as after a load for all that the script has set off. It returns what is still pending.
// A sign of loading does not count inside the excepted elements.
func (s *Script) Wait(ctx context.Context, limit time.Duration, except ...snapshot.Element) (incomplete.List, error) {
	if err := s.Settle(ctx); err != nil {
		return nil, err
	}
	policy := settle.AfterLoad(s.batch.Tab())
	policy.Limit = limit
	policy.Since = s.began
	policy.Except = except
	// Settle has seen to the scripts so far, so only those count that the answers to come will set off.
	policy.ScriptsSince = time.Now()
	return s.batch.Wait(ctx, policy)
}

// Uncaught describes the first exception since its last call that is not allowed.
func (s *Script) Uncaught(ctx context.Context, allowed func(message string) bool) (string, bool) {
	d := s.batch.Driver
	// A flood may have pushed an exception out of either the notices or the console.
	var entries []browser.ConsoleEntry
	for _, notice := range d.Context.TakeNotices() {
		entries = append(entries, notice.Exception)
	}
	logged, total := d.Context.Console()
	entries = append(entries, logged...)

	since := s.logged
	s.logged = total
	for _, entry := range entries {
		if entry.Uncaught && entry.Seq > since && !allowed(entry.Text) {
			d.Observer.CollectSecrets(ctx, d.Tab())
			return quote(entry.Text, 300) + d.Logs().Locate(ctx, entry.Stack).Suffix(), true
		}
	}
	return "", false
}
