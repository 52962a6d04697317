package browser

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"sightline/internal/base/fault"
	"sightline/internal/base/match"
)

const (
	maxMocks     = 1000
	maxMockBytes = 32 << 20
)

var errTooManyMocks = fault.New(
	fault.TooLarge,
	"a session holds at most %d mocks, of %d MiB in all; use a pattern that covers several, or a new session",
	maxMocks,
	maxMockBytes>>20,
)

// Mock answers matching requests in place of the network.
type Mock struct {
	// Pattern is a part of an address, however that is encoded. In it, * stands for any run of characters.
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

// Mocks lists the mocks, oldest first.
func (c *Context) Mocks() []Mock { return view(&c.state, func() []Mock { return c.mocks }) }

// AddMock is AddMocks for one.
func (c *Context) AddMock(ctx context.Context, mock Mock) error { return c.AddMocks(ctx, []Mock{mock}) }

// AddMocks adds all of several mocks, or none. They apply to every tab from now on.
// Each replaces a mock with the same pattern and method, and the newest match wins.
func (c *Context) AddMocks(ctx context.Context, added []Mock) error {
	c.state.Lock()
	before := c.mocks
	merged, err := mergeMocks(before, added)
	if err == nil {
		c.mocks = merged
	}
	c.state.Unlock()
	if err != nil {
		return err
	}

	if err := c.applyRules(ctx); err != nil {
		c.state.Lock()
		defer c.state.Unlock()
		c.mocks = before
		return err
	}
	return nil
}

// RemoveMocks takes out the mocks that a function chooses, and counts them.
func (c *Context) RemoveMocks(chosen func(Mock) bool) int {
	c.state.Lock()
	defer c.state.Unlock()
	before := len(c.mocks)
	c.mocks = slices.DeleteFunc(slices.Clone(c.mocks), chosen) // their requests are still paused, and then go on
	return before - len(c.mocks)
}

// mergeMocks makes a new list, since callers of Mocks may hold the old one.
func mergeMocks(old, added []Mock) ([]Mock, error) {
	type identity struct{ pattern, method string }
	seen := map[identity]bool{}
	size := 0

	var newestFirst []Mock
	for _, mock := range slices.Backward(slices.Concat(old, added)) {
		id := identity{pattern: mock.Pattern, method: mock.Method}
		if seen[id] {
			continue
		}
		seen[id] = true
		size += len(mock.Body) + len(mock.Pattern)
		newestFirst = append(newestFirst, mock)
		if len(newestFirst) > maxMocks || size > maxMockBytes {
			return nil, errTooManyMocks
		}
	}
	slices.Reverse(newestFirst)
	return newestFirst, nil
}

// newestMatch finds the mock that answers a request.
func newestMatch(mocks []Mock, request *network.Request) (mock Mock, found bool) {
	for _, mock := range slices.Backward(mocks) {
		if mock.matches(request) {
			return mock, true
		}
	}
	return Mock{}, false
}

func (m Mock) matches(request *network.Request) bool {
	// A preflight counts as the request that it asks about.
	method := cmp.Or(headerOf(request, "Access-Control-Request-Method"), request.Method)
	if m.Method != "" && m.Method != method {
		return false
	}
	if m.Whole {
		return match.WholeAddress(m.Pattern, request.URL)
	}
	return match.Address(m.Pattern, request.URL)
}

// response stands in for a server that lets the page in, whatever its origin.
func (m Mock) response(paused *fetch.EventRequestPaused) fetch.FulfillRequestParams {
	response := fetch.FulfillRequestParams{
		RequestID:    paused.RequestID,
		ResponseCode: int64(m.Status),
		Body:         []byte(m.Body),
	}
	addHeader := func(name, value string) {
		response.ResponseHeaders = append(response.ResponseHeaders, &fetch.HeaderEntry{Name: name, Value: value})
	}
	addHeader("Content-Type", m.ContentType)
	addHeader("Cache-Control", "no-store")
	addHeader("Access-Control-Allow-Origin", cmp.Or(headerOf(paused.Request, "Origin"), "*"))
	addHeader("Access-Control-Allow-Credentials", "true")
	if m.Location != "" {
		addHeader("Location", m.Location)
	}

	if askedMethod := headerOf(paused.Request, "Access-Control-Request-Method"); askedMethod != "" {
		response.ResponseCode = http.StatusNoContent
		response.Body = []byte{}
		addHeader("Access-Control-Allow-Methods", askedMethod)
		addHeader("Access-Control-Allow-Headers", headerOf(paused.Request, "Access-Control-Request-Headers"))
	}
	return response
}

func headerOf(request *network.Request, name string) string {
	value, _ := request.Headers[name].(string)
	return value
}
