package browser

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/chromium/devtools"
)

const (
	// A page whose HTML or blocking script never ends is handed over as it stands after this long.
	parseTimeout = 8 * time.Second
	// A navigation that the page asked for and the browser has not begun by now (mailto:, say) will not happen.
	requestGrace = 250 * time.Millisecond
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
	ended     int   // counts navigations that ended without a page
	requested time.Time
	pending   *navigation
	troubled  bool // its script was stopped once, or a navigation away from it timed out
}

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
			Parsing: l.loader != "" && !l.parsed,
			Failure: l.failure,
		}
		at.Leaving = l.pending != nil || time.Since(l.requested) < requestGrace
		if l.pending != nil {
			at.Pending = l.pending.url
		}
		return at
	})
}

func (t *Tab) listenToLoads(s *devtools.Session) {
	l := &t.load
	devtools.On(s, t.state, page.FrameNavigated, func(e *page.EventFrameNavigated) { t.onCommitted(e.Frame) })
	if s != t.session {
		return
	}
	devtools.On(s, t.state, page.FrameRequestedNavigation, func(e *page.EventFrameRequestedNavigation) {
		if t.isMain(e.FrameID) && e.Disposition == "currentTab" {
			l.requested = time.Now()
		}
	})
	devtools.On(s, t.state, page.FrameStartedNavigating, func(e *page.EventFrameStartedNavigating) {
		if t.isMain(e.FrameID) && !strings.HasSuffix(strings.ToLower(string(e.NavigationType)), "samedocument") {
			l.pending, l.requested = &navigation{url: e.URL, loader: e.LoaderID}, time.Time{}
		}
	})
	devtools.On(s, t.state, page.NavigatedWithinDocument, func(e *page.EventNavigatedWithinDocument) {
		if t.isMain(e.FrameID) {
			l.url, l.requested = e.URL, time.Time{}
			l.moves++
		}
	})
	devtools.On(s, t.state, page.DomContentEventFired, func(*page.EventDomContentEventFired) { l.parsed = true })
	devtools.On(s, t.state, page.FrameStoppedLoading, func(e *page.EventFrameStoppedLoading) {
		if t.isMain(e.FrameID) {
			l.parsed = true
			t.abandonNavigation()
		}
	})
}

func (t *Tab) onCommitted(committed *cdp.Frame) {
	f := t.frame(committed.ID)
	f.adoptedBy(committed.ParentID)
	f.url, f.loader = committed.URL, committed.LoaderID
	t.dropChildren(f.id)
	t.abandonRequests(func(r *Request) bool { return r.frame == f.id && r.loader != committed.LoaderID })
	t.context.noteOrigin(committed.SecurityOrigin)
	if !t.isMain(f.id) {
		return
	}
	next := load{
		url:    committed.URL + committed.URLFragment,
		loader: committed.LoaderID,
		since:  time.Now(),
		moves:  t.load.moves + 1,
		ended:  t.load.ended,
	}
	if pending := t.load.pending; pending != nil && pending.loader == committed.LoaderID {
		next.status, next.failure = pending.status, pending.failure
	} else {
		next.pending = pending
	}
	if committed.UnreachableURL != "" {
		next.url = committed.UnreachableURL
	}
	t.load, t.crashed = next, false
	t.lastLoaders = append(t.lastLoaders[max(0, len(t.lastLoaders)-4):], committed.LoaderID)
	t.endInspection(t.session)
}

// abandonNavigation ends a navigation that brings no page: a 204, a download, a refused leave-page prompt.
func (t *Tab) abandonNavigation() {
	if t.load.pending != nil {
		t.load.pending = nil
		t.load.ended++
	}
}

// Navigate loads an http or https address, and returns when its HTML is parsed.
// It reports false if the tab stayed where it was, as it does for a download or a 204.
func (t *Tab) Navigate(ctx context.Context, address string) (moved bool, err error) {
	if address != "about:blank" && !isWeb(address) {
		return false, fault.New(
			fault.Forbidden,
			"only http and https pages can be opened; for a local file use file_path",
		)
	}
	if c := t.context; (c.Borrowed() || c.browser.remote) && isWeb(address) { // no proxy will see it
		if err := view(t.state, func() error { return c.options.Policy.CheckURL(address) }); err != nil {
			return false, fault.New(fault.Forbidden, "%s was not opened: %v", scrub.Address(address), err)
		}
	}
	if !view(t.state, t.offline) {
		t.context.noteOpened(address)
	}
	return t.travel(ctx, address, func() error {
		got, err := devtools.Call(ctx, t.session, page.Navigate, page.NavigateParams{URL: address})
		if err == nil && (got.IsDownload || got.ErrorText == aborted) {
			t.state.Lock()
			t.abandonNavigation()
			t.load.ended++
			t.state.Unlock()
		} else if err == nil && got.LoaderID != "" && got.ErrorText == "" {
			t.awaitCommit(ctx, got.LoaderID)
		}
		return err
	})
}

