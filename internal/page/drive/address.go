package drive

import (
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"strings"

	"sightline/internal/base/fault"
	"sightline/internal/base/netpolicy"
	"sightline/internal/base/scrub"
)

var (
	otherScheme = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+-]*:(?:[^0-9]|$)`)
	portOnly    = regexp.MustCompile(`^:\d+(?:[/?#]|$)`)
	// No top-level domain is spelt like these, so such a name is not a host.
	pageFile = regexp.MustCompile(`^[^/:?#]+\.(?:html?|php|aspx?)(?:[?#]|$)`)
)

// Address reads an address as people type it: with no scheme, as a bare port, or as a path on the page at base.
func Address(typed, base string) (string, error) {
	typed = strings.TrimSpace(typed)
	switch lower := strings.ToLower(typed); {
	case typed == "about:blank":
		return typed, nil
	case strings.HasPrefix(lower, "http://") || strings.HasPrefix(lower, "https://"):
	case otherScheme.MatchString(typed):
		return "", fault.New(
			fault.Forbidden,
			"only http and https pages can be opened, not %s; for a local file use file_path",
			scrub.Quote(scrub.Clip(typed, 40)),
		)
	case portOnly.MatchString(typed):
		typed = "http://localhost" + typed
	case typed != "" && strings.ContainsAny(typed[:1], "/#?.") || pageFile.MatchString(lower):
		from, err := url.Parse(base)
		if err == nil && from.Host != "" {
			from, err = from.Parse(typed)
		}
		if err != nil || from.Host == "" {
			return "", invalid(
				"%s is a path, and there is no page for it to be relative to; give a whole address, or a file_path",
				scrub.Quote(typed),
			)
		}
		typed = from.String()
	default:
		typed = guessScheme(typed) + "://" + typed
	}
	// Browsers take a stray percent sign in a path as it is, and Go does not.
	scheme, rest, _ := strings.Cut(typed, "://")
	authority := rest[:strings.IndexAny(rest+"/", "/?#")]
	if parsed, err := url.Parse(
		scheme + "://" + authority,
	); err != nil || parsed.Hostname() == "" || len(parsed.Port()) == 5 && parsed.Port() > "65535" ||
		len(parsed.Port()) > 5 {
		return "", invalid(
			"%s is not an address; try the form localhost:5173 or https://example.com",
			scrub.Quote(scrub.Clip(typed, 100)),
		)
	}
	return strings.ToLower(scheme) + "://" + rest, nil
}

// guessScheme takes what looks like a development server to be plain http.
func guessScheme(typed string) string {
	authority := typed[:strings.IndexAny(typed+"/", "/?#")]
	host, port, err := net.SplitHostPort(authority)
	if err != nil {
		host = authority
	}
	_, notIP := netip.ParseAddr(strings.Trim(host, "[]"))
	local := notIP == nil || netpolicy.IsLoopbackHost(host) || !strings.Contains(host, ".") ||
		strings.HasSuffix(host, ".test") ||
		strings.HasSuffix(host, ".local")
	if port == "443" || port == "" && !local {
		return "https"
	}
	return "http"
}
