package browser

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/chromium/devtools"
)

const maxMocks, maxMockBytes = 1000, 32 << 20

// Mock answers matching requests in place of the network.
type Mock struct {
	// Pattern is a part of an address, in which * stands for any run of characters.
	Pattern     string
	Status      int
	Body        string
	ContentType string
	// Abort makes the request fail instead.
	Abort bool
	// Method, when set, is the only one that it answers. Whole makes Pattern stand for all of the address.
	Method string
	Whole  bool
	// Delay holds the answer back. With PassOn, the answer is then the server's own.
	Delay  time.Duration
	PassOn bool
	// Location is where a redirect leads.
	Location string
}

func (m Mock) matches(request *network.Request) bool {
	method, _ := request.Headers["Access-Control-Request-Method"].(string)
	if m.Method != "" && m.Method != cmp.Or(method, request.Method) {
		return false
	} else if m.Whole {
		return scrub.Matches("\n"+m.Pattern+"\n", "\n"+request.URL+"\n")
	}
	return scrub.Matches(m.Pattern, request.URL)
}

// Mocks lists the mocks, oldest first.
func (c *Context) Mocks() []Mock { return view(&c.state, func() []Mock { return c.mocks }) }

// RemoveMocks takes out the mocks that a function chooses, and counts them.
func (c *Context) RemoveMocks(chosen func(Mock) bool) int {
	c.state.Lock()
	defer c.state.Unlock()
	before := len(c.mocks)
	c.mocks = slices.DeleteFunc(slices.Clone(c.mocks), chosen) // their requests are still paused, and then go on
	return before - len(c.mocks)
}

// Credentials answer an HTTP authentication challenge.
type Credentials struct {
	Username string `json:"username"`
	Password string `json:"password"`
	Origin   string `json:"origin,omitzero" jsonschema:"The only origin that gets them. Default: that of the session's first address."`
}

// AddMock applies to every tab from now on. It replaces a mock with the same pattern and method, and the newest match wins.
func (c *Context) AddMock(ctx context.Context, mock Mock) error { return c.AddMocks(ctx, []Mock{mock}) }

// AddMocks adds all of several mocks, or none.
func (c *Context) AddMocks(ctx context.Context, mocks []Mock) error {
	c.state.Lock()
	all, size := slices.Clone(c.mocks), 0
	for _, mock := range mocks[:min(len(mocks), 10*maxMocks)] {
		all = append(
			slices.DeleteFunc(all, func(m Mock) bool { return m.Pattern == mock.Pattern && m.Method == mock.Method }),
			mock,
		)
	}
	for _, mock := range all {
		size += len(mock.Body) + len(mock.Pattern)
	}
	if len(all) > maxMocks || size > maxMockBytes {
		c.state.Unlock()
		return fault.New(
			fault.TooLarge,
			"a session holds at most %d mocks, of %d MiB in all; use a pattern that covers several, or a new session",
			maxMocks,
			maxMockBytes>>20,
		)
	}
	c.mocks = all
	c.state.Unlock()
	return c.applyRules(ctx)
}

// SetCredentials answers authentication challenges from now on.
func (c *Context) SetCredentials(ctx context.Context, given Credentials) error {
	c.state.Lock()
	c.options.Credentials = &given
	c.state.Unlock()
	return c.applyRules(ctx)
}

// Block refuses, from now on, the requests of a type such as "image", or with an address that matches as a Mock's does.
// A tab's own page is always loaded.
func (c *Context) Block(ctx context.Context, patterns []string) error {
	if len(patterns) == 0 {
		return nil
	}
	c.state.Lock()
	c.blocked = append(c.blocked, patterns...)
	c.state.Unlock()
	return c.applyRules(ctx)
}

var blockableTypes = map[string]network.ResourceType{
	"image": "Image", "font": "Font", "media": "Media", "script": "Script",
	"stylesheet": "Stylesheet", "xhr": "XHR", "fetch": "Fetch",
}

