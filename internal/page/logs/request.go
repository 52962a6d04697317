package logs

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"sightline/browser"
	"sightline/internal/base/scrub"
)

const (
	maxShownBody     = 1500
	maxShownMessages = 30
)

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
	Stack Stack `json:"stack,omitzero"`

	// sent and received are the headers in their order.
	sent, received []browser.Header
}

func (r Reader) whole(ctx context.Context, seq int, reveal bool) (*Whole, error) {
	exchange, err := r.Tab.Context().Exchange(ctx, seq, true)
	if err != nil {
		return nil, err
	}
	if !reveal {
		exchange = r.Credentials.Redact([]browser.Exchange{exchange})[0]
	}
	return &Whole{
		Request:         exchange.Request,
		RequestHeaders:  byName(exchange.Sent),
		ResponseHeaders: byName(exchange.Received),
		RequestBody:     AsText(exchange.Posted),
		ResponseBody:    AsText(exchange.Body),
		NoBody:          exchange.Missing,
		Refusal:         exchange.Refusal,
		Timing:          exchange.Timing,
		RedirectedFrom:  exchange.RedirectedFrom,
		Messages:        exchange.Messages,
		Place:           r.Locate(ctx, exchange.Stack),
		Stack:           r.StackOf(ctx, exchange.Stack),
		sent:            exchange.Sent,
		received:        exchange.Received,
	}, nil
}

func byName(headers []browser.Header) map[string]string {
	values := map[string]string{}
	for _, header := range headers {
		values[strings.ToLower(header.Name)] = header.Value
	}
	return values
}

// AsText is a body, or its size if it is not text.
func AsText(body []byte) string {
	if !utf8.Valid(body) {
		return fmt.Sprintf("(%d bytes, not text)", len(body))
	}
	return string(body)
}

func (w *Whole) text() string {
	lines := w.summaryLines()
	lines = append(lines, messageLines(">", w.sent, w.RequestBody)...)
	lines = append(lines, messageLines("<", w.received, w.ResponseBody)...)
	if w.NoBody != "" {
		lines = append(lines, "(no body: "+w.NoBody+")")
	}
	lines = append(lines, socketLines(w.Messages)...)
	return strings.Join(lines, "\n")
}

func (w *Whole) summaryLines() []string {
	lines := []string{Exchange{Request: w.Request}.String()}
	if w.File != "" {
		lines = append(lines, "sent"+w.Suffix()+w.Stack.Lines())
	}
	if w.Refusal != "" {
		lines = append(lines, "refused: "+scrub.Line(w.Refusal, 400))
	}
	if w.RedirectedFrom != 0 {
		lines = append(lines, fmt.Sprintf("redirected from request %d", w.RedirectedFrom))
	}
	if !w.Pending {
		const format = "ms: blocked %.0f, connect %.0f, wait %.0f, receive %.0f"
		lines = append(lines, fmt.Sprintf(format, w.Timing.Blocked, w.Timing.Connect, w.Timing.Wait, w.Timing.Receive))
	}
	return lines
}

// usualHeaders go with every request or answer, and would only lengthen the text.
var usualHeaders = []string{
	"user-agent", "accept-encoding", "accept-language", "connection", "host", "keep-alive", "date",
}

// messageLines gives the head and the body of a request or of its answer, each line after a mark.
func messageLines(mark string, headers []browser.Header, body string) []string {
	var lines []string
	for _, header := range headers {
		name := strings.ToLower(header.Name)
		if !strings.HasPrefix(name, "sec-") && !slices.Contains(usualHeaders, name) {
			lines = append(lines, fmt.Sprintf("%s %s: %s", mark, scrub.Line(name, 60), scrub.Line(header.Value, 200)))
		}
	}
	if body != "" {
		lines = append(lines, mark+" "+scrub.Quote(scrub.Clip(body, maxShownBody)))
	}
	return lines
}

// socketLines gives the newest messages of a WebSocket or an event stream.
func socketLines(messages []browser.Message) []string {
	var lines []string
	if older := len(messages) - maxShownMessages; older > 0 {
		lines = append(lines, fmt.Sprintf("(%d older messages are left out)", older))
		messages = messages[older:]
	}
	for _, message := range messages {
		verb := "got"
		if message.Sent {
			verb = "sent"
		}
		lines = append(lines, verb+" "+scrub.Quote(scrub.Clip(message.Data, 300)))
	}
	return lines
}
