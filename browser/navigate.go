package browser

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"sightline/internal/base/fault"
	"sightline/internal/base/poll"
	"sightline/internal/chromium/devtools"
	"sightline/internal/chromium/netlog"
)

const commitTimeout = 2 * time.Second

// Navigate loads an http or https address, and returns when its HTML is parsed.
// It reports false if the tab stayed where it was, as it does for a download or a 204.
func (t *Tab) Navigate(ctx context.Context, address string) (moved bool, err error) {
	if err := t.context.checkAddress(address); err != nil {
		return false, err
	}
	if !view(t.state, t.offline) {
		t.context.noteOpened(address)
	}
	return t.travel(ctx, address, func() error { return t.startNavigation(ctx, address) })
}

func (c *Context) checkAddress(address string) error {
	if address == blankPage {
		return nil
	}
	if !isWeb(address) {
		return fault.New(fault.Forbidden, "only http and https pages can be opened; for a local file use file_path")
	}
	if c.owner.usesProxy() && !c.browser.remote {
		return nil // the proxy judges it, and each redirect too
	}
	if err := c.policy.CheckURL(address); err != nil {
		return errNotOpened(address, err.Error())
	}
	return nil
}

func (t *Tab) startNavigation(ctx context.Context, address string) error {
	got, err := devtools.Call(ctx, t.session, page.Navigate, page.NavigateParams{URL: address})
	if err != nil {
		return err
	}
	if got.IsDownload || got.ErrorText == netlog.Aborted {
		t.state.Lock()
		defer t.state.Unlock()
		t.load.pending = nil
		t.load.abandoned++
		return nil
	}
	if got.LoaderID == "" || got.ErrorText != "" {
		return nil
	}

	// Wait for the page that the browser has promised, since the loads of a page that reloads itself may be reported
	// first. If another has overtaken it, travel waits for that one.
	ctx, cancel := context.WithTimeout(ctx, commitTimeout)
	defer cancel()
	_ = t.await(ctx, func() bool { return slices.Contains(t.lastLoaders, got.LoaderID) })
	return nil
}

// Reload loads the current address again, and with it the styles and scripts that the cache would have kept.
func (t *Tab) Reload(ctx context.Context) (moved bool, err error) {
	// The protocol's own hard reload would also go round the page's service worker.
	bypassCache := devtools.NewBatch(t.session)
	defer devtools.Send(t.session, network.SetCacheDisabled, network.SetCacheDisabledParams{})

	hadCrashed := false
	moved, err = t.travel(ctx, t.Location().URL, func() error {
		hadCrashed = view(t.state, func() bool { return t.top.crashed })
		devtools.Add(bypassCache, network.SetCacheDisabled, network.SetCacheDisabledParams{CacheDisabled: true})
		return devtools.Do(ctx, t.session, page.Reload, page.ReloadParams{})
	})
	if err != nil || hadCrashed { // a renderer that has crashed answers nothing
		return moved, err
	}
	return moved, bypassCache.Wait(ctx)
}

// Go moves through the tab's history: -1 is back, and 1 is forward.
func (t *Tab) Go(ctx context.Context, delta int) (moved bool, err error) {
	history, err := devtools.Call(ctx, t.session, page.GetNavigationHistory, cdp.Empty{})
	if err != nil {
		return false, err
	}
	// The blank page that every tab starts with is not a place that anyone has been.
	first := 0
	if len(history.Entries) > 0 && history.Entries[0].URL == blankPage {
		first = 1
	}
	index := int(history.CurrentIndex) + delta
	if index < first || index >= len(history.Entries) {
		return false, fault.New(fault.NotFound, "the tab's history has no page in that direction")
	}

	entry := history.Entries[index]
	return t.travel(ctx, entry.URL, func() error {
		return devtools.Do(
			ctx,
			t.session,
			page.NavigateToHistoryEntry,
			page.NavigateToHistoryEntryParams{EntryID: entry.ID},
		)
	})
}

// travel runs a command that starts a navigation, and waits for its outcome.
func (t *Tab) travel(ctx context.Context, address string, start func() error) (moved bool, err error) {
	if err := t.context.owner.makeWay(ctx, t); err != nil {
		return false, err
	}
	t.state.Lock()
	before := t.load
	t.crashed = false
	t.state.Unlock()

	err = start()
	if err == nil {
		moved, err = t.awaitOutcome(ctx, before)
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		t.giveUpLoading()
		return false, errNoAnswer(address)
	case err != nil:
		return false, cmp.Or(t.Err(), err)
	case !moved:
		return false, t.whyStayed(ctx)
	}

	if err := t.AwaitParsed(ctx); err != nil {
		return true, err
	}
	return true, t.Location().Failure
}

func (t *Tab) awaitOutcome(ctx context.Context, before load) (moved bool, err error) {
	err = t.await(ctx, func() bool {
		moved = t.load.moves > before.moves
		wasAbandoned := t.load.abandoned > before.abandoned
		return t.load.pending == nil && (moved || wasAbandoned)
	})
	return moved, err
}

func (t *Tab) giveUpLoading() {
	t.Stop()
	t.state.Lock()
	defer t.state.Unlock()
	t.load.troubled = true
}

// whyStayed tells a download or a 204 from the end of the network process, which aborts a navigation in the same way.
func (t *Tab) whyStayed(ctx context.Context) error {
	const timeToNotice = 100 * time.Millisecond
	if err := poll.Sleep(ctx, timeToNotice); err != nil {
		return err
	}
	t.context.browser.recheckNetwork()
	return cmp.Or(t.context.Err(), t.Err())
}
