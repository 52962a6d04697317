package suite

import (
	"context"
	"slices"

	"github.com/go-json-experiment/json"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/check"
	"sightline/internal/suite/checkfile"
)

// writtenTarget is a target, with the first step that has it.
type writtenTarget struct {
	target string
	check  *checkfile.Check
	step   int
}

// Preflight has the browser parse every selector, so that a mistake in one stops the run before it begins.
func (r Runner) Preflight(ctx context.Context, checks []*checkfile.Check) error {
	targets := distinctTargets(checks)
	if len(targets) == 0 {
		return r.parse(ctx, nil) // which still shows that there is a browser
	}
	for some := range slices.Chunk(targets, check.MaxSteps) {
		if err := r.parse(ctx, some); err != nil {
			return err
		}
	}
	return nil
}

func distinctTargets(checks []*checkfile.Check) []writtenTarget {
	var all []writtenTarget
	seen := map[string]bool{}
	for _, c := range checks {
		for i, step := range c.Steps {
			for _, target := range step.Targets {
				if !seen[target] {
					all = append(all, writtenTarget{target: target, check: c, step: i})
				}
				seen[target] = true
			}
		}
	}
	return all
}

// parse makes a dry run of a check that has one step for each target.
func (r Runner) parse(ctx context.Context, targets []writtenTarget) error {
	var steps []map[string]string
	for _, written := range targets {
		steps = append(steps, map[string]string{"action": "hover", "target": written.target})
	}
	input, err := json.Marshal(map[string]any{"dry_run": true, "steps": steps})
	if err != nil {
		return err
	}

	_, err = r.call(ctx, input)
	if err == nil {
		return nil
	}
	failure := fault.From(err)
	if failure.Step == nil || *failure.Step >= len(targets) {
		return err
	}
	wrong := targets[*failure.Step]
	hidden := fault.New(failure.Code, "%s", scrub.Hider(wrong.check.Secrets)(failure.Message))
	return checkfile.Mistakes{wrong.check.Blame(hidden.AtStep(wrong.step))}
}
