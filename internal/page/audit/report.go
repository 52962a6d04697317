package audit

import (
	"fmt"
	"slices"
	"strings"

	"sightline/browser"
	"sightline/internal/base/incomplete"
	"sightline/internal/page/explain"
	"sightline/internal/page/source"
)

// Kinds lists the kinds of issue.
var Kinds = append(slices.Clone(visibleKinds), accessibility)

var visibleKinds = []string{
	"layout", "overflow", "clipped", "contrast", "missing_element", "broken_image", "overlap", "blank", "error_text",
	"typo", "other",
}

// accessibility is the one kind that is reported only on request.
const accessibility = "accessibility"

// severities go from the mildest to the worst.
var severities = []string{"info", "warning", "error", "critical"}

// Range is a span of viewport widths, both ends included.
type Range struct {
	From int `json:"from"`
	To   int `json:"to"`
}

func (r Range) holds(width int) bool { return width >= r.From && width <= r.To }

// Issue is one cause of breakage. Its message stays the same while the defect does.
type Issue struct {
	Kind     string `json:"kind"`
	Severity string `json:"severity"`
	Message  string `json:"message"`
	// Rule is the rule of accessibility that is broken, and Elements is how many break it for this one cause.
	Rule     string `json:"rule,omitzero"`
	Elements int    `json:"elements,omitzero"`
	// BBox is in the CSS pixels of the document. For an element that is scrolled out of a pane or a frame, it is the
	// pane's or the frame's, and is not precise.
	BBox        browser.Box `json:"bbox"`
	BBoxPrecise bool        `json:"bbox_precise"`
	Confidence  string      `json:"confidence"`
	Source      string      `json:"source"`
	Selector    string      `json:"selector,omitzero"`
	// Ref is a target for the element in the same session. Unlike a selector, it also reaches into frames.
	Ref      string           `json:"ref,omitzero"`
	Location *source.Location `json:"location,omitzero"`
	// Cause is the declaration behind it, where one is found.
	Cause  *explain.Cause `json:"cause,omitzero"`
	Widths *Range         `json:"widths,omitzero"`

	subject, other subject
	// group is the same for all that one mistake breaks.
	group string
	// detail follows the message, and may change while the defect stays: an example, or how a request failed.
	detail string
	// key is what a file of accepted issues holds. It is set with the final message.
	key string
	// isOverlay marks a dev server's error overlay.
	isOverlay bool
	// inPane pictures an issue that a pane had to be scrolled to.
	inPane *paneExcerpt
}

func (i Issue) rank() int { return slices.Index(severities, i.Severity) }

func (i Issue) fails() bool {
	isError := i.Severity == "error" || i.Severity == "critical"
	return isError && i.Confidence != "low"
}

func (i Issue) text() string {
	line := fmt.Sprintf("%s %s: %s", i.Severity, i.Kind, i.Message)
	if i.Elements > 1 {
		line += fmt.Sprintf(" [%s, %d elements]", i.Rule, i.Elements)
	} else if i.Rule != "" {
		line += " [" + i.Rule + "]"
	}
	if i.Widths != nil {
		line += fmt.Sprintf(" [widths %d..%d]", i.Widths.From, i.Widths.To)
	}
	if i.Location != nil && i.Location.File != "" {
		line += " " + i.Location.String()
	}
	if i.Cause != nil {
		line += "\n   by " + i.Cause.String()
	}
	return line
}

// Report is the result of an audit.
type Report struct {
	Verdict string `json:"verdict"`
	Summary string `json:"summary"`
	// URL is the address of the page that was seen.
	URL string `json:"url"`
	// Capabilities names what ran: dom, cv, ocr, axe, vision.
	Capabilities []string `json:"capabilities"`
	Loop         Loop     `json:"loop"`
	Issues       []Issue  `json:"issues"`
	// Keys is given when the request has Known.
	Keys *Keys `json:"keys,omitzero"`
	// Notes say what does not bear on the verdict, such as a source line that was not found.
	Notes []string `json:"notes"`
	// Incomplete says what could not be checked. With any, the verdict is fail.
	Incomplete incomplete.List `json:"incomplete,omitempty"`
	// Picture shows the boxes, and for several widths is a contact sheet.
	Picture Drawing `json:"-"`
}

// conclude gives the verdict on all the issues, listed or not.
func (r *Report) conclude(issues []Issue) {
	var failing, warning int
	for _, issue := range issues {
		if issue.fails() {
			failing++
		} else if issue.Severity != "info" {
			warning++
		}
	}

	switch {
	case failing > 0 || len(r.Incomplete) > 0:
		r.Verdict = "fail"
	case warning > 0:
		r.Verdict = "warn"
	default:
		r.Verdict = "pass"
	}

	r.Summary = fmt.Sprintf("%d failing, %d to look at", failing, warning)
	if r.Keys != nil && len(r.Keys.Known) > 0 {
		r.Summary += fmt.Sprintf(", %d accepted", len(r.Keys.Known))
	}
	if len(r.Incomplete) > 0 {
		r.Summary += ", and not all could be checked"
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
		lines = append(lines, fmt.Sprintf("%d. %s", n+1, issue.text()))
	}
	lines = append(lines, r.Notes...)
	return r.Incomplete.After(strings.Join(lines, "\n"))
}
