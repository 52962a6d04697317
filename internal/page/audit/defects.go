package audit

import (
	"context"

	"sightline/browser"
)

// defect is what a rule in js/audit/rules has found.
type defect struct {
	subject
	spot
	Finding finding `json:"finding"`
	// Group is the same for all that one mistake breaks.
	Group string       `json:"group"`
	Other subject      `json:"other,omitzero"`
	Probe *browser.Box `json:"probe,omitzero"`
	// Once marks the defect of a rule that a sweep runs at one width only.
	Once bool `json:"once,omitzero"`
}

// finding mirrors Finding in rules.js.
type finding struct {
	Kind      string `json:"kind"`
	Severity  string `json:"severity"`
	Message   string `json:"message"`
	Detail    string `json:"detail,omitzero"`
	HidesText bool   `json:"hidesText,omitzero"`
	PageOnly  bool   `json:"pageOnly,omitzero"`
	Shared    bool   `json:"shared,omitzero"`
	Rule      string `json:"rule,omitzero"`
}

func (d defect) asIssue() Issue {
	issue := d.issue(d.Finding.Kind, d.Finding.Severity, d.Finding.Message)
	issue.detail = d.Finding.Detail
	issue.other = d.Other
	issue.group = d.Group
	return issue
}

func (r *run) wantsDefect(d defect) bool {
	kind := d.Finding.Kind
	return r.wants(kind) && !d.ignores(kind) && !d.Other.ignores(kind)
}

// confirmed keeps one defect of each group that the pixels bear out.
func (r *run) confirmed(ctx context.Context, px *pixels, defects []defect) ([]Issue, error) {
	var issues []Issue
	done := map[string]bool{}
	for _, d := range defects {
		if done[d.Group] || !r.wantsDefect(d) {
			continue
		}
		confidence, err := d.confidence(ctx, px)
		if err != nil {
			return nil, err
		}
		if confidence == "" {
			continue
		}

		issue := d.asIssue()
		issue.Confidence = confidence
		issues = append(issues, issue)
		done[d.Group] = true
	}
	return issues, nil
}

// confidence is empty for a defect that is not there. Text must be painted where it is said to be cut, spilt or hit,
// and must not be where it is said to be covered.
func (d defect) confidence(ctx context.Context, px *pixels) (string, error) {
	if d.Probe == nil {
		return "high", nil
	}
	seen, err := px.sample(ctx, *d.Probe)
	switch {
	case err != nil:
		return "", err
	case seen.isEmpty() && d.Finding.HidesText:
		return "", nil // text and a box often share a place, and only pixels tell which is on top
	case seen.isEmpty():
		return "medium", nil
	case seen.showsText() == d.Finding.HidesText:
		return "", nil
	}
	return "high", nil
}
