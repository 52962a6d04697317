package report

import (
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/internal/check"
)

type runJSON struct {
	Verdict    string      `json:"verdict"`
	Passed     int         `json:"passed"`
	Failed     int         `json:"failed"`
	NotRun     int         `json:"not_run"`
	Flaky      int         `json:"flaky"`
	Skipped    int         `json:"skipped"`
	DurationMS int64       `json:"duration_ms"`
	Checks     []checkJSON `json:"checks"`
	Text       string      `json:"text"`
}

type checkJSON struct {
	// File and Line are those of the failed step, or else of the check.
	File string `json:"file"`
	Line int    `json:"line"`
	check.Result
	Updated []string `json:"updated"`
	// Approve has a command for each screenshot that has failed.
	Approve []string `json:"approve,omitzero"`
	Tags    []string `json:"tags,omitzero"`
	Skipped string   `json:"skipped,omitzero"`
	Flaky   bool     `json:"flaky,omitzero"`
	// Files are its pictures and its trace, in the report's folder.
	Files []string `json:"files,omitzero"`
	// Attempts are those that failed before this one.
	Attempts []checkJSON `json:"earlier_attempts,omitzero"`
}

// JSON leaves out the pictures.
func (r Run) JSON() ([]byte, error) {
	encoded := runJSON{
		Verdict:    r.Verdict(),
		Passed:     r.count("pass"),
		Failed:     r.count("fail"),
		NotRun:     r.count("error"),
		Flaky:      r.count("flaky"),
		Skipped:    r.count("skip"),
		DurationMS: r.Took.Milliseconds(),
		Text:       r.Summary(),
	}
	for i := range r.Outcomes {
		var attempts []checkJSON
		for _, a := range r.attempts(i) {
			attempts = append(attempts, r.checkJSON(a))
		}
		last := attempts[len(attempts)-1]
		if len(attempts) > 1 {
			last.Attempts = attempts[:len(attempts)-1]
		}
		encoded.Checks = append(encoded.Checks, last)
	}
	return json.Marshal(encoded, jsontext.AllowInvalidUTF8(true))
}

func (r Run) checkJSON(a attempt) checkJSON {
	file, line := a.Place(failedStep(a.Outcome))
	c := checkJSON{
		File:    filepath.ToSlash(file),
		Line:    line,
		Result:  withoutPictures(a.Result),
		Updated: a.Updated,
		Tags:    a.Check.Tags,
		Skipped: a.Skipped,
		Flaky:   a.Flaky(),
	}
	c.Name = a.Check.Name

	for _, f := range a.Failures() {
		if command := a.Difference(f).Approve; command != "" {
			c.Approve = append(c.Approve, command)
		}
	}
	if r.HasFolder {
		for _, f := range a.files() {
			c.Files = append(c.Files, f.Path)
		}
	}
	return c
}

// withoutPictures is a copy that shares nothing which it has changed.
func withoutPictures(full check.Result) check.Result {
	plain := full
	plain.Trace = nil
	plain.LaterFailures = nil
	for i, f := range full.Failures() {
		failure := *f
		failure.Picture = nil
		if i == 0 {
			plain.Failure = &failure
		} else {
			plain.LaterFailures = append(plain.LaterFailures, &failure)
		}
	}

	plain.Results = nil
	for _, step := range full.Results {
		if c := step.Comparison; c != nil {
			step.Comparison = &check.Comparison{Name: c.Name, State: c.State, Pixels: c.Pixels, Changes: c.Changes}
		}
		plain.Results = append(plain.Results, step)
	}
	return plain
}