// typeNamed is the type of request that a word stands for, or "".
func typeNamed(word string) network.ResourceType {
	return blockableTypes[strings.TrimSuffix(strings.ToLower(word), "s")]
}

func (t *Tab) blocks(e *fetch.EventRequestPaused) bool {
	isPage := e.ResourceType == "Document" && t.isMain(e.FrameID)
	return !isPage && slices.ContainsFunc(t.context.blocked, func(pattern string) bool {
		if kind := typeNamed(pattern); kind != "" {
			// The protocol gives XHR for a fetch too.
			return kind == e.ResourceType || kind == "Fetch" && e.ResourceType == "XHR"
		}
		return scrub.Matches(pattern, e.Request.URL)
	})
}

func (c *Context) applyRules(ctx context.Context) error {
	var applied []func(context.Context) error
	c.state.Lock()
	for _, t := range c.tabs {
		for _, s := range slices.Concat(t.sessions, t.standaloneWorkers) {
			applied = append(applied, t.intercept(s))
		}
	}
	c.state.Unlock()
	for _, wait := range applied {
		if err := wait(ctx); err != nil && ctx.Err() != nil {
			return err
		}
	}
	return nil
}

// intercept pauses only the requests that something here needs to see: each pause costs a round trip.
func (t *Tab) intercept(s *devtools.Session) (wait func(context.Context) error) {
	c := t.context
	var patterns []*fetch.RequestPattern
	if c.options.Trace {
		patterns = append(patterns, patchPatterns...)
	}
	if c.options.Credentials != nil || len(c.options.Headers) > 0 || len(c.blocked) > 0 || t.offline() {
		patterns = append(patterns, &fetch.RequestPattern{URLPattern: "*"})
	}
	for _, mock := range c.mocks {
		patterns = append(
			patterns,
			&fetch.RequestPattern{
				URLPattern: "*" + strings.NewReplacer(`\`, `\\`, "?", `\?`).Replace(mock.Pattern) + "*",
			},
		)
	}
	if len(patterns) == 0 {
		return func(context.Context) error { return nil }
	}
	challenged := map[fetch.RequestID]bool{}
	devtools.On(s, t.state, fetch.RequestPaused, func(e *fetch.EventRequestPaused) { t.onRequestPaused(s, e) })
	devtools.On(s, t.state, fetch.AuthRequired, func(e *fetch.EventAuthRequired) {
		answer := &fetch.AuthChallengeResponse{Response: "CancelAuth"}
		// A second challenge means that the password was wrong, and the page should see its 401.
		if known := c.options.Credentials; known != nil && !challenged[e.RequestID] &&
			sameOrigin(known.Origin, e.AuthChallenge.Origin) {
			answer = &fetch.AuthChallengeResponse{
				Response: "ProvideCredentials",
				Username: known.Username,
				Password: known.Password,
			}
			challenged[e.RequestID] = true
		}
		devtools.Send(
			s,
			fetch.ContinueWithAuth,
			fetch.ContinueWithAuthParams{RequestID: e.RequestID, AuthChallengeResponse: answer},
		)
	})
	enabled := devtools.Begin(
		s,
		fetch.Enable,
		fetch.EnableParams{Patterns: patterns, HandleAuthRequests: new(c.options.Credentials != nil)},
	)
	return func(ctx context.Context) error { _, err := enabled(ctx); return err }
}

func sameOrigin(a, b string) bool {
	first, errA := url.Parse(a)
	second, errB := url.Parse(b)
	return errA == nil && errB == nil && first.Scheme == second.Scheme && strings.EqualFold(first.Host, second.Host)
}

func (t *Tab) onRequestPaused(s *devtools.Session, e *fetch.EventRequestPaused) {
	if e.ResponseStatusCode != 0 {
		go patchScript(s, e)
		return
	}
	if t.blocks(e) {
		devtools.Send(
			s,
			fetch.FailRequest,
			fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonBlockedByClient},
		)
		return
	}
	mocks := t.context.mocks
	if t.offline() {
		mocks = []Mock{{Status: 200, ContentType: "text/html"}}
	}
	goOn := fetch.ContinueRequestParams{RequestID: e.RequestID, Headers: t.context.headersFor(e.Request)}
	for _, mock := range slices.Backward(mocks) {
		switch {
		case e.ResponseErrorReason != "" || !mock.matches(e.Request):
			continue
		case mock.PassOn:
			time.AfterFunc(mock.Delay, func() { devtools.Send(s, fetch.ContinueRequest, goOn) })
		case mock.Delay > 0:
			time.AfterFunc(mock.Delay, func() { answer(s, e, mock) })
		default:
			answer(s, e, mock)
		}
		return
	}
	devtools.Send(s, fetch.ContinueRequest, goOn)
}

// offline reports a tab whose every request is answered with an empty page. It is called with the lock held.
func (t *Tab) offline() bool { return t.number == 0 || t.restoring }

// noteOpened lets an address's origin have the context's headers, and so the secure form of that.
func (c *Context) noteOpened(address string) {
	c.state.Lock()
	defer c.state.Unlock()
	if origin := originOf(
		address,
	); len(c.options.Headers) > 0 && len(c.opened) < 2*maxOrigins &&
		!slices.Contains(c.opened, origin) {
		c.opened = append(c.opened, origin, strings.Replace(origin, "http://", "https://", 1))
	}
}

func originOf(address string) string {
	scheme, rest, _ := strings.Cut(strings.ToLower(address), "://")
	authority := rest[:strings.IndexAny(rest+"/", "/?#")]
	host := authority[strings.LastIndex(authority, "@")+1:]
	if scheme == "https" {
		return "https://" + strings.TrimSuffix(host, ":443")
	}
	return scheme + "://" + strings.TrimSuffix(host, ":80")
}

// headersFor is nil for a request that keeps its own. Another origin would refuse the extra ones, or learn a secret.
func (c *Context) headersFor(request *network.Request) (headers []*fetch.HeaderEntry) {
	if !slices.Contains(c.opened, originOf(request.URL)) {
		return nil
	}
	for name, value := range c.options.Headers {
		headers = append(headers, &fetch.HeaderEntry{Name: name, Value: value})
	}
	extra := headers
	for name, value := range request.Headers {
		if !slices.ContainsFunc(extra, func(h *fetch.HeaderEntry) bool { return strings.EqualFold(h.Name, name) }) {
			headers = append(headers, &fetch.HeaderEntry{Name: name, Value: fmt.Sprint(value)})
		}
	}
	return headers
}

func answer(s *devtools.Session, e *fetch.EventRequestPaused, mock Mock) {
	if mock.Abort {
		devtools.Send(
			s,
			fetch.FailRequest,
			fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonFailed},
		)
		return
	}
	asked := func(name string) string { value, _ := e.Request.Headers[name].(string); return value }
	// A mock stands in for a server that lets the page in, whatever its origin.
	headers := []*fetch.HeaderEntry{
		{Name: "Content-Type", Value: mock.ContentType},
		{Name: "Cache-Control", Value: "no-store"},
		{Name: "Access-Control-Allow-Origin", Value: cmp.Or(asked("Origin"), "*")},
		{Name: "Access-Control-Allow-Credentials", Value: "true"},
	}
	if mock.Location != "" {
		headers = append(headers, &fetch.HeaderEntry{Name: "Location", Value: mock.Location})
	}
	if method := asked("Access-Control-Request-Method"); method != "" {
		mock.Status, mock.Body = 204, ""
		headers = append(headers, &fetch.HeaderEntry{Name: "Access-Control-Allow-Methods", Value: method},
			&fetch.HeaderEntry{Name: "Access-Control-Allow-Headers", Value: asked("Access-Control-Request-Headers")})
	}
	devtools.Send(
		s,
		fetch.FulfillRequest,
		fetch.FulfillRequestParams{
			RequestID:       e.RequestID,
			ResponseCode:    int64(mock.Status),
			ResponseHeaders: headers,
			Body:            []byte(mock.Body),
		},
	)
}
