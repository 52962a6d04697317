package audit

import (
	"fmt"
	"slices"
	"strings"

	"sightline/browser"
	"sightline/snapshot"
)

// subject is an element that a rule has looked at. The zero value stands for the page as a whole.
type subject struct {
	Ref int         `json:"ref"`
	Box browser.Box `json:"box"`
	// Ignores is "all", or the kinds that the element has opted out of.
	Ignores string `json:"ignores,omitzero"`
	// Pane is the box of the pane or the frame out of which the element is wholly scrolled.
	Pane *browser.Box `json:"pane,omitzero"`

	document *browser.Document
}

// spot is the place in an element at which a defect or a text shows.
type spot struct {
	// Offset is from the element's corner.
	Offset browser.Point `json:"offset,omitzero"`
	// Away says that a pane or a frame has to be scrolled for all of it to show.
	Away bool `json:"away,omitzero"`
}

func (s subject) element() snapshot.Element {
	return snapshot.Element{Ref: s.Ref, Document: s.document}
}

func (s subject) inFrame() bool { return s.document != nil && !s.document.IsTop() }

// shownAt is the box to draw for the element, in a picture of the page as it is scrolled.
func (s subject) shownAt() browser.Box {
	if s.Pane != nil {
		return *s.Pane
	}
	return s.Box
}

func (s subject) ignores(kind string) bool {
	kinds := strings.Fields(strings.ReplaceAll(s.Ignores, ",", " "))
	return slices.Contains(kinds, "all") || slices.Contains(kinds, kind)
}

// issue makes a sure issue. In its message, {it} and {other} stand for the selectors of its elements.
func (s subject) issue(kind, severity, message string) Issue {
	issue := Issue{
		Kind:       kind,
		Severity:   severity,
		Message:    message,
		Confidence: "high",
		Source:     "dom",
		group:      kind + message,
	}
	issue.placeOn(s)
	return issue
}

func (i *Issue) placeOn(s subject) {
	i.subject = s
	i.BBox = s.shownAt().Rounded()
	i.BBoxPrecise = s.Ref != 0 && s.Pane == nil
	if s.Ref != 0 {
		i.Ref = fmt.Sprint("e", s.Ref)
	}
}

// pageIssue is an issue of no element.
func pageIssue(kind, severity, message string) Issue {
	return subject{}.issue(kind, severity, message)
}
