package audit

import (
	"context"
	"time"
)

// maxBlankTime is how long after its load began an app may still be starting.
const maxBlankTime = 3 * time.Second

func init() { addRule(10, blankPage) }

func blankPage(_ context.Context, _ *run, s *scene, _ *pixels) []Issue {
	if !s.Blank || len(s.Overlays) > 0 {
		return nil
	}
	return []Issue{subject{}.issue("blank", "critical", "the page shows nothing")}
}

// mayYetDraw waits a moment if the page is blank and new, and then reports true.
func (r *run) mayYetDraw(ctx context.Context, s *scene) bool {
	if !s.Blank || len(s.Overlays) > 0 || time.Since(r.Tab().Location().Since) > maxBlankTime {
		return false
	}
	select {
	case <-ctx.Done():
		return false
	case <-time.After(100 * time.Millisecond):
		return true
	}
}
