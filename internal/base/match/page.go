package match

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// SameOrigin reports two whole addresses with one scheme, host and port.
func SameOrigin(a, b string) bool {
	first := split(a)
	second := split(b)
	return first.host != "" && first.scheme == second.scheme && first.host == second.host
}

// SamePage reports whether a tab that was sent to asked, and now stands at shown, is on the page that was asked for.
// Both are whole addresses.
//
// Servers and routers tidy an address without changing the page: they add https, www, a language or a parameter, and
// add or drop a last slash, index.html or .html. Anything else, such as a sign-in page, is another page.
func SamePage(asked, shown string) bool {
	from := split(asked)
	to := split(shown)
	if strings.TrimPrefix(from.host, "www.") != strings.TrimPrefix(to.host, "www.") {
		return false
	}
	return samePath(from.path, to.path) && samePath(from.route, to.route) && keepsQuery(from.query, to.query)
}

// signInAddress matches the words that the address of a sign-in page usually has.
var signInAddress = regexp.MustCompile(`(?i)(log|sign)[-_]?(in|on|up)|auth|sso|saml|session|setup|install|error`)

// FrontPage reports whether asked is the bare root of a site, which has sent a tab on to a page of its own, as many
// do to their dashboard. That page then is the site's front page, unless its address is like a sign-in's.
func FrontPage(asked, shown string) bool {
	from := split(asked)
	isBareRoot := plainPath(from.path) == "" && plainPath(from.route) == "" && len(from.query) == 0
	if !isBareRoot || !SameOrigin(asked, shown) {
		return false
	}

	to := split(shown)
	return !signInAddress.MatchString(to.path + " " + to.route + " " + to.query.Encode())
}

// parts are those of an address that tell pages apart.
type parts struct {
	scheme, host, path string
	// route is the path that a single-page app keeps in the fragment. A plain anchor is none.
	route string
	// query has the route's parameters too.
	query url.Values
}

// split does not use url.Parse, which refuses addresses that browsers open.
func split(address string) parts {
	var p parts
	rest, fragment, _ := strings.Cut(address, "#")
	rest, query, _ := strings.Cut(rest, "?")
	if scheme, hostAndPath, isWhole := strings.Cut(rest, "://"); isWhole {
		var authority string
		// To a browser, a backslash ends the host as a slash does.
		authority, rest, _ = strings.Cut(strings.ReplaceAll(hostAndPath, `\`, "/"), "/")
		host := authority[strings.LastIndex(authority, "@")+1:]
		p.scheme, p.host, _ = strings.Cut(plainOrigin(strings.ToLower(scheme)+"://"+host), "://")
	}
	p.path = rest

	fragment = strings.TrimPrefix(fragment, "!")
	if strings.HasPrefix(fragment, "/") {
		route, routeQuery, _ := strings.Cut(fragment, "?")
		p.route = route
		query += "&" + routeQuery
	}

	p.query = url.Values{}
	for pair := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' }) {
		name, value, _ := strings.Cut(pair, "=")
		p.query.Add(decode(name), decode(valueEscapes.Replace(value)))
	}
	return p
}

var (
	pageEnding     = regexp.MustCompile(`(?:/index)?(?:\.html?|\.php)?/*$`)
	languagePrefix = regexp.MustCompile(`^/[a-z]{2}(?:[-_][a-z]{2,4})?$`)
)

func samePath(asked, shown string) bool {
	prefix, found := strings.CutSuffix(plainPath(shown), plainPath(asked))
	return found && (prefix == "" || languagePrefix.MatchString(prefix))
}

// plainPath begins with a slash and does not end with one. That of the root is empty.
func plainPath(path string) string {
	path = norm.NFC.String(decode("/" + strings.TrimPrefix(path, "/")))
	return pageEnding.ReplaceAllString(strings.ToLower(path), "")
}

var (
	// A page reads these once, and then takes them out of its address.
	consumedParameter = regexp.MustCompile(`(?i)^utm_|clid$|token$`)
	signInWord        = regexp.MustCompile(`(?i)^(?:log|sign)[-_]?(?:in|on)$`)
)

// keepsQuery allows more parameters than were asked for, unless one of those names a sign-in page.
func keepsQuery(asked, shown url.Values) bool {
	for name, values := range asked {
		wasConsumed := !shown.Has(name) && consumedParameter.MatchString(name)
		if !wasConsumed && !slices.Equal(values, shown[name]) {
			return false
		}
	}
	for name, values := range shown {
		namesSignIn := signInWord.MatchString(name) || slices.ContainsFunc(values, signInWord.MatchString)
		if namesSignIn && !asked.Has(name) {
			return false
		}
	}
	return true
}
