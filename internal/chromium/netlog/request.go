// Package netlog keeps the log of the requests that pages make.
package netlog

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"sightline/internal/base/ring"
	"sightline/internal/base/scrub"
	"sightline/internal/chromium/devtools"
	"sightline/internal/chromium/inspect"
)

// What the log keeps of each request is bounded by these. Other bodies stay in the browser until they are asked for.
const (
	maxKeptBody     = 8 << 10
	maxHeaderBytes  = 6 << 10
	maxHeaderValue  = 2000
	maxMessageBytes = 1000
)

// cancelled is the Error of a request that the page gave up, which is no failure.
const cancelled = "cancelled"

// Log holds the newest requests of a context's tabs. The lock that its Recorders are given guards it.
type Log struct {
	requests ring.Ring[*Request]
	messages ring.Ring[Message]
}

// Requests returns the newest entries, and the number of all that were ever made.
func (l *Log) Requests() (entries []Request, total int) {
	for _, request := range l.requests.Entries {
		entries = append(entries, *request)
	}
	return entries, l.requests.Total
}

// Request is one entry of the log. An Exchange has the rest of it.
type Request struct {
	Seq        int    `json:"seq"`
	Method     string `json:"method"`
	URL        string `json:"url"`
	Type       string `json:"type"`
	Status     int    `json:"status,omitzero"`
	Error      string `json:"error,omitzero"`
	Pending    bool   `json:"pending,omitzero"`
	DurationMS int64  `json:"duration_ms"`
	Bytes      int64  `json:"bytes"`
	Tab        int    `json:"tab"`
	// Cached is true if the body came from the browser's cache, and no server has vouched for it by its ETag.
	Cached bool `json:"-"`

	id       network.RequestID
	detail   *detail
	started  time.Time
	ended    time.Time
	session  *devtools.Session
	frame    cdp.FrameID
	loader   cdp.LoaderID
	reported bool // its failure has been passed on
	streamed bool // its answer has begun, and its end is not worth waiting for
}

// Failed reports an error status, or no answer at all.
func (r Request) Failed() bool {
	unanswered := r.Error != "" && r.Error != cancelled
	return r.Status >= 400 || unanswered
}

// Started is when the request began.
func (r Request) Started() time.Time { return r.started }

// MadeSince reports whether the request began after a time.
func (r Request) MadeSince(t time.Time) bool { return r.started.After(t) }

func (r Request) byScript() bool { return r.Type == "fetch" || r.Type == "xhr" }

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

// detail is what the log keeps of a request beyond its line.
type detail struct {
	sent, received  []Header
	posted, body    []byte
	hasPost         bool
	stack           []inspect.CallSite
	timing          Timing
	media, protocol string
	refusal         string
	redirectedFrom  int
}

func newDetail(request *network.Request, stack []inspect.CallSite) *detail {
	d := &detail{sent: headersOf(request.Headers), hasPost: request.HasPostData, stack: stack}
	for _, entry := range request.PostDataEntries {
		d.posted = append(d.posted, firstBytes(entry.Bytes, maxKeptBody-len(d.posted))...)
	}
	return d
}

func (d *detail) noteResponse(response *network.Response) {
	d.media = response.MimeType
	d.protocol = response.Protocol
	if d.received == nil {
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

// headersOf sorts headers by name, and keeps as many as there is room for.
func headersOf(given map[string]any) []Header {
	var headers []Header
	room := maxHeaderBytes
	for _, name := range slices.Sorted(maps.Keys(given)) {
		value, _ := given[name].(string)
		room -= len(name) + min(len(value), maxHeaderValue)
		if room <= 0 {
			break
		}
		headers = append(headers, Header{Name: name, Value: strings.Clone(scrub.Clip(value, maxHeaderValue))})
	}
	return headers
}

func firstBytes(data []byte, limit int) []byte { return data[:min(len(data), limit)] }
