package snapshot

import (
	"fmt"

	"sightline/browser"
	"sightline/internal/base/scrub"
)

// Element is one element of a page, with the ref that stands for it.
type Element struct {
	Ref  int    `json:"ref"`
	Role string `json:"role"`
	Name string `json:"name"`
	// Selector is set for a ref whose role and name would not find it again.
	Selector string `json:"selector"`
	// Within, when set, is a target in which they would.
	Within string `json:"within"`
	// Hidden is true for an element that is not shown now.
	Hidden bool `json:"hidden"`
	// HoverOn names, with its ref, the element that the mouse must be over for this one to show.
	HoverOn string `json:"-"`
	// Context is the text around it, given when there are several matches.
	Context  string            `json:"context"`
	Document *browser.Document `json:"-"`
	// HealedFrom is the ref that was asked for, when that one's element had been re-rendered.
	HealedFrom int `json:"-"`
	// Partial is true when the target gave only a part of its name or text.
	Partial bool `json:"-"`
}

// Label is the element's role and name, as a target would give them.
func (e Element) Label() string {
	role := e.Role
	if !bareWord.MatchString(role) { // a tag stands in for a missing role, and the page chooses those
		role = "<" + scrub.Tag(role) + ">"
	}
	if e.Name == "" {
		return role
	}
	return role + " " + scrub.Quote(e.Name)
}

// String is the label with the ref.
func (e Element) String() string { return fmt.Sprintf("%s [ref=e%d]", e.Label(), e.Ref) }

// Adopt completes an element that an in-page function has described.
func (o *Observer) Adopt(d *browser.Document, e Element) Element {
	e.Document = d
	return e
}

// match is an element as a search in the page gives it.
type match struct {
	Element
	HoverHolder *Element `json:"hoverHolder"`
}

func (o *Observer) adoptMatch(d *browser.Document, m match) Element {
	element := o.Adopt(d, m.Element)
	if m.HoverHolder != nil {
		element.HoverOn = o.Adopt(d, *m.HoverHolder).String()
	}
	return element
}
