package report

import (
	"bytes"
	"crypto/sha256"
	"embed"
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

//go:embed page.tmpl page.css slider.js
var files embed.FS

// row is one step of the page.
type row struct {
	Line int
	// From names the set-up or the teardown, and an included file.
	Summary, From, Text, State string
}

func rows(o suite.Outcome) (all []row) {
	teardown := slices.IndexFunc(o.Check.Steps, func(s checkfile.Step) bool { return s.Phase == "teardown" })
	for i, step := range o.Check.Steps {
		r := row{Line: step.Line, Summary: step.Summary, Text: "not reached", State: "unreached"}
		if step.Phase != "steps" {
			r.From = step.Phase
		}
		if step.File != o.Check.File {
			r.From = strings.TrimSpace(r.From + " in " + filepath.ToSlash(step.File))
		}
		results, at := o.Results, i
		if step.Phase == "teardown" {
			results, at = o.Teardown, i-teardown
		}
		if at < len(results) {
			if r.Text, r.State = results[at].Text, "skipped"; results[at].OK {
				r.State = "done"
			}
			if r.Text == r.Summary {
				r.Text = "done"
			}
		}
		if slices.ContainsFunc(o.Failures(), func(f *check.Failure) bool { return f.Step != nil && *f.Step == i }) {
			r.Text, r.State = "failed", "failed"
		}
		all = append(all, r)
	}
	return all
}

func inline(picture []byte) template.URL {
	return template.URL(
		"data:" + http.DetectContentType(picture) + ";base64," + base64.StdEncoding.EncodeToString(picture),
	)
}

var captions = map[string]string{"expected": "Expected", "actual": "Actual", "diff": "Difference, in red"}

// entry is one check of the page.
type entry struct {
	suite.Outcome
	Attempts []attempt
}

// HTML is one page that needs other files only for its links. It runs no script but its own. Failures come first.
func (r Run) HTML() ([]byte, error) {
	style, _ := files.ReadFile("page.css")
	script, _ := files.ReadFile("slider.js")
	// A browser reads CRLF as LF before it takes the hash.
	script = bytes.ReplaceAll(script, []byte("\r"), nil)
	hash := sha256.Sum256(script)
	page, err := template.New("page.tmpl").Funcs(template.FuncMap{
		"rows": rows, "inline": inline, "place": place, "seconds": seconds, "state": state, "failedStep": failedStep,
		"caption":    func(kind string) string { return captions[kind] },
		"style":      func() template.CSS { return template.CSS(style) },
		"script":     func() template.JS { return template.JS(script) },
		"scriptHash": func() string { return base64.StdEncoding.EncodeToString(hash[:]) },
	}).ParseFS(files, "page.tmpl")
	if err != nil {
		return nil, err
	}
	var entries []entry
	for i, o := range r.Outcomes {
		entries = append(entries, entry{o, r.attempts(i)})
	}
	rank := map[string]int{"fail": 0, "error": 1, "flaky": 2, "pass": 3, "skip": 4}
	slices.SortStableFunc(entries, func(a, b entry) int { return rank[state(a.Outcome)] - rank[state(b.Outcome)] })
	var out bytes.Buffer
	err = page.Execute(&out, struct {
		Run
		Entries []entry
	}{r, entries})
	return out.Bytes(), err
}
