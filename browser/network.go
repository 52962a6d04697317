package browser

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"sightline/internal/base/scrub"
	"sightline/internal/chromium/devtools"
)

const (
	maxInFlight = 2000
	maxFailed   = 20
)

// Request is one entry of a context's network log. Exchange gives the rest of it.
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

	id       network.RequestID
	detail   *detail
	started  time.Time
	ended    time.Time
	session  *devtools.Session
	frame    cdp.FrameID
	loader   cdp.LoaderID
	noted    bool
	streamed bool // its answer has begun, and its end is not worth waiting for
}

// Failed reports an error status, or no answer at all.
func (r Request) Failed() bool { return r.Status >= 400 || r.Error != "" && r.Error != cancelled }

// MadeSince reports whether the request began after a time.
func (r Request) MadeSince(t time.Time) bool { return r.started.After(t) }

const cancelled = "cancelled"

func (t *Tab) listenToNetwork(s *devtools.Session) {
	devtools.On(s, t.state, network.RequestWillBeSent, func(e *network.EventRequestWillBeSent) {
		made := newDetail(e.Request, t.initiatorOf(s, e.Initiator))
		if redirected := t.inFlight[e.RequestID]; redirected != nil && e.RedirectResponse != nil {
			redirected.Status, made.redirectedFrom = int(e.RedirectResponse.Status), redirected.Seq
			redirected.detail.answer(e.RedirectResponse)
			t.finishRequest(e.RequestID)
		}
		if pending := t.pendingFor(e.RequestID); pending != nil {
			pending.url = e.Request.URL
		}
		t.beginRequest(e.RequestID, &Request{
			Method: e.Request.Method, URL: e.Request.URL, Type: strings.ToLower(string(e.Type)),
			session: s, frame: e.FrameID, loader: e.LoaderID, detail: made,
		})
	})
	devtools.On(s, t.state, network.ResponseReceived, func(e *network.EventResponseReceived) {
		if pending := t.pendingFor(e.RequestID); pending != nil {
			pending.status = int(e.Response.Status)
		}
		if r := t.inFlight[e.RequestID]; r != nil {
			r.Status = int(e.Response.Status)
			r.detail.answer(e.Response)
			// A fetch whose body nobody reads never finishes. The page's own tracker follows the reading.
			r.streamed = r.Type == "fetch" || e.Response.MimeType == "text/event-stream" ||
				strings.HasPrefix(e.Response.MimeType, "multipart/")
			t.noteFailure(r)
		}
	})
	devtools.On(s, t.state, network.ResponseReceivedExtraInfo, func(e *network.EventResponseReceivedExtraInfo) {
		r := t.inFlight[e.RequestID]
		if r == nil || e.StatusCode/100 == 3 && r.detail.redirectedFrom != 0 {
			return
		} else if e.StatusCode >= 400 {
			r.Status = int(e.StatusCode)
		}
		// These also have the cookies, and come even for an answer that CORS keeps from the page.
		r.detail.received = headersOf(e.Headers)
	})
	devtools.On(s, t.state, network.LoadingFinished, func(e *network.EventLoadingFinished) {
		if r := t.finishRequest(e.RequestID); r != nil {
			r.Bytes = int64(e.EncodedDataLength)
			t.keepErrorBody(r)
		}
	})
	devtools.On(s, t.state, network.LoadingFailed, t.onLoadingFailed)
	devtools.On(s, t.state, network.WebSocketCreated, func(e *network.EventWebSocketCreated) {
		t.beginRequest(
			e.RequestID,
			&Request{
				Method:  "GET",
				URL:     e.URL,
				Type:    "websocket",
				session: s,
				detail:  &detail{stack: t.initiatorOf(s, e.Initiator)},
			},
		)
	})
	t.listenToMessages(s)
	devtools.On(
		s,
		t.state,
		network.WebSocketHandshakeResponseReceived,
		func(e *network.EventWebSocketHandshakeResponseReceived) {
			if r := t.finishRequest(e.RequestID); r != nil {
				r.detail.sent, r.detail.received = headersOf(e.Response.RequestHeaders), headersOf(e.Response.Headers)
				r.Status = int(e.Response.Status)
			}
		},
	)
	devtools.On(s, t.state, network.WebSocketClosed, func(e *network.EventWebSocketClosed) {
		if r := t.finishRequest(e.RequestID); r != nil {
			r.Error = "the connection failed"
			t.noteFailure(r)
		}
	})
	devtools.Send(
		s,
		network.Enable,
		network.EnableParams{
			MaxTotalBufferSize:    new(int64(16 << 20)),
			MaxResourceBufferSize: new(int64(8 << 20)),
			MaxPostDataSize:       new(int64(maxKeptBody)),
		},
	)
}

// pendingFor returns the navigation that a request carries. Such a request has its loader's id.
func (t *Tab) pendingFor(id network.RequestID) *navigation {
	if pending := t.load.pending; pending != nil && string(pending.loader) == string(id) {
		return pending
	}
	return nil
}

