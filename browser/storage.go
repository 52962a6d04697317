package browser

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/chromedp"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/chromium/devtools"
)

const (
	maxOrigins      = 100
	maxIndexedBytes = 16 << 20
	// MaxStorageBytes is the size of the largest saved login, as JSON. A request has room for that.
	MaxStorageBytes = 40 << 20
)

// StorageState is a saved login, in the file format of Playwright's storageState.
type StorageState struct {
	Cookies []Cookie        `json:"cookies"`
	Origins []OriginStorage `json:"origins"`
}

// Cookie is one cookie. Expires is in seconds since 1970, or -1 for the session.
type Cookie struct {
	Name         string  `json:"name"`
	Value        string  `json:"value"`
	URL          string  `json:"url,omitzero"`
	Domain       string  `json:"domain"`
	Path         string  `json:"path"`
	Expires      float64 `json:"expires"`
	HTTPOnly     bool    `json:"httpOnly"`
	Secure       bool    `json:"secure"`
	SameSite     string  `json:"sameSite"`
	PartitionKey string  `json:"partitionKey,omitzero"`
	CrossSite    *bool   `json:"_crHasCrossSiteAncestor,omitzero"`
}

// OriginStorage is what one origin has stored.
type OriginStorage struct {
	Origin       string        `json:"origin"`
	LocalStorage []StorageItem `json:"localStorage"`
	// IndexedDB is a list of databases, as Playwright writes them.
	IndexedDB jsontext.Value `json:"indexedDB,omitzero"`
	// SessionStorage is that of the newest tab that has any. Playwright ignores it.
	SessionStorage []StorageItem `json:"sessionStorage,omitempty"`
	// Unsaved names the types of the values in IndexedDB that cannot be exported, such as CryptoKey.
	// It is "IndexedDB" if that is too large, or cannot be read.
	Unsaved []string `json:"unsaved,omitempty"`
}

// StorageItem is one key and its value.
type StorageItem struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

func (c *Context) noteOrigin(origin string) {
	if strings.HasPrefix(origin, "http") && len(c.origins) < maxOrigins && !slices.Contains(c.origins, origin) {
		c.origins = append(c.origins, origin)
	}
}

// Cookies exports the cookies alone, which needs no page to answer.
func (c *Context) Cookies(ctx context.Context) ([]Cookie, error) {
	cookies := []Cookie{}
	if c.Borrowed() {
		return cookies, errNotOurs("export the cookies")
	}
	jar, err := devtools.Call(
		ctx,
		c.browser.conn.Root,
		storage.GetCookies,
		storage.GetCookiesParams{BrowserContextID: c.id},
	)
	if err != nil {
		return cookies, err
	}
	for _, k := range jar.Cookies {
		cookie := Cookie{
			Name: k.Name, Value: k.Value, Domain: k.Domain, Path: k.Path, Expires: k.Expires,
			HTTPOnly: k.HTTPOnly, Secure: k.Secure, SameSite: cmp.Or(string(k.SameSite), "Lax"),
		}
		if k.PartitionKey != nil {
			cookie.PartitionKey, cookie.CrossSite = k.PartitionKey.TopLevelSite, &k.PartitionKey.HasCrossSiteAncestor
		}
		cookies = append(cookies, cookie)
	}
	return cookies, nil
}

// Storage exports the cookies, the local storage and IndexedDB of every origin that the context has visited,
// and the session storage of those that a tab shows now.
func (c *Context) Storage(ctx context.Context) (StorageState, error) {
	cookies, err := c.Cookies(ctx)
	state := StorageState{Cookies: cookies, Origins: []OriginStorage{}}
	if err != nil {
		return state, err
	}
	origins := view(&c.state, func() []string { return slices.Clone(c.origins) })
	size := jsonSize(state)
	ctx = WithReplyLimit(ctx, MaxStorageBytes)
	inTabs := c.sessionStorage(ctx)
	err = c.visit(ctx, origins, func(i int, d *Document) error {
		found, err := readOrigin(ctx, d)
		found.Origin, found.SessionStorage = origins[i], inTabs[origins[i]]
		if err != nil || len(found.LocalStorage)+len(found.IndexedDB)+len(found.SessionStorage) == 0 {
			return err
		}
		size += jsonSize(found) + 1
		if size > MaxStorageBytes {
			return fault.New(
				fault.TooLarge,
				"the session's cookies and storage are over the %d MiB that a saved login can hold",
				MaxStorageBytes>>20,
			)
		}
		state.Origins = append(state.Origins, found)
		return nil
	})
	return state, err
}

func readOrigin(ctx context.Context, d *Document) (found OriginStorage, err error) {
	if err := d.Call(ctx, &found.LocalStorage, "storage.read", "localStorage"); err != nil {
		return found, err
	}
	var indexed struct {
		Databases jsontext.Value `json:"databases"`
		Lost      []string       `json:"lost"`
	}
	// An app may keep far more there than a login, and the rest is still worth having.
	err = d.Call(WithReplyLimit(ctx, maxIndexedBytes), &indexed, "databases.read")
	found.IndexedDB, found.Unsaved = indexed.Databases, indexed.Lost
	if err != nil {
		found.Unsaved = []string{"IndexedDB"}
	}
	return found, ctx.Err()
}

