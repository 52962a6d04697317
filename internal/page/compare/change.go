package compare

import (
	"cmp"
	"fmt"

	"sightline/browser"
	"sightline/internal/base/scrub"
	"sightline/internal/page/css"
)

// Change is one cause.
type Change struct {
	// Kind is style, text, added, removed, attribute, image or pixels.
	Kind     string `json:"kind"`
	Selector string `json:"selector"`
	// Count is how many elements changed alike, and Moved how many it only pushed.
	Count    int    `json:"count"`
	Moved    int    `json:"moved"`
	Property string `json:"property,omitzero"`
	From     string `json:"from,omitzero"`
	To       string `json:"to,omitzero"`
	css.Place
	// Edited says that a rule of a style sheet was changed.
	Edited bool `json:"-"`
	// OnSubject says that it touches the element of a note.
	OnSubject bool `json:"on_element,omitzero"`
	// Elsewhere counts its elements that are not the note's.
	Elsewhere int           `json:"elsewhere,omitzero"`
	Boxes     []browser.Box `json:"-"`
}

// What is the property that changed, or else the kind.
func (c Change) What() string { return cmp.Or(c.Property, c.Kind) }

func (c Change) String() string {
	text := c.describe() + c.Suffix()
	switch c.Moved {
	case 0:
		return text
	case 1:
		return text + "  (moved 1 other)"
	}
	return fmt.Sprintf("%s  (moved %d others)", text, c.Moved)
}

func (c Change) describe() string {
	where := c.where()
	switch {
	case c.Kind == kindText:
		return fmt.Sprintf("text %s → %s in %s", scrub.Quote(c.From), scrub.Quote(c.To), where)
	case c.Kind == kindAdded, c.Kind == kindRemoved:
		if words := cmp.Or(c.From, c.To); words != "" {
			where += " " + scrub.Quote(scrub.Clip(words, 60))
		}
		return c.Kind + " " + where
	case c.Kind == kindStyle:
		return fmt.Sprintf("%s %s → %s on %s", c.Property, cmp.Or(c.From, "(none)"), cmp.Or(c.To, "(none)"), where)
	case c.Property != "":
		return fmt.Sprintf("%s %s → %s on %s", c.Property, scrub.Quote(c.From), scrub.Quote(c.To), where)
	case c.Kind == kindImage:
		return "another picture in " + where
	}
	return "pixels that nothing explains, in " + where
}

func (c Change) where() string {
	switch {
	case c.Count <= 1:
		return c.Selector
	case css.IsVariable(c.Property):
		return fmt.Sprintf("%s, used by %d elements", c.Selector, c.Count)
	case c.Kind == kindAttribute && c.Property == "class":
		return fmt.Sprintf("%s, which changes %d elements", c.Selector, c.Count)
	}
	return fmt.Sprintf("%d %s", c.Count, c.Selector)
}

// isSameEdit reports two changes that come of one line, as where a preprocessor makes several rules of it.
func (c Change) isSameEdit(other Change) bool {
	if c.Line == 0 || c.Place != other.Place {
		return false
	}
	if c.Kind != other.Kind || c.Property != other.Property {
		return false
	}
	return css.IsVariable(c.Property) || (c.From == other.From && c.To == other.To)
}
