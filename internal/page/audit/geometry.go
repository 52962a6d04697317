package audit

import (
	"context"
	"slices"

	"sightline/browser"
)

// defect is what a rule of geometry.js has found.
type defect struct {
	subject
	Rule  string       `json:"rule"`
	Group string       `json:"group"`
	Other subject      `json:"other"`
	Probe *browser.Box `json:"probe"`
}

var geometryRules = map[string]struct{ kind, severity, message string }{
	"viewport":  {"overflow", "error", "{it} sticks out of the viewport"},
	"spill":     {"overflow", "error", "text spills out of {it}"},
	"protrudes": {"overflow", "error", "{it} sticks out of {other}"},
	"clipped":   {"clipped", "error", "text is cut off by {it}"},
	"excerpt":   {"clipped", "warning", "text is cut off at the bottom of {it}"},
	"covered":   {"overlap", "error", "{it} is covered by {other}"},
	"collides":  {"overlap", "error", "the text of {it} collides with that of {other}"},
	"wraps":     {"layout", "warning", "{it} wraps alone onto a new row of {other}"},
}

// confirmed keeps one defect of each cause that the pixels bear out: text must be painted where it is said to be
// cut, spilt or hit, and must not be where it is said to be covered.
func (r *run) confirmed(ctx context.Context, px *pixels, defects []defect) []Issue {
	var issues []Issue
	for _, d := range defects {
		rule := geometryRules[d.Rule]
		if !r.wants(rule.kind) || d.ignores(rule.kind) || d.Other.ignores(rule.kind) || slices.ContainsFunc(issues, func(known Issue) bool { return known.cause == d.Group }) {
			continue
		}
		issue := d.issue(rule.kind, rule.severity, rule.message)
		issue.other, issue.cause = d.Other, d.Group
		if d.Probe != nil {
			inked, looked := px.hasInk(ctx, *d.Probe)
			if looked && inked == (d.Rule == "covered") || !looked && d.Rule == "covered" {
				continue
			} else if !looked {
				issue.Confidence = "medium"
			}
		}
		issues = append(issues, issue)
	}
	return issues
}
