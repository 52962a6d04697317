package annotation

import (
	"fmt"
	"slices"
	"strings"

	"sightline/internal/base/incomplete"
	"sightline/internal/base/scrub"
	"sightline/internal/page/compare"
	"sightline/internal/page/css"
	"sightline/internal/page/explain"
)

// Wanted is how a person wants an element to be.
type Wanted struct {
	CSS  css.Declarations `json:"css,omitzero" jsonschema:"Declarations, such as padding: 8px; color: red."`
	Text *string          `json:"text,omitzero" jsonschema:"The words that it should have."`
	// Edits say, for each declaration, which line to edit.
	Edits []explain.Tried `json:"edits,omitzero"`
}

// IsEmpty is true for a Wanted that is nil or asks for nothing.
func (w *Wanted) IsEmpty() bool {
	return w == nil || len(w.CSS) == 0 && w.Text == nil
}

func (w *Wanted) lines() []string {
	lines := []string{"", "The person tried this on the element, and wants it. Resolving checks it."}
	for _, edit := range w.Edits {
		property := scrub.Line(edit.Property, 80)
		lines = append(
			lines,
			fmt.Sprintf("- %s: %s (now %s)%s", property, edit.Value, scrub.Quote(edit.From), edit.Suffix()),
		)
	}
	if len(w.Edits) == 0 && len(w.CSS) > 0 { // the element had gone when the note was saved
		lines = append(lines, "- "+scrub.Line(w.CSS.String(), 2000))
	}
	if w.Text != nil {
		lines = append(lines, "- the text "+scrub.Quote(*w.Text))
	}
	return lines
}

// The states of an outcome.
const (
	Changed    = "changed"
	Unchanged  = "unchanged"
	NotChecked = "not_checked"
)

// Outcome is how a note's page had changed when the note was resolved.
type Outcome struct {
	// State says whether what the note is on has changed: changed, unchanged or not_checked.
	State string `json:"state"`
	// Reason says why it was not checked.
	Reason  string           `json:"reason,omitzero"`
	Changes []compare.Change `json:"changes"`
	// Unmet lists what was wanted and is not so.
	Unmet []string `json:"unmet,omitzero"`
	// Afresh says that the page was loaded anew, and not looked at in the person's tab.
	Afresh bool `json:"afresh,omitzero"`
	// Incomplete says what else was not compared.
	Incomplete incomplete.List `json:"incomplete,omitempty"`
	// Summary says all of it in a few lines.
	Summary string `json:"summary"`
}

// Unchecked is the outcome of a note that could not be checked.
func Unchecked(a *Annotation, reason string) *Outcome {
	outcome := &Outcome{State: NotChecked, Reason: scrub.Flatten(reason)}
	outcome.Summary = "Not checked: " + outcome.Reason + "."
	if a.Wanted != nil {
		outcome.Summary += "\nThe wanted values were not checked."
	}
	return outcome
}

// Checked is the outcome of a note whose page was compared. Changes that are OnSubject decide its state.
func Checked(a *Annotation, changes []compare.Change, unmet []string, missing incomplete.List) *Outcome {
	var onSubject, elsewhere []compare.Change
	for _, change := range changes {
		if change.OnSubject {
			onSubject = append(onSubject, change)
		} else {
			elsewhere = append(elsewhere, change)
		}
	}

	lines := describeChanges(a, onSubject, elsewhere, len(missing) == 0)
	if len(unmet) > 0 {
		lines = append(lines, "NOT as wanted: "+strings.Join(unmet, "; ")+".")
	} else if a.Wanted != nil {
		lines = append(lines, "The wanted values hold.")
	}

	outcome := &Outcome{State: Unchanged, Changes: changes, Unmet: unmet, Incomplete: missing}
	outcome.Summary = missing.After(strings.Join(lines, "\n"))
	if len(onSubject) > 0 {
		outcome.State = Changed
	}
	return outcome
}

// maxListed is how many changes a summary gives under one heading.
const maxListed = 6

func describeChanges(a *Annotation, onSubject, elsewhere []compare.Change, isWhole bool) []string {
	if len(onSubject)+len(elsewhere) == 0 && isWhole {
		return []string{"Nothing changed in the page's elements, text or styles."}
	}

	var lines []string
	switch {
	case len(onSubject) > 0 && a.IsArea():
		lines = listChanges("Changed in the region:", onSubject)
	case len(onSubject) > 0:
		lines = listChanges("Changed on the element:", onSubject)
	case a.IsArea():
		lines = []string{"The region's text and styles did not change."}
	default:
		lines = []string{"The element's text and styles did not change."}
	}

	sideEffects := describeReach(onSubject)
	lines = append(lines, sideEffects...)
	if len(elsewhere) > 0 {
		lines = append(lines, listChanges("Also changed on the page:", elsewhere)...)
	} else if len(sideEffects) == 0 && isWhole {
		lines = append(lines, "Nothing else changed.")
	}
	if slices.ContainsFunc(elsewhere, func(c compare.Change) bool { return c.Kind != "style" }) {
		lines = append(lines, "Some of this may come of the page's data, and not of an edit.")
	}
	return lines
}

func listChanges(heading string, changes []compare.Change) []string {
	lines := []string{heading}
	for _, change := range changes[:min(len(changes), maxListed)] {
		lines = append(lines, "- "+change.String())
	}
	if more := len(changes) - maxListed; more > 0 {
		lines = append(lines, fmt.Sprintf("- and %d more", more))
	}
	return lines
}

// describeReach warns of the changes that touch other elements too.
func describeReach(onSubject []compare.Change) []string {
	var lines []string
	for _, change := range onSubject[:min(len(onSubject), maxListed)] {
		switch {
		case change.Elsewhere == 1:
			lines = append(lines, fmt.Sprintf("The change of %s also reaches 1 other element.", change.What()))
		case change.Elsewhere > 1:
			lines = append(
				lines,
				fmt.Sprintf("The change of %s also reaches %d other elements.", change.What(), change.Elsewhere),
			)
		}
	}
	return lines
}
