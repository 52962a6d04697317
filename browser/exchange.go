package browser

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/network"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/chromium/devtools"
)

// What the log keeps of each request is bounded by these. Other bodies stay in the browser, and are read when asked for.
const (
	maxKeptBody, maxHeaderBytes = 8 << 10, 6 << 10
	maxMessageBytes             = 1000
	// MaxBodyBytes is the size of the largest body that Exchange gives.
	MaxBodyBytes = 1 << 20
)

// Header is one line of a request's or a response's head.
type Header struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Message is one message of a WebSocket or an event stream.
type Message struct {
	Sent bool      `json:"sent"`
	Data string    `json:"data"`
	Time time.Time `json:"time"`

	request network.RequestID
}

// Timing is where a request's time went, in milliseconds.
type Timing struct {
	Blocked float64 `json:"blocked"`
	Connect float64 `json:"connect"`
	Send    float64 `json:"send"`
	Wait    float64 `json:"wait"`
	Receive float64 `json:"receive"`
}

// detail is what the log keeps of a request beyond its line. The context's lock guards it.
type detail struct {
	sent, received  []Header
	posted, body    []byte
	hasPost         bool
	stack           []CallSite
	timing          Timing
	media, protocol string
	refusal         string
	redirectedFrom  int
}

// Exchange is one request, whole.
type Exchange struct {
	Request
	Started         time.Time
	Sent, Received  []Header
	Posted, Body    []byte
	Media, Protocol string
	Timing          Timing
	Messages        []Message
	// Stack is that of the script that sent it.
	Stack []CallSite
	// Refusal says why the browser kept the answer from the page, and Missing why there is no Body.
	Refusal, Missing string
	// RedirectedFrom is the Seq of the request that led to this one.
	RedirectedFrom int
}

func headersOf(given map[string]any) (headers []Header) {
	room := maxHeaderBytes
	for _, name := range slices.Sorted(maps.Keys(given)) {
		value, _ := given[name].(string)
		if room -= len(name) + min(len(value), 2000); room > 0 {
			headers = append(headers, Header{name, strings.Clone(scrub.Clip(value, 2000))})
		}
	}
	return headers
}

func newDetail(request *network.Request, stack []CallSite) *detail {
	d := &detail{sent: headersOf(request.Headers), hasPost: request.HasPostData, stack: stack}
	for _, entry := range request.PostDataEntries {
		d.posted = append(d.posted, entry.Bytes[:min(len(entry.Bytes), max(maxKeptBody-len(d.posted), 0))]...)
	}
	return d
}

func (d *detail) answer(response *network.Response) {
	if d.media, d.protocol = response.MimeType, response.Protocol; d.received == nil {
		d.received = headersOf(response.Headers)
	}
	if t := response.Timing; t != nil {
		connect := max(t.ConnectEnd-t.ConnectStart, 0)
		d.timing = Timing{
			Blocked: max(t.SendStart-connect, 0),
			Connect: connect,
			Send:    max(t.SendEnd-t.SendStart, 0),
			Wait:    max(t.ReceiveHeadersEnd-t.SendEnd, 0),
		}
	}
}

func (t *Tab) initiatorOf(s *devtools.Session, by *network.Initiator) []CallSite {
	if by == nil {
		return nil
	}
	return t.callSites(s, by.Stack, deepestStack)
}

func (t *Tab) listenToMessages(s *devtools.Session) {
	add := func(id network.RequestID, sent bool, data string) {
		t.context.messages.add(Message{sent, strings.Clone(scrub.Clip(data, maxMessageBytes)), time.Now(), id})
	}
	frame := func(f *network.WebSocketFrame) string {
		if f.Opcode != 1 {
			return fmt.Sprintf("(%d bytes, not text)", len(f.PayloadData))
		}
		return string(f.PayloadData)
	}
	devtools.On(
		s,
		t.state,
		network.WebSocketFrameSent,
		func(e *network.EventWebSocketFrameSent) { add(e.RequestID, true, frame(e.Response)) },
	)
	devtools.On(
		s,
		t.state,
		network.WebSocketFrameReceived,
		func(e *network.EventWebSocketFrameReceived) { add(e.RequestID, false, frame(e.Response)) },
	)
	devtools.On(s, t.state, network.EventSourceMessageReceived, func(e *network.EventEventSourceMessageReceived) {
		add(e.RequestID, false, strings.TrimPrefix(e.EventName+": "+e.Data, "message: "))
	})
	devtools.On(s, t.state, network.RequestWillBeSentExtraInfo, func(e *network.EventRequestWillBeSentExtraInfo) {
		if r := t.inFlight[e.RequestID]; r != nil && r.detail.received == nil {
			r.detail.sent = headersOf(e.Headers)
		}
	})
}

