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

// UnmarshalJSON skips the fields that it does not know.
func (l *SavedLogin) UnmarshalJSON(data []byte) error {
	var exported []exportedCookie
	if jsontext.Value(data).Kind() != '[' {
		if json.Unmarshal(data, (*browser.StorageState)(l)) != nil ||
			l.Cookies == nil && l.Origins == nil && len(data) > 2 {
			return errors.New(
				"must be an object with cookies and origins, as the storage action gives it, or a list of cookies",
			)
		}
	} else if json.Unmarshal(data, &exported) != nil {
		return errors.New("is a list, but not of cookies, each with a name, a value and a domain")
	}
	for _, c := range exported {
		c.Expires, c.SameSite = cmp.Or(
			c.Expires,
			c.ExpirationDate,
			c.Expiry,
			-1,
		), sameSites[strings.ToLower(c.SameSite)]
		if key, isObject := c.Partition.(map[string]any); isObject {
			c.Partition = cmp.Or(key["topLevelSite"], key["sourceOrigin"])
		}
		if c.PartitionKey, _ = c.Partition.(string); c.URL == "" {
			c.Path = cmp.Or(c.Path, "/")
		}
		l.Cookies = append(l.Cookies, c.Cookie)
	}
	return nil
}

// Expired names the cookies that the browser will drop for their age. It is empty if there are none.
func (l *SavedLogin) Expired() string {
	var names []string
	var last float64
	for _, c := range cmp.Or(l, &SavedLogin{}).Cookies {
		if c.Expires > 0 && c.Expires < float64(time.Now().Unix()) {
			names, last = append(names, scrub.Quote(c.Name)), max(last, c.Expires)
		}
	}
	if names == nil {
		return ""
	}
	return fmt.Sprintf(
		"%d of the saved login's %d cookies had expired by %s, and are left out: %s; if the page is signed out, save the login again",
		len(
			names,
		),
		len(l.Cookies),
		time.Unix(int64(last), 0).UTC().Format("2006-01-02 15:04 UTC"),
		scrub.Clip(strings.Join(names, ", "), 200),
	)
}
