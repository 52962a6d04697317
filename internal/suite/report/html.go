package report

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"sightline/internal/check"
	"sightline/internal/suite"
	"sightline/internal/suite/checkfile"
)

var (
	//go:embed page.tmpl
	pageTemplate string
	//go:embed page.css
	pageStyle string
	//go:embed slider.js
	pageScript string
)

// statesByUrgency is the order of the page's checks.
var statesByUrgency = []string{"fail", "error", "flaky", "pass", "skip"}

// page is what the template is given.
type page struct {
	Run
	Entries    []entry
	Style      template.CSS
	Script     template.JS
	ScriptHash string
}

// entry is one check of the page.
type entry struct {
	suite.Outcome
	Attempts []attempt
}

func (e entry) urgency() int { return slices.Index(statesByUrgency, state(e.Outcome)) }

// HTML is one page that needs other files only for its links. It runs no script but its own. Failures come first.
func (r Run) HTML() ([]byte, error) {
	functions := template.FuncMap{
		"rows": rows, "inline": inline, "place": place, "seconds": seconds, "state": state, "failedStep": failedStep,
		"reason": reason,
	}
	parsed, err := template.New("page").Funcs(functions).Parse(pageTemplate)
	if err != nil {
		return nil, err
	}

	// A browser reads CRLF as LF before it takes the hash.
	script := strings.ReplaceAll(pageScript, "\r", "")
	hash := sha256.Sum256([]byte(script))
	content := page{
		Run:        r,
		Style:      template.CSS(pageStyle),
		Script:     template.JS(script),
		ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
	}
	for i, o := range r.Outcomes {
		content.Entries = append(content.Entries, entry{Outcome: o, Attempts: r.attempts(i)})
	}
	slices.SortStableFunc(content.Entries, func(a, b entry) int { return a.urgency() - b.urgency() })

	var out bytes.Buffer
	err = parsed.Execute(&out, content)
	return out.Bytes(), err
}

func inline(picture []byte) template.URL {
	return template.URL(
		"data:" + http.DetectContentType(picture) + ";base64," + base64.StdEncoding.EncodeToString(picture),
	)
}

// row is one step of the page.
type row struct {
	Line    int
	Summary string
	// From names the set-up or the teardown, and an included file.
	From string
	Text string
	// State is the row's class.
	State string
}

func rows(o suite.Outcome) []row {
	var all []row
	for i, step := range o.Check.Steps {
		r := row{Line: step.Line, Summary: step.Summary, From: originOf(step, o.Check)}
		r.State, r.Text = endOf(o, i)
		all = append(all, r)
	}
	return all
}

func originOf(step checkfile.Step, c *checkfile.Check) string {
	var words []string
	if step.Phase != "steps" {
		words = append(words, step.Phase)
	}
	if step.File != c.File {
		words = append(words, "in", filepath.ToSlash(step.File))
	}
	return strings.Join(words, " ")
}

// endOf says how a step ended.
func endOf(o suite.Outcome, index int) (state, text string) {
	if slices.ContainsFunc(o.Failures(), func(f *check.Failure) bool { return f.Step != nil && *f.Step == index }) {
		return "failed", "failed"
	}
	result, ran := resultOf(o, index)
	switch {
	case !ran:
		return "unreached", "not reached"
	case !result.OK:
		return "skipped", result.Text
	case result.Text == o.Check.Steps[index].Summary:
		return "done", "done"
	}
	return "done", result.Text
}

func resultOf(o suite.Outcome, index int) (result check.StepResult, ran bool) {
	results := o.Results
	if o.Check.Steps[index].Phase == "teardown" {
		results = o.Teardown
		index -= slices.IndexFunc(o.Check.Steps, func(step checkfile.Step) bool { return step.Phase == "teardown" })
	}
	if index >= len(results) {
		return check.StepResult{}, false
	}
	return results[index], true
}
