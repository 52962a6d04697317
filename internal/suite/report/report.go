// Package report writes the outcomes of a run: for a terminal, as JSON, JUnit XML and GitHub annotations, and as one HTML page.
package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sightline/internal/base/scrub"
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
	// HasFolder is set when Files are written.
	HasFolder bool
}

// state is the verdict, or flaky.
func state(o suite.Outcome) string {
	if o.Flaky() {
		return "flaky"
	}
	return o.Verdict
}

func (r Run) count(wanted string) (n int) {
	for _, o := range r.Outcomes {
		if state(o) == wanted {
			n++
		}
	}
	return n
}

// Verdict is pass only when there are checks, and none failed.
func (r Run) Verdict() string {
	if len(r.Outcomes) > 0 && r.Exit() == 0 {
		return "pass"
	}
	return "fail"
}

// Exit is 1 for a failed check, and the code of the error for one that could not run.
func (r Run) Exit() (code int) {
	for _, o := range r.Outcomes {
		if o.Verdict == "error" {
			code = max(code, 1, o.Failure.Code.Exit())
		} else if o.Verdict != "pass" && o.Verdict != "skip" || o.Flaky() && r.FailOnFlaky {
			code = max(code, 1)
		}
	}
	return code
}

// Summary counts the outcomes.
func (r Run) Summary() string {
	text := fmt.Sprintf("%d passed, %d failed", r.count("pass"), r.count("fail"))
	for _, rare := range [][2]string{{"flaky", "flaky"}, {"skip", "skipped"}, {"error", "not run"}} {
		if n := r.count(rare[0]); n > 0 {
			text += fmt.Sprintf(", %d %s", n, rare[1])
		}
	}
	return text + " in " + seconds(r.Took.Milliseconds()) + " s"
}

func seconds(ms int64) string { return fmt.Sprintf("%.2f", float64(ms)/1000) }

// failedStep is the first that failed, or nil.
func failedStep(o suite.Outcome) *int { return cmp.Or(o.Failure, &check.Failure{}).Step }

func place(o suite.Outcome, step *int) string {
	file, line := o.Place(step)
	return fmt.Sprintf("%s:%d", filepath.ToSlash(file), line)
}

// cause is the failed step, and then why it failed.
func cause(o suite.Outcome, f *check.Failure) string {
	message := fmt.Sprintf("%s: %s", f.Code, f.Message)
	if f.Step != nil {
		return o.Check.Steps[*f.Step].Summary + "\n" + message
	}
	return message
}

// causes gives every failure with its place.
func causes(o suite.Outcome) (all []string) {
	for _, f := range o.Failures() {
		all = append(all, place(o, f.Step)+": "+cause(o, f))
	}
	return all
}

func warnings(o suite.Outcome) (all []string) {
	for _, w := range o.Warnings {
		all = append(all, place(o, w.Step)+": warning: "+w.Message)
	}
	return all
}

// A CI runner obeys a line of output that begins with :: or holds ##[, and a page can write both.
var noCommands = strings.NewReplacer("##[", "## [", "##vso[", "## vso[", "##teamcity[", "## teamcity[")

// Inert returns text whose lines neither a CI runner nor a terminal will take for commands.
func Inert(text, indent string) string {
	var lines []string
	for line := range strings.SplitSeq(noCommands.Replace(text), "\n") {
		depth := len(line) - len(strings.TrimLeft(line, " "))
		line = scrub.Flatten(line)
		if strings.HasPrefix(line, "::") {
			line = ": " + line[1:]
		}
		lines = append(lines, indent+strings.Repeat(" ", depth)+line)
	}
	return strings.Join(lines, "\n")
}

// Lines tells a terminal how one check ended.
func Lines(o suite.Outcome) string {
	label := map[string]string{"pass": "pass ", "fail": "FAIL ", "error": "ERROR", "flaky": "FLAKY", "skip": "skip "}[state(o)]
	text := Inert(
		fmt.Sprintf(
			"%s (%s, %s)",
			o.Check.Name,
			filepath.ToSlash(o.Check.File),
			cmp.Or(o.Skipped, seconds(o.DurationMS)+" s"),
		),
		label+" ",
	)
	var details []string
	for _, path := range o.Updated {
		details = append(details, "wrote "+path)
	}
	for i, earlier := range o.Earlier {
		details = append(details, fmt.Sprintf("attempt %d failed at %s", i+1, causes(earlier)[0]))
	}
	for _, detail := range slices.Concat(details, causes(o), warnings(o)) {
		text += "\n" + Inert(detail, "      ")
	}
	return text
}

var (
	annotationText     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	annotationProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// Annotations are the workflow commands that mark the lines of failures and warnings in GitHub. Paths are written relative to the workspace.
func Annotations(o suite.Outcome, workspace string) (commands []string) {
	add := func(level string, step *int, text string) {
		file, line := o.Place(step)
		if whole, err := filepath.Abs(file); err == nil && workspace != "" {
			inside, _ := filepath.Rel(workspace, whole)
			file = cmp.Or(inside, file)
		}
		commands = append(
			commands,
			fmt.Sprintf(
				"::%s file=%s,line=%d,title=%s::%s",
				level,
				annotationProperty.Replace(filepath.ToSlash(file)),
				line,
				annotationProperty.Replace(noCommands.Replace(o.Check.Name)),
				annotationText.Replace(Inert(text, "")),
			),
		)
	}
	for _, f := range o.Failures() {
		add("error", f.Step, cause(o, f))
	}
	if o.Flaky() {
		add("warning", o.Earlier[0].Failure.Step, "flaky: "+cause(o, o.Earlier[0].Failure))
	}
	for _, w := range o.Warnings {
		add("warning", w.Step, w.Message)
	}
	return commands
}
