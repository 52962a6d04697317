package browser

import (
	"context"
	"errors"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"sightline/internal/base/poll"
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
func (t *Tab) unstick(ctx context.Context) error {
	t.AnswerDialog(false, "")
	if t.Location().Pending != "" {
		t.stopNavigation(ctx)
	}

	wasTroubled := view(t.state, func() bool { return t.load.troubled })
	hasNoScript := t.Location().URL == blankPage && !wasTroubled
	if hasNoScript || t.Err() != nil || !t.isStuck(ctx) {
		return nil //nolint:nilerr // the navigation itself reports a tab that has closed
	}

	if !wasTroubled {
		t.stopScripts()
		if err := poll.Sleep(ctx, relapseTime); err != nil {
			return err
		}
		if !t.isStuck(ctx) {
			return nil
		}
	}
	devtools.Send(t.session, page.Crash, cdp.Empty{}) // it is never answered
	return t.state.await(ctx, func() bool { return t.unusable() != nil })
}

func (t *Tab) stopNavigation(ctx context.Context) {
	// The browser refuses while a document is being replaced. The navigation to come replaces that one too.
	_ = devtools.Do(ctx, t.session, page.StopLoading, cdp.Empty{})
	t.state.Lock()
	defer t.state.Unlock()
	t.abandonNavigation()
}

func (t *Tab) stopScripts() {
	t.state.Lock()
	defer t.state.Unlock()
	t.load.troubled = true
	for _, p := range t.parts {
		if p.isFrame() {
			devtools.Send(p.session, runtime.TerminateExecution, cdp.Empty{})
		}
	}
}

func (t *Tab) isStuck(ctx context.Context) bool {
	probing, cancel := context.WithTimeout(ctx, stuckAfter)
	defer cancel()
	err := devtools.Do(probing, t.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"})
	return errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil
}
