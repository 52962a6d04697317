package audit

import (
	"context"
	"time"

	"sightline/internal/base/poll"
	"sightline/internal/page/settle"
)

const (
	// An app may still be starting so long after its load began, and longer while it waits for its files.
	maxBlankTime   = 3 * time.Second
	maxLoadingTime = 15 * time.Second
	blankInterval  = 100 * time.Millisecond
)

func init() { addRule(10, blankPage) }

func (s *scene) showsNothing() bool { return s.Blank && len(s.Overlays) == 0 }

func blankPage(_ context.Context, _ *run, found evidence) ([]Issue, error) {
	if !found.showsNothing() {
		return nil, nil
	}
	return []Issue{pageIssue("blank", "critical", "the page shows nothing")}, nil
}

// lookOnceDrawn looks again and again at a blank page that may yet be starting.
func (r *run) lookOnceDrawn(ctx context.Context, width int, whole bool) (*scene, error) {
	for {
		s, err := r.look(ctx, width, whole)
		if err != nil || !s.showsNothing() || !r.mayBeStarting() {
			return s, err
		}
		if err := poll.Sleep(ctx, blankInterval); err != nil {
			return nil, err
		}
		if err := r.awaitLoad(ctx); err != nil {
			return nil, err
		}
	}
}

func (r *run) mayBeStarting() bool {
	arrived := r.Tab().Location().Since
	if settle.Loading(r.Tab(), arrived) != "" {
		return time.Since(arrived) <= maxLoadingTime
	}
	return time.Since(arrived) <= maxBlankTime
}
