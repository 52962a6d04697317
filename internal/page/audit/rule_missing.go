package audit

import (
	"cmp"
	"context"

	"sightline/snapshot"
)

func init() { addRule(50, missingElements) }

func missingElements(ctx context.Context, r *run, _ *scene, px *pixels) (issues []Issue) {
	for _, written := range r.Expect {
		target, _ := snapshot.ParseTarget(written, "")
		found, err := r.Observer.Visible(ctx, r.Tab(), target)
		px.err = cmp.Or(px.err, err)
		if found.Total == 0 {
			issues = append(
				issues,
				subject{}.issue("missing_element", "error", "nothing visible matches "+target.String()),
			)
		}
	}
	return issues
}
