package check

import (
	"fmt"
	"strings"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/page/audit"
	"sightline/internal/page/compare"
)

// Result is a check's verdict, with its evidence.
type Result struct {
	Name string `json:"name,omitzero"`
	// Verdict is pass or fail.
	Verdict      string                `json:"verdict"`
	DurationMS   int64                 `json:"duration_ms"`
	Results      []StepResult          `json:"results"`
	Failure      *Failure              `json:"failure,omitzero"`
	StorageState *browser.StorageState `json:"storage_state,omitzero"`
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
	// Step counts from 0. It is absent when the first page failed.
	Step     *int   `json:"step,omitzero"`
	URL      string `json:"url,omitzero"`
	Snapshot string `json:"snapshot,omitzero"`
	Console  string `json:"console,omitzero"`
	// Network lists the requests that failed.
	Network string `json:"network,omitzero"`
	// Picture is a JPEG of the viewport, or an audit's with its boxes.
	Picture []byte `json:"picture_base64,omitzero"`
}

// Text gives the verdict, and the cause of a failure.
func (r Result) Text() string {
	head := strings.TrimSpace("check " + r.Verdict + ": " + r.Name)
	if r.Failure == nil {
		return fmt.Sprintf("%s (%d steps)", strings.TrimSuffix(head, ":"), len(r.Results))
	}
	return strings.TrimSuffix(head, ":") + "\n" + (&fault.Error{Code: r.Failure.Code, Message: r.Failure.Message, Step: r.Failure.Step}).Text()
}

// hide runs only once the check has ended. A step that compared hidden texts would find two different secrets equal.
func (r *Result) hide(hide func(string) string) {
	texts := []*string{&r.Name}
	for i := range r.Results {
		step := &r.Results[i]
		texts = append(texts, &step.Text)
		for j := range step.Issues {
			texts = append(texts, &step.Issues[j].Message, &step.Issues[j].Selector)
		}
	}
	if f := r.Failure; f != nil {
		texts = append(texts, &f.Message, &f.URL, &f.Snapshot, &f.Console, &f.Network)
	}
	for _, text := range texts {
		*text = hide(*text)
	}
}
