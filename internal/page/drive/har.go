package drive

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/browser"
	"sightline/internal/base/config"
	"sightline/internal/base/schema"
	"sightline/internal/base/scrub"
)

// maxArchivedBytes bounds the bodies of one HAR.
const maxArchivedBytes = 16 << 20

// Archive is a log of requests in HAR 1.2.
type Archive struct {
	Log struct {
		Version string            `json:"version"`
		Creator map[string]string `json:"creator"`
		Entries []archived        `json:"entries"`
	} `json:"log"`
}

type (
	archivedHead struct {
		HTTPVersion string           `json:"httpVersion"`
		Cookies     []struct{}       `json:"cookies"`
		Headers     []browser.Header `json:"headers"`
		HeadersSize int              `json:"headersSize"`
		BodySize    int              `json:"bodySize"`
	}
	archivedBody struct {
		Size     int    `json:"size"`
		MimeType string `json:"mimeType"`
		Text     string `json:"text,omitzero"`
		Encoding string `json:"encoding,omitzero"`
		Comment  string `json:"comment,omitzero"`
	}
	archived struct {
		Started string  `json:"startedDateTime"`
		Time    float64 `json:"time"`
		Request struct {
			Method string           `json:"method"`
			URL    string           `json:"url"`
			Query  []browser.Header `json:"queryString"`
			Posted map[string]any   `json:"postData,omitzero"`
			archivedHead
		} `json:"request"`
		Response struct {
			Status      int          `json:"status"`
			StatusText  string       `json:"statusText"`
			Content     archivedBody `json:"content"`
			RedirectURL string       `json:"redirectURL"`
			Error       string       `json:"_error,omitzero"`
			archivedHead
		} `json:"response"`
		Cache   struct{}       `json:"cache"`
		Timings browser.Timing `json:"timings"`
		// Chrome's DevTools reads these two.
		Type     string           `json:"_resourceType,omitzero"`
		Messages []map[string]any `json:"_webSocketMessages,omitzero"`
	}
)

// JSONSchema leaves the format to its own specification.
func (Archive) JSONSchema() *schema.Schema {
	return schema.AnyOf(schema.Of("object"), schema.Of("string"))
}

// UnmarshalJSON skips what other programs add.
func (a *Archive) UnmarshalJSON(data []byte) error {
	type plain Archive
	if json.Unmarshal(data, (*plain)(a)) != nil || a.Log.Entries == nil {
		return errors.New("must be a HAR: an object with log.entries")
	}
	return nil
}

// HARRequest chooses what goes into an Archive.
type HARRequest struct {
	Filter string `json:"filter,omitzero" jsonschema:"Only requests whose address holds this text, in which * is any text."`
	Reveal bool   `json:"reveal,omitzero" jsonschema:"Keep credentials and cookies."`
}

// Exported is an Archive as a reply.
type Exported struct {
	Log any `json:"log"`
}

// Text is the file.
func (e Exported) Text() string {
	encoded, _ := json.Marshal(e, jsontext.AllowInvalidUTF8(true))
	return string(encoded)
}

// HAR exports the network log.
func (d *Driver) HAR(ctx context.Context, asked HARRequest) (Exported, error) {
	d.Observer.CollectSecrets(ctx, d.Tab())
	var a Archive
	a.Log.Version, a.Log.Creator = "1.2", map[string]string{"name": "Sightline", "version": config.Version}
	all, _ := d.Context.Requests()
	room := maxArchivedBytes
	for _, r := range all {
		if !scrub.Matches(asked.Filter, r.URL) {
			continue
		}
		e, err := d.exchange(ctx, r.Seq, asked.Reveal)
		if err != nil {
			continue // newer requests have pushed it out
		}
		if room -= len(e.Body) + len(e.Posted); room < 0 {
			e.Body, e.Posted, e.Missing = nil, nil, "the HAR's bodies are over 16 MiB"
		}
		a.Log.Entries = append(a.Log.Entries, archive(e))
	}
	return Exported{a.Log}, ctx.Err()
}

func archive(e browser.Exchange) (a archived) {
	t := e.Timing
	a.Started, a.Time, a.Timings, a.Type = e.Started.UTC().
		Format("2006-01-02T15:04:05.000Z"),
		t.Blocked+t.Connect+t.Send+t.Wait+t.Receive, t, e.Type
	a.Request.Method, a.Request.URL, a.Request.Query = e.Method, e.URL, queryOf(e.URL)
	a.Request.archivedHead = archivedHead{
		HTTPVersion: e.Protocol,
		Headers:     e.Sent,
		HeadersSize: -1,
		BodySize:    len(e.Posted),
	}
	if len(e.Posted) > 0 {
		a.Request.Posted = map[string]any{"mimeType": headerOf(e.Sent, "Content-Type"), "text": asText(e.Posted)}
	}
	a.Response.Status, a.Response.StatusText, a.Response.RedirectURL, a.Response.Error = e.Status, http.StatusText(
		e.Status,
	), headerOf(
		e.Received,
		"Location",
	), e.Error
	a.Response.archivedHead = archivedHead{HTTPVersion: e.Protocol, Headers: e.Received, HeadersSize: -1, BodySize: -1}
	a.Response.Content = archivedBody{
		Size:     len(e.Body),
		MimeType: cmp.Or(headerOf(e.Received, "Content-Type"), "x-unknown"),
		Text:     string(e.Body),
		Comment:  e.Missing,
	}
	if !utf8.Valid(e.Body) {
		a.Response.Content.Text, a.Response.Content.Encoding = base64.StdEncoding.EncodeToString(e.Body), "base64"
	}
	for _, m := range e.Messages {
		way := "receive"
		if m.Sent {
			way = "send"
		}
		a.Messages = append(
			a.Messages,
			map[string]any{"type": way, "time": float64(m.Time.UnixMilli()) / 1000, "opcode": 1, "data": m.Data},
		)
	}
	return a
}

// mocks answers each address as it was last answered. An entry whose body was not kept is left to the server.
func (a *Archive) mocks(pattern string, delay time.Duration) (mocks []browser.Mock) {
	for _, e := range a.Log.Entries {
		content, status := e.Response.Content, e.Response.Status
		body := []byte(content.Text)
		if content.Encoding == "base64" {
			body, _ = base64.StdEncoding.DecodeString(content.Text)
		}
		lacksBody := len(body) == 0 && (content.Size > 0 || content.Comment != "")
		if status < 200 || http.StatusText(status) == "" || status == http.StatusNotModified && len(body) == 0 ||
			lacksBody ||
			e.Request.Method == http.MethodOptions ||
			!scrub.Matches(pattern, e.Request.URL) {
			continue
		} else if status == http.StatusNotModified {
			status = http.StatusOK
		}
		address, _, _ := strings.Cut(strings.ReplaceAll(e.Request.URL, "[redacted]", "*"), "#")
		mocks = append(mocks, browser.Mock{
			Pattern: address, Whole: true, Method: e.Request.Method, Status: status, Body: string(body),
			ContentType: scrub.Flatten(content.MimeType), Location: scrub.Flatten(e.Response.RedirectURL), Delay: delay,
		})
	}
	return mocks
}
