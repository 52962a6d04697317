package browser

import (
	"context"
	"errors"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/chromium/devtools"
	"sightline/internal/inpage"
)

var (
	jsWriteStorage   = inpage.Func2[string, []StorageItem, inpage.Nothing]("storage.write")
	jsWriteDatabases = inpage.Func1[jsontext.Value, inpage.Nothing]("databases.write")
)

// Restore imports a saved login. Call it before the first page loads.
func (c *Context) Restore(ctx context.Context, state StorageState) error {
	var origins []string
	var withSessionStorage []OriginStorage
	for _, saved := range state.Origins {
		if !isWeb(saved.Origin) {
			return fault.New(
				fault.Invalid,
				"the saved origin %s is not an http or https origin",
				scrub.Quote(saved.Origin),
			)
		}
		origins = append(origins, saved.Origin)
		if len(saved.SessionStorage) > 0 {
			withSessionStorage = append(withSessionStorage, saved)
		}
	}

	if err := c.setCookies(ctx, state.Cookies); err != nil {
		return err
	}
	err := c.visitOffline(ctx, origins, func(i int, d *Document) error { return state.Origins[i].writeShared(ctx, d) })
	if err != nil {
		return err
	}
	tabs := c.Tabs()
	if len(withSessionStorage) == 0 || len(tabs) == 0 {
		return nil
	}
	return tabs[0].restoreSessionStorage(ctx, withSessionStorage)
}

// writeShared writes what all of an origin's tabs share.
func (s OriginStorage) writeShared(ctx context.Context, d *Document) error {
	if _, err := jsWriteStorage(ctx, d, "localStorage", s.LocalStorage); err != nil {
		return err
	}
	if s.IndexedDB.Kind() != '[' {
		return nil
	}
	_, err := jsWriteDatabases(ctx, d, s.IndexedDB)
	if err != nil && ctx.Err() == nil {
		return fault.New(fault.Invalid, "the saved IndexedDB of %s cannot be loaded: %v", scrub.Quote(s.Origin), err)
	}
	return err
}

// restoreSessionStorage must use the tab itself, since each has its own. It leaves the tab blank, with no history.
func (t *Tab) restoreSessionStorage(ctx context.Context, origins []OriginStorage) (err error) {
	defer func() {
		undoing, cancel := forCleanUp(ctx)
		defer cancel()
		err = errors.Join(err, t.setRestoring(undoing, false))
	}()
	if err := t.setRestoring(ctx, true); err != nil {
		return err
	}

	for _, saved := range origins {
		d, err := t.showEmpty(ctx, saved.Origin)
		if err != nil {
			return err
		}
		if _, err := jsWriteStorage(ctx, d, "sessionStorage", saved.SessionStorage); err != nil {
			return err
		}
	}
	if _, err := t.Navigate(ctx, blankPage); err != nil {
		return err
	}
	return devtools.Do(ctx, t.session, page.ResetNavigationHistory, cdp.Empty{})
}

// setRestoring takes the tab offline, or brings it back.
func (t *Tab) setRestoring(ctx context.Context, restoring bool) error {
	t.state.Lock()
	t.restoring = restoring
	change := t.beginChange(t.top)
	devtools.Add(change.batch, fetch.Disable, cdp.Empty{})
	t.intercept(change)
	t.state.Unlock()
	return change.wait(ctx)
}

// showEmpty goes to an origin in a tab that is offline.
func (t *Tab) showEmpty(ctx context.Context, origin string) (*Document, error) {
	if _, err := t.Navigate(ctx, strings.TrimSuffix(origin, "/")+"/"); err != nil {
		return nil, err
	}
	return t.Document(ctx)
}

// visitOffline shows an empty page at each origin, in an unlisted tab whose requests never reach the network.
func (c *Context) visitOffline(ctx context.Context, origins []string, at func(index int, d *Document) error) error {
	if len(origins) == 0 {
		return nil
	}
	tab, err := c.openTab(ctx, true)
	if err != nil {
		return err
	}
	defer c.discard(tab.id)

	// An app's service worker would answer in place of the empty page, and run the app.
	bypass := network.SetBypassServiceWorkerParams{Bypass: true}
	if err := devtools.Do(ctx, tab.session, network.SetBypassServiceWorker, bypass); err != nil {
		return err
	}
	for i, origin := range origins {
		d, err := tab.showEmpty(ctx, origin)
		if err != nil {
			return err
		}
		if err := at(i, d); err != nil {
			return err
		}
	}
	return nil
}
