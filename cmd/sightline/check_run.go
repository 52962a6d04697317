package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/base/weburl"
	"sightline/internal/suite"
	"sightline/internal/suite/checkfile"
	"sightline/internal/suite/report"
)

// run runs the checks once, and reports them.
func (r *checkRun) run(ctx context.Context, load func() (suite.Plan, error)) error {
	began := time.Now()
	if err := r.reports.Clear(); err != nil {
		return err
	}
	plan, err := load()
	if err != nil {
		return r.reportUnrun(began, plan, err)
	}
	outcomes, err := r.execute(ctx, plan)
	if err != nil {
		return r.reportUnrun(began, plan, err)
	}

	run := r.runOf(began, outcomes)
	if err := r.printSummary(run); err != nil {
		return err
	}
	if err := r.reports.Write(run); err != nil {
		return err
	}
	if run.Exit() != 0 {
		return exitCode(run.Exit())
	}
	return nil
}

func (r *checkRun) runOf(began time.Time, outcomes []suite.Outcome) report.Run {
	return report.Run{
		Outcomes:    outcomes,
		Began:       began,
		Took:        time.Since(began),
		FailOnFlaky: r.failOnFlaky,
		HasFolder:   r.reports.Folder != "",
	}
}

func (r *checkRun) printSummary(run report.Run) error {
	if !r.json {
		fmt.Println(run.Summary())
		return nil
	}
	encoded, err := run.JSON()
	if err != nil {
		return err
	}
	fmt.Println(string(encoded))
	return nil
}

func (r *checkRun) list() error {
	plan, err := r.load()
	if err != nil {
		return r.reportUnrun(time.Now(), plan, err)
	}
	for _, c := range plan.All() {
		line := fmt.Sprintf("%s:%d: %s", c.File, c.Line, c.Name)
		for _, tag := range c.Tags {
			line += " @" + scrub.Flatten(tag)
		}
		if c.Skip != "" {
			line += " (skipped: " + c.Skip + ")"
		}
		fmt.Println(line)
	}
	return nil
}

func (r *checkRun) load() (suite.Plan, error) {
	plan := suite.Plan{Rounds: r.repeat}
	checks, err := checkfile.Load(r.choice.Files(), r.files)
	if err != nil {
		return plan, err
	}
	plan.Setup, err = r.loadAsWritten(r.setup)
	if err != nil {
		return plan, err
	}
	plan.Teardown, err = r.loadAsWritten(r.teardown)
	if err != nil {
		return plan, err
	}

	checks = slices.DeleteFunc(checks, func(c *checkfile.Check) bool {
		return checkfile.SameFile(c.File, r.setup) || checkfile.SameFile(c.File, r.teardown)
	})
	plan.Checks, err = r.choose(checks)
	return plan, err
}

// loadAsWritten reads the run's own set-up or teardown, which runs once, on no other screens and with no other login.
func (r *checkRun) loadAsWritten(path string) ([]*checkfile.Check, error) {
	if path == "" {
		return nil, nil
	}
	options := r.files
	options.Defaults = checkfile.Defaults{}
	checks, err := checkfile.Load([]string{path}, options)
	return suite.WithLogins(checks), err
}

func (r *checkRun) choose(checks []*checkfile.Check) ([]*checkfile.Check, error) {
	checks, err := r.choice.Of(checks)
	if err != nil {
		return nil, err
	}
	if r.approve != nil {
		checks, r.runner.Approved, err = suite.Owners(suite.WithLogins(checks), r.approve)
		if err != nil {
			return nil, err
		}
	}
	checks, err = suite.Shard(checks, r.shard)
	return suite.WithLogins(checks), err
}

func (r *checkRun) execute(ctx context.Context, plan suite.Plan) ([]suite.Outcome, error) {
	// One shard may well get only the skipped checks.
	if suite.AllSkipped(plan.Checks) && r.shard == "" {
		return nil, fault.New(fault.Invalid, "there is no check to run, since all that were chosen are skipped")
	}
	if err := r.startBrowser(ctx); err != nil {
		return nil, err
	}
	if err := r.runner.Preflight(ctx, plan.All()); err != nil {
		return nil, err
	}
	if err := r.startApp(ctx, plan.Checks[0]); err != nil {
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

func (r *checkRun) startBrowser(ctx context.Context) error {
	if r.runner.Caller != nil {
		return nil
	}
	caller, done, err := r.callerFor(ctx, true)
	if err != nil {
		return err
	}
	r.runner.Caller = caller
	r.stops = append(r.stops, done)
	return nil
}

func (r *checkRun) startApp(ctx context.Context, first *checkfile.Check) error {
	if r.start.Command == "" || r.appStarted {
		return nil
	}
	firstAddress, _ := first.Input["url"].(string)
	address, err := weburl.Resolve(cmp.Or(r.start.URL, r.files.BaseURL, firstAddress), "")
	if err != nil {
		return fault.New(fault.Invalid, "--start needs an address to wait for; give --base-url or --start-url")
	}
	r.start.URL = address

	r.stops = append(r.stops, outliveTerminal())
	stop, err := r.start.Start(ctx)
	if err != nil {
		return err
	}
	r.appStarted = true
	r.stops = append(r.stops, stop)
	return nil
}

// outliveTerminal keeps this process alive until it has ended the app, which is in a process group of its own.
// A closing terminal often sends SIGHUP twice, and output that nobody reads any more brings SIGPIPE.
func outliveTerminal() (release func()) {
	unread := make(chan os.Signal, 1)
	signal.Notify(unread, syscall.SIGHUP, syscall.SIGPIPE)
	return func() { signal.Stop(unread) }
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

// reportUnrun gives the reports something true to say of a run that did not begin, and returns the error to print.
func (r *checkRun) reportUnrun(began time.Time, plan suite.Plan, cause error) error {
	var outcomes []suite.Outcome
	var shown error
	if mistakes, inFiles := errors.AsType[checkfile.Mistakes](cause); inFiles {
		outcomes = outcomesOfMistakes(mistakes)
		shown = fault.New(
			fault.Invalid,
			"nothing was run, because of these mistakes:\n%s",
			report.Inert(mistakes.Error(), ""),
		)
	} else {
		whole := r.outcomeOfRun(plan, cause)
		outcomes = []suite.Outcome{whole}
		shown = fault.New(whole.Failure.Code, "%s", report.Inert(whole.Failure.Message, ""))
	}

	if err := r.reports.Write(r.runOf(began, outcomes)); err != nil {
		warn(err.Error())
	}
	return shown
}

func outcomesOfMistakes(mistakes checkfile.Mistakes) []suite.Outcome {
	var outcomes []suite.Outcome
	for _, mistake := range mistakes {
		file := &checkfile.Check{Name: filepath.Base(mistake.File), File: mistake.File, Line: mistake.Line}
		outcome := suite.Unrun(file, fault.New(fault.Invalid, "%s", mistake.Message))
		annotate(outcome)
		outcomes = append(outcomes, outcome)
	}
	return outcomes
}

// outcomeOfRun stands for all the checks, and so hides the secrets of all.
func (r *checkRun) outcomeOfRun(plan suite.Plan, cause error) suite.Outcome {
	whole := &checkfile.Check{Name: "the run", File: r.choice.Files()[0], Line: 1}
	for _, c := range plan.All() {
		whole.Secrets = append(whole.Secrets, c.Secrets...)
	}
	return suite.Unrun(whole, cause)
}
