package har

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/browser"
	"sightline/internal/base/config"
	"sightline/internal/base/incomplete"
	"sightline/internal/base/match"
	"sightline/internal/base/scrub"
	"sightline/internal/page/logs"
)

// maxBodyBytes bounds the bodies of one archive.
const maxBodyBytes = 16 << 20

// Request chooses what goes into an archive.
type Request struct {
	Filter string `json:"filter,omitzero" jsonschema:"Only requests whose address holds this text, in which * is any text."`
	Reveal bool   `json:"reveal,omitzero" jsonschema:"Keep credentials and cookies."`
}

// Exported is an archive as a reply.
type Exported struct {
	Log        jsontext.Value  `json:"log"`
	Incomplete incomplete.List `json:"incomplete,omitempty"`
}

// Text is the file. It has no lines about what is incomplete, which would spoil it; its log has a comment.
func (e Exported) Text() string { return `{"log":` + string(e.Log) + "}" }

// Verbatim keeps all of it. Export has scrubbed it, since only that knows which of its texts are base64 or code.
func (Exported) Verbatim() scrub.Whole { return scrub.Whole{All: true} }

// Export gives the network log as an archive.
func Export(ctx context.Context, reader logs.Reader, asked Request) (Exported, error) {
	reader.Observer.CollectSecrets(ctx, reader.Tab)
	exchanges, missing, err := collect(ctx, reader.Tab.Context(), asked.Filter)
	if err != nil {
		return Exported{}, err
	}
	if !asked.Reveal {
		exchanges = reader.Credentials.Redact(exchanges)
	}

	scrubber := scrub.NewScrubber(reader.Observer.Secrets())
	whole := scrub.Whole{All: asked.Reveal}
	var entries []entry
	withoutBody := 0
	for i, exchange := range exchanges {
		if !asked.Reveal && !isProse(exchange) {
			exchange = scrubOpaqueBody(exchange, scrubber)
			whole.Values = append(whole.Values, fmt.Sprintf("/entries/%d/response/content/text", i))
		}
		if exchange.Missing != "" {
			withoutBody++
		}
		entries = append(entries, entryOf(exchange))
	}
	if withoutBody > 0 {
		missing.Add(
			"%d answer(s) lack their body, so they cannot be replayed; each has a comment that says why",
			withoutBody,
		)
	}

	log := struct {
		archiveLog
		Comment string `json:"comment,omitzero"`
	}{
		archiveLog: archiveLog{Version: "1.2", Creator: creator{"Sightline", config.Version}, Entries: entries},
		Comment:    strings.Join(missing, "; "),
	}
	encoded, err := json.Marshal(log, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return Exported{}, err
	}
	encoded, err = scrubber.JSON(encoded, whole)
	return Exported{Log: encoded, Incomplete: missing}, err
}

// collect gives the requests that match a pattern, with their bodies.
func collect(ctx context.Context, c *browser.Context, pattern string) ([]browser.Exchange, incomplete.List, error) {
	requests, total := c.Requests()
	forgotten := total - len(requests)
	room := maxBodyBytes
	var exchanges []browser.Exchange
	var missing incomplete.List

	for _, request := range requests {
		if !match.Address(pattern, request.URL) {
			continue
		}
		exchange, err := c.Exchange(ctx, request.Seq, room > 0)
		if ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
		if err != nil {
			forgotten++ // newer requests have just pushed it out
			continue
		}
		room -= len(exchange.Body) + len(exchange.Posted)
		if room <= 0 {
			exchange.Body, exchange.Missing = nil, "the HAR's bodies are over 16 MiB"
			missing.Add("the bodies are over 16 MiB, so the later ones are left out; narrow the filter")
		}
		exchanges = append(exchanges, exchange)
	}

	if forgotten > 0 {
		missing.Add("the log no longer keeps the session's first %d request(s)", forgotten)
	}
	return exchanges, missing, nil
}

// isProse reports a body that is scrubbed like any other text.
func isProse(exchange browser.Exchange) bool {
	return utf8.Valid(exchange.Body) && !logs.IsCode(exchange.Request)
}

// scrubOpaqueBody hides the secrets in code. Bytes cannot be changed and still mean something, so those are left out.
func scrubOpaqueBody(exchange browser.Exchange, scrubber *scrub.Scrubber) browser.Exchange {
	scrubbed := scrubber.Code(string(exchange.Body))
	switch {
	case utf8.Valid(exchange.Body):
		exchange.Body = []byte(scrubbed)
	case scrubbed != string(exchange.Body):
		exchange.Body, exchange.Missing = nil, "it holds a secret; export with reveal to keep it"
	}
	return exchange
}

func entryOf(exchange browser.Exchange) entry {
	timing := exchange.Timing
	return entry{
		Started:  exchange.Started.UTC().Format("2006-01-02T15:04:05.000Z"),
		Time:     timing.Blocked + timing.Connect + timing.Send + timing.Wait + timing.Receive,
		Request:  requestOf(exchange),
		Response: responseOf(exchange),
		Timings:  timing,
		Type:     exchange.Type,
		Messages: messagesOf(exchange.Messages),
	}
}

func requestOf(exchange browser.Exchange) request {
	sent := request{
		Method: exchange.Method,
		URL:    exchange.URL,
		Query:  queryOf(exchange.URL),
		head: head{
			HTTPVersion: exchange.Protocol,
			Headers:     exchange.Sent,
			HeadersSize: unknownSize,
			BodySize:    len(exchange.Posted),
		},
	}

	if len(exchange.Posted) == 0 {
		return sent
	}
	sent.Posted = &postData{MimeType: headerOf(exchange.Sent, "Content-Type")}
	if !utf8.Valid(exchange.Posted) {
		sent.Posted.Comment = logs.AsText(exchange.Posted)
		return sent
	}
	sent.Posted.Text = string(exchange.Posted)
	if exchange.PostedInPart {
		sent.Posted.Comment = "only its start was kept"
	}
	return sent
}

func queryOf(address string) []browser.Header {
	_, query := splitAddress(address)
	var pairs []browser.Header
	for pair := range strings.SplitSeq(query, "&") {
		if name, value, _ := strings.Cut(pair, "="); name != "" {
			pairs = append(pairs, browser.Header{Name: name, Value: value})
		}
	}
	return pairs
}

func responseOf(exchange browser.Exchange) response {
	body := content{
		Size:     len(exchange.Body),
		MimeType: cmp.Or(headerOf(exchange.Received, "Content-Type"), "x-unknown"),
		Text:     string(exchange.Body),
		Comment:  exchange.Missing,
	}
	if !utf8.Valid(exchange.Body) {
		body.Text = base64.StdEncoding.EncodeToString(exchange.Body)
		body.Encoding = "base64"
	}
	return response{
		Status:      exchange.Status,
		StatusText:  http.StatusText(exchange.Status),
		Content:     body,
		RedirectURL: headerOf(exchange.Received, "Location"),
		Error:       exchange.Error,
		head: head{
			HTTPVersion: exchange.Protocol,
			Headers:     exchange.Received,
			HeadersSize: unknownSize,
			BodySize:    unknownSize,
		},
	}
}

func messagesOf(messages []browser.Message) []socketMessage {
	const textOpcode = 1
	var archived []socketMessage
	for _, message := range messages {
		direction := "receive"
		if message.Sent {
			direction = "send"
		}
		seconds := float64(message.Time.UnixMilli()) / 1000
		archived = append(
			archived,
			socketMessage{Type: direction, Time: seconds, Opcode: textOpcode, Data: message.Data},
		)
	}
	return archived
}
