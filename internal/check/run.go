package check

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/page/drive"
	"sightline/internal/session"
	"sightline/snapshot"
)

const (
	// A page that has hung must not hold up the report of it.
	evidenceTime  = 4 * time.Second
	maxTextLength = 4000
)

// run is the state of one check.
type run struct {
	Request
	session  *session.Session
	driver   *drive.Driver
	script   *drive.Script
	stepTime time.Duration
	hide     func(string) string
	result   Result
	// boxes is the picture of an audit that failed.
	boxes []byte
}

// Run runs a valid request in a blank session. A check that fails is a result; an error means that it could not run.
func Run(ctx context.Context, s *session.Session, request Request, stepTime time.Duration) (Result, error) {
	began := time.Now()
	r := &run{Request: request, session: s, driver: s.Driver, script: s.Driver.NewScript(), stepTime: stepTime, hide: scrub.Hider(request.Secrets)}
	r.result = Result{Name: request.Name, Verdict: "pass"}
	work := r.steps
	if request.DryRun {
		work = r.parseSelectors
	}
	if failure := work(ctx); ctx.Err() != nil {
		return Result{}, context.Cause(ctx)
	} else if failure != nil && failure.Code.Exit() != 1 && (failure.Step == nil || request.DryRun) {
		failure.Message = r.hide(failure.Message)
		return Result{}, failure
	} else if failure != nil {
		r.result.Verdict, r.result.Failure = "fail", r.evidence(ctx, failure)
	} else if request.KeepStorage {
		state, err := r.driver.Context.Storage(ctx)
		r.result.StorageState = &state
		if err != nil {
			return Result{}, err
		}
	}
	r.result.hide(r.hide)
	r.result.DurationMS = time.Since(began).Milliseconds()
	return r.result, nil
}

func (r *run) parseSelectors(ctx context.Context) *fault.Error {
	targets := make([][]snapshot.Target, len(r.Steps))
	for i, step := range r.Steps {
		targets[i], _ = step.validate()
	}
	if err := snapshot.CheckSelectors(ctx, r.driver.Tab(), targets); err != nil {
		return fault.From(err)
	}
	return nil
}

func (r *run) steps(ctx context.Context) *fault.Error {
	// Mocks that come first are meant for the first page too.
	next := 0
	for ; next < len(r.Steps) && r.Steps[next].Kind().Prepares; next++ {
		if failure := r.step(ctx, next); failure != nil {
			return failure
		}
	}
	loading, cancel := context.WithTimeout(ctx, r.stepTime)
	defer cancel()
	if err := cmp.Or(r.session.Load(loading, r.Page), r.pageFault(loading)); err != nil {
		return fault.From(err)
	}
	for ; next < len(r.Steps); next++ {
		if failure := r.step(ctx, next); failure != nil {
			return failure
		}
	}
	return nil
}

func (r *run) step(ctx context.Context, index int) *fault.Error {
	ctx, cancel := context.WithTimeout(ctx, r.stepTime+r.Steps[index].Patience())
	defer cancel()
	began, step := time.Now(), r.Steps[index]
	result, err := r.act(ctx, step)
	if err != nil && step.Optional && r.driver.Tab().Err() == nil {
		result.Text, err = "skipped, as it is optional: "+fault.From(err).Message, nil
	} else if result.OK = err == nil; result.OK && r.settlesAfter(index) {
		err = r.script.Settle(ctx)
	}
	// An error page or an exception explains a missing button better than the other way round.
	if err = cmp.Or(r.pageFault(ctx), err); err != nil {
		result.OK, result.Text = false, fault.From(err).Message
	}
	result.Action, result.Text, result.DurationMS = step.Action, scrub.Clip(result.Text, maxTextLength), time.Since(began).Milliseconds()
	r.result.Results = append(r.result.Results, result)
	if err != nil {
		return fault.From(err).AtStep(index)
	}
	return nil
}

