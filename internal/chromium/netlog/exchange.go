package netlog

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/chromedp/cdproto/network"

	"sightline/internal/base/fault"
	"sightline/internal/base/ring"
	"sightline/internal/chromium/devtools"
	"sightline/internal/chromium/inspect"
)

const (
	maxBodyBytes = 1 << 20
	maxBodyReply = 2 * maxBodyBytes // it may come as base64
	bodyTimeout  = 2 * time.Second
)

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
	Stack []inspect.CallSite
	// Refusal says why the browser kept the answer from the page, and Missing why there is no Body.
	Refusal, Missing string
	// PostedInPart is true if more was sent than Posted holds.
	PostedInPart bool
	// RedirectedFrom is the Seq of the request that led to this one.
	RedirectedFrom int
}

// Exchange gives what the log has kept of one request. Call it with the lock held.
func (l *Log) Exchange(seq int) (Exchange, error) {
	index := slices.IndexFunc(l.requests.Entries, func(r *Request) bool { return r.Seq == seq })
	if index < 0 {
		const format = "there is no request %d; the log keeps the last %d, so list them again"
		return Exchange{}, fault.New(fault.NotFound, format, seq, ring.Size)
	}

	request := *l.requests.Entries[index]
	d := request.detail
	exchange := Exchange{
		Request:        request,
		Started:        request.started,
		Sent:           d.sent,
		Received:       d.received,
		Posted:         d.posted,
		PostedInPart:   d.hasPost && (d.posted == nil || len(d.posted) == maxKeptBody),
		Body:           d.body,
		Media:          d.media,
		Protocol:       d.protocol,
		Timing:         d.timing,
		Stack:          d.stack,
		Refusal:        d.refusal,
		RedirectedFrom: d.redirectedFrom,
	}
	beforeBody := d.timing.Blocked + d.timing.Connect + d.timing.Send + d.timing.Wait
	exchange.Timing.Receive = max(float64(request.DurationMS)-beforeBody, 0)
	for _, message := range l.messages.Entries {
		if message.request == request.id {
			exchange.Messages = append(exchange.Messages, message)
		}
	}
	return exchange, nil
}

// FetchBodies asks the browser for the bodies that the log has not kept. Call it without the lock.
// Missing and PostedInPart say what it could not get.
func (e *Exchange) FetchBodies(ctx context.Context) {
	if e.Type == "websocket" || e.Type == "eventsource" {
		return
	}
	ctx, cancel := context.WithTimeout(devtools.WithReplyLimit(ctx, maxBodyReply), bodyTimeout)
	defer cancel()

	if e.PostedInPart {
		params := network.GetRequestPostDataParams{RequestID: e.id}
		if got, err := devtools.Call(ctx, e.session, network.GetRequestPostData, params); err == nil {
			e.Posted = firstBytes(got.PostData, maxBodyBytes)
			e.PostedInPart = len(got.PostData) > maxBodyBytes
		}
	}

	answered := e.Status != 0 && e.Error == ""
	hasBody := !isRedirect(e.Status) && e.Status != http.StatusNoContent
	if e.Body == nil && answered && hasBody {
		e.Body, e.Missing = e.readBody(ctx)
	}
}

func (r Request) readBody(ctx context.Context) (body []byte, missing string) {
	if r.Pending {
		// The browser never finishes a fetch whose body the page does not read.
		params := network.StreamResourceContentParams{RequestID: r.id}
		got, err := devtools.Call(ctx, r.session, network.StreamResourceContent, params)
		if err == nil && len(got.BufferedData) > 0 {
			return firstBytes(got.BufferedData, maxBodyBytes), ""
		}
	}

	got, err := devtools.Call(ctx, r.session, network.GetResponseBody, network.GetResponseBodyParams{RequestID: r.id})
	switch {
	case fault.Is(err, fault.TooLarge) || len(got.Body) > maxBodyBytes:
		return nil, "it is over 1 MiB"
	case err == nil:
		return got.Body, ""
	case ctx.Err() != nil:
		return nil, "the browser did not give it in time"
	case r.Pending:
		return nil, "the page has not read it"
	default:
		return nil, "the browser no longer holds it, as after a navigation"
	}
}
