package check

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/page/drive"
	"sightline/internal/page/logs"
	"sightline/internal/page/shot"
	"sightline/internal/session"
	"sightline/snapshot"
)

const (
	// A page that has hung must not hold up the report of it.
	evidenceTime  = 4 * time.Second
	maxTextLength = 4000
)

// The kinds of trace.
const (
	BriefTrace = "brief"
	FullTrace  = "full"
)

// run is the state of one check.
type run struct {
	Request
	session  *session.Turn
	driver   *drive.Driver
	script   *drive.Script
	stepTime time.Duration
	result   Result
	// boxes is the picture of an audit that failed.
	boxes []byte
	// all is AllSteps, and saved holds what its http steps have kept.
	all   []Step
	saved map[string]string
}

// Run runs a valid request in a blank session. A check that fails is a result; an error means that it could not run.
func Run(ctx context.Context, s *session.Turn, request Request, stepTime time.Duration) (Result, error) {
	began := time.Now()
	r := &run{
		Request:  request,
		session:  s,
		driver:   s.Driver,
		script:   s.Driver.NewScript(),
		stepTime: stepTime,
	}
	s.Secrets().Declare(request.Secrets...)
	r.result, r.all, r.saved = Result{Name: request.Name, Verdict: "pass"}, request.AllSteps(), map[string]string{}
	if expired := request.StorageState.Expired(); expired != "" {
		r.result.Warnings = []Warning{{Message: expired}}
	}
	work := r.whole
	if request.DryRun {
		work = r.parseSelectors
	}
	if err := work(ctx); ctx.Err() != nil {
		return Result{}, context.Cause(ctx)
	} else if err != nil {
		return Result{}, err
	}
	r.result.DurationMS = time.Since(began).Milliseconds()
	return r.result, nil
}

func (r *run) parseSelectors(ctx context.Context) error {
	targets := make([][]snapshot.Target, len(r.all))
	for i, step := range r.all {
		targets[i], _ = step.ValidateInCheck()
	}
	return snapshot.CheckSelectors(ctx, r.driver.Tab(), targets)
}

// whole runs the set-up, the steps and the teardown. An error means that the check could not run.
func (r *run) whole(ctx context.Context) (err error) {
	if r.Trace != "" {
		if err := r.driver.Tracer.Start(cmp.Or(r.Name, "check"), false); err != nil {
			return err
		}
	}
	if failure := r.steps(ctx); failure != nil && failure.Code.Exit() != 1 && failure.Step == nil {
		err = failure
	} else if failure != nil {
		r.fail(r.evidence(ctx, failure))
	} else if r.KeepStorage && r.result.Failure == nil {
		r.result.StorageState = &browser.StorageState{}
		*r.result.StorageState, err = r.driver.Context.Storage(ctx)
	}
	r.tearDown(ctx)
	if r.result.Failure != nil {
		r.result.StorageState = nil
		r.result.Trace, _ = r.driver.Tracer.Write(ctx, "html") // there is none unless it was asked for
	}
	return err
}

func (r *run) fail(f *Failure) {
	if r.result.Failure == nil {
		r.result.Verdict, r.result.Failure = "fail", f
	} else {
		r.result.LaterFailures = append(r.result.LaterFailures, f)
	}
}

func (r *run) steps(ctx context.Context) *fault.Error {
	// Mocks that come first are meant for the first page too.
	first, end := len(r.Setup), len(r.Setup)+len(r.Steps)
	for first < end && r.all[first].Kind().Prepares {
		first++
	}
	if failure := r.stretch(ctx, 0, first); failure != nil {
		return failure
	} else if err := r.open(ctx); err != nil {
		return fault.From(err)
	}
	return r.stretch(ctx, first, end)
}

func (r *run) open(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, r.stepTime)
	defer cancel()
	err := r.fill(&r.Page)
	if err == nil {
		err = cmp.Or(r.session.Load(ctx, r.Page), r.pageFault(ctx))
	}
	if r.Page != (session.Page{}) {
		r.trace(ctx, "open the page", err)
	}
	return err
}

// stretch runs steps until one fails. It goes on after a screenshot that differs, so that one run shows all that --update would approve.
func (r *run) stretch(ctx context.Context, from, to int) *fault.Error {
	for i := from; i < to; i++ {
		result, failure := r.step(ctx, i)
		r.result.Results = append(r.result.Results, result)
		switch {
		case failure == nil:
		case !result.Differs():
			return failure
		case r.result.Failure == nil:
			r.fail(r.evidence(ctx, failure))
		default:
			r.fail(&Failure{Code: failure.Code, Message: failure.Message, Step: failure.Step})
		}
	}
	return nil
}

// tearDown does no more in the page once a step there has failed, since the next could hit the wrong thing.
func (r *run) tearDown(ctx context.Context) {
	lost := false
	for i := len(r.all) - len(r.Teardown); i < len(r.all) && ctx.Err() == nil; i++ {
		step := &r.all[i]
		result := StepResult{Action: step.Name()}
		var failure *fault.Error
		if lost && !isRequest(*step) {
			result.Text = "skipped, since an earlier step of the teardown failed"
		} else if err := r.fill(step); err != nil && r.result.Failure != nil {
			result.Text, lost = "skipped: "+fault.From(err).Message, lost || !isRequest(*step)
		} else if result, failure = r.step(ctx, i); failure != nil {
			lost = lost || !isRequest(*step)
			r.fail(r.evidence(ctx, failure))
		}
		r.result.Teardown = append(r.result.Teardown, result)
	}
}

