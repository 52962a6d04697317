package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/suite"
	"sightline/internal/suite/report"
)

// keepWatching runs the checks, and again after each change, until it is interrupted. A mistake in a file does not end it.
func (r *checkRun) keepWatching(ctx context.Context) error {
	var watcher suite.Watcher
	if r.junit != "" {
		watcher.Ignored = []string{r.junit}
	}
	for _, name := range []string{"index.html", "report.json", report.FilesFolder} {
		if r.dir != "" {
			watcher.Ignored = append(watcher.Ignored, filepath.Join(r.dir, name))
		}
	}
	for _, path := range append(r.choice.Files(), r.watchAlso...) {
		if _, err := os.Stat(path); err != nil {
			return fault.New(fault.Invalid, "%s cannot be watched: %v", path, errors.Unwrap(err))
		}
		watcher.Add(path)
	}
	r.files.Uses = watcher.Add
	var earlier suite.Plan
	var changed []string
	for {
		err := r.run(ctx, func() (suite.Plan, error) {
			plan, err := r.load()
			if err == nil {
				earlier, plan.Checks = plan, suite.Affected(plan.Checks, earlier.Checks, changed)
			}
			return plan, err
		})
		if _, told := errors.AsType[exitCode](err); err != nil && !told && ctx.Err() == nil {
			r.report(err)
		}
		fmt.Fprintln(os.Stderr, "watching for changes; Ctrl-C ends")
		if changed = watcher.Wait(ctx); changed == nil {
			return nil
		}
		fmt.Fprintln(os.Stderr, "\nchanged:", scrub.Line(strings.Join(changed, ", "), 200))
	}
}