// keepErrorBody saves the start of what a server said of an error, which the browser drops at the next navigation.
func (t *Tab) keepErrorBody(r *Request) {
	if r.Status < 400 || r.Bytes > 16*maxKeptBody || r.Type != "fetch" && r.Type != "xhr" {
		return
	}
	read := devtools.BeginLimited(
		r.session,
		network.GetResponseBody,
		network.GetResponseBodyParams{RequestID: r.id},
		2*MaxBodyBytes,
	)
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
		defer cancel()
		if got, err := read(ctx); err == nil && len(got.Body) <= maxKeptBody {
			t.state.Lock()
			defer t.state.Unlock()
			r.detail.body = got.Body
		}
	}()
}

func corsReason(status *network.CorsErrorStatus, d *detail) string {
	origin := "the page's origin"
	if at := slices.IndexFunc(d.sent, func(h Header) bool { return strings.EqualFold(h.Name, "Origin") }); at >= 0 {
		origin = d.sent[at].Value
	}
	kind, isPreflight := strings.CutPrefix(string(status.CorsError), "Preflight")
	answer := "the answer"
	if isPreflight {
		answer = "the answer to its OPTIONS preflight"
	}
	value := scrub.Quote(scrub.Clip(status.FailedParameter, 100))
	return cmp.Or(map[string]string{
		"MissingAllowOriginHeader":            answer + " has no Access-Control-Allow-Origin header; the server must allow " + origin,
		"AllowOriginMismatch":                 answer + " allows the origin " + value + ", and not " + origin,
		"WildcardOriginNotAllowed":            "the request has credentials, so Access-Control-Allow-Origin must name " + origin + " in place of *",
		"InvalidAllowCredentials":             "the request has credentials, and " + answer + " lacks Access-Control-Allow-Credentials: true",
		"MultipleAllowOriginValues":           answer + " has several values in Access-Control-Allow-Origin",
		"InvalidStatus":                       answer + " has an error status",
		"DisallowedRedirect":                  answer + " is a redirect",
		"MethodDisallowedByPreflightResponse": "Access-Control-Allow-Methods does not list " + value,
		"HeaderDisallowedByPreflightResponse": "Access-Control-Allow-Headers does not list " + value,
	}[kind], "CORS refused it: "+string(status.CorsError))
}

// Exchange gives one request of the log. With bodies, it also asks the browser for those.
func (c *Context) Exchange(ctx context.Context, seq int, bodies bool) (Exchange, error) {
	c.state.Lock()
	at := slices.IndexFunc(c.requests.entries, func(r *Request) bool { return r.Seq == seq })
	if at < 0 {
		c.state.Unlock()
		return Exchange{}, fault.New(
			fault.NotFound,
			"there is no request %d; the log keeps the last %d, so list them again",
			seq,
			ringSize,
		)
	}
	r := *c.requests.entries[at]
	d := *r.detail
	e := Exchange{
		Request:        r,
		Started:        r.started,
		Sent:           d.sent,
		Received:       d.received,
		Posted:         d.posted,
		Body:           d.body,
		Media:          d.media,
		Protocol:       d.protocol,
		Timing:         d.timing,
		Stack:          d.stack,
		Refusal:        d.refusal,
		RedirectedFrom: d.redirectedFrom,
	}
	for _, m := range c.messages.entries {
		if m.request == r.id {
			e.Messages = append(e.Messages, m)
		}
	}
	c.state.Unlock()
	e.Timing.Receive = max(float64(r.DurationMS)-d.timing.Blocked-d.timing.Connect-d.timing.Send-d.timing.Wait, 0)
	if !bodies || r.Type == "websocket" || r.Type == "eventsource" {
		return e, nil
	}
	ctx, cancel := context.WithTimeout(WithReplyLimit(ctx, 2*MaxBodyBytes), 2*time.Second)
	defer cancel()
	if d.hasPost && (d.posted == nil || len(d.posted) == maxKeptBody) {
		if got, err := devtools.Call(
			ctx,
			r.session,
			network.GetRequestPostData,
			network.GetRequestPostDataParams{RequestID: r.id},
		); err == nil {
			e.Posted = got.PostData[:min(len(got.PostData), MaxBodyBytes)]
		}
	}
	if e.Body == nil && r.Status != 0 && r.Status/100 != 3 && r.Status != 204 && r.Error == "" {
		e.Body, e.Missing = r.readBody(ctx)
	}
	return e, nil
}

func (r Request) readBody(ctx context.Context) (body []byte, missing string) {
	if r.Pending {
		// The browser never finishes a fetch whose body the page does not read.
		got, err := devtools.Call(
			ctx,
			r.session,
			network.StreamResourceContent,
			network.StreamResourceContentParams{RequestID: r.id},
		)
		if err == nil && len(got.BufferedData) > 0 {
			return got.BufferedData[:min(len(got.BufferedData), MaxBodyBytes)], ""
		}
	}
	got, err := devtools.Call(ctx, r.session, network.GetResponseBody, network.GetResponseBodyParams{RequestID: r.id})
	switch {
	case fault.Is(err, fault.TooLarge) || len(got.Body) > MaxBodyBytes:
		return nil, "it is over 1 MiB"
	case err != nil && r.Pending:
		return nil, "the page has not read it"
	case err != nil:
		return nil, "the browser no longer holds it, as after a navigation"
	}
	return got.Body, ""
}
