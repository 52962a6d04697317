// Package weburl reads web addresses as people type them.
package weburl

import (
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"sightline/internal/base/fault"
	"sightline/internal/base/netpolicy"
	"sightline/internal/base/scrub"
)

var (
	webScheme = regexp.MustCompile(`(?i)^https?://`)
	// A digit after the colon makes it a port, and what comes before a host.
	otherScheme = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+-]*:(?:[^0-9]|$)`)
	portOnly    = regexp.MustCompile(`^:\d+(?:[/?#]|$)`)
	relative    = regexp.MustCompile(`^[/#?.]`)
	// No top-level domain is spelt like these, so such a name is not a host.
	pageFile = regexp.MustCompile(`(?i)^[^/:?#]+\.(?:html?|php|aspx?)(?:[?#]|$)`)
)

// Resolve makes a whole address of one with no scheme, of a bare port, or of a path on the page at base.
// It refuses all but http, https and about:blank.
func Resolve(typed, base string) (string, error) {
	typed = strings.TrimSpace(typed)
	switch {
	case typed == "about:blank":
		return typed, nil
	case webScheme.MatchString(typed):
		return validated(typed)
	case otherScheme.MatchString(typed):
		return "", fault.New(
			fault.Forbidden,
			"only http and https pages can be opened, not %s; for a local file use file_path",
			scrub.Quote(scrub.Clip(typed, 40)),
		)
	case portOnly.MatchString(typed):
		return validated("http://localhost" + typed)
	case relative.MatchString(typed), pageFile.MatchString(typed):
		return onPage(typed, base)
	}
	return validated(guessScheme(typed) + "://" + typed)
}

func onPage(path, base string) (string, error) {
	page, err := url.Parse(base)
	if err == nil && page.Host != "" {
		page, err = page.Parse(path)
	}
	if err != nil || page.Host == "" {
		return "", fault.New(
			fault.Invalid,
			"%s is a path, and there is no page for it to be relative to; give a whole address, or a file_path",
			scrub.Quote(path),
		)
	}
	return validated(page.String())
}

// validated checks only the host and port. Browsers take a stray percent sign in a path as it is, and Go does not.
func validated(address string) (string, error) {
	scheme, rest, _ := strings.Cut(address, "://")
	origin, err := url.Parse(scheme + "://" + authorityOf(rest))
	if err != nil || origin.Hostname() == "" || !isPort(origin.Port()) {
		return "", fault.New(
			fault.Invalid,
			"%s is not an address; try the form localhost:5173 or https://example.com",
			scrub.Quote(scrub.Clip(address, 100)),
		)
	}
	return strings.ToLower(scheme) + "://" + rest, nil
}

func isPort(digits string) bool {
	_, err := strconv.ParseUint(digits, 10, 16)
	return digits == "" || err == nil
}

// authorityOf cuts the path, the query and the fragment from an address with no scheme.
func authorityOf(address string) string {
	if end := strings.IndexAny(address, "/?#"); end >= 0 {
		return address[:end]
	}
	return address
}

// guessScheme takes what looks like a development server to be plain http.
func guessScheme(typed string) string {
	authority := authorityOf(typed)
	host, port, err := net.SplitHostPort(authority)
	if err != nil {
		host = authority
	}
	if port == "443" || (port == "" && !looksLocal(host)) {
		return "https"
	}
	return "http"
}

func looksLocal(host string) bool {
	if _, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
		return true
	}
	hasLocalDomain := strings.HasSuffix(host, ".test") || strings.HasSuffix(host, ".local")
	return hasLocalDomain || netpolicy.IsLoopbackHost(host) || !strings.Contains(host, ".")
}
