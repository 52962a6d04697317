package browser

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"sightline/internal/chromium/devtools"
)

const (
	blankPage = "about:blank"
	// A page whose HTML or blocking script never ends is handed over as it stands after this long.
	parseTimeout = 8 * time.Second
	// A navigation that the page asked for and the browser has not begun by now (mailto:, say) will not happen.
	requestGrace = 250 * time.Millisecond
	// A page that reloads itself may replace this many documents before its navigation is seen to have worked.
	keptLoaders = 5
)

// load is the state of the tab's top frame.
type load struct {
	url       string
	status    int
	loader    cdp.LoaderID
	since     time.Time
	parsed    bool
	failure   error // why an error page is shown
	moves     int   // counts changes of document or address
	abandoned int   // counts navigations that ended without a page
	requested time.Time
	pending   *navigation
	restored  bool // its document was kept alive in the history, and not loaded again
	troubled  bool // its script was stopped once, or a navigation away from it timed out
}

// navigation is one that has begun, and has brought no document yet.
type navigation struct {
	url     string
	loader  cdp.LoaderID
	status  int
	failure error
}

// Location is where a tab stands.
type Location struct {
	URL string
	// Status is the HTTP status of the document, or 0 if it did not come by HTTP.
	Status int
	// Since is when the document arrived.
	Since time.Time
	// Pending is the address of a navigation that has had no answer yet.
	Pending string
	// Leaving is true from the moment that the page asks for a navigation until that ends.
	Leaving bool
	// Parsing is true until the document's DOMContentLoaded.
	Parsing bool
	// Failure says why the tab shows an error page.
	Failure error
}

// Location returns the tab's state without asking the page.
func (t *Tab) Location() Location {
	return view(t.state, func() Location {
		l := &t.load
		at := Location{
			URL:     l.url,
			Status:  l.status,
			Since:   l.since,
			Leaving: l.pending != nil || time.Since(l.requested) < requestGrace,
			Parsing: l.isParsing(),
			Failure: l.failure,
		}
		if l.pending != nil {
			at.Pending = l.pending.url
		}
		return at
	})
}

func (l *load) isParsing() bool { return l.loader != "" && !l.parsed }

func (t *Tab) listenToLoads(p *part) {
	s := p.session
	devtools.On(s, t.state, page.FrameNavigated, func(e *page.EventFrameNavigated) {
		t.onCommitted(e.Frame)
		if t.isMain(e.Frame.ID) {
			t.load.restored = e.Type == "BackForwardCacheRestore"
		}
	})
	if p.kind != topFrame {
		return
	}

	devtools.On(s, t.state, page.FrameRequestedNavigation, func(e *page.EventFrameRequestedNavigation) {
		if t.isMain(e.FrameID) && e.Disposition == "currentTab" {
			t.load.requested = time.Now()
		}
	})
	devtools.On(s, t.state, page.FrameStartedNavigating, func(e *page.EventFrameStartedNavigating) {
		keepsDocument := strings.HasSuffix(strings.ToLower(string(e.NavigationType)), "samedocument")
		if t.isMain(e.FrameID) && !keepsDocument {
			t.load.pending = &navigation{url: e.URL, loader: e.LoaderID}
			t.load.requested = time.Time{}
		}
	})
	devtools.On(s, t.state, page.NavigatedWithinDocument, func(e *page.EventNavigatedWithinDocument) {
		if t.isMain(e.FrameID) {
			t.load.url = e.URL
			t.load.requested = time.Time{}
			t.load.moves++
		}
	})
	devtools.On(s, t.state, page.DomContentEventFired, func(*page.EventDomContentEventFired) { t.load.parsed = true })
	devtools.On(s, t.state, page.FrameStoppedLoading, func(e *page.EventFrameStoppedLoading) {
		if t.isMain(e.FrameID) {
			t.load.parsed = true
			t.abandonNavigation()
		}
	})
}

// onCommitted notes that a frame has a new document.
func (t *Tab) onCommitted(committed *cdp.Frame) {
	f := t.frame(committed.ID)
	f.adoptedBy(committed.ParentID)
	f.url = committed.URL
	f.loader = committed.LoaderID
	t.dropChildren(f.id)
	t.requests.AbandonFrame(f.id, committed.LoaderID)
	t.context.noteVisited(committed.SecurityOrigin)
	if !t.isMain(f.id) {
		return
	}

	t.load = t.load.after(committed)
	t.crashed = false
	t.lastLoaders = append(t.lastLoaders, committed.LoaderID)
	if len(t.lastLoaders) > keptLoaders {
		t.lastLoaders = t.lastLoaders[1:]
	}
	t.top.inspector.Stop()
}

// after is the state of the top frame once it has a new document.
func (l *load) after(committed *cdp.Frame) load {
	next := load{
		url:       committed.URL + committed.URLFragment,
		loader:    committed.LoaderID,
		since:     time.Now(),
		moves:     l.moves + 1,
		abandoned: l.abandoned,
	}
	if committed.UnreachableURL != "" { // it is the browser's error page
		next.url = committed.UnreachableURL
	}
	if l.pending != nil && l.pending.loader == committed.LoaderID {
		next.status = l.pending.status
		next.failure = l.pending.failure
	} else {
		next.pending = l.pending
	}
	return next
}

// abandonNavigation ends a navigation that brings no page: a 204, a download, a refused leave-page prompt.
// It is called with the lock held.
func (t *Tab) abandonNavigation() {
	if t.load.pending != nil {
		t.load.pending = nil
		t.load.abandoned++
	}
}

// AwaitParsed waits, for a bounded time, until the top document's HTML is parsed. Location then says whether it is.
func (t *Tab) AwaitParsed(ctx context.Context) error {
	limit := parseTimeout
	if deadline, ok := ctx.Deadline(); ok {
		limit = min(limit, time.Until(deadline)*2/3) // the caller needs time to look at what has come
	}
	bounded, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err := t.await(bounded, func() bool { return !t.load.isParsing() })
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return nil
	}
	return err
}

// UntilLeaving returns a context that ends with ErrGone when the tab starts to navigate or shows a dialog to a person.
// A call to the page would hang from then on.
func (t *Tab) UntilLeaving(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		isLeaving := func() bool { return t.load.pending != nil || t.dialog != nil }
		if t.state.await(ctx, isLeaving) == nil {
			cancel(ErrGone)
		}
	}()
	return ctx, func() { cancel(context.Canceled) }
}
