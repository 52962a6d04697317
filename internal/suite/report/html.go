package report

import (
	"bytes"
	"embed"
	"encoding/base64"
	"html/template"
	"net/http"
	"slices"

	"sightline/internal/check"
	"sightline/internal/suite"
)

//go:embed page.tmpl page.css
var files embed.FS

// row is one step of the page. A step that was not reached has no result.
type row struct {
	Line          int
	Summary, Text string
	State         string
}

func rows(o suite.Outcome) (all []row) {
	for i, step := range o.Check.Steps {
		r := row{Line: step.Line, Summary: step.Summary, State: "unreached"}
		if i < len(o.Results) {
			state := "skipped"
			if o.Results[i].OK {
				state = "done"
			}
			r.Text, r.State = o.Results[i].Text, state
			if r.Text == r.Summary {
				r.Text = "done"
			}
		}
		if o.Failure != nil && o.Failure.Step != nil && *o.Failure.Step == i {
			r.Text, r.State = "", "failed"
		}
		all = append(all, r)
	}
	return all
}

// failedComparison is set when the step that failed is a screenshot.
func failedComparison(o suite.Outcome) *check.Comparison {
	if n := len(o.Results); n > 0 && !o.Results[n-1].OK && o.Results[n-1].Comparison != nil && o.Results[n-1].Comparison.Actual != nil {
		return o.Results[n-1].Comparison
	}
	return nil
}

func inline(picture []byte) template.URL {
	return template.URL("data:" + http.DetectContentType(picture) + ";base64," + base64.StdEncoding.EncodeToString(picture))
}

// HTML is one page that needs no other file and runs no script. Failures come first.
func (r Run) HTML() ([]byte, error) {
	style, _ := files.ReadFile("page.css")
	page, err := template.New("page.tmpl").Funcs(template.FuncMap{
		"rows": rows, "failedComparison": failedComparison, "inline": inline, "place": place, "seconds": seconds,
		"style": func() template.CSS { return template.CSS(style) },
	}).ParseFS(files, "page.tmpl")
	if err != nil {
		return nil, err
	}
	rank := map[string]int{"fail": 0, "error": 1, "pass": 2}
	r.Outcomes = slices.Clone(r.Outcomes)
	slices.SortStableFunc(r.Outcomes, func(a, b suite.Outcome) int { return rank[a.Verdict] - rank[b.Verdict] })
	var out bytes.Buffer
	err = page.Execute(&out, r)
	return out.Bytes(), err
}
