package session

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/browser"
	"sightline/internal/base/scrub"
)

// endsWithSession is the time of expiry of a cookie that has none.
const endsWithSession = -1

var (
	errNotAState = errors.New(
		"must be an object with cookies and origins, as the storage action gives it, or a list of cookies",
	)
	errNotCookies = errors.New("is a list, but not of cookies, each with a name, a value and a domain")
)

// SavedLogin is a storage state that may hold fields which only Playwright knows, or a bare list of cookies.
type SavedLogin browser.StorageState

// exportedCookie also has the names that browser extensions and WebDriver give to the time of expiry.
type exportedCookie struct {
	browser.Cookie
	ExpirationDate float64 `json:"expirationDate"`
	Expiry         float64 `json:"expiry"`
	// Puppeteer writes an object here, and Playwright the site alone.
	Partition any `json:"partitionKey"`
}

var sameSites = map[string]string{"strict": "Strict", "lax": "Lax", "none": "None", "no_restriction": "None"}

func (e exportedCookie) partitionSite() string {
	site := e.Partition
	if key, isObject := site.(map[string]any); isObject {
		site = key["topLevelSite"]
		if site == nil {
			site = key["sourceOrigin"]
		}
	}
	text, _ := site.(string)
	return text
}

func (e exportedCookie) normalized() browser.Cookie {
	cookie := e.Cookie
	cookie.Expires = cmp.Or(e.Expires, e.ExpirationDate, e.Expiry, endsWithSession)
	cookie.SameSite = sameSites[strings.ToLower(e.SameSite)]
	cookie.PartitionKey = e.partitionSite()
	if cookie.URL == "" {
		cookie.Path = cmp.Or(cookie.Path, "/")
	}
	return cookie
}

// UnmarshalJSON skips the fields that it does not know.
func (l *SavedLogin) UnmarshalJSON(data []byte) error {
	if jsontext.Value(data).Kind() == '[' {
		return l.readCookieList(data)
	}
	if json.Unmarshal(data, (*browser.StorageState)(l)) != nil {
		return errNotAState
	}

	isEmptyObject := len(data) <= len("{}")
	if l.Cookies == nil && l.Origins == nil && !isEmptyObject {
		return errNotAState
	}
	return nil
}

func (l *SavedLogin) readCookieList(data []byte) error {
	var exported []exportedCookie
	if json.Unmarshal(data, &exported) != nil {
		return errNotCookies
	}
	for _, cookie := range exported {
		l.Cookies = append(l.Cookies, cookie.normalized())
	}
	return nil
}

// Expired names the cookies that the browser will drop for their age. It is empty if there are none.
func (l *SavedLogin) Expired() string {
	if l == nil {
		return ""
	}

	var names []string
	var latest float64
	now := float64(time.Now().Unix())
	for _, cookie := range l.Cookies {
		if cookie.Expires > 0 && cookie.Expires < now {
			names = append(names, scrub.Quote(cookie.Name))
			latest = max(latest, cookie.Expires)
		}
	}
	if names == nil {
		return ""
	}

	when := time.Unix(int64(latest), 0).UTC().Format("2006-01-02 15:04 UTC")
	return fmt.Sprintf(
		"%d of the saved login's %d cookies had expired by %s, and are left out: %s; "+
			"if the page is signed out, save the login again",
		len(names), len(l.Cookies), when, scrub.Clip(strings.Join(names, ", "), 200),
	)
}
