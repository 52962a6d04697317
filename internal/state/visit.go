package state

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/incomplete"
	"sightline/internal/page/drive"
	"sightline/internal/page/settle"
	"sightline/internal/session"
)

// restTime is how long a page may go on loading, before the first step and after the last.
const restTime = 5 * time.Second

// discardTime bounds the reload that ends a page with a withheld write.
const discardTime = 30 * time.Second

// Visit is a session on its way to a state. It must not be kept after the Work that was given it returns.
type Visit struct {
	*session.Turn
	// Skipped lists the optional steps that failed.
	Skipped []Skipped
	// Pending is what the page was still loading when it was last waited for.
	Pending incomplete.List
	// WithholdLoads lets no step load a document, where writes are withheld.
	WithholdLoads bool
	// Discarded is true if RunStepsWithoutWrites has undone the steps by a reload.
	Discarded bool

	wanted State
	script *drive.Script
}

// Skipped is an optional step that failed.
type Skipped struct {
	Step  drive.Step
	Cause string
}

func (s Skipped) String() string {
	return strings.TrimSpace(s.Step.Name()+" "+s.Step.Target()) + " failed: " + s.Cause
}

// In starts a visit in a session that is open already, whose size and login stay as they are.
func In(turn *session.Turn, wanted State) *Visit {
	return &Visit{Turn: turn, wanted: wanted, script: turn.Driver.NewScript()}
}

// Arrive loads the state's page, runs its steps, and lets the page come to rest.
func (v *Visit) Arrive(ctx context.Context) error {
	if err := v.LoadPage(ctx); err != nil {
		return err
	}
	return v.RunSteps(ctx)
}

// LoadPage opens the state's page, and lets it come to rest. A page with an error status is a page like any other.
func (v *Visit) LoadPage(ctx context.Context) error {
	if err := v.Load(ctx, v.wanted.Page); err != nil {
		return err
	}
	if v.wanted.FilePath != "" && v.wanted.Route != "" {
		if err := v.Driver.Load(ctx, v.Tab().Location().URL+v.wanted.Route); err != nil {
			return err
		}
	}
	return v.Rest(ctx)
}

// Reload is LoadPage for a session that shows the state's page already.
func (v *Visit) Reload(ctx context.Context) error {
	if _, err := v.Driver.Navigate(ctx, drive.Navigation{History: "reload"}); err != nil {
		return err
	}
	return v.Rest(ctx)
}

// RunStepsWithoutWrites is RunSteps for a session that lives on, and may write again afterwards.
// The page would then be free to try a withheld write again. So it is first reloaded, if mayRecur is true of one.
func (v *Visit) RunStepsWithoutWrites(ctx context.Context, mayRecur func(browser.Write) bool) error {
	err := v.Context().WithholdWrites(ctx)
	if err == nil {
		err = v.RunSteps(ctx)
	}

	// Even a caller who has given up must not leave a write waiting, or the session unable to write.
	ctx = context.WithoutCancel(ctx)
	var discardErr error
	if slices.ContainsFunc(v.Context().Withheld(), mayRecur) {
		discardErr = v.discard(ctx)
	}
	ctx, cancel := context.WithTimeout(ctx, restTime)
	defer cancel()
	allowErr := v.Context().AllowWrites(ctx)
	return cmp.Or(discardErr, allowErr, err)
}

// discard ends the page's document, with all that it still means to send.
func (v *Visit) discard(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, discardTime)
	defer cancel()
	_, err := v.Driver.Navigate(ctx, drive.Navigation{History: "reload"})
	v.Discarded = err == nil
	return err
}

// RunSteps runs the state's steps on the page as it is, and lets that come to rest.
func (v *Visit) RunSteps(ctx context.Context) error {
	if len(v.wanted.Steps) == 0 {
		return nil
	}
	v.Context().WithholdLoads(v.WithholdLoads)
	defer v.Context().WithholdLoads(false)

	for i, step := range v.wanted.Steps {
		err := v.Run(ctx, step)
		if err == nil {
			continue
		}

		failure := fault.From(err)
		isFatal := !step.Optional || ctx.Err() != nil || v.Tab().Err() != nil
		if isFatal {
			return failure.AtStep(i)
		}
		cause, _, _ := strings.Cut(failure.Message, "\n")
		v.Skipped = append(v.Skipped, Skipped{Step: step, Cause: cause})
	}
	return v.Rest(ctx)
}

// Run runs one step, and waits for what it sets off.
func (v *Visit) Run(ctx context.Context, step drive.Step) error {
	step.Optional = false // a batch knows no optional steps
	if _, err := step.Validate(); err != nil {
		return err
	}
	if _, err := v.script.Run(ctx, step); err != nil {
		return err
	}
	return v.script.Settle(ctx)
}

// Rest waits for the page, and sets Pending.
func (v *Visit) Rest(ctx context.Context) error {
	pending, err := v.script.Wait(ctx, restTime)
	v.Pending = pending
	return err
}

// Settle waits for what the caller's own input has set off, such as a scroll, and adds to Pending.
func (v *Visit) Settle(ctx context.Context, since time.Time) error {
	policy := settle.AfterInput(since)
	policy.Paint = true
	pending, err := v.Driver.Wait(ctx, policy)
	v.Pending.Merge(pending)
	return err
}
