package drive

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"sightline/browser"
	"sightline/internal/page/explain"
	"sightline/snapshot"
)

// StepResult is what one step did.
type StepResult struct {
	Action string `json:"action"`
	OK     bool   `json:"ok"`
	// Text says it in a line, followed by the output of a step that has one.
	Text   string `json:"text"`
	Ref    string `json:"ref,omitzero"`
	Healed bool   `json:"healed,omitzero"`
	// Value is what an evaluate gave.
	Value        jsontext.Value        `json:"value,omitzero"`
	WaitedMS     *int64                `json:"waited_ms,omitzero"`
	StorageState *browser.StorageState `json:"storage_state,omitzero"`
	Check        jsontext.Value        `json:"check,omitzero"`
	Styles       []explain.Tried       `json:"styles,omitzero"`

	// element is what it acted on, and end where a drag ended.
	element, end *snapshot.Element
	// named is the target of a wait or expect, with no refs.
	named *Scope
	// secret marks text that went into a secret field.
	secret bool
	// stayed marks a navigation that brought no page.
	stayed bool
	// at is the address that it began on.
	at string
	// loaded is when the document that it began in came to be.
	loaded time.Time
}

// done makes the result of a step that acted on an element.
func done(verb string, e snapshot.Element, remark string) StepResult {
	label := e.Label()
	if e.Name == "" {
		label = e.String()
	}
	return StepResult{Text: strings.TrimSpace(verb + " " + label + remark), element: &e}
}

// succeed completes the result of a step that has run without an error.
func (r *StepResult) succeed(action string) {
	r.Action = action
	r.OK = true
	e := r.element
	if e == nil {
		return
	}

	r.Ref = fmt.Sprintf("e%d", e.Ref)
	r.Healed = e.HealedFrom != 0
	if e.Partial {
		r.Text += " (a partial match)"
	}
	if r.Healed {
		r.Text += fmt.Sprintf(" (healed: e%d was re-rendered as e%d)", e.HealedFrom, e.Ref)
	}
}

// Outcome is what a batch did to the page.
type Outcome struct {
	Results []StepResult `json:"results"`
	Changed bool         `json:"changed"`
	Events
	URL string `json:"url"`

	changes string
}

// Text lists the steps that ran, then what happened, and ends with the diff.
func (o Outcome) Text() string {
	var lines []string
	for _, result := range o.Results {
		if result.OK {
			lines = append(lines, result.Text)
		}
	}
	return joinLines(slices.Concat(lines, o.allLines(), []string{o.changes})...)
}

// add appends a result, and notes on the one before if that has led to another address.
func (o *Outcome) add(result StepResult) {
	if len(o.Results) > 0 && result.OK {
		previous := &o.Results[len(o.Results)-1]
		if previous.element != nil && previous.at != result.at {
			previous.Text += ", which navigated"
		}
	}
	o.Results = append(o.Results, result)
}

// joinLines leaves out those that are empty.
func joinLines(lines ...string) string {
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}
