package check

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/page/drive"
	"sightline/internal/page/story"
	"sightline/internal/session"
	"sightline/snapshot"
)

const maxTextLength = 4000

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
func Run(ctx context.Context, turn *session.Turn, request Request, stepTime time.Duration) (Result, error) {
	began := time.Now()
	turn.Secrets().Declare(request.Secrets...)
	r := &run{
		Request:  request,
		session:  turn,
		driver:   turn.Driver,
		script:   turn.Driver.NewScript(),
		stepTime: stepTime,
		result:   Result{Name: request.Name, Verdict: "pass"},
		all:      request.AllSteps(),
		saved:    map[string]string{},
	}
	if expired := request.StorageState.Expired(); expired != "" {
		r.warn(expired, nil)
	}

	work := r.whole
	if request.DryRun {
		work = r.parseSelectors
	}
	err := work(ctx)
	if ctx.Err() != nil {
		return Result{}, context.Cause(ctx)
	}
	if err != nil {
		return Result{}, err
	}
	for _, miss := range r.driver.TakeMisses() {
		r.warn(miss, nil)
	}
	r.result.DurationMS = time.Since(began).Milliseconds()
	return r.result, nil
}

func (r *run) warn(message string, step *int) {
	r.result.Warnings = append(r.result.Warnings, Warning{Message: message, Step: step})
}

func (r *run) hasFailed() bool { return r.result.Failure != nil }

func (r *run) fail(f *Failure) {
	if r.hasFailed() {
		r.result.LaterFailures = append(r.result.LaterFailures, f)
		return
	}
	r.result.Verdict = "fail"
	r.result.Failure = f
}

func (r *run) parseSelectors(ctx context.Context) error {
	var targetsByStep [][]snapshot.Target
	for i, step := range r.all {
		targets, err := step.ValidateInCheck()
		if err != nil {
			return fault.From(err).AtStep(i)
		}
		targetsByStep = append(targetsByStep, targets)
	}
	return snapshot.CheckSelectors(ctx, r.driver.Tab(), targetsByStep)
}

// whole runs the set-up, the steps and the teardown. An error means that the check could not run.
func (r *run) whole(ctx context.Context) error {
	if r.Trace != "" {
		if err := r.driver.Tracer.Start(cmp.Or(r.Name, "check"), false); err != nil {
			return err
		}
	}
	err := r.beforeTeardown(ctx)
	r.tearDown(ctx)
	if err != nil {
		return err
	}

	unanswered, err := r.driver.FinishWrites(ctx)
	if err != nil && !r.hasFailed() {
		return err
	}
	r.result.Incomplete.Merge(unanswered)

	r.failIfIncomplete(ctx)
	if r.hasFailed() {
		r.result.StorageState = nil
		r.writeTrace(ctx)
	}
	return nil
}

func (r *run) beforeTeardown(ctx context.Context) error {
	if failure := r.steps(ctx); failure != nil {
		// A first page that is forbidden, or that has no browser, says nothing of the app.
		isAppsFault := failure.Step != nil || failure.Code.Exit() == 1
		if !isAppsFault {
			return failure
		}
		r.fail(r.evidence(ctx, failure))
	}
	if !r.KeepStorage || r.hasFailed() {
		return nil
	}

	state, err := r.driver.Context.Storage(ctx)
	r.result.StorageState = &state
	return err
}

// failIfIncomplete keeps a check from passing on what its steps could not establish.
func (r *run) failIfIncomplete(ctx context.Context) {
	r.result.Incomplete.Merge(r.script.Incomplete())
	if len(r.result.Incomplete) > 0 && !r.hasFailed() {
		r.fail(r.evidence(ctx, fault.New(fault.ExpectationFailed, "the steps ran, but not all could be established")))
	}
}

func (r *run) writeTrace(ctx context.Context) {
	if r.Trace == "" {
		return
	}
	trace, err := r.driver.Tracer.Write(ctx, "html")
	if err != nil {
		r.warn("the trace could not be written: "+fault.From(err).Message, nil)
	}
	r.result.Trace = trace
}

func (r *run) teardownStart() int { return len(r.Setup) + len(r.Steps) }

func (r *run) steps(ctx context.Context) *fault.Error {
	// Mocks that come first are meant for the first page too.
	firstOnPage := len(r.Setup)
	for firstOnPage < r.teardownStart() && r.all[firstOnPage].Kind().Prepares {
		firstOnPage++
	}

	if failure := r.stretch(ctx, 0, firstOnPage); failure != nil {
		return failure
	}
	if err := r.open(ctx); err != nil {
		return fault.From(err)
	}
	return r.stretch(ctx, firstOnPage, r.teardownStart())
}

func (r *run) open(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, r.stepTime)
	defer cancel()
	err := r.load(ctx)
	if r.hasPage() {
		r.trace(ctx, "open the page", err)
	}
	return err
}

func (r *run) load(ctx context.Context) error {
	if err := r.fill(&r.Page); err != nil {
		return err
	}
	if err := r.session.Load(ctx, r.Page); err != nil {
		return err
	}
	if err := story.Require(ctx, r.driver.Tab()); err != nil {
		return err
	}
	return r.pageFault(ctx)
}

