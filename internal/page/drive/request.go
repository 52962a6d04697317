package drive

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"
	"unicode/utf8"

	"sightline/browser"
	"sightline/internal/base/scrub"
)

const maxShownBody, maxShownMessages = 1500, 30

// NetworkRequest asks for a list of requests, or for one whole.
type NetworkRequest struct {
	LogRequest
	Seq    int  `json:"seq,omitzero" jsonschema:"Give this one request whole: headers, bodies, timing, messages and the line that sent it."`
	Reveal bool `json:"reveal,omitzero" jsonschema:"Show credentials and cookies."`
}

// Whole is one request with all that is known of it.
type Whole struct {
	browser.Request
	RequestHeaders  map[string]string `json:"request_headers"`
	ResponseHeaders map[string]string `json:"response_headers"`
	RequestBody     string            `json:"request_body,omitzero"`
	ResponseBody    string            `json:"response_body,omitzero"`
	// NoBody says why the response's is not given, and Refusal why the browser kept it from the page.
	NoBody         string            `json:"no_body,omitzero"`
	Refusal        string            `json:"refusal,omitzero"`
	Timing         browser.Timing    `json:"timing"`
	RedirectedFrom int               `json:"redirected_from,omitzero"`
	Messages       []browser.Message `json:"messages,omitzero"`
	// Place is the line that sent it.
	Place
	Stack []Frame `json:"stack,omitzero"`

	lines []string
}

// Requests is a log, or one request of it.
type Requests struct {
	Log[Exchange]
	Request *Whole `json:"request,omitzero"`
}

// Text is one line a request, or the whole of one.
func (r Requests) Text() string {
	if r.Request != nil {
		return joinLines(r.Request.lines...)
	}
	return r.Log.Text()
}

// exchange gives a request with its secrets hidden, unless they are asked for.
func (d *Driver) exchange(ctx context.Context, seq int, reveal bool) (browser.Exchange, error) {
	e, err := d.Context.Exchange(ctx, seq, true)
	if err != nil || reveal {
		return e, err
	}
	hideHeaders := func(headers []browser.Header) (hidden []browser.Header) {
		for _, h := range headers {
			if _, isOwn := d.Opening.Headers[h.Name]; isOwn {
				h.Value = scrub.Header("token", "") // the caller's own headers are most often credentials
			}
			hidden = append(hidden, browser.Header{Name: h.Name, Value: d.Observer.Hide(scrub.Header(h.Name, h.Value))})
		}
		return hidden
	}
	e.URL, e.Sent, e.Received = d.Observer.Hide(scrub.Route(e.URL)), hideHeaders(e.Sent), hideHeaders(e.Received)
	for _, body := range []*[]byte{&e.Posted, &e.Body} {
		if utf8.Valid(*body) && len(*body) > 0 && e.Type != "script" && e.Type != "stylesheet" {
			*body = []byte(d.Observer.Hide(scrub.Body(string(*body))))
		}
	}
	for i, m := range e.Messages {
		e.Messages[i].Data = d.Observer.Hide(scrub.Body(m.Data))
	}
	return e, nil
}

// Requests lists the requests that the session's pages have made, or gives one whole.
func (d *Driver) Requests(ctx context.Context, asked NetworkRequest) (Requests, error) {
	if asked.Seq == 0 {
		log, err := d.Network(ctx, asked.LogRequest)
		return Requests{Log: log}, err
	}
	d.Observer.CollectSecrets(ctx, d.Tab())
	e, err := d.exchange(ctx, asked.Seq, asked.Reveal)
	if err != nil {
		return Requests{}, err
	}
	w := &Whole{
		Request:         e.Request,
		RequestHeaders:  map[string]string{},
		ResponseHeaders: map[string]string{},
		RequestBody:     asText(e.Posted),
		ResponseBody:    asText(e.Body),
		NoBody:          e.Missing,
		Refusal:         e.Refusal,
		Timing:          e.Timing,
		RedirectedFrom:  e.RedirectedFrom,
		Messages:        e.Messages,
		Place:           d.locate(ctx, browser.ConsoleEntry{Stack: e.Stack}),
		Stack:           d.frames(ctx, e.Stack),
	}
	say := func(when bool, format string, args ...any) {
		if when {
			w.lines = append(w.lines, fmt.Sprintf(format, args...))
		}
	}
	head := func(mark string, headers []browser.Header, into map[string]string) {
		for _, h := range headers {
			name := strings.ToLower(h.Name)
			into[name] = h.Value
			// The browser sends these with every request.
			isUsual := strings.HasPrefix(name, "sec-") ||
				strings.Contains(
					" user-agent accept-encoding accept-language connection host keep-alive date ",
					" "+name+" ",
				)
			say(!isUsual, "%s %s: %s", mark, scrub.Line(name, 60), scrub.Line(h.Value, 200))
		}
	}
	say(true, "%s", Exchange{e.Request})
	say(w.File != "", "sent%s%s", w.suffix(), stackLines(w.Stack))
	say(e.Refusal != "", "refused: %s", scrub.Line(e.Refusal, 400))
	say(e.RedirectedFrom != 0, "redirected from request %d", e.RedirectedFrom)
	say(
		!e.Pending,
		"ms: blocked %.0f, connect %.0f, wait %.0f, receive %.0f",
		e.Timing.Blocked,
		e.Timing.Connect,
		e.Timing.Wait,
		e.Timing.Receive,
	)
	head(">", e.Sent, w.RequestHeaders)
	say(w.RequestBody != "", "> %s", scrub.Quote(scrub.Clip(w.RequestBody, maxShownBody)))
	head("<", e.Received, w.ResponseHeaders)
	say(w.ResponseBody != "", "< %s", scrub.Quote(scrub.Clip(w.ResponseBody, maxShownBody)))
	say(e.Missing != "", "(no body: %s)", e.Missing)
	say(len(e.Messages) > maxShownMessages, "(%d older messages are left out)", len(e.Messages)-maxShownMessages)
	for _, m := range e.Messages[max(0, len(e.Messages)-maxShownMessages):] {
		say(m.Sent, "sent %s", scrub.Quote(scrub.Clip(m.Data, 300)))
		say(!m.Sent, "got %s", scrub.Quote(scrub.Clip(m.Data, 300)))
	}
	return Requests{Log[Exchange]{Entries: []Exchange{{e.Request}}}, w}, nil
}

func asText(body []byte) string {
	if !utf8.Valid(body) {
		return fmt.Sprintf("(%d bytes, not text)", len(body))
	}
	return string(body)
}

func headerOf(headers []browser.Header, name string) string {
	for _, h := range headers {
		if strings.EqualFold(h.Name, name) {
			return h.Value
		}
	}
	return ""
}

func queryOf(address string) (pairs []browser.Header) {
	parsed, _ := url.Parse(address)
	for pair := range strings.SplitSeq(cmp.Or(parsed, &url.URL{}).RawQuery, "&") {
		if name, value, _ := strings.Cut(pair, "="); name != "" {
			pairs = append(pairs, browser.Header{Name: name, Value: value})
		}
	}
	return pairs
}