// sessionStorage reads the open tabs, by origin. One that does not answer at once is left out.
func (c *Context) sessionStorage(ctx context.Context) map[string][]StorageItem {
	byOrigin := map[string][]StorageItem{}
	for _, tab := range c.Tabs() {
		if tab.Location().Leaving {
			continue
		}
		asking, cancel := context.WithTimeout(ctx, 2*time.Second)
		var items []StorageItem
		if d, err := tab.Document(
			asking,
		); err == nil && d.Call(asking, &items, "storage.read", "sessionStorage") == nil &&
			len(items) > 0 {
			byOrigin[originOf(tab.Location().URL)] = items
		}
		cancel()
	}
	return byOrigin
}

func jsonSize(value any) int {
	encoded, _ := jsonv2.Marshal(value, chromedp.DefaultMarshalOptions)
	return len(encoded)
}

// Restore imports a saved login. Call it before the first page loads.
func (c *Context) Restore(ctx context.Context, state StorageState) error {
	for _, k := range state.Cookies {
		cookie := &network.CookieParam{
			Name:     k.Name,
			Value:    k.Value,
			URL:      k.URL,
			Domain:   k.Domain,
			Path:     k.Path,
			HTTPOnly: k.HTTPOnly,
			Secure:   k.Secure,
			SameSite: network.CookieSameSite(k.SameSite),
			Expires:  cdp.TimeSinceEpoch(max(k.Expires, 0)),
		}
		if k.PartitionKey != "" {
			cookie.PartitionKey = &network.CookiePartitionKey{
				TopLevelSite:         k.PartitionKey,
				HasCrossSiteAncestor: k.CrossSite == nil || *k.CrossSite,
			}
		}
		err := devtools.Do(
			ctx,
			c.browser.conn.Root,
			storage.SetCookies,
			storage.SetCookiesParams{Cookies: []*network.CookieParam{cookie}, BrowserContextID: c.id},
		)
		if _, refused := errors.AsType[*cdproto.Error](err); refused {
			return fault.New(
				fault.Invalid,
				"the browser refused the cookie %s; it needs a name, and a domain or url",
				scrub.Quote(k.Name),
			)
		} else if err != nil {
			return err
		}
	}
	origins := make([]string, len(state.Origins))
	for i, saved := range state.Origins {
		origins[i] = saved.Origin
		if !isWeb(saved.Origin) {
			return fault.New(
				fault.Invalid,
				"the saved origin %s is not an http or https origin",
				scrub.Quote(saved.Origin),
			)
		}
	}
	err := c.visit(ctx, origins, func(i int, d *Document) error {
		saved := state.Origins[i]
		if err := d.Call(
			ctx,
			nil,
			"storage.write",
			"localStorage",
			saved.LocalStorage,
		); err != nil ||
			saved.IndexedDB.Kind() != '[' {
			return err
		}
		if err := d.Call(ctx, nil, "databases.write", saved.IndexedDB); err != nil && ctx.Err() == nil {
			return fault.New(
				fault.Invalid,
				"the saved IndexedDB of %s cannot be loaded: %v",
				scrub.Quote(saved.Origin),
				err,
			)
		}
		return ctx.Err()
	})
	inTab := slices.DeleteFunc(
		slices.Clone(state.Origins),
		func(saved OriginStorage) bool { return len(saved.SessionStorage) == 0 },
	)
	if tabs := c.Tabs(); err == nil && len(inTab) > 0 && len(tabs) > 0 {
		return tabs[0].restoreSessionStorage(ctx, inTab)
	}
	return err
}

// restoreSessionStorage must use the tab itself, since each has its own. It leaves the tab blank, with no history.
func (t *Tab) restoreSessionStorage(ctx context.Context, origins []OriginStorage) error {
	setRestoring := func(restoring bool) {
		t.state.Lock()
		defer t.state.Unlock()
		t.restoring = restoring
		devtools.Send(t.session, fetch.Disable, cdp.Empty{})
		t.intercept(t.session)
	}
	setRestoring(true)
	defer setRestoring(false)
	for _, saved := range origins {
		d, err := t.showEmpty(ctx, saved.Origin)
		if err == nil {
			err = d.Call(ctx, nil, "storage.write", "sessionStorage", saved.SessionStorage)
		}
		if err != nil {
			return err
		}
	}
	if _, err := t.Navigate(ctx, "about:blank"); err != nil {
		return err
	}
	return devtools.Do(ctx, t.session, page.ResetNavigationHistory, cdp.Empty{})
}

// showEmpty goes to an origin in a tab that is offline.
func (t *Tab) showEmpty(ctx context.Context, origin string) (*Document, error) {
	if _, err := t.Navigate(ctx, strings.TrimSuffix(origin, "/")+"/"); err != nil {
		return nil, err
	}
	return t.Document(ctx)
}

// visit shows an empty page at each origin, in an unlisted tab whose requests never reach the network.
func (c *Context) visit(ctx context.Context, origins []string, at func(int, *Document) error) error {
	if len(origins) == 0 {
		return nil
	}
	tab, err := c.openTab(ctx, true)
	if err != nil {
		return err
	}
	defer c.discard(tab.id)
	// An app's service worker would answer in place of the empty page, and run the app.
	devtools.Send(tab.session, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true})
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