// stretch runs steps until one fails.
// It goes on after a screenshot that differs, so that one run shows all that --update would approve.
func (r *run) stretch(ctx context.Context, from, to int) *fault.Error {
	for i := from; i < to; i++ {
		result, failure := r.step(ctx, i)
		r.result.Results = append(r.result.Results, result)
		switch {
		case failure == nil:
			continue
		case !result.Differs():
			return failure
		case r.hasFailed():
			r.fail(failureOf(failure)) // its own pictures are evidence enough
		default:
			r.fail(r.evidence(ctx, failure))
		}
	}
	return nil
}

// tearDown does no more in the page once a step there has not been done, since the next could hit the wrong thing.
func (r *run) tearDown(ctx context.Context) {
	pageIsAstray := false
	for i := r.teardownStart(); i < len(r.all) && ctx.Err() == nil; i++ {
		isInPage := !isRequest(r.all[i])
		if isInPage && pageIsAstray {
			r.skipTeardownStep(i, "skipped, since an earlier step of the teardown failed")
			continue
		}
		if done := r.teardownStep(ctx, i); isInPage && !done {
			pageIsAstray = true
		}
	}
}

func (r *run) teardownStep(ctx context.Context, index int) (done bool) {
	// A check that failed may not have come to saving the value that this step needs.
	if err := r.fill(&r.all[index]); err != nil && r.hasFailed() {
		r.skipTeardownStep(index, "skipped: "+fault.From(err).Message)
		return false
	}
	result, failure := r.step(ctx, index)
	r.result.Teardown = append(r.result.Teardown, result)
	if failure != nil {
		r.fail(r.evidence(ctx, failure))
	}
	return failure == nil
}

func (r *run) skipTeardownStep(index int, text string) {
	r.result.Teardown = append(r.result.Teardown, StepResult{Action: r.all[index].Name(), Text: text})
}

// step runs one step, and puts it in the trace.
func (r *run) step(ctx context.Context, index int) (StepResult, *fault.Error) {
	step := &r.all[index]
	ctx, cancel := context.WithTimeout(ctx, r.stepTime+step.Patience())
	defer cancel()
	began := time.Now()

	result, err := r.actAndSettle(ctx, index)
	// An error page or an exception explains a missing button better than the other way round.
	// A request of the teardown is not to fail for the page that failed the check.
	if !isRequest(*step) || !r.hasFailed() {
		if inPage := r.pageFault(ctx); inPage != nil {
			err = inPage
			result.Comparison = nil
		}
	}
	result.Action = step.Name()
	result.DurationMS = time.Since(began).Milliseconds()

	if err == nil {
		r.trace(ctx, cmp.Or(result.Text, step.Name()), nil)
		result.Text = scrub.Clip(result.Text, maxTextLength)
		return result, nil
	}
	failure := fault.From(err).AtStep(index)
	r.trace(ctx, strings.TrimSpace(step.Name()+" "+step.Target()), failure)
	result.OK = false
	result.Text = scrub.Clip(failure.Message, maxTextLength)
	return result, failure
}

func (r *run) actAndSettle(ctx context.Context, index int) (StepResult, error) {
	incompleteBefore := r.result.Incomplete
	result, err := r.act(ctx, index)
	if err != nil && r.all[index].Optional && r.driver.Tab().Err() == nil {
		result.Text = "skipped, as it is optional: " + fault.From(err).Message
		r.result.Incomplete = incompleteBefore
		r.boxes = nil
		return result, nil
	}
	if err != nil {
		return result, err
	}

	result.OK = true
	if !r.settlesAfter(index) {
		return result, nil
	}
	return result, r.script.Settle(ctx)
}

func (r *run) act(ctx context.Context, index int) (StepResult, error) {
	if err := r.fill(&r.all[index]); err != nil {
		return StepResult{}, err
	}
	step := r.all[index]
	if own, ok := step.Action.(ownAction); ok {
		return own.Run(ctx, r)
	}

	done, err := r.script.Run(ctx, step.Step)
	if done.StorageState != nil {
		done.Text = "storage: left out of the report, since it holds a sign-in"
	}
	if step.Name() == "evaluate" && string(done.Value) == "false" {
		r.warn("evaluate gave false, which fails no check; to assert it, use expect with that expression", &index)
	}
	return StepResult{Text: done.Text}, err
}

// settlesAfter is false where settling would only cost time, or would let what a wait is for go by.
func (r *run) settlesAfter(index int) bool {
	following := index + 1
	endsPhase := following == len(r.Setup) || following == r.teardownStart() || following == len(r.all)
	if endsPhase {
		return true
	}

	step, next := r.all[index], r.all[following]
	if step.Kind().Prepares || next.Kind().Waits {
		return false
	}
	typing, isTyping := step.Action.(*drive.TypeStep)
	fillsForm := isTyping && !typing.Submit && next.Kind().EntersText
	return !fillsForm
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

// pageFault is an error status or an uncaught exception that the check does not allow.
func (r *run) pageFault(ctx context.Context) error {
	if status := r.driver.Tab().Location().Status; !r.AllowStatus.allow(status) {
		return fault.New(
			fault.LoadFailed,
			"%s answered with status %d %s; if that is meant, add allow_status: %[2]d",
			r.session.URL(), status, http.StatusText(status),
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
