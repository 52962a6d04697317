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
	// Method, when set, is the only one that it answers.
	Method string
	// Delay holds the answer back. With PassOn, the answer is then the server's own.
	Delay  time.Duration
	PassOn bool
	// Location is where a redirect leads.
	Location string
	// Headers go with the answer, beside those that every mock has.
	Headers []Header
	// Replayer, when set, gives the answers in place of the fields above.
	Replayer Replayer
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
	type identity struct {
		pattern, method string
		replayer        Replayer
	}
	seen := map[identity]bool{}
	size := 0

	var newestFirst []Mock
	for _, mock := range slices.Backward(slices.Concat(old, added)) {
		id := identity{pattern: mock.Pattern, method: mock.Method, replayer: mock.Replayer}
		if seen[id] {
			continue
		}
		seen[id] = true
		size += len(mock.Body) + len(mock.Pattern)
		if mock.Replayer != nil {
			size += mock.Replayer.Bytes()
		}
		newestFirst = append(newestFirst, mock)
		if len(newestFirst) > maxMocks || size > maxMockBytes {
			return nil, errTooManyMocks
		}
	}
	slices.Reverse(newestFirst)
	return newestFirst, nil
}

func (m Mock) matches(request *network.Request) bool {
	// A preflight counts as the request that it asks about.
	method := cmp.Or(headerOf(request, "Access-Control-Request-Method"), request.Method)
	if m.Method != "" && m.Method != method {
		return false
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
	for _, header := range m.Headers {
		addHeader(header.Name, header.Value)
	}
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
