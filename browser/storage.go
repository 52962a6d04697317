package browser

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/chromedp"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
)

const (
	maxOrigins = 100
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

// OriginStorage is the local storage of one origin.
type OriginStorage struct {
	Origin       string        `json:"origin"`
	LocalStorage []StorageItem `json:"localStorage"`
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

// Storage exports the cookies, and the local storage of every origin that the context has visited.
func (c *Context) Storage(ctx context.Context) (StorageState, error) {
	state := StorageState{Cookies: []Cookie{}, Origins: []OriginStorage{}}
	if c.Borrowed() {
		return state, errNotOurs("export the cookies")
	}
	jar, err := call(ctx, c.browser.conn.root, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: c.id})
	if err != nil {
		return state, err
	}
	for _, k := range jar.Cookies {
		cookie := Cookie{Name: k.Name, Value: k.Value, Domain: k.Domain, Path: k.Path, Expires: k.Expires,
			HTTPOnly: k.HTTPOnly, Secure: k.Secure, SameSite: cmp.Or(string(k.SameSite), "Lax")}
		if k.PartitionKey != nil {
			cookie.PartitionKey, cookie.CrossSite = k.PartitionKey.TopLevelSite, &k.PartitionKey.HasCrossSiteAncestor
		}
		state.Cookies = append(state.Cookies, cookie)
	}
	origins := view(&c.state, func() []string { return slices.Clone(c.origins) })
	size := jsonSize(state)
	err = c.visit(ctx, origins, func(i int, d *Document) error {
		found := OriginStorage{Origin: origins[i]}
		if err := d.Call(WithReplyLimit(ctx, MaxStorageBytes), &found.LocalStorage, "storage.read"); err != nil || len(found.LocalStorage) == 0 {
			return err
		}
		size += jsonSize(found) + 1
		if size > MaxStorageBytes {
			return fault.New(fault.TooLarge, "the session's cookies and local storage are over the %d MiB that a saved login can hold", MaxStorageBytes>>20)
		}
		state.Origins = append(state.Origins, found)
		return nil
	})
	return state, err
}

func jsonSize(value any) int {
	encoded, _ := jsonv2.Marshal(value, chromedp.DefaultMarshalOptions)
	return len(encoded)
}

// Restore imports a saved login. Call it before the first page loads.
func (c *Context) Restore(ctx context.Context, state StorageState) error {
	for _, k := range state.Cookies {
		cookie := &network.CookieParam{Name: k.Name, Value: k.Value, URL: k.URL, Domain: k.Domain, Path: k.Path,
			HTTPOnly: k.HTTPOnly, Secure: k.Secure, SameSite: network.CookieSameSite(k.SameSite), Expires: cdp.TimeSinceEpoch(max(k.Expires, 0))}
		if k.PartitionKey != "" {
			cookie.PartitionKey = &network.CookiePartitionKey{TopLevelSite: k.PartitionKey, HasCrossSiteAncestor: k.CrossSite == nil || *k.CrossSite}
		}
		err := do(ctx, c.browser.conn.root, storage.SetCookies, storage.SetCookiesParams{Cookies: []*network.CookieParam{cookie}, BrowserContextID: c.id})
		if _, refused := errors.AsType[*cdproto.Error](err); refused {
			return fault.New(fault.Invalid, "the browser refused the cookie %s; it needs a name, and a domain or url", scrub.Quote(k.Name))
		} else if err != nil {
			return err
		}
	}
	origins := make([]string, len(state.Origins))
	for i, saved := range state.Origins {
		origins[i] = saved.Origin
		if !isWeb(saved.Origin) {
			return fault.New(fault.Invalid, "the saved origin %s is not an http or https origin", scrub.Quote(saved.Origin))
		}
	}
	return c.visit(ctx, origins, func(i int, d *Document) error {
		return d.Call(ctx, nil, "storage.write", state.Origins[i].LocalStorage)
	})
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
	send(tab.session, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true})
	for i, origin := range origins {
		if _, err := tab.Navigate(ctx, strings.TrimSuffix(origin, "/")+"/"); err != nil {
			return err
		}
		d, err := tab.Document(ctx)
		if err != nil {
			return err
		}
		if err := at(i, d); err != nil {
			return err
		}
	}
	return nil
}
