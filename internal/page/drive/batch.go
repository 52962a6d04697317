package drive

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/incomplete"
	"sightline/internal/page/explain"
	"sightline/snapshot"
)

// Batch is steps to run in order.
type Batch struct {
	Steps         []Step `json:"steps" limit:"100" jsonschema:"Run in order, up to 100. The first failure stops the rest."`
	SnapshotAfter bool   `json:"snapshot_after,omitzero" jsonschema:"End with the whole snapshot instead of the diff."`
}

// StepResult is what one step did.
type StepResult struct {
	Action string `json:"action"`
	OK     bool   `json:"ok"`
	// Text says it in a line, followed by the output of a step that has one.
	Text   string `json:"text"`
	Ref    string `json:"ref,omitzero"`
	Healed bool   `json:"healed,omitzero"`
	// Value is what an evaluate gave.
	Value        jsontext.Value        `json:"value,omitzero"`
	WaitedMS     *int64                `json:"waited_ms,omitzero"`
	StorageState *browser.StorageState `json:"storage_state,omitzero"`
	Check        jsontext.Value        `json:"check,omitzero"`
	Styles       []explain.Tried       `json:"styles,omitzero"`

	element *snapshot.Element
	end     *snapshot.Element // of a drag
	named   *Scope            // the target of a wait or expect, with no refs
	secret  bool
	at      string    // the address that it began on
	loaded  time.Time // when the document that it began in came to be
}

// Outcome is what a batch did to the page.
type Outcome struct {
	Results []StepResult `json:"results"`
	Changed bool         `json:"changed"`
	Events
	URL string `json:"url"`

	changes string
}

// Text lists the steps that ran, then what happened, and ends with the diff.
func (o Outcome) Text() string {
	var lines []string
	for _, result := range o.Results {
		if result.OK {
			lines = append(lines, result.Text)
		}
	}
	return joinLines(slices.Concat(lines, o.lines, []string{o.changes})...)
}

func joinLines(lines ...string) string {
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}

// batch is the state of one call that acts on the page.
type batch struct {
	*Driver
	// since is when it began. Work that the page started earlier is not its doing.
	since time.Time
	// unsettled is true when a step has acted since the page last settled.
	unsettled bool
	// paint is true after input whose effects come only with the next frame.
	paint bool
	// gaveInput is true when a step has given the page input since the batch last left one.
	gaveInput bool
	// pending is what the page was still at when it last settled, and incomplete all else that is not established.
	pending, incomplete incomplete.List
}

func (d *Driver) newBatch() *batch { return &batch{Driver: d, since: time.Now()} }

// Run validates all steps, runs them until one fails, and reports what changed.
// The error of a failed step carries the Outcome of those before it.
func (d *Driver) Run(ctx context.Context, request Batch) (Outcome, error) {
	if err := d.validate(ctx, request.Steps); err != nil {
		return Outcome{}, err
	}
	defer d.rest()
	before, err := d.baseline(ctx, request.Steps[0])
	if err != nil {
		return Outcome{}, err
	}
	from, b := d.Tab().Location().URL, d.newBatch()
	var outcome Outcome
	var failure *fault.Error
	for i, step := range request.Steps {
		result, err := b.runStep(ctx, step)
		if err != nil {
			failure = fault.From(err).AtStep(i)
			result = StepResult{Action: step.Name(), Text: failure.Message}
		}
		if i > 0 && err == nil && result.at != outcome.Results[i-1].at && outcome.Results[i-1].element != nil {
			outcome.Results[i-1].Text += ", which navigated"
		}
		outcome.Results = append(outcome.Results, result)
		if d.Tracer.IsOn() && (i == len(request.Steps)-1 || !request.Steps[i+1].Kind().Waits) {
			b.settle(ctx)
		}
		d.Tracer.Add(ctx, result.Text, err == nil)
		if err != nil {
			break
		}
	}
	if failure == nil || failure.Code != fault.Timeout {
		err = b.conclude(ctx, &outcome, before, from, request.SnapshotAfter)
	}
	if failure == nil && err != nil {
		// Every step ran, and the caller must not run them again.
		failure = fault.From(err).AtStep(len(request.Steps) - 1)
		failure.Message = "the steps ran, but then " + failure.Message
	}
	if failure != nil {
		if len(outcome.Results) == 1 && !outcome.Changed {
			outcome.changes = ""
		}
		failure.Progress = outcome
		return outcome, failure
	}
	return outcome, nil
}

