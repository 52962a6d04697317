package report

import (
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/internal/check"
)

type checkJSON struct {
	// File and Line are those of the failed step, or else of the check.
	File string `json:"file"`
	Line int    `json:"line"`
	check.Result
	Updated []string `json:"updated"`
	Tags    []string `json:"tags,omitzero"`
	Skipped string   `json:"skipped,omitzero"`
	Flaky   bool     `json:"flaky,omitzero"`
	// Files are its pictures and its trace, in the report's folder.
	Files []string `json:"files,omitzero"`
	// Attempts are those that failed before this one.
	Attempts []checkJSON `json:"earlier_attempts,omitzero"`
}

func (r Run) checkJSON(a attempt) checkJSON {
	file, line := a.Place(failedStep(a.Outcome))
	c := checkJSON{
		File:    filepath.ToSlash(file),
		Line:    line,
		Result:  a.Result,
		Updated: a.Updated,
		Tags:    a.Check.Tags,
		Skipped: a.Skipped,
		Flaky:   a.Flaky(),
	}
	c.Name, c.Results, c.Trace, c.LaterFailures = a.Check.Name, nil, nil, nil
	for i, f := range a.Failures() {
		plain := *f
		if plain.Picture = nil; i == 0 {
			c.Failure = &plain
		} else {
			c.LaterFailures = append(c.LaterFailures, &plain)
		}
	}
	for _, step := range a.Results {
		if full := step.Comparison; full != nil {
			step.Comparison = &check.Comparison{
				Name:    full.Name,
				State:   full.State,
				Pixels:  full.Pixels,
				Changes: full.Changes,
			}
		}
		c.Results = append(c.Results, step)
	}
	for _, f := range a.files() {
		if r.HasFolder {
			c.Files = append(c.Files, f.Path)
		}
	}
	return c
}

// JSON leaves out the pictures.
func (r Run) JSON() ([]byte, error) {
	checks := make([]checkJSON, len(r.Outcomes))
	for i := range r.Outcomes {
		all := r.attempts(i)
		checks[i] = r.checkJSON(all[len(all)-1])
		for _, earlier := range all[:len(all)-1] {
			checks[i].Attempts = append(checks[i].Attempts, r.checkJSON(earlier))
		}
	}
	return json.Marshal(struct {
		Verdict    string      `json:"verdict"`
		Passed     int         `json:"passed"`
		Failed     int         `json:"failed"`
		NotRun     int         `json:"not_run"`
		Flaky      int         `json:"flaky"`
		Skipped    int         `json:"skipped"`
		DurationMS int64       `json:"duration_ms"`
		Checks     []checkJSON `json:"checks"`
		Text       string      `json:"text"`
	}{r.Verdict(), r.count("pass"), r.count("fail"), r.count("error"), r.count("flaky"), r.count("skip"), r.Took.Milliseconds(), checks, r.Summary()}, jsontext.AllowInvalidUTF8(true))
}
