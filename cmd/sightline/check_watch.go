package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"sightline/internal/base/scrub"
	"sightline/internal/suite"
	"sightline/internal/suite/checkfile"
)

// keepWatching runs the checks, and again after each change, until it is interrupted. A mistake in a file does not end it.
func (r *checkRun) keepWatching(ctx context.Context) error {
	watcher := suite.Watcher{Ignored: r.reports.Paths()}
	for _, path := range slices.Concat(r.choice.Files(), r.watchAlso) {
		if err := watcher.Require(path); err != nil {
			return err
		}
	}
	r.files.Uses = watcher.Add

	var earlier []*checkfile.Check
	var changed []string
	loadAffected := func() (suite.Plan, error) {
		plan, err := r.load()
		if err != nil {
			return plan, err
		}
		all := plan.Checks
		plan.Checks, err = suite.Affected(all, earlier, changed)
		earlier = all
		return plan, err
	}

	for {
		err := r.run(ctx, loadAffected)
		_, isReported := errors.AsType[exitCode](err)
		if err != nil && !isReported && ctx.Err() == nil {
			r.report(err)
		}

		fmt.Fprintln(os.Stderr, "watching for changes; Ctrl-C ends")
		changed = watcher.Wait(ctx)
		if changed == nil {
			return nil
		}
		fmt.Fprintln(os.Stderr, "\nchanged:", scrub.Line(strings.Join(changed, ", "), 200))
	}
}