// awaitCommit waits for the page that the browser has promised. The loads of a page that reloads itself may be reported first.
func (t *Tab) awaitCommit(ctx context.Context, loader cdp.LoaderID) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	_ = t.await(ctx, func() bool { return slices.Contains(t.lastLoaders, loader) })
}

// Reload loads the current address again, and with it the styles and scripts that the cache would have kept.
func (t *Tab) Reload(ctx context.Context) (moved bool, err error) {
	// The protocol's own hard reload would also go round the page's service worker.
	devtools.Send(t.session, network.SetCacheDisabled, network.SetCacheDisabledParams{CacheDisabled: true})
	defer devtools.Send(t.session, network.SetCacheDisabled, network.SetCacheDisabledParams{})
	return t.travel(
		ctx,
		t.Location().URL,
		func() error { return devtools.Do(ctx, t.session, page.Reload, page.ReloadParams{}) },
	)
}

// Go moves through the tab's history: -1 is back, and 1 is forward.
func (t *Tab) Go(ctx context.Context, delta int) (moved bool, err error) {
	history, err := devtools.Call(ctx, t.session, page.GetNavigationHistory, cdp.Empty{})
	if err != nil {
		return false, err
	}
	to := int(history.CurrentIndex) + delta
	// The blank page that every tab starts with is not a place that anyone has been.
	if to < 0 || to >= len(history.Entries) || to == 0 && history.Entries[0].URL == "about:blank" {
		return false, fault.New(fault.NotFound, "the tab's history has no page in that direction")
	}
	return t.travel(ctx, history.Entries[to].URL, func() error {
		return devtools.Do(
			ctx,
			t.session,
			page.NavigateToHistoryEntry,
			page.NavigateToHistoryEntryParams{EntryID: history.Entries[to].ID},
		)
	})
}

func (t *Tab) travel(ctx context.Context, address string, start func() error) (moved bool, err error) {
	if !t.context.Borrowed() {
		t.unstick(ctx)
	} else if t.Dialog() != nil {
		return false, errDialogWaits
	}
	t.state.Lock()
	before := t.load
	t.crashed = false
	t.state.Unlock()
	if err = start(); err == nil {
		err = t.await(ctx, func() bool {
			moved = t.load.moves > before.moves
			return t.load.pending == nil && (moved || t.load.ended > before.ended)
		})
	}
	if errors.Is(err, context.DeadlineExceeded) {
		devtools.Send(t.session, page.StopLoading, cdp.Empty{})
		t.state.Lock()
		t.load.troubled = true
		t.state.Unlock()
		return false, errNoAnswer(address)
	} else if err == nil && !moved {
		return false, t.whyStayed()
	} else if err != nil {
		return false, errors.Join(t.Err(), err)
	}
	if err := t.AwaitParsed(ctx); err != nil {
		return true, err
	}
	return true, t.Location().Failure
}

// whyStayed tells a download or a 204 from the end of the network process, which aborts a navigation in the same way.
func (t *Tab) whyStayed() error {
	const timeToNotice = 100 * time.Millisecond
	time.Sleep(timeToNotice)
	t.context.browser.findHelpers()
	return cmp.Or(t.context.Err(), t.Err())
}

// AwaitParsed waits, for a bounded time, until the top document's HTML is parsed.
func (t *Tab) AwaitParsed(ctx context.Context) error {
	limit := parseTimeout
	if deadline, ok := ctx.Deadline(); ok {
		limit = min(limit, time.Until(deadline)*2/3)
	}
	bounded, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err := t.await(bounded, func() bool { return t.load.parsed || t.load.loader == "" })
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
		if t.state.await(ctx, func() bool { return t.load.pending != nil || t.dialog != nil }) == nil {
			cancel(ErrGone)
		}
	}()
	return ctx, func() { cancel(context.Canceled) }
}

func errNoAnswer(address string) error {
	return fault.New(
		fault.Timeout,
		"%s did not answer in time, so the load was stopped and the tab stays where it was; check that the server responds",
		scrub.Address(address),
	)
}