func (r *run) step(ctx context.Context, index int) (result StepResult, _ *fault.Error) {
	ctx, cancel := context.WithTimeout(ctx, r.stepTime+r.all[index].Patience())
	defer cancel()
	began, step := time.Now(), &r.all[index]
	err := r.fill(step)
	if err == nil {
		result, err = r.act(ctx, index)
	}
	if err != nil && step.Optional && r.driver.Tab().Err() == nil {
		result.Text, err = "skipped, as it is optional: "+fault.From(err).Message, nil
		r.boxes = nil
	} else if result.OK = err == nil; result.OK && r.settlesAfter(index) {
		err = r.script.Settle(ctx)
	}
	// An error page or an exception explains a missing button better than the other way round.
	// A request of the teardown is not to fail for the page that failed the check.
	if !isRequest(*step) || r.result.Failure == nil {
		if inPage := r.pageFault(ctx); inPage != nil {
			err, result.Comparison = inPage, nil
		}
	}
	told := cmp.Or(result.Text, step.Name())
	if err != nil {
		result.OK, result.Text, told = false, fault.From(err).Message, strings.TrimSpace(step.Name()+" "+step.Target())
	}
	result.Action, result.Text, result.DurationMS = step.Name(), scrub.Clip(
		result.Text,
		maxTextLength,
	), time.Since(began).
		Milliseconds()
	r.trace(ctx, told, err)
	if err != nil {
		return result, fault.From(err).AtStep(index)
	}
	return result, nil
}

func (r *run) trace(ctx context.Context, text string, err error) {
	switch {
	case err != nil:
		r.driver.Tracer.Add(ctx, text+": "+fault.From(err).Message, false)
	case r.Trace == FullTrace:
		r.driver.Tracer.Add(ctx, text, true)
	default:
		r.driver.Tracer.AddBriefly(ctx, text)
	}
}

// settlesAfter is false where settling would only cost time, or would let what a wait is for go by.
func (r *run) settlesAfter(index int) bool {
	if slices.Contains([]int{len(r.Setup), len(r.Setup) + len(r.Steps), len(r.all)}, index+1) {
		return true
	}
	step, next := r.all[index], r.all[index+1]
	typed, isTyping := step.Action.(*drive.TypeStep)
	fillsForm := isTyping && !typed.Submit && next.Kind().EntersText
	return !next.Kind().Waits && !step.Kind().Prepares && !fillsForm
}

func (r *run) act(ctx context.Context, index int) (StepResult, error) {
	step := r.all[index]
	if own, ok := step.Action.(ownAction); ok {
		return own.Run(ctx, r)
	}
	done, err := r.script.Run(ctx, step.Step)
	if done.StorageState != nil {
		done.Text = "storage: left out of the report, since it holds a sign-in"
	} else if step.Name() == "evaluate" && string(done.Value) == "false" {
		r.result.Warnings = append(
			r.result.Warnings,
			Warning{"evaluate gave false, which fails no check; to assert it, use expect with that expression", &index},
		)
	}
	return StepResult{Text: done.Text}, err
}

// pageFault is an error status or an uncaught exception that the check does not allow.
func (r *run) pageFault(ctx context.Context) error {
	if status := r.driver.Tab().Location().Status; !r.AllowStatus.allow(status) {
		return fault.New(
			fault.LoadFailed,
			"%s answered with status %d %s; if that is meant, add allow_status: %d",
			r.session.URL(),
			status,
			http.StatusText(status),
			status,
		)
	}
	if thrown, found := r.script.Uncaught(ctx, r.AllowExceptions.allow); found {
		return fault.New(
			fault.ScriptError,
			"uncaught exception %s; if that is meant, add a part of its message to allow_exceptions",
			thrown,
		)
	}
	return nil
}

// evidence gathers what it can. The failure stands whether or not the page still answers.
func (r *run) evidence(ctx context.Context, cause *fault.Error) *Failure {
	ctx, cancel := context.WithTimeout(ctx, evidenceTime)
	defer cancel()
	failure := &Failure{Code: cause.Code, Message: cause.Message, Step: cause.Step, URL: r.session.URL()}
	if log, err := r.driver.Logs().Console(ctx, logs.Filter{}); err == nil && len(log.Entries) > 0 {
		failure.Console = log.Text()
	}
	if log, err := r.driver.Logs().Network(ctx, logs.Filter{Level: "error"}); err == nil && len(log.Entries) > 0 {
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
	if r.boxes = nil; failure.Picture == nil || r.mayShowSecret(ctx) {
		taken, _ := r.driver.Screenshot(ctx, shot.Request{})
		failure.Picture = taken.Data
	}
	return failure
}

func (r *run) mayShowSecret(ctx context.Context) bool {
	if len(r.Secrets) == 0 {
		return false
	}
	tree, err := r.driver.Snapshot(ctx, drive.SnapshotRequest{Offset: new(0), MaxNodes: snapshot.MostLines})
	return err != nil || r.driver.Observer.Hide(tree.Text()) != tree.Text() || r.driver.Tab().Location().Pending != ""
}
