// Package har writes a session's requests as an HTTP archive, and answers requests from one.
package har

import (
	"errors"
	"strings"

	"github.com/go-json-experiment/json"

	"sightline/browser"
	"sightline/internal/base/schema"
)

// Archive is a log of requests in HAR 1.2.
type Archive struct {
	Log archiveLog `json:"log"`
}

type archiveLog struct {
	Version string  `json:"version"`
	Creator creator `json:"creator"`
	Entries []entry `json:"entries"`
}

type creator struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

type entry struct {
	Started  string         `json:"startedDateTime"`
	Time     float64        `json:"time"`
	Request  request        `json:"request"`
	Response response       `json:"response"`
	Cache    struct{}       `json:"cache"`
	Timings  browser.Timing `json:"timings"`
	// Chrome's DevTools reads these two.
	Type     string          `json:"_resourceType,omitzero"`
	Messages []socketMessage `json:"_webSocketMessages,omitzero"`
}

// head is what a request and a response have in common.
type head struct {
	HTTPVersion string           `json:"httpVersion"`
	Cookies     []struct{}       `json:"cookies"`
	Headers     []browser.Header `json:"headers"`
	HeadersSize int              `json:"headersSize"`
	BodySize    int              `json:"bodySize"`
}

// unknownSize is what the format has for a size that was not measured.
const unknownSize = -1

type request struct {
	Method string           `json:"method"`
	URL    string           `json:"url"`
	Query  []browser.Header `json:"queryString"`
	Posted *postData        `json:"postData,omitzero"`
	head
}

type postData struct {
	MimeType string `json:"mimeType"`
	Text     string `json:"text"`
	// Params is how some programs give a form, in place of Text.
	Params  []browser.Header `json:"params,omitzero"`
	Comment string           `json:"comment,omitzero"`
}

type response struct {
	Status      int     `json:"status"`
	StatusText  string  `json:"statusText"`
	Content     content `json:"content"`
	RedirectURL string  `json:"redirectURL"`
	Error       string  `json:"_error,omitzero"`
	head
}

type content struct {
	Size     int    `json:"size"`
	MimeType string `json:"mimeType"`
	Text     string `json:"text,omitzero"`
	Encoding string `json:"encoding,omitzero"`
	// Comment says why there is no Text.
	Comment string `json:"comment,omitzero"`
	// File is where Playwright has put the body, beside the archive.
	File string `json:"_file,omitzero"`
}

type socketMessage struct {
	Type   string  `json:"type"`
	Time   float64 `json:"time"`
	Opcode int     `json:"opcode"`
	Data   string  `json:"data"`
}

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

func headerOf(headers []browser.Header, name string) string {
	for _, header := range headers {
		if strings.EqualFold(header.Name, name) {
			return header.Value
		}
	}
	return ""
}
