package suite

import (
	"context"
	"fmt"
	"slices"

	"sightline/internal/base/fault"
	"sightline/internal/suite/checkfile"
)

// Plan is the checks of a run, as WithLogins orders them, between those of its set-up and its teardown.
type Plan struct {
	Setup, Checks, Teardown []*checkfile.Check
	// Rounds is how often the whole is run.
	Rounds int
}

// All lists the checks of one round.
func (p Plan) All() []*checkfile.Check { return slices.Concat(p.Setup, p.Checks, p.Teardown) }

// Follow runs the rounds one after another, so that no check meets another run of itself.
func (r Runner) Follow(ctx context.Context, p Plan) []Outcome {
	var outcomes []Outcome
	for round := 1; round <= p.Rounds; round++ {
		ofRound := r
		ofRound.RunID = NewID()
		ofRound.Done = func(o Outcome) { r.Done(o.inRound(round, p.Rounds)) }
		for _, o := range ofRound.round(ctx, p) {
			outcomes = append(outcomes, o.inRound(round, p.Rounds))
		}

		// An interrupted run ends only once an outcome says so, or it would pass.
		if ctx.Err() != nil && slices.ContainsFunc(outcomes, func(o Outcome) bool { return o.Verdict == "error" }) {
			break
		}
	}
	return outcomes
}

func (r Runner) round(ctx context.Context, p Plan) []Outcome {
	inOrder := r
	inOrder.Jobs = 1
	setup := inOrder.Run(ctx, p.Setup)

	var checks []Outcome
	if failed := slices.IndexFunc(setup, func(o Outcome) bool { return o.Failure != nil }); failed >= 0 {
		reason := fault.New(fault.ExpectationFailed, "not run, since the set-up, %s, failed", setup[failed].Check.File)
		checks = r.leaveUnrun(p.Checks, reason)
	} else {
		checks = r.Run(ctx, p.Checks)
	}
	return slices.Concat(setup, checks, inOrder.Run(ctx, p.Teardown))
}

func (r Runner) leaveUnrun(checks []*checkfile.Check, reason error) []Outcome {
	var outcomes []Outcome
	for _, c := range checks {
		outcome := Unrun(c, reason)
		r.Done(outcome)
		outcomes = append(outcomes, outcome)
	}
	return outcomes
}

// inRound gives each round's check a name of its own, which JUnit's readers need.
func (o Outcome) inRound(round, rounds int) Outcome {
	if rounds > 1 {
		named := *o.Check
		named.Name += fmt.Sprintf(" (run %d)", round)
		o.Check = &named
	}
	return o
}
