package netlog

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"sightline/internal/base/scrub"
	"sightline/internal/chromium/devtools"
	"sightline/internal/chromium/inspect"
)

const (
	// Aborted is Chromium's error for a request that the page or the browser gave up.
	Aborted = "net::ERR_ABORTED"

	maxInFlight = 2000
	// The browser keeps this much of a session's bodies, in all and of each.
	totalBufferBytes, resourceBufferBytes = 16 << 20, 8 << 20
)

// Page is the tab whose requests a Recorder logs. Its methods are called with the lock held.
type Page interface {
	// Number is the tab's.
	Number() int
	// Unlogged reports that its requests are Sightline's own.
	Unlogged() bool
	IsTopFrame(cdp.FrameID) bool
	IsNavigating() bool
	// ExplainNetError turns one of Chromium's net:: errors into its cause.
	ExplainNetError(address, netError string) string

	// These hear of every request, since one of them may carry a navigation.
	RequestSent(id network.RequestID, address string)
	RequestAnswered(id network.RequestID, status int)
	RequestLost(id network.RequestID, netError string)
	// SocketOpening hears of each new WebSocket.
	SocketOpening()
	// ReportFailure hears once of each request whose failure is news.
	ReportFailure(Request, cdp.FrameID)
}

// Recorder adds the requests of one tab to a log. Call its methods with the lock held.
type Recorder struct {
	log      *Log
	lock     sync.Locker
	page     Page
	inFlight map[network.RequestID]*Request
}

// NewRecorder returns a recorder that listens to no session yet.
func NewRecorder(log *Log, lock sync.Locker, page Page) *Recorder {
	return &Recorder{log: log, lock: lock, page: page, inFlight: map[network.RequestID]*Request{}}
}

// Start adds the command that switches the events on to the set-up of one of the tab's sessions.
func (r *Recorder) Start(setUp *devtools.Batch, inspector *inspect.Inspector) {
	s := setUp.Session
	devtools.On(s, r.lock, network.RequestWillBeSent, func(e *network.EventRequestWillBeSent) {
		r.onRequest(inspector, e)
	})
	devtools.On(s, r.lock, network.RequestWillBeSentExtraInfo, r.onSentHeaders)
	devtools.On(s, r.lock, network.ResponseReceived, r.onResponse)
	devtools.On(s, r.lock, network.ResponseReceivedExtraInfo, r.onReceivedHeaders)
	devtools.On(s, r.lock, network.LoadingFinished, r.onFinished)
	devtools.On(s, r.lock, network.LoadingFailed, r.onFailed)
	r.listenToStreams(inspector)

	devtools.Add(setUp, network.Enable, network.EnableParams{
		MaxTotalBufferSize:    new(int64(totalBufferBytes)),
		MaxResourceBufferSize: new(int64(resourceBufferBytes)),
		MaxPostDataSize:       new(int64(maxKeptBody)),
	})
}

func (r *Recorder) begin(request *Request) {
	overNetwork := strings.HasPrefix(request.URL, "http") || strings.HasPrefix(request.URL, "ws")
	if !overNetwork || r.page.Unlogged() {
		return
	}
	request.Seq = r.log.requests.Total + 1
	request.URL = scrub.Address(request.URL)
	request.Tab = r.page.Number()
	request.Pending = true
	request.started = time.Now()

	r.log.requests.Add(request)
	if len(r.inFlight) < maxInFlight {
		r.inFlight[request.id] = request
	}
}

// finish returns the request that has ended, or nil if that is not in flight.
func (r *Recorder) finish(id network.RequestID) *Request {
	request := r.inFlight[id]
	if request == nil {
		return nil
	}
	delete(r.inFlight, id)
	request.Pending = false
	request.ended = time.Now()
	request.DurationMS = request.ended.Sub(request.started).Milliseconds()
	return request
}

// AbandonSession ends the requests of a session that has gone. The browser says no more of them.
func (r *Recorder) AbandonSession(s *devtools.Session) {
	for id, request := range r.inFlight {
		if request.session == s {
			r.finish(id)
		}
	}
}

// AbandonFrame ends the requests of a frame, but for those of the document that it shows now, if there is one.
func (r *Recorder) AbandonFrame(frame cdp.FrameID, current cdp.LoaderID) {
	for id, request := range r.inFlight {
		isCurrent := current != "" && request.loader == current
		if request.frame == frame && !isCurrent {
			r.finish(id)
		}
	}
}

