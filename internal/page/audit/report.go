// Package audit finds what a person would see as broken in a page, and says where.
//
// A false alarm is costly, because an agent will undo good design to silence it. So a rule that is unsure says so, or says nothing.
package audit

import (
	"fmt"
	"slices"
	"strings"

	"sightline/browser"
	"sightline/internal/page/explain"
	"sightline/internal/page/source"
)

// Kinds lists the kinds of issue.
var Kinds = append(slices.Clone(visibleKinds), accessibility)

var visibleKinds = strings.Fields(
	"layout overflow clipped contrast missing_element broken_image overlap blank error_text typo other",
)

// accessibility is the one kind that is reported only on request.
const accessibility = "accessibility"

var severities = []string{"info", "warning", "error", "critical"}

// Range is a span of viewport widths, both ends included.
type Range struct {
	From int `json:"from"`
	To   int `json:"to"`
}

// Issue is one cause of breakage. Its message stays the same while the defect does.
type Issue struct {
	Kind     string `json:"kind"`
	Severity string `json:"severity"`
	Message  string `json:"message"`
	// Rule is the rule of accessibility that is broken, and Elements is how many break it for this one cause.
	Rule     string `json:"rule,omitzero"`
	Elements int    `json:"elements,omitzero"`
	// BBox is in the CSS pixels of the document.
	BBox        browser.Box      `json:"bbox"`
	BBoxPrecise bool             `json:"bbox_precise"`
	Confidence  string           `json:"confidence"`
	Source      string           `json:"source"`
	Selector    string           `json:"selector,omitzero"`
	Location    *source.Location `json:"location,omitzero"`
	// Cause is the declaration behind it, where one is found.
	Cause  *explain.Cause `json:"cause,omitzero"`
	Widths *Range         `json:"widths,omitzero"`

	subject, other subject
	// cause is the same for all that one mistake breaks.
	cause string
}

// subject is an element that a rule has looked at.
type subject struct {
	Ref int         `json:"ref"`
	Box browser.Box `json:"box"`
	// Ignores is "all", or the kinds that the element has opted out of.
	Ignores string `json:"ignores"`

	document *browser.Document
	// outOfView says that the element's frame is scrolled elsewhere, and that Box is the frame's.
	outOfView bool
}

func (s subject) inFrame() bool { return s.document != nil && !s.document.IsTop() }

func (s subject) ignores(kind string) bool {
	return slices.ContainsFunc(
		strings.FieldsFunc(s.Ignores, func(r rune) bool { return r == ' ' || r == ',' }),
		func(word string) bool { return word == "all" || word == kind },
	)
}

// issue makes a sure issue. In its message, {it} and {other} stand for the selectors of its elements.
func (s subject) issue(kind, severity, message string) Issue {
	return Issue{
		Kind:        kind,
		Severity:    severity,
		Message:     message,
		BBox:        s.Box.Rounded(),
		BBoxPrecise: s.Ref != 0 && !s.outOfView,
		Confidence:  "high",
		Source:      "dom",
		subject:     s,
	}
}

func (i Issue) fails() bool {
	return slices.Index(severities, i.Severity) >= 2 && i.Confidence != "low"
}

// Loop compares an audit with the session's one before.
type Loop struct {
	Iteration int    `json:"iteration"`
	State     string `json:"state"`
	// Fixed and New count the issues that have gone and come.
	Fixed int `json:"fixed"`
	New   int `json:"new"`
	// SSIM is how alike the two pictures are, from 0 to 1. It decides nothing.
	SSIM *float64 `json:"ssim,omitzero"`
}

// Report is the result of an audit.
type Report struct {
	Verdict string `json:"verdict"`
	Summary string `json:"summary"`
	// Capabilities names what ran: dom, cv, ocr, axe, vision.
	Capabilities []string `json:"capabilities"`
	Loop         Loop     `json:"loop"`
	Issues       []Issue  `json:"issues"`
	// Keys is given when the request has Known.
	Keys *Keys `json:"keys,omitzero"`
	// Notes say what was not looked at.
	Notes []string `json:"notes"`
	// Picture shows the boxes, and for several widths is a contact sheet.
	Picture Drawing `json:"-"`
}

func (r *Report) conclude(issues []Issue) {
	failing, warning := 0, 0
	for _, issue := range issues {
		if issue.fails() {
			failing++
		} else if issue.Severity != "info" {
			warning++
		}
	}
	r.Verdict = "pass"
	if failing > 0 {
		r.Verdict = "fail"
	} else if warning > 0 {
		r.Verdict = "warn"
	}
	r.Summary = fmt.Sprintf("%d failing, %d to look at", failing, warning)
	if r.Keys != nil && len(r.Keys.Known) > 0 {
		r.Summary += fmt.Sprintf(", %d accepted", len(r.Keys.Known))
	}
}

// Text is one line an issue.
func (r Report) Text() string {
	head := fmt.Sprintf("audit %s: %s", r.Verdict, r.Summary)
	if r.Loop.Iteration > 1 {
		head += fmt.Sprintf("; %s since the last audit (%d fixed, %d new)", r.Loop.State, r.Loop.Fixed, r.Loop.New)
	}
	lines := []string{head}
	for n, issue := range r.Issues {
		line := fmt.Sprintf("%d. %s %s: %s", n+1, issue.Severity, issue.Kind, issue.Message)
		if issue.Elements > 1 {
			line += fmt.Sprintf(" [%s, %d elements]", issue.Rule, issue.Elements)
		} else if issue.Rule != "" {
			line += " [" + issue.Rule + "]"
		}
		if issue.Widths != nil {
			line += fmt.Sprintf(" [widths %d..%d]", issue.Widths.From, issue.Widths.To)
		}
		if issue.Location != nil && issue.Location.File != "" {
			line += " " + issue.Location.String()
		}
		if issue.Cause != nil {
			line += "\n   by " + issue.Cause.String()
		}
		lines = append(lines, line)
	}
	return strings.Join(append(lines, r.Notes...), "\n")
}
