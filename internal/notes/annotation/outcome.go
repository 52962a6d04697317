package annotation

import (
	"fmt"
	"slices"
	"strings"

	"sightline/internal/base/scrub"
	"sightline/internal/page/compare"
	"sightline/internal/page/explain"
)

// RenderingName is the name under which a note's page is kept among its pictures. It is never served.
const RenderingName = "rendering"

// Wanted is how a person wants an element to be.
type Wanted struct {
	CSS  explain.CSS `json:"css,omitzero" jsonschema:"Declarations, such as padding: 8px; color: red."`
	Text *string     `json:"text,omitzero" jsonschema:"The words that it should have."`
	// Edits say, for each declaration, which line to edit.
	Edits []explain.Tried `json:"edits,omitzero"`
}

func (w *Wanted) lines() []string {
	lines := []string{"", "The person tried this on the element, and wants it. Resolving checks it."}
	for _, edit := range w.Edits {
		lines = append(
			lines,
			fmt.Sprintf(
				"- %s: %s (now %s)%s",
				scrub.Line(edit.Property, 80),
				edit.Value,
				scrub.Quote(edit.From),
				edit.Suffix(),
			),
		)
	}
	if w.Text != nil {
		lines = append(lines, "- the text "+scrub.Quote(*w.Text))
	}
	return lines
}

// Outcome is how a note's page had changed when the note was resolved.
type Outcome struct {
	Changes []compare.Change `json:"changes"`
	// Unmet lists what was wanted and is not so.
	Unmet []string `json:"unmet,omitzero"`
	// Afresh says that the page was loaded anew, so a change may come of its state and not of an edit.
	Afresh bool `json:"afresh,omitzero"`
	// Summary says all of it in a few lines.
	Summary string `json:"summary"`
}

// Summarize fills in the Summary.
func (o *Outcome) Summarize(a *Annotation) {
	const maxListed = 6
	var lines []string
	list := func(heading string, keep func(compare.Change) bool) (listed bool) {
		changes := slices.DeleteFunc(slices.Clone(o.Changes), func(c compare.Change) bool { return !keep(c) })
		for n, c := range changes {
			if n == 0 {
				lines = append(lines, heading)
			} else if n == maxListed {
				lines = append(lines, fmt.Sprintf("- and %d more", len(changes)-n))
				break
			}
			lines = append(lines, "- "+c.String())
		}
		return len(changes) > 0
	}
	switch {
	case len(o.Changes) == 0:
		lines = append(lines, "Nothing changed in the page's elements, text or styles.")
	case a.IsArea():
		list("Changed on the page:", func(compare.Change) bool { return true })
	default:
		if !list("Changed on the element:", func(c compare.Change) bool { return c.OnSubject }) {
			lines = append(lines, "The element's text and styles did not change.")
		}
		for _, c := range o.Changes {
			if c.OnSubject && c.Elsewhere > 0 && len(lines) < 2*maxListed {
				others := fmt.Sprintf("%d other elements", c.Elsewhere)
				if c.Elsewhere == 1 {
					others = "1 other element"
				}
				lines = append(lines, fmt.Sprintf("The change of %s also reaches %s.", c.What(), others))
			}
		}
		if !list("Also changed on the page:", func(c compare.Change) bool { return !c.OnSubject }) &&
			!slices.ContainsFunc(o.Changes, func(c compare.Change) bool { return c.Elsewhere > 0 }) {
			lines = append(lines, "Nothing else changed.")
		}
	}
	if o.Afresh &&
		slices.ContainsFunc(o.Changes, func(c compare.Change) bool { return c.Kind != "style" && !c.OnSubject }) {
		lines = append(lines, "The page was loaded afresh, so some of this may come of its state.")
	}
	if len(o.Unmet) > 0 {
		lines = append(lines, "NOT as wanted: "+strings.Join(o.Unmet, "; ")+".")
	} else if a.Wanted != nil {
		lines = append(lines, "The wanted values hold.")
	}
	o.Summary = strings.Join(lines, "\n")
}