func (d *Driver) validate(ctx context.Context, steps []Step) error {
	if len(steps) == 0 || len(steps) > MaxSteps {
		return invalid("steps must hold 1 to %d steps, not %d", MaxSteps, len(steps))
	}
	targets := make([][]snapshot.Target, len(steps))
	for i, step := range steps {
		var err error
		if targets[i], err = step.Validate(); err != nil {
			return fault.From(err).AtStep(i)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	return snapshot.CheckSelectors(ctx, d.Tab(), targets)
}

// baseline is the page that the diff starts from. It is taken now, so that a change which came by itself
// is never put down to a step. Only a wait is about what the caller has not seen yet.
func (d *Driver) baseline(ctx context.Context, first Step) (*snapshot.Snapshot, error) {
	switch {
	case first.Kind().Loads:
		return d.seen, nil
	case first.Kind().Waits && (d.seen != nil || d.Tab().Location().Leaving):
		return d.seen, nil
	}
	ctx, cancel := context.WithTimeout(ctx, StepTimeout)
	defer cancel()
	return d.Observer.Take(ctx, d.Tab(), snapshot.Options{Unseen: true})
}

func (b *batch) runStep(ctx context.Context, step Step) (StepResult, error) {
	kind := step.Kind()
	b.unread = nil
	ctx, cancel := context.WithTimeout(ctx, StepTimeout+step.Patience())
	defer cancel()
	if kind.Loads {
		if err := b.finishBeforeLeaving(ctx); err != nil {
			return StepResult{}, err
		}
	}
	if b.unsettled && !kind.Loads {
		if kind.Observes {
			b.settle(ctx)
		}
		if err := b.arrive(ctx, b.since); err != nil {
			return StepResult{}, err
		}
	}
	// An earlier step's answer stays in force while the steps after it only look, since its dialog may come late.
	if step.Dialog != "" || !b.unsettled || !kind.Observes && !kind.Waits {
		b.Context.SetDialogPolicy(b.dialogPolicy(step))
	}
	at, loaded := b.Tab().Location().URL, b.Tab().Loaded()
	if !kind.Waits && !kind.Prepares && !kind.onlyLooks() {
		b.acted = time.Now()
		if !kind.Loads {
			b.noteInput()
		}
	}
	result, err := step.Action.(pageAction).Run(ctx, b)
	result.at, result.loaded = at, loaded
	b.unsettled = b.unsettled || !kind.onlyLooks()
	if err != nil {
		return result, err
	}
	result.Action, result.OK = kind.Name, true
	if e := result.element; e != nil {
		result.Ref, result.Healed = fmt.Sprintf("e%d", e.Ref), e.HealedFrom != 0
		if e.Partial {
			result.Text += " (a partial match)"
		}
		if result.Healed {
			result.Text += fmt.Sprintf(" (healed: e%d was re-rendered as e%d)", e.HealedFrom, e.Ref)
		}
	}
	b.note(step, result)
	return result, nil
}

func (d *Driver) dialogPolicy(step Step) browser.DialogPolicy {
	if d.ByPerson && step.Dialog == "" {
		return browser.DialogPolicy{Ask: true, AcceptLeaving: step.Kind().Loads}
	}
	// Whoever asks for a navigation means to leave.
	return browser.DialogPolicy{
		Accept:        step.Dialog == "accept",
		PromptText:    step.PromptText,
		AcceptLeaving: step.Kind().Loads && step.Dialog == "",
	}
}

// conclude lets the page settle, and fills in what happened.
func (b *batch) conclude(
	ctx context.Context,
	outcome *Outcome,
	before *snapshot.Snapshot,
	from string,
	whole bool,
) error {
	ctx, cancel := context.WithTimeout(ctx, StepTimeout)
	defer cancel()
	b.settle(ctx)
	b.awaitNewPage(ctx)
	after, err := b.look(ctx, snapshot.Options{})
	if err != nil {
		return err
	}
	outcome.Events = b.events(ctx, after)
	at := b.Tab().Location()
	outcome.URL = b.address(at.URL)
	if after == nil {
		outcome.Changed = true
		return nil
	}
	if before != nil && before.Document != after.Document || at.URL != from {
		outcome.lines = append([]string{b.arrival(at)}, outcome.lines...)
	}
	outcome.changes, outcome.Changed = snapshot.Changes(before, after)
	if whole {
		outcome.changes = after.Window(-1, 0).Text
	}
	b.seen = after
	if at.Failure != nil && outcome.Changed {
		return at.Failure
	}
	return nil
}

// look takes a snapshot, or gives nil if the tab has closed or is waiting for a server.
func (b *batch) look(ctx context.Context, options snapshot.Options) (*snapshot.Snapshot, error) {
	for {
		tab := b.Tab()
		if tab.Closed() && b.Context.Err() == nil || tab.Location().Pending != "" {
			return nil, nil
		}
		attempt, cancel := tab.UntilLeaving(ctx)
		taken, err := b.Observer.Take(attempt, tab, options)
		cancel()
		if !errors.Is(err, browser.ErrGone) && (err == nil || !tab.Closed() || b.Context.Err() != nil) {
			return taken, err
		}
		b.settle(ctx)
	}
}

// done makes the result of a step that acted on an element.
func done(verb string, e snapshot.Element, remark string) StepResult {
	label := e.Label()
	if e.Name == "" {
		label = e.String()
	}
	return StepResult{Text: strings.TrimSpace(verb + " " + label + remark), element: &e}
}
