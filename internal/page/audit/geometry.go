package audit

import (
	"context"
	"slices"

	"sightline/browser"
)

// defect is what a rule in js/audit/rules has found.
type defect struct {
	subject
	Finding finding      `json:"finding"`
	Group   string       `json:"group"`
	Other   subject      `json:"other"`
	Probe   *browser.Box `json:"probe"`
	// Once marks the defect of a rule that a sweep runs at one width only.
	Once bool `json:"once"`
}

// finding mirrors Finding in rules.js.
type finding struct {
	Kind      string `json:"kind"`
	Severity  string `json:"severity"`
	Message   string `json:"message"`
	HidesText bool   `json:"hidesText"`
	PageOnly  bool   `json:"pageOnly"`
	Shared    bool   `json:"shared"`
	Rule      string `json:"rule"`
}

// confirmed keeps one defect of each cause that the pixels bear out: text must be painted where it is said to be
// cut, spilt or hit, and must not be where it is said to be covered.
func (r *run) confirmed(ctx context.Context, px *pixels, defects []defect) []Issue {
	var issues []Issue
	for _, d := range defects {
		rule := d.Finding
		if !r.wants(rule.Kind) || d.ignores(rule.Kind) || d.Other.ignores(rule.Kind) ||
			slices.ContainsFunc(issues, func(known Issue) bool { return known.cause == d.Group }) {
			continue
		}
		issue := d.issue(rule.Kind, rule.Severity, rule.Message)
		issue.other, issue.cause = d.Other, d.Group
		if d.Probe != nil {
			inked, looked := px.hasInk(ctx, *d.Probe)
			if looked && inked == rule.HidesText || !looked && rule.HidesText {
				continue
			} else if !looked {
				issue.Confidence = "medium"
			}
		}
		issues = append(issues, issue)
	}
	return issues
}
