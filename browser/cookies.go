package browser

import (
	"cmp"
	"context"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/chromium/devtools"
)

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

// Cookies exports the cookies alone, which needs no page to answer.
func (c *Context) Cookies(ctx context.Context) ([]Cookie, error) {
	cookies := []Cookie{}
	if err := c.owner.permit("export the cookies"); err != nil {
		return cookies, err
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
	for _, stored := range jar.Cookies {
		cookies = append(cookies, cookieOf(stored))
	}
	return cookies, nil
}

// ClearCookies removes all of the context's cookies.
func (c *Context) ClearCookies(ctx context.Context) error {
	if err := c.owner.permit("change the cookies"); err != nil {
		return err
	}
	return devtools.Do(
		ctx,
		c.browser.conn.Root,
		storage.ClearCookies,
		storage.ClearCookiesParams{BrowserContextID: c.id},
	)
}

// setCookies sends each by itself, so that a refusal names its cookie.
func (c *Context) setCookies(ctx context.Context, cookies []Cookie) error {
	if err := c.owner.permit("change the cookies"); err != nil {
		return err
	}
	for _, cookie := range cookies {
		params := storage.SetCookiesParams{Cookies: []*network.CookieParam{cookie.param()}, BrowserContextID: c.id}
		err := devtools.Do(ctx, c.browser.conn.Root, storage.SetCookies, params)
		if devtools.IsRefusal(err) {
			const format = "the browser refused the cookie %s; it needs a name, and a domain or url"
			return fault.New(fault.Invalid, format, scrub.Quote(cookie.Name))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func cookieOf(stored *network.Cookie) Cookie {
	cookie := Cookie{
		Name:     stored.Name,
		Value:    stored.Value,
		Domain:   stored.Domain,
		Path:     stored.Path,
		Expires:  stored.Expires,
		HTTPOnly: stored.HTTPOnly,
		Secure:   stored.Secure,
		SameSite: cmp.Or(string(stored.SameSite), "Lax"),
	}
	if key := stored.PartitionKey; key != nil {
		cookie.PartitionKey = key.TopLevelSite
		cookie.CrossSite = &key.HasCrossSiteAncestor
	}
	return cookie
}

func (c Cookie) param() *network.CookieParam {
	param := &network.CookieParam{
		Name:     c.Name,
		Value:    c.Value,
		URL:      c.URL,
		Domain:   c.Domain,
		Path:     c.Path,
		HTTPOnly: c.HTTPOnly,
		Secure:   c.Secure,
		SameSite: network.CookieSameSite(c.SameSite),
		Expires:  cdp.TimeSinceEpoch(max(c.Expires, 0)),
	}
	// Other browsers export a cookie that named no SameSite as None. Unless it is secure, Chromium would drop it with no word.
	if c.SameSite == "None" && !c.Secure {
		param.SameSite = ""
	}
	if c.PartitionKey != "" {
		param.PartitionKey = &network.CookiePartitionKey{
			TopLevelSite:         c.PartitionKey,
			HasCrossSiteAncestor: c.CrossSite == nil || *c.CrossSite,
		}
	}
	return param
}
