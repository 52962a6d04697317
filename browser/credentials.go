package browser

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"sightline/internal/base/match"
	"sightline/internal/chromium/devtools"
)

// Credentials answer an HTTP authentication challenge.
type Credentials struct {
	Username string `json:"username"`
	Password string `json:"password"`
	// When Origin is empty, it becomes the first that asks, among those that Navigate was given.
	Origin string `json:"origin,omitzero" jsonschema:"The only origin that gets them. Default: that of the session's first address."`
}

// SetCredentials answers authentication challenges from now on.
func (c *Context) SetCredentials(ctx context.Context, given Credentials) error {
	c.state.Lock()
	c.options.Credentials = &given
	c.state.Unlock()
	return c.applyRules(ctx)
}

func (t *Tab) onAuthRequired(p *part, e *fetch.EventAuthRequired) {
	answer := &fetch.AuthChallengeResponse{Response: "CancelAuth"}
	// A second challenge means that the password was wrong, and the page should see its 401.
	known := t.context.credentialsFor(e.AuthChallenge.Origin)
	if known != nil && !p.challenged[string(e.RequestID)] {
		p.challenged[string(e.RequestID)] = true
		answer = &fetch.AuthChallengeResponse{
			Response: "ProvideCredentials",
			Username: known.Username,
			Password: known.Password,
		}
	}
	params := fetch.ContinueWithAuthParams{RequestID: e.RequestID, AuthChallengeResponse: answer}
	devtools.Insist(p.session, fetch.ContinueWithAuth, params)
}

// credentialsFor is nil for an origin that may not have them. It is called with the lock held.
func (c *Context) credentialsFor(origin string) *Credentials {
	if c.options.Credentials == nil {
		return nil
	}
	known := *c.options.Credentials
	if known.Origin == "" && c.wasOpened(origin) {
		known.Origin = origin
		c.options.Credentials = &known
	}
	if !match.SameOrigin(known.Origin, origin) {
		return nil
	}
	return &known
}

// noteOpened lets an address's origin have the context's headers, and so the secure form of that.
func (c *Context) noteOpened(address string) {
	c.state.Lock()
	defer c.state.Unlock()
	if !isWeb(address) || c.wasOpened(address) {
		return
	}
	origin := originOf(address)
	c.opened = append(c.opened, origin, strings.Replace(origin, "http://", "https://", 1))
	if len(c.opened) > 2*maxOrigins {
		c.opened = c.opened[2:]
	}
}

// wasOpened is called with the lock held.
func (c *Context) wasOpened(address string) bool {
	return slices.ContainsFunc(c.opened, func(origin string) bool { return match.SameOrigin(origin, address) })
}

// originOf writes the origin of an http or https address as a browser does.
func originOf(address string) string {
	scheme, rest, _ := strings.Cut(strings.ToLower(address), "://")
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		rest = rest[:end]
	}
	host := rest[strings.LastIndex(rest, "@")+1:]

	defaultPort := ":80"
	if scheme == "https" {
		defaultPort = ":443"
	}
	return scheme + "://" + strings.TrimSuffix(host, defaultPort)
}

// headersFor is nil for a request that keeps its own. Another origin would refuse the extra ones, or learn a secret.
// It is called with the lock held.
func (c *Context) headersFor(request *network.Request) []*fetch.HeaderEntry {
	if len(c.options.Headers) == 0 || !c.wasOpened(request.URL) {
		return nil
	}
	var headers []*fetch.HeaderEntry
	replaced := map[string]bool{}
	for name, value := range c.options.Headers {
		headers = append(headers, &fetch.HeaderEntry{Name: name, Value: value})
		replaced[strings.ToLower(name)] = true
	}
	for name, value := range request.Headers {
		if !replaced[strings.ToLower(name)] {
			headers = append(headers, &fetch.HeaderEntry{Name: name, Value: fmt.Sprint(value)})
		}
	}
	return headers
}
