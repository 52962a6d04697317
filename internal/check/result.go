package check

import (
	"fmt"
	"strings"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/incomplete"
	"sightline/internal/page/audit"
	"sightline/internal/page/compare"
)

// Result is a check's verdict, with its evidence.
type Result struct {
	Name string `json:"name,omitzero"`
	// Verdict is pass or fail.
	Verdict    string       `json:"verdict"`
	DurationMS int64        `json:"duration_ms"`
	Results    []StepResult `json:"results"`
	Failure    *Failure     `json:"failure,omitzero"`
	// LaterFailures follow a screenshot that differs, since the check goes on, or are the teardown's.
	LaterFailures []*Failure `json:"later_failures,omitzero"`
	// Teardown has a result for each of its steps. Results are those of the set-up and the steps.
	Teardown []StepResult `json:"teardown,omitzero"`
	Warnings []Warning    `json:"warnings,omitzero"`
	// Incomplete says what could not be established. With any, the verdict is fail.
	Incomplete incomplete.List `json:"incomplete,omitempty"`
	// Trace is an HTML page.
	Trace        []byte                `json:"trace_base64,omitzero"`
	StorageState *browser.StorageState `json:"storage_state,omitzero"`
}

// Failures lists all of them, in order.
func (r Result) Failures() []*Failure {
	if r.Failure == nil {
		return nil
	}
	return append([]*Failure{r.Failure}, r.LaterFailures...)
}

// Warning is something that fails no check, but is unlikely to be meant.
type Warning struct {
	Message string `json:"message"`
	Step    *int   `json:"step,omitzero"`
}

// StepResult is what one step did.
type StepResult struct {
	Action     string        `json:"action"`
	OK         bool          `json:"ok"`
	Text       string        `json:"text"`
	DurationMS int64         `json:"duration_ms"`
	Comparison *Comparison   `json:"comparison,omitzero"`
	Issues     []audit.Issue `json:"issues,omitzero"`
}

// Differs reports a screenshot that was taken, and that has no baseline or another one.
func (s StepResult) Differs() bool { return s.Comparison != nil && s.Comparison.State != Same }

// The states of a Comparison.
const (
	Same    = "same"
	Changed = "changed"
	Missing = "missing"
)

// Comparison is how a screenshot stands to its baseline.
type Comparison struct {
	Name string `json:"name"`
	// State is same, changed or missing.
	State  string `json:"state"`
	Pixels int    `json:"pixels,omitzero"`
	// Actual and Difference are PNGs, left out when the state is same.
	Actual     []byte `json:"actual_base64,omitzero"`
	Difference []byte `json:"difference_base64,omitzero"`
	// Changes are the causes of a difference. Rendering is what finding them takes later: send it as the baseline NAME.page.gz.
	Changes   []compare.Change `json:"changes,omitzero"`
	Rendering []byte           `json:"rendering_base64,omitzero"`
}

// Failure is why a check failed, and how the page stood then.
type Failure struct {
	Code    fault.Code `json:"code"`
	Message string     `json:"message"`
	// Step counts from 0, through the set-up, the steps and the teardown. It is absent when the first page failed.
	Step     *int   `json:"step,omitzero"`
	URL      string `json:"url,omitzero"`
	Snapshot string `json:"snapshot,omitzero"`
	Console  string `json:"console,omitzero"`
	// Network lists the requests that failed.
	Network string `json:"network,omitzero"`
	// Requests are the last few of those, each with what the server said of it.
	Requests []string `json:"failed_requests,omitzero"`
	// Picture is a JPEG of the viewport, or an audit's with its boxes.
	Picture []byte `json:"picture_base64,omitzero"`
}

// RequestLines name the failed requests, which often explain a failure better than its message does.
func (f *Failure) RequestLines() []string {
	var lines []string
	for _, request := range f.Requests {
		lines = append(lines, "failed request "+request)
	}
	return lines
}

// Text gives the verdict, and the cause of each failure.
func (r Result) Text() string {
	heading := "check " + r.Verdict
	if r.Name != "" {
		heading += ": " + r.Name
	}
	if r.Failure == nil {
		heading += fmt.Sprintf(" (%d steps)", len(r.Results)+len(r.Teardown))
	}

	lines := []string{heading}
	for _, f := range r.Failures() {
		cause := fault.Error{Code: f.Code, Message: f.Message, Step: f.Step}
		lines = append(lines, cause.Text())
		lines = append(lines, f.RequestLines()...)
	}
	for _, w := range r.Warnings {
		lines = append(lines, "warning: "+w.Message)
	}
	return r.Incomplete.After(strings.Join(lines, "\n"))
}