func stackOf(inspector *inspect.Inspector, initiator *network.Initiator) []inspect.CallSite {
	if initiator == nil {
		return nil
	}
	return inspector.Stack(initiator.Stack, inspect.MaxStackDepth)
}

func (r *Recorder) onRequest(inspector *inspect.Inspector, e *network.EventRequestWillBeSent) {
	detail := newDetail(e.Request, stackOf(inspector, e.Initiator))

	// A redirect keeps the id of the request that led to it.
	if earlier := r.inFlight[e.RequestID]; earlier != nil && e.RedirectResponse != nil {
		earlier.Status = int(e.RedirectResponse.Status)
		earlier.detail.noteResponse(e.RedirectResponse)
		r.finish(e.RequestID)
		detail.redirectedFrom = earlier.Seq
	}

	r.page.RequestSent(e.RequestID, e.Request.URL)
	r.begin(&Request{
		Method:  e.Request.Method,
		URL:     e.Request.URL,
		Type:    strings.ToLower(string(e.Type)),
		id:      e.RequestID,
		session: inspector.Session,
		frame:   e.FrameID,
		loader:  e.LoaderID,
		detail:  detail,
	})
}

func (r *Recorder) onSentHeaders(e *network.EventRequestWillBeSentExtraInfo) {
	if request := r.inFlight[e.RequestID]; request != nil && request.detail.received == nil {
		request.detail.sent = headersOf(e.Headers)
	}
}

func (r *Recorder) onResponse(e *network.EventResponseReceived) {
	r.page.RequestAnswered(e.RequestID, int(e.Response.Status))
	request := r.inFlight[e.RequestID]
	if request == nil {
		return
	}
	request.Status = int(e.Response.Status)
	request.Cached = request.Cached || e.Response.FromDiskCache
	request.detail.noteResponse(e.Response)

	media := e.Response.MimeType
	isEndless := media == "text/event-stream" || strings.HasPrefix(media, "multipart/")
	// A fetch whose body nobody reads never finishes. The page's own tracker follows the reading.
	request.streamed = isEndless || request.Type == "fetch"
	r.reportIfFailed(request)
}

// onReceivedHeaders gets the cookies too, and comes even for an answer that CORS keeps from the page.
func (r *Recorder) onReceivedHeaders(e *network.EventResponseReceivedExtraInfo) {
	request := r.inFlight[e.RequestID]
	if request == nil {
		return
	}
	belongsToEarlierHop := isRedirect(int(e.StatusCode)) && request.detail.redirectedFrom != 0
	if belongsToEarlierHop {
		return
	}
	if e.StatusCode >= 400 {
		request.Status = int(e.StatusCode)
	}
	request.detail.received = headersOf(e.Headers)

	// A server that goes by dates alone also answers 304 for another project's newer file.
	isTag := func(h Header) bool { return strings.EqualFold(h.Name, "etag") }
	if e.StatusCode == http.StatusNotModified && !slices.ContainsFunc(request.detail.received, isTag) {
		request.Cached = true
	}
}

func isRedirect(status int) bool { return status >= 300 && status < 400 }

func (r *Recorder) onFinished(e *network.EventLoadingFinished) {
	request := r.finish(e.RequestID)
	if request == nil {
		return
	}
	request.Bytes = int64(e.EncodedDataLength)
	if request.Status >= 400 && request.byScript() && request.Bytes <= 16*maxKeptBody {
		r.keepBody(request)
	}
}

// keepBody saves what a server said of an error, which the browser drops at the next navigation.
// If that fails, an Exchange asks again, and says so if the body has gone.
func (r *Recorder) keepBody(request *Request) {
	params := network.GetResponseBodyParams{RequestID: request.id}
	reply := devtools.BeginLimited(request.session, network.GetResponseBody, params, maxBodyReply)
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), bodyTimeout)
		defer cancel()
		got, err := reply(ctx)
		if err != nil || len(got.Body) > maxKeptBody {
			return
		}
		r.lock.Lock()
		defer r.lock.Unlock()
		request.detail.body = got.Body
	}()
}

