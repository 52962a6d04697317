package browser

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"sightline/internal/chromium/devtools"
)

const (
	// A renderer that cannot answer in this time is stuck.
	stuckAfter = time.Second
	// A timer that starts the loop again has this long to show itself.
	relapseTime = 200 * time.Millisecond
)

// unstick ends what would keep the tab from navigating: an unanswered navigation, an open dialog, an endless script.
// It stops a script first. A page that gets stuck again loses its renderer, and the navigation starts another.
func (t *Tab) unstick(ctx context.Context) {
	t.AnswerDialog(false, "")
	at := t.Location()
	if at.Pending != "" {
		_ = devtools.Do(ctx, t.session, page.StopLoading, cdp.Empty{})
		t.state.Lock()
		t.abandonNavigation()
		t.state.Unlock()
	}
	if at.URL == "about:blank" && !view(t.state, func() bool { return t.load.troubled }) || t.Err() != nil ||
		!t.stuck(ctx) {
		return
	}
	t.state.Lock()
	sessions, relapsed := slices.Clone(t.sessions), t.load.troubled
	t.load.troubled = true
	t.state.Unlock()
	if !relapsed {
		for _, s := range sessions {
			devtools.Send(s, runtime.TerminateExecution, cdp.Empty{})
		}
		time.Sleep(relapseTime)
		if !t.stuck(ctx) {
			return
		}
	}
	devtools.Send(t.session, page.Crash, cdp.Empty{})
	_ = t.await(ctx, func() bool { return false }) // it returns once the tab is unusable
}

func (t *Tab) stuck(ctx context.Context) bool {
	probe, cancel := context.WithTimeout(ctx, stuckAfter)
	defer cancel()
	return errors.Is(
		devtools.Do(probe, t.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"}),
		context.DeadlineExceeded,
	) &&
		ctx.Err() == nil
}