// settlesAfter is false where settling would only cost time, or would let what a wait is for go by.
func (r *run) settlesAfter(index int) bool {
	if index == len(r.Steps)-1 {
		return true
	}
	step, next := r.Steps[index], r.Steps[index+1]
	fillsForm := step.Kind().EntersText && !step.Submit && next.Kind().EntersText
	return !next.Kind().Waits && !step.Kind().Prepares && !fillsForm
}

func (r *run) act(ctx context.Context, step Step) (StepResult, error) {
	switch step.Action {
	case "screenshot":
		return r.screenshot(ctx, step)
	case "audit":
		return r.audit(ctx, step)
	case "tabs":
		_, err := r.driver.Tabs(ctx, step.TabsRequest)
		return StepResult{Text: fmt.Sprint("the current tab is ", r.driver.Tab().Number())}, err
	}
	done, err := r.script.Run(ctx, step.Step)
	if done.StorageState != nil {
		done.Text = "storage: left out of the report, since it holds a sign-in"
	}
	return StepResult{Text: done.Text}, err
}

func (r *run) audit(ctx context.Context, step Step) (StepResult, error) {
	if _, err := r.script.Rest(ctx, maxRestTime); err != nil {
		return StepResult{}, err
	}
	report, err := r.session.Auditor.Run(ctx, step.Request)
	if err == nil && report.Verdict == "fail" {
		err = fault.New(fault.ExpectationFailed, "%s", report.Text())
		if !step.Optional {
			drawn, _ := report.Picture.Draw() // without it, the failure gets a plain picture
			r.boxes = drawn.Data
		}
	}
	return StepResult{Text: report.Text(), Issues: report.Issues}, err
}

// pageFault is an error status or an uncaught exception that the check does not allow.
func (r *run) pageFault(ctx context.Context) error {
	if status := r.driver.Tab().Location().Status; !r.AllowStatus.allow(status) {
		return fault.New(fault.LoadFailed, "%s answered with status %d %s; if that is meant, add allow_status: %d", r.session.URL(), status, http.StatusText(status), status)
	}
	if thrown, found := r.script.Uncaught(ctx, r.AllowExceptions.allow); found {
		return fault.New(fault.ScriptError, "uncaught exception %s; if that is meant, add a part of its message to allow_exceptions", thrown)
	}
	return nil
}

// evidence gathers what it can. The failure stands whether or not the page still answers.
func (r *run) evidence(ctx context.Context, cause *fault.Error) *Failure {
	ctx, cancel := context.WithTimeout(ctx, evidenceTime)
	defer cancel()
	failure := &Failure{Code: cause.Code, Message: cause.Message, Step: cause.Step, URL: r.session.URL()}
	if log, err := r.driver.Console(ctx, drive.LogRequest{}); err == nil && len(log.Entries) > 0 {
		failure.Console = log.Text()
	}
	if log, err := r.driver.Network(ctx, drive.LogRequest{Level: "error"}); err == nil && len(log.Entries) > 0 {
		failure.Network = log.Text()
	}
	if at := r.driver.Tab().Location(); at.Failure != nil || at.Pending != "" || at.URL == "about:blank" {
		return failure
	}
	if tree, err := r.driver.Snapshot(ctx, drive.SnapshotRequest{}); err == nil {
		failure.Snapshot = tree.Text()
	}
	// An audit's picture has nothing painted over.
	failure.Picture = r.boxes
	if r.boxes == nil || r.mayShowSecret(ctx) {
		taken, _ := r.driver.Screenshot(ctx, drive.Picturing{Secrets: r.Secrets})
		failure.Picture = taken.Data
	}
	return failure
}

func (r *run) mayShowSecret(ctx context.Context) bool {
	if len(r.Secrets) == 0 {
		return false
	}
	tree, err := r.driver.Snapshot(ctx, drive.SnapshotRequest{Offset: new(0), MaxNodes: snapshot.MostLines})
	return err != nil || r.hide(tree.Text()) != tree.Text() || r.driver.Tab().Location().Pending != ""
}
