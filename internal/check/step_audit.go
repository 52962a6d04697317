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
	if _, err := r.script.Rest(ctx, maxRestTime); err != nil {
		return StepResult{}, err
	}
	report, err := r.session.Auditor.Run(ctx, s.Request)
	if err == nil && report.Verdict == "fail" {
		err = fault.New(fault.ExpectationFailed, "%s", report.Text())
		drawn, _ := report.Picture.Draw() // without it, the failure gets a plain picture
		r.boxes = drawn.Data
	}
	return StepResult{Text: report.Text(), Issues: report.Issues}, err
}
