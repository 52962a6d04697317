package audit

import (
	"context"
)

func init() { addRule(10, blankPage) }

func blankPage(_ context.Context, _ *run, s *scene, _ *pixels) []Issue {
	if !s.Blank || len(s.Overlays) > 0 {
		return nil
	}
	return []Issue{subject{}.issue("blank", "critical", "the page shows nothing")}
}