func (r *Recorder) onFailed(e *network.EventLoadingFailed) {
	r.page.RequestLost(e.RequestID, e.ErrorText)
	request := r.finish(e.RequestID)
	if request == nil {
		return
	}

	switch {
	case request.Status >= 400: // the status says it all
	case e.Canceled || e.ErrorText == Aborted:
		request.Error = r.whyAborted(request)
	case e.CorsErrorStatus != nil:
		request.Error = "blocked by CORS: " + string(e.CorsErrorStatus.CorsError)
		request.detail.refusal = corsReason(e.CorsErrorStatus, request.detail.sent)
	default:
		netError := cmp.Or(e.ErrorText, "blocked: "+string(e.BlockedReason))
		request.Error = r.page.ExplainNetError(request.URL, netError)
		if e.BlockedReason == "csp" {
			request.detail.refusal = cspReason
		}
	}
	r.reportIfFailed(request)
}

func (r *Recorder) whyAborted(request *Request) string {
	if request.Status != 0 {
		return ""
	}
	// Chromium drops a stylesheet or script with an error status or a wrong type before it reports the response.
	isCode := request.Type == "stylesheet" || request.Type == "script"
	if isCode && !r.page.IsNavigating() {
		return "an error status or a wrong type"
	}
	return cancelled
}

func (r *Recorder) reportIfFailed(request *Request) {
	if request.reported || !request.Failed() {
		return
	}
	// The browser asks for the icon by itself, and the top document's failure is the navigation's to report.
	if strings.HasSuffix(request.URL, "/favicon.ico") || r.isTopDocument(request) {
		return
	}
	request.reported = true
	r.page.ReportFailure(*request, request.frame)
}

func (r *Recorder) isTopDocument(request *Request) bool {
	return request.Type == "document" && r.page.IsTopFrame(request.frame)
}

// listenToStreams follows WebSockets and event streams.
func (r *Recorder) listenToStreams(inspector *inspect.Inspector) {
	s := inspector.Session
	devtools.On(s, r.lock, network.WebSocketCreated, func(e *network.EventWebSocketCreated) {
		r.page.SocketOpening()
		detail := &detail{stack: stackOf(inspector, e.Initiator)}
		r.begin(&Request{Method: "GET", URL: e.URL, Type: "websocket", id: e.RequestID, session: s, detail: detail})
	})
	devtools.On(s, r.lock, network.WebSocketHandshakeResponseReceived, r.onHandshake)
	devtools.On(s, r.lock, network.WebSocketClosed, func(e *network.EventWebSocketClosed) {
		if request := r.finish(e.RequestID); request != nil { // it never had its handshake
			request.Error = "the connection failed"
			r.reportIfFailed(request)
		}
	})

	devtools.On(s, r.lock, network.WebSocketFrameSent, func(e *network.EventWebSocketFrameSent) {
		r.addMessage(Message{Sent: true, Data: frameText(e.Response), request: e.RequestID})
	})
	devtools.On(s, r.lock, network.WebSocketFrameReceived, func(e *network.EventWebSocketFrameReceived) {
		r.addMessage(Message{Data: frameText(e.Response), request: e.RequestID})
	})
	devtools.On(s, r.lock, network.EventSourceMessageReceived, func(e *network.EventEventSourceMessageReceived) {
		data := e.Data
		if e.EventName != "message" {
			data = e.EventName + ": " + data
		}
		r.addMessage(Message{Data: data, request: e.RequestID})
	})
}

func (r *Recorder) onHandshake(e *network.EventWebSocketHandshakeResponseReceived) {
	request := r.finish(e.RequestID)
	if request == nil {
		return
	}
	request.Status = int(e.Response.Status)
	request.detail.sent = headersOf(e.Response.RequestHeaders)
	request.detail.received = headersOf(e.Response.Headers)
}

func (r *Recorder) addMessage(message Message) {
	message.Time = time.Now()
	message.Data = strings.Clone(scrub.Clip(message.Data, maxMessageBytes))
	r.log.messages.Add(message)
}

func frameText(frame *network.WebSocketFrame) string {
	const textOpcode = 1
	if frame.Opcode != textOpcode {
		return fmt.Sprintf("(%d bytes, not text)", len(frame.PayloadData))
	}
	return string(frame.PayloadData)
}
