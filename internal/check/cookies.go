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
	for _, cookie := range cookies {
		belongs, err := belongsTo(cookie, request.URL)
		if err != nil {
			return err
		}
		if belongs {
			pairs = append(pairs, cookie.Name+"="+cookie.Value)
		}
	}
	if len(pairs) > 0 {
		request.Header.Set("Cookie", strings.Join(pairs, "; "))
	}
	return nil
}

// belongsTo has a jar only decide. A jar's own writing would change a value that has quotes.
func belongsTo(cookie browser.Cookie, address *url.URL) (bool, error) {
	jar, err := cookiejar.New(nil)
	if err != nil {
		return false, err
	}
	// A browser takes loopback for secure.
	needsTLS := cookie.Secure && !netpolicy.IsLoopbackHost(address.Hostname())
	probe := &http.Cookie{Name: cookie.Name, Path: cookie.Path, Secure: needsTLS}
	host, coversSubdomains := strings.CutPrefix(cookie.Domain, ".")
	if coversSubdomains {
		probe.Domain = host
	}
	jar.SetCookies(&url.URL{Scheme: "https", Host: host}, []*http.Cookie{probe})
	return len(jar.Cookies(address)) > 0, nil
}

// keepCookies gives the session the cookies that an answer has set, so that a request can sign it in.
func (r *run) keepCookies(ctx context.Context, from *url.URL, cookies []*http.Cookie) error {
	var state browser.StorageState
	for _, cookie := range cookies {
		if maySet(from, cookie) {
			state.Cookies = append(state.Cookies, browserCookie(from, cookie))
		}
	}
	if len(state.Cookies) == 0 {
		return nil
	}
	return r.driver.Context.Restore(ctx, state)
}

func domainOf(cookie *http.Cookie) string {
	return strings.ToLower(strings.TrimPrefix(cookie.Domain, "."))
}

// maySet is false for a cookie of another site.
func maySet(from *url.URL, cookie *http.Cookie) bool {
	domain := domainOf(cookie)
	return domain == "" || strings.HasSuffix("."+strings.ToLower(from.Hostname()), "."+domain)
}

var sameSites = map[http.SameSite]string{
	http.SameSiteLaxMode:    "Lax",
	http.SameSiteStrictMode: "Strict",
	http.SameSiteNoneMode:   "None",
}

func browserCookie(from *url.URL, cookie *http.Cookie) browser.Cookie {
	defaultPath := path.Dir(cmp.Or(from.Path, "/"))
	kept := browser.Cookie{
		Name:     cookie.Name,
		Value:    cookie.Value,
		URL:      from.Scheme + "://" + from.Host,
		Path:     cmp.Or(cookie.Path, defaultPath),
		HTTPOnly: cookie.HttpOnly,
		Secure:   cookie.Secure,
		SameSite: sameSites[cookie.SameSite],
		Expires:  expiryOf(cookie),
	}
	if cookie.Quoted {
		kept.Value = `"` + cookie.Value + `"`
	}
	if domain := domainOf(cookie); domain != "" {
		kept.Domain = "." + domain
	}
	return kept
}

// expiryOf is in seconds since 1970, or -1 for a cookie that ends with the session.
func expiryOf(cookie *http.Cookie) float64 {
	switch {
	case cookie.MaxAge != 0:
		return float64(time.Now().Unix() + int64(cookie.MaxAge))
	case !cookie.Expires.IsZero():
		return float64(max(cookie.Expires.Unix(), 1)) // 0 would mean none
	}
	return -1
}
