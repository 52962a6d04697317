package check

import (
	"context"
	"slices"

	"sightline/internal/base/fault"
	"sightline/internal/page/audit"
)

func init() { register[AuditStep]("audit", "Fail if the page looks broken") }

// AuditStep audits the page. Its fields and their validation are those of an audit.
type AuditStep struct{ audit.Request }

// Targets lists those that must be present.
func (s *AuditStep) Targets() []string { return slices.Clone(s.Expect) }

// Run audits the page once it has come to rest.
func (s *AuditStep) Run(ctx context.Context, r *run) (StepResult, error) {
	if err := r.script.Settle(ctx); err != nil {
		return StepResult{}, err
	}
	report, err := r.session.Auditor.RunOn(ctx, audit.Occasion{Scripted: true}, s.Request)
	if err != nil {
		return StepResult{}, err
	}

	// The check's own text ends with these.
	r.result.Incomplete.Merge(report.Incomplete)
	report.Incomplete = nil
	result := StepResult{Text: report.Text(), Issues: report.Issues}
	if report.Verdict != "fail" {
		return result, nil
	}

	// Without this picture, the failure gets a plain one.
	if drawn, err := report.Picture.Draw(); err == nil {
		r.boxes = drawn.Data
	}
	return result, fault.New(fault.ExpectationFailed, "%s", result.Text)
}
