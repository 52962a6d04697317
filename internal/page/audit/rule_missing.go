package audit

import (
	"context"

	"sightline/snapshot"
)

func init() { addRule(50, missingElements) }

func missingElements(ctx context.Context, r *run, _ evidence) ([]Issue, error) {
	var issues []Issue
	for _, written := range r.Expect {
		target, err := snapshot.ParseTarget(written, "")
		if err != nil {
			return nil, err
		}
		found, err := r.Observer.Visible(ctx, r.Tab(), target)
		if err != nil {
			return nil, err
		}
		if found.Total == 0 {
			issues = append(issues, pageIssue("missing_element", "error", "nothing visible matches "+target.String()))
		}
	}
	return issues, nil
}
