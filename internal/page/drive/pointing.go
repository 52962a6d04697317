package drive

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/inpage"
	"sightline/snapshot"
)

// This file holds what a person at the workbench asks about an element that they point at.

// Of a longer text only the beginning is expected, so that the check file stays readable.
const maxExpectedText = 300

var (
	jsStateToExpect    = snapshot.Func1[int, *stateToExpect]("person.stateToExpect")
	jsHoversOf         = inpage.Func1[int, []Scope]("journal.hoversOf")
	jsReveal           = inpage.Func1[int, *browser.Box]("person.reveal")
	jsCoverOf          = inpage.Func1[int, *coverage]("person.coverOf")
	jsIsFrameCoveredAt = inpage.Func1[browser.Point, bool]("person.isFrameCoveredAt")
	jsHasOpenModal     = inpage.Func[bool]("person.hasOpenModal")
)

var errPointedAtGone = fault.New(fault.StaleRef, "the element is no longer on the page")

// Reveal scrolls whatever holds an element until it is in view, and gives its box in the viewport.
// Unlike a scroll step, it is not recorded.
func (d *Driver) Reveal(ctx context.Context, e snapshot.Element) (browser.Box, error) {
	box, err := jsReveal(ctx, e.Document, e.Ref)
	if err != nil {
		return browser.Box{}, err
	}
	if box == nil {
		return browser.Box{}, errPointedAtGone
	}
	placement, _, err := e.Document.Placement(ctx)
	return placement.Box(*box), err
}

type coverage struct {
	Covered bool          `json:"covered"`
	Middle  browser.Point `json:"middle"`
}

// IsCovered reports whether a dialog, or another fixed layer, lies over the middle of an element.
func (d *Driver) IsCovered(ctx context.Context, e snapshot.Element) (bool, error) {
	own, err := jsCoverOf(ctx, e.Document, e.Ref)
	if err != nil {
		return false, err
	}
	if own == nil {
		return false, errPointedAtGone
	}
	if own.Covered || e.Document.IsTop() {
		return own.Covered, nil
	}

	placement, _, err := e.Document.Placement(ctx)
	if err != nil {
		return false, err
	}
	top, err := d.Tab().Document(ctx)
	if err != nil {
		return false, err
	}
	return jsIsFrameCoveredAt(ctx, top, placement.Point(own.Middle))
}

// HasOpenModal reports whether the page shows a modal dialog.
func (d *Driver) HasOpenModal(ctx context.Context) (bool, error) {
	top, err := d.Tab().Document(ctx)
	if err != nil {
		return false, err
	}
	return jsHasOpenModal(ctx, top)
}

// stateToExpect is what an element holds besides its words.
type stateToExpect struct {
	// Ref is the control's, where the person has pointed at its label.
	Ref     int  `json:"ref"`
	IsField bool `json:"isField"`
	// Value is left out for a password.
	Value      *string           `json:"value,omitzero"`
	Checked    *bool             `json:"checked,omitzero"`
	Enabled    *bool             `json:"enabled,omitzero"`
	Attributes map[string]string `json:"attributes"`
}

// ExpectAsItIs runs, and so records, the expectation that an element has its present words, value and state.
// It gives those conditions in words.
func (d *Driver) ExpectAsItIs(ctx context.Context, e snapshot.Element) ([]string, error) {
	state, err := jsStateToExpect(ctx, d.Observer, e.Document, e.Ref)
	if err != nil {
		return nil, err
	}
	if state == nil {
		return nil, errPointedAtGone
	}

	var text string
	if !state.IsField {
		text, err = d.Observer.Text(ctx, d.Tab(), &snapshot.Element{Ref: state.Ref, Document: e.Document})
		if err != nil {
			return nil, err
		}
	}

	// A tooltip shows in a replay only if that hovers as the person did.
	hovers, err := jsHoversOf(ctx, e.Document, e.Ref)
	if err != nil {
		return nil, err
	}
	var steps []Step
	for _, hover := range hovers {
		steps = append(steps, Step{Action: &HoverStep{Spot: Spot{Locator: Locator{Scope: hover}}}})
	}

	expectation := state.expectation(text)
	steps = append(steps, Step{Action: expectation})
	if _, err := d.Run(ctx, Batch{Steps: steps}); err != nil {
		return nil, err
	}
	return conditionsOf(expectation), nil
}

func (s stateToExpect) expectation(text string) *ExpectStep {
	step := &ExpectStep{Locator: Locate(fmt.Sprint("e", s.Ref), "")}
	step.Checked = s.Checked
	step.Enabled = s.Enabled
	if s.Value != nil {
		step.Value = Values{*s.Value}
	}
	if len(s.Attributes) > 0 {
		step.Attributes = map[string]*string{}
		for name, value := range s.Attributes {
			step.Attributes[name] = &value
		}
	}

	text = scrub.Flatten(text)
	switch {
	case len(text) > maxExpectedText:
		step.Text = new(firstWords(text, maxExpectedText))
	case text != "":
		// Without exact, "Saved" would be met by "Not saved".
		step.Text = &text
		step.Exact = true
	}
	return step
}

// firstWords cuts a text to so many bytes, between two words where it has a space.
func firstWords(text string, length int) string {
	start := strings.ToValidUTF8(text[:length], "")
	if end := strings.LastIndex(start, " "); end > 0 {
		return start[:end]
	}
	return start
}

func conditionsOf(step *ExpectStep) []string {
	conditions := []string{"visible"}
	if step.Text != nil && step.Exact {
		conditions = append(conditions, "exactly its text")
	} else if step.Text != nil {
		conditions = append(conditions, "the beginning of its text")
	}
	if step.Value != nil {
		conditions = append(conditions, "its value")
	}
	if step.Checked != nil {
		conditions = append(conditions, affirmed(*step.Checked, "checked"))
	}
	if step.Enabled != nil {
		conditions = append(conditions, affirmed(*step.Enabled, "enabled"))
	}
	return append(conditions, slices.Sorted(maps.Keys(step.Attributes))...)
}

func affirmed(isSo bool, word string) string {
	if isSo {
		return word
	}
	return "not " + word
}