func (t *Tab) beginRequest(id network.RequestID, r *Request) {
	if !strings.HasPrefix(r.URL, "http") && !strings.HasPrefix(r.URL, "ws") || t.offline() {
		return
	}
	r.Seq, r.URL, r.Tab, r.started, r.Pending = t.context.requests.total+1, scrub.Address(
		r.URL,
	), t.number, time.Now(), true
	r.id = id
	t.context.requests.add(r)
	if len(t.inFlight) < maxInFlight {
		t.inFlight[id] = r
	}
}

func (t *Tab) finishRequest(id network.RequestID) *Request {
	r := t.inFlight[id]
	if r != nil {
		delete(t.inFlight, id)
		r.Pending, r.ended = false, time.Now()
		r.DurationMS = r.ended.Sub(r.started).Milliseconds()
	}
	return r
}

func (t *Tab) abandonRequests(match func(*Request) bool) {
	for id, r := range t.inFlight {
		if match(r) {
			t.finishRequest(id)
		}
	}
}

func (t *Tab) onLoadingFailed(e *network.EventLoadingFailed) {
	if pending := t.pendingFor(e.RequestID); pending != nil {
		if e.ErrorText == aborted {
			t.abandonNavigation()
		} else if pending.status < 400 { // an error status with no body is still an answer
			pending.failure = t.context.loadFailure(pending.url, e.ErrorText)
		}
	}
	r := t.finishRequest(e.RequestID)
	switch {
	case r == nil:
	case r.Status >= 400:
		t.noteFailure(r)
	case e.Canceled || e.ErrorText == aborted:
		// Chromium drops a stylesheet or script with an error status or a wrong type before it reports the response.
		if r.Status == 0 && (r.Type == "stylesheet" || r.Type == "script") && t.load.pending == nil {
			r.Error = "an error status or a wrong type"
			t.noteFailure(r)
		} else if r.Status == 0 {
			r.Error = cancelled
		}
	case e.CorsErrorStatus != nil:
		r.Error, r.detail.refusal = "blocked by CORS: "+string(
			e.CorsErrorStatus.CorsError,
		), corsReason(
			e.CorsErrorStatus,
			r.detail,
		)
		t.noteFailure(r)
	default:
		if e.BlockedReason == "csp" {
			r.detail.refusal = "the page's Content-Security-Policy does not allow this address; the console names the directive"
		}
		r.Error, _ = t.context.cause(r.URL, cmp.Or(e.ErrorText, "blocked: "+string(e.BlockedReason)))
		t.noteFailure(r)
	}
}

func (t *Tab) noteFailure(r *Request) {
	// The browser asks for the icon by itself, and the top document's failure is the navigation's to report.
	if r.noted || !r.Failed() || strings.HasSuffix(r.URL, "/favicon.ico") || r.Type == "document" && t.isMain(r.frame) {
		return
	}
	r.noted = true
	t.context.notify(Notice{Kind: RequestFailed, Tab: t, Request: *r})
	if f := t.frames[r.frame]; f != nil && f.document != nil &&
		slices.Contains([]string{"stylesheet", "script", "image"}, r.Type) {
		d := f.document
		if len(d.failed) < maxFailed &&
			!slices.ContainsFunc(d.failed, func(known Request) bool { return known.URL == r.URL }) {
			d.failed = append(d.failed, *r)
		}
	}
}

// FailedResources lists the stylesheets, scripts and images of the document that did not load, each once.
func (d *Document) FailedResources() []Request {
	return view(d.tab.state, func() []Request { return slices.Clone(d.failed) })
}

// Requests returns the newest entries of the network log, and the number of all that were ever made.
func (c *Context) Requests() (entries []Request, total int) {
	c.state.Lock()
	defer c.state.Unlock()
	for _, r := range c.requests.entries {
		entries = append(entries, *r)
	}
	return entries, c.requests.total
}

// Awaiting counts the tab's unanswered requests that began at or after since.
// Streams and beacons do not count, nor does a long poll that only renews one that was open before.
func (t *Tab) Awaiting(since time.Time) (requests int) {
	t.state.mu.Lock()
	defer t.state.mu.Unlock()
	for _, r := range t.inFlight {
		switch {
		case r.streamed,
			r.started.Before(since),
			slices.Contains([]string{"eventsource", "ping", "media", "prefetch", "other"}, r.Type):
		case r.Type == "document" && t.isMain(r.frame): // Location covers it
		case (r.Type == "fetch" || r.Type == "xhr") && t.renews(r, since):
		default:
			requests++
		}
	}
	return requests
}

// renews reports a request that follows at once on the end of a like one, in a chain that began before since.
func (t *Tab) renews(r *Request, since time.Time) bool {
	const atOnce = 50 * time.Millisecond
	path := func(r *Request) string { before, _, _ := strings.Cut(r.URL, "?"); return before }
	for _, earlier := range slices.Backward(t.context.requests.entries) {
		if earlier.Seq >= r.Seq || earlier.Method != r.Method || path(earlier) != path(r) {
			continue
		}
		if earlier.Pending || earlier.Status == 0 || earlier.ended.Before(since) ||
			r.started.Sub(earlier.ended).Abs() > atOnce {
			return false
		}
		r = earlier
		if r.started.Before(since) {
			return true
		}
	}
	return false
}
