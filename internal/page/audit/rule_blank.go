package audit

import (
	"context"
	"time"
)

// An app may still be starting so long after its load began, and longer while it waits for its files.
const (
	maxBlankTime   = 3 * time.Second
	maxLoadingTime = 15 * time.Second
)

func init() { addRule(10, blankPage) }

func blankPage(_ context.Context, _ *run, s *scene, _ *pixels) []Issue {
	if !s.Blank || len(s.Overlays) > 0 {
		return nil
	}
	return []Issue{subject{}.issue("blank", "critical", "the page shows nothing")}
}

// mayYetDraw waits a moment if the page is blank and may be starting, and then reports true.
func (r *run) mayYetDraw(ctx context.Context, s *scene) bool {
	began, longest := r.Tab().Location().Since, maxBlankTime
	if r.Tab().Awaiting(began) > 0 {
		longest = maxLoadingTime
	}
	if !s.Blank || len(s.Overlays) > 0 || time.Since(began) > longest {
		return false
	}
	select {
	case <-ctx.Done():
		return false
	case <-time.After(100 * time.Millisecond):
		r.awaitRequests(ctx)
		return true
	}
}
