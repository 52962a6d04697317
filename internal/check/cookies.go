package check

import (
	"cmp"
	"context"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"path"
	"strings"
	"time"

	"sightline/browser"
	"sightline/internal/base/netpolicy"
)

// addCookies gives a request those of the session's cookies that belong to its address.
func (r *run) addCookies(ctx context.Context, request *http.Request) error {
	cookies, err := r.driver.Context.Cookies(ctx)
	if err != nil {
		return err
	}
	var pairs []string
	for _, c := range cookies {
		// A browser takes loopback for secure.
		cookie := &http.Cookie{
			Name:   c.Name,
			Path:   c.Path,
			Secure: c.Secure && !netpolicy.IsLoopbackHost(request.URL.Hostname()),
		}
		host, shared := strings.CutPrefix(c.Domain, ".")
		if shared {
			cookie.Domain = host
		}
		// The jar only decides whether it belongs. Its own writing would change a value that has quotes.
		jar, _ := cookiejar.New(nil)
		if jar.SetCookies(
			&url.URL{Scheme: "https", Host: host},
			[]*http.Cookie{cookie},
		); len(
			jar.Cookies(request.URL),
		) > 0 {
			pairs = append(pairs, c.Name+"="+c.Value)
		}
	}
	if pairs != nil {
		request.Header.Set("Cookie", strings.Join(pairs, "; "))
	}
	return nil
}

var sameSites = map[http.SameSite]string{
	http.SameSiteLaxMode:    "Lax",
	http.SameSiteStrictMode: "Strict",
	http.SameSiteNoneMode:   "None",
}

// keepCookies gives the session the cookies that an answer has set, so that a request can sign it in.
func (r *run) keepCookies(ctx context.Context, from *url.URL, cookies []*http.Cookie) error {
	var state browser.StorageState
	for _, c := range cookies {
		kept := browser.Cookie{
			Name:     c.Name,
			Value:    c.Value,
			URL:      from.Scheme + "://" + from.Host,
			Path:     cmp.Or(c.Path, path.Dir(cmp.Or(from.Path, "/"))),
			HTTPOnly: c.HttpOnly,
			Secure:   c.Secure,
			SameSite: sameSites[c.SameSite],
			Expires:  -1,
		}
		if c.Quoted {
			kept.Value = `"` + c.Value + `"`
		}
		if domain := strings.ToLower(strings.TrimPrefix(c.Domain, ".")); domain != "" {
			if !strings.HasSuffix("."+strings.ToLower(from.Hostname()), "."+domain) {
				continue // one site may not set another's
			}
			kept.Domain = "." + domain
		}
		if c.MaxAge != 0 {
			kept.Expires = float64(time.Now().Unix() + int64(c.MaxAge))
		} else if !c.Expires.IsZero() {
			kept.Expires = float64(max(c.Expires.Unix(), 1))
		}
		state.Cookies = append(state.Cookies, kept)
	}
	if state.Cookies == nil {
		return nil
	}
	return r.driver.Context.Restore(ctx, state)
}
