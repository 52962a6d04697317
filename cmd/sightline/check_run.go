package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/page/drive"
	"sightline/internal/suite"
	"sightline/internal/suite/checkfile"
	"sightline/internal/suite/report"
)

func (r *checkRun) run(ctx context.Context, load func() (suite.Plan, error)) error {
	began := time.Now()
	// A report that is left from an earlier run must not stand for this one, even if this one is killed.
	if err := r.write(report.Run{}, true); err != nil {
		return err
	}
	var outcomes []suite.Outcome
	plan, err := load()
	if err == nil && r.list {
		for _, c := range plan.All() {
			fmt.Println(listed(c))
		}
		return nil
	} else if err == nil && suite.AllSkipped(plan.Checks) && r.shard == "" {
		err = fault.New(fault.Invalid, "there is no check to run, since all that were chosen are skipped")
	} else if err == nil {
		outcomes, err = r.execute(ctx, plan)
	}
	return r.finish(began, plan, outcomes, err)
}

func listed(c *checkfile.Check) string {
	line := fmt.Sprintf("%s:%d: %s", c.File, c.Line, c.Name)
	for _, tag := range c.Tags {
		line += " @" + scrub.Flatten(tag)
	}
	if c.Skip != "" {
		line += " (skipped: " + c.Skip + ")"
	}
	return line
}

// finish reports a run, or the error that kept it from running.
func (r *checkRun) finish(began time.Time, plan suite.Plan, outcomes []suite.Outcome, err error) error {
	run := report.Run{
		Outcomes:    outcomes,
		Began:       began,
		Took:        time.Since(began),
		FailOnFlaky: r.failOnFlaky,
		HasFolder:   r.dir != "",
	}
	if err != nil {
		run.Outcomes, err = r.unrun(plan.All(), err)
		return cmp.Or(r.write(run, false), err)
	}
	if encoded, _ := run.JSON(); r.json {
		fmt.Println(string(encoded))
	} else {
		fmt.Println(run.Summary())
	}
	if err := r.write(run, false); err != nil || run.Exit() == 0 {
		return err
	}
	return exitCode(run.Exit())
}

func (r *checkRun) load() (plan suite.Plan, err error) {
	plan.Rounds = r.repeat
	checks, err := checkfile.Load(r.choice.Files(), r.files)
	if err != nil {
		return plan, err
	}
	// The run's own set-up and teardown run once, and as they are written.
	once := r.files
	once.StorageState, once.Viewports, once.Devices, once.ColorSchemes = "", nil, nil, nil
	for into, path := range map[*[]*checkfile.Check]string{&plan.Setup: r.setup, &plan.Teardown: r.teardown} {
		if path == "" {
			continue
		} else if *into, err = checkfile.Load([]string{path}, once); err != nil {
			return plan, err
		}
		*into = suite.WithLogins(*into)
		checks = slices.DeleteFunc(checks, func(c *checkfile.Check) bool { return checkfile.SameFile(c.File, path) })
	}
	if checks, err = r.choice.Of(checks); err == nil && r.approve != nil {
		checks, r.runner.Approved, err = suite.Owners(suite.WithLogins(checks), r.approve)
	}
	if err == nil {
		checks, err = suite.Shard(checks, r.shard)
	}
	plan.Checks = suite.WithLogins(checks)
	return plan, err
}

func (r *checkRun) execute(ctx context.Context, plan suite.Plan) ([]suite.Outcome, error) {
	if r.runner.Caller == nil {
		caller, done, err := r.callerFor(ctx, true)
		if err != nil {
			return nil, err
		}
		r.runner.Caller, r.stops = caller, append(r.stops, done)
	}
	if err := r.runner.Preflight(ctx, plan.All()); err != nil {
		return nil, err
	} else if err := r.startApp(ctx, plan.Checks[0]); err != nil {
		return nil, err
	}
	bar := newProgress(len(plan.All())*plan.Rounds, r.json)
	defer bar.end()
	r.runner.Done = func(o suite.Outcome) {
		bar.step(report.Lines(o))
		annotate(o)
	}
	return r.runner.Follow(ctx, plan), nil
}

func (r *checkRun) startApp(ctx context.Context, first *checkfile.Check) (err error) {
	if r.start.Command == "" || r.started {
		return nil
	}
	address, _ := first.Input["url"].(string)
	if r.start.URL, err = drive.Address(cmp.Or(r.start.URL, r.files.BaseURL, address), ""); err != nil {
		return fault.New(fault.Invalid, "--start needs an address to wait for; give --base-url or --start-url")
	}
	stop, err := r.start.Start(ctx)
	if err == nil {
		r.started, r.stops = true, append(r.stops, stop)
	}
	return err
}

func (r *checkRun) stop() {
	for _, stop := range slices.Backward(r.stops) {
		stop()
	}
}

func annotate(o suite.Outcome) {
	if os.Getenv("GITHUB_ACTIONS") != "true" {
		return
	}
	for _, command := range report.Annotations(o, os.Getenv("GITHUB_WORKSPACE")) {
		fmt.Fprintln(os.Stderr, command)
	}
}

// unrun gives the reports something true to say of a run that did not begin.
func (r *checkRun) unrun(checks []*checkfile.Check, err error) (outcomes []suite.Outcome, _ error) {
	mistakes, inFiles := errors.AsType[checkfile.Mistakes](err)
	if !inFiles {
		whole := &checkfile.Check{Name: "the run", File: r.choice.Files()[0], Line: 1}
		for _, c := range checks {
			whole.Secrets = append(whole.Secrets, c.Secrets...)
		}
		outcome := suite.Unrun(whole, err)
		return []suite.Outcome{
				outcome,
			}, fault.New(
				outcome.Failure.Code,
				"%s",
				report.Inert(outcome.Failure.Message, ""),
			)
	}
	for _, m := range mistakes {
		outcomes = append(
			outcomes,
			suite.Unrun(
				&checkfile.Check{Name: filepath.Base(m.File), File: m.File, Line: m.Line},
				fault.New(fault.Invalid, "%s", m.Message),
			),
		)
		annotate(outcomes[len(outcomes)-1])
	}
	return outcomes, fault.New(
		fault.Invalid,
		"nothing was run, because of these mistakes:\n%s",
		report.Inert(mistakes.Error(), ""),
	)
}

// write writes the reports that were asked for, or only clears their places.
func (r *checkRun) write(run report.Run, onlyClear bool) error {
	reports := map[string]func() ([]byte, error){}
	if r.junit != "" {
		reports[r.junit] = run.JUnit
	}
	if r.dir != "" {
		reports[filepath.Join(r.dir, "index.html")], reports[filepath.Join(r.dir, "report.json")] = run.HTML, run.JSON
		if err := os.RemoveAll(filepath.Join(r.dir, report.FilesFolder)); err != nil {
			return fault.New(fault.Invalid, "the report cannot be written: %v", err)
		}
		for path, data := range run.Files() {
			reports[filepath.Join(r.dir, path)] = func() ([]byte, error) { return data, nil }
		}
	}
	for path, encode := range reports {
		var data []byte
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if err == nil && !onlyClear {
			data, err = encode()
		}
		if err = cmp.Or(err, os.WriteFile(path, data, 0o644)); err != nil {
			return fault.New(fault.Invalid, "the report cannot be written: %v", err)
		}
	}
	return nil
}
