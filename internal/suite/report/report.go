// Package report writes the outcomes of a run: for a terminal, as JSON, JUnit XML and GitHub annotations, and as one HTML page.
package report

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"sightline/internal/check"
	"sightline/internal/suite"
)

// Run is all the outcomes of a run.
type Run struct {
	Outcomes []suite.Outcome
	Began    time.Time
	Took     time.Duration
	// FailOnFlaky fails the run for a check that needed a retry.
	FailOnFlaky bool
	// HasFolder is set when the pictures and traces are written.
	HasFolder bool
}

// state is the verdict, or flaky.
func state(o suite.Outcome) string {
	if o.Flaky() {
		return "flaky"
	}
	return o.Verdict
}

func (r Run) count(wanted string) int {
	count := 0
	for _, o := range r.Outcomes {
		if state(o) == wanted {
			count++
		}
	}
	return count
}

// Verdict is pass only when there are checks, and none failed.
func (r Run) Verdict() string {
	if len(r.Outcomes) > 0 && r.Exit() == 0 {
		return "pass"
	}
	return "fail"
}

// Exit is 1 for a failed check, and the code of the error for one that could not run.
func (r Run) Exit() int {
	code := 0
	for _, o := range r.Outcomes {
		code = max(code, r.exitOf(o))
	}
	return code
}

func (r Run) exitOf(o suite.Outcome) int {
	switch state(o) {
	case "pass", "skip":
		return 0
	case "flaky":
		if !r.FailOnFlaky {
			return 0
		}
	case "error":
		return max(1, o.Failure.Code.Exit())
	}
	return 1
}

// Summary counts the outcomes.
func (r Run) Summary() string {
	text := fmt.Sprintf("%d passed, %d failed", r.count("pass"), r.count("fail"))
	mentionIfAny := func(state, label string) {
		if count := r.count(state); count > 0 {
			text += fmt.Sprintf(", %d %s", count, label)
		}
	}
	mentionIfAny("flaky", "flaky")
	mentionIfAny("skip", "skipped")
	mentionIfAny("error", "not run")
	return text + " in " + seconds(r.Took.Milliseconds()) + " s"
}

func seconds(ms int64) string { return fmt.Sprintf("%.2f", float64(ms)/1000) }

// failedStep is the first that failed, or nil.
func failedStep(o suite.Outcome) *int {
	if o.Failure == nil {
		return nil
	}
	return o.Failure.Step
}

func place(o suite.Outcome, step *int) string {
	file, line := o.Place(step)
	return fmt.Sprintf("%s:%d", filepath.ToSlash(file), line)
}

// reason is a failure's message, and then the requests that may explain it.
func reason(f *check.Failure) string {
	lines := []string{fmt.Sprintf("%s: %s", f.Code, f.Message)}
	return strings.Join(append(lines, f.RequestLines()...), "\n")
}

// cause is the failed step, why it failed, and for a screenshot how to approve it.
func cause(o suite.Outcome, f *check.Failure) string {
	text := reason(f)
	if f.Step != nil && *f.Step < len(o.Check.Steps) {
		text = o.Check.Steps[*f.Step].Summary + "\n" + text
	}
	if command := o.Difference(f).Approve; command != "" {
		text += "\nto approve this one alone: " + command
	}
	return text
}

// causes gives every failure with its place, and then what could not be established.
func causes(o suite.Outcome) []string {
	var all []string
	for _, f := range o.Failures() {
		all = append(all, place(o, f.Step)+": "+cause(o, f))
	}
	return append(all, o.Incomplete.Lines()...)
}

func warnings(o suite.Outcome) []string {
	var all []string
	for _, w := range o.Warnings {
		all = append(all, place(o, w.Step)+": warning: "+w.Message)
	}
	return all
}
