// Package check runs one scripted check in a session of its own, and gives a verdict with its evidence.
package check

import (
	"context"
	"slices"
	"strings"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/page/drive"
	"sightline/internal/session"
)

// MaxSteps is the length of the longest check.
const MaxSteps = 1000

// Check is what a check file holds.
type Check struct {
	Name string `json:"name,omitzero" jsonschema:"What reports call the check."`
	session.Options
	Setup           []Step     `json:"setup,omitzero" limit:"1000" jsonschema:"Steps to run before the page opens."`
	Steps           []Step     `json:"steps,omitzero" limit:"1000" jsonschema:"Run in order, up to 1000. The first failure ends the check, unless it is a screenshot that differs."`
	Teardown        []Step     `json:"teardown,omitzero" limit:"1000" jsonschema:"Steps to run at the end, also after a failure."`
	Public          []string   `json:"public,omitzero" jsonschema:"The variables and saved values that are no secrets."`
	AllowStatus     Statuses   `json:"allow_status,omitzero" jsonschema:"Error statuses that a page may have, or true for any."`
	AllowExceptions Exceptions `json:"allow_exceptions,omitzero" jsonschema:"Parts of the messages of uncaught exceptions to allow, or true for any."`
}

// AllSteps lists the set-up, the steps and the teardown. A step's number is its place in this list.
func (c Check) AllSteps() []Step { return slices.Concat(c.Setup, c.Steps, c.Teardown) }

// Request is a check, with what its file and its run add.
type Request struct {
	Check
	Baselines   []drive.File `json:"baselines,omitzero" jsonschema:"The PNG that each screenshot step is compared with, by the step's name."`
	Update      bool         `json:"update,omitzero" jsonschema:"Pass a screenshot that differs or has no baseline, and return its picture."`
	Approve     []string     `json:"approve,omitzero" jsonschema:"As update, but only for the screenshots with these names."`
	Trace       string       `json:"trace,omitzero" jsonschema:"Return a failed check's trace. brief pictures the steps that fail, and full every step, which is slower."`
	Secrets     []string     `json:"secrets,omitzero" jsonschema:"Values to keep out of the reply's text and pictures."`
	KeepStorage bool         `json:"keep_storage,omitzero" jsonschema:"Return the cookies and local storage that a passed check ends with."`
	DryRun      bool         `json:"dry_run,omitzero" jsonschema:"Only have the browser parse the selectors. Nothing is loaded."`
}

// Step is a step of a batch, or a screenshot, an audit, a change of tab or an HTTP request.
type Step = drive.CheckStep

// ownAction is a kind of step that needs more than a page, and so is registered and run by this package.
type ownAction interface {
	drive.Action
	Run(ctx context.Context, r *run) (StepResult, error)
}

// register adds a kind of step that only checks have.
func register[T any, Pointer interface {
	*T
	ownAction
}](name, summary string) {
	drive.Register[T, Pointer](drive.Kind{Name: name, Summary: summary, OnlyInChecks: true})
}

// SessionOptions are those of the session that the check needs.
func (r Request) SessionOptions() session.Options {
	options := r.Options
	// Tracing slows a page down, and only an audit names source lines by it.
	hasAudit := slices.ContainsFunc(r.AllSteps(), func(s Step) bool { return s.Name() == "audit" })
	if options.Source == nil && !hasAudit {
		options.Source = new(false)
	}
	return options
}

func invalid(format string, args ...any) *fault.Error {
	return fault.New(fault.Invalid, format, args...)
}

// Validate finds every mistake that can be found without a browser.
func (r Request) Validate() error {
	if r.DryRun && !r.hasPage() {
		r.URL = "about:blank"
	}
	if !slices.Contains([]string{"", BriefTrace, FullTrace}, r.Trace) {
		return invalid("trace must be brief or full")
	}
	return r.Check.Validate()
}

// Validate finds every mistake that can be found without a browser.
func (c Check) Validate() error {
	steps := c.AllSteps()
	if len(steps) > MaxSteps {
		return invalid("a check has at most %d steps, not %d", MaxSteps, len(steps))
	}
	for i, step := range steps {
		if _, err := step.ValidateInCheck(); err != nil {
			return fault.From(err).AtStep(i)
		}
	}
	if err := c.validateScreenshots(); err != nil {
		return err
	}
	if !c.hasSomethingToCheck() {
		return invalid("the check opens no page; give it a url, file_path or html")
	}
	return c.Options.Validate()
}

func (c Check) hasPage() bool { return c.Page != session.Page{} }

// hasSomethingToCheck reports a check that opens a page, or that only makes requests.
func (c Check) hasSomethingToCheck() bool {
	steps := c.AllSteps()
	if c.hasPage() || slices.ContainsFunc(steps, func(s Step) bool { return s.Kind().Loads }) {
		return true
	}
	needsPage := slices.ContainsFunc(steps, func(s Step) bool { return !isRequest(s) })
	return len(steps) > 0 && !needsPage
}

func (c Check) validateScreenshots() error {
	taken := map[string]bool{}
	for i, step := range c.AllSteps() {
		screenshot, isScreenshot := step.Action.(*ScreenshotStep)
		if !isScreenshot {
			continue
		}
		if i >= len(c.Setup)+len(c.Steps) {
			return invalid("a screenshot cannot be in the teardown, which also runs after a failure").AtStep(i)
		}

		// Some file systems ignore letter case.
		name := strings.ToLower(screenshot.Baseline())
		if taken[name] {
			quoted := scrub.Quote(screenshot.Baseline())
			return invalid("an earlier screenshot is named %s too; give each a name of its own", quoted).AtStep(i)
		}
		taken[name] = true
	}
	return nil
}
