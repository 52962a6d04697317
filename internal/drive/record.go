package drive

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"sightline/snapshot"
)

const longestJournal = 1000

// Check is what a session has done, with targets that outlive its refs and variables in place of secrets.
type Check struct {
	URL   string `json:"url,omitzero"`
	Steps []Step `json:"steps"`
}

// note adds a step that succeeded to the journal.
func (d *Driver) note(step Step, result StepResult) {
	if slices.Contains([]string{"snapshot", "console", "storage", "record"}, step.Action) || len(d.journal) == longestJournal {
		return
	}
	if e := result.element; e != nil && step.Target != "" && (step.target().IsRef() || step.Within != "" && step.target().Within.IsRef()) {
		step.Target, step.Within = stable(*e), ""
	}
	if result.end != nil {
		step.To = &Destination{Target: stable(*result.end)}
	}
	if result.secret {
		step.Text = new(fmt.Sprintf("${SECRET_%d}", len(d.journal)))
	}
	for i := range step.Files {
		step.Files = slices.Clone(step.Files)
		if len(step.Files[i].Content) > 1<<16 { // the journal lives as long as the session
			step.Files[i].Content = ""
		}
	}
	d.journal = append(d.journal, step)
}

// stable is a target for an element that does not depend on this session.
func stable(e snapshot.Element) string { return cmp.Or(e.Selector, e.Label()) }

// Recording holds a Check.
type Recording struct {
	Check Check `json:"check"`

	text string
}

// Text is the check as JSON.
func (r Recording) Text() string { return r.text }

// Record returns what the session has done.
func (d *Driver) Record() (Recording, error) {
	check := Check{Steps: d.journal}
	if len(check.Steps) > 0 && check.Steps[0].Action == "navigate" {
		check.URL, check.Steps = check.Steps[0].URL, check.Steps[1:]
	}
	encoded, err := json.Marshal(check)
	if err != nil {
		return Recording{}, err
	}
	// A secret may also have gone into an address, an expectation or a script.
	recording := Recording{text: d.Observer.Hide(string(encoded))}
	return recording, json.Unmarshal([]byte(recording.text), &recording.Check)
}

func (b *batch) record(context.Context, Step) (StepResult, error) {
	recording, err := b.Record()
	return StepResult{Text: "check = " + recording.text, Check: &recording.Check}, err
}
