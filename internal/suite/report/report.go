// Package report writes the outcomes of a run: for a terminal, as JSON, JUnit XML and GitHub annotations, and as one HTML page.
package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/internal/base/scrub"
	"sightline/internal/check"
	"sightline/internal/suite"
)

// Run is all the outcomes of a run.
type Run struct {
	Outcomes []suite.Outcome
	Began    time.Time
	Took     time.Duration
}

func (r Run) count(verdict string) (n int) {
	for _, o := range r.Outcomes {
		if o.Verdict == verdict {
			n++
		}
	}
	return n
}

// Verdict is pass only when there are checks, and all passed.
func (r Run) Verdict() string {
	if len(r.Outcomes) > 0 && r.count("pass") == len(r.Outcomes) {
		return "pass"
	}
	return "fail"
}

// Exit is 1 for a failed check, and the code of the error for one that could not run.
func (r Run) Exit() (code int) {
	for _, o := range r.Outcomes {
		if o.Verdict == "error" {
			code = max(code, o.Failure.Code.Exit())
		} else if o.Verdict != "pass" {
			code = max(code, 1)
		}
	}
	return code
}

// Summary counts the outcomes.
func (r Run) Summary() string {
	text := fmt.Sprintf("%d passed, %d failed", r.count("pass"), r.count("fail"))
	if unrun := r.count("error"); unrun > 0 {
		text += fmt.Sprintf(", %d not run", unrun)
	}
	return text + " in " + seconds(r.Took.Milliseconds()) + " s"
}

func seconds(ms int64) string { return fmt.Sprintf("%.2f", float64(ms)/1000) }

func place(o suite.Outcome) string {
	return fmt.Sprintf("%s:%d", filepath.ToSlash(o.Check.File), o.Line())
}

// cause is the failed step, and then why it failed.
func cause(o suite.Outcome) string {
	message := fmt.Sprintf("%s: %s", o.Failure.Code, o.Failure.Message)
	if step := o.Failure.Step; step != nil {
		return o.Check.Steps[*step].Summary + "\n" + message
	}
	return message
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
	label := map[string]string{"pass": "pass ", "fail": "FAIL ", "error": "ERROR"}[o.Verdict]
	text := Inert(fmt.Sprintf("%s (%s, %s s)", o.Check.Name, filepath.ToSlash(o.Check.File), seconds(o.DurationMS)), label+" ")
	for _, path := range o.Updated {
		text += "\n" + Inert("wrote "+path, "      ")
	}
	if o.Failure != nil {
		text += "\n" + Inert(place(o)+": "+cause(o), "      ")
	}
	return text
}

var (
	annotationText     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	annotationProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// Annotation is the workflow command that marks a failure's line in GitHub. Paths are written relative to the workspace.
func Annotation(o suite.Outcome, workspace string) string {
	file := o.Check.File
	if whole, err := filepath.Abs(file); err == nil && workspace != "" {
		inside, _ := filepath.Rel(workspace, whole)
		file = cmp.Or(inside, file)
	}
	return fmt.Sprintf("::error file=%s,line=%d,title=%s::%s", annotationProperty.Replace(filepath.ToSlash(file)), o.Line(),
		annotationProperty.Replace(noCommands.Replace(o.Check.Name)), annotationText.Replace(Inert(cause(o), "")))
}

type checkJSON struct {
	File string `json:"file"`
	// Line is that of the failed step, or else of the check.
	Line int `json:"line"`
	check.Result
	Updated []string `json:"updated"`
}

// JSON leaves out the pictures.
func (r Run) JSON() ([]byte, error) {
	checks := make([]checkJSON, len(r.Outcomes))
	for i, o := range r.Outcomes {
		result := o.Result
		result.Name, result.Results = o.Check.Name, nil
		if o.Failure != nil {
			failure := *o.Failure
			failure.Picture, result.Failure = nil, &failure
		}
		for _, step := range o.Results {
			if c := step.Comparison; c != nil {
				step.Comparison = &check.Comparison{Name: c.Name, State: c.State, Pixels: c.Pixels, Changes: c.Changes}
			}
			result.Results = append(result.Results, step)
		}
		checks[i] = checkJSON{filepath.ToSlash(o.Check.File), o.Line(), result, o.Updated}
	}
	return json.Marshal(struct {
		Verdict    string      `json:"verdict"`
		Passed     int         `json:"passed"`
		Failed     int         `json:"failed"`
		NotRun     int         `json:"not_run"`
		DurationMS int64       `json:"duration_ms"`
		Checks     []checkJSON `json:"checks"`
		Text       string      `json:"text"`
	}{r.Verdict(), r.count("pass"), r.count("fail"), r.count("error"), r.Took.Milliseconds(), checks, r.Summary()}, jsontext.AllowInvalidUTF8(true))
}
