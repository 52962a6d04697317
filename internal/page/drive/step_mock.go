package drive

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/browser"
	"sightline/internal/base/schema"
	"sightline/internal/base/scrub"
)

func init() {
	register(Kind{
		Name:      "mock",
		Summary:   "Answer or fail the requests whose address matches",
		Fields:    strings.Fields("url status body content_type abort"),
		Needed:    1,
		Arguments: "url",
		Prepares:  true,
		check:     checkMock,
		run:       (*batch).mock,
	})
}

type mockFields struct {
	Status      int    `json:"status,omitzero" jsonschema:"The status of a mock's answer. Default: 200."`
	Body        Body   `json:"body,omitzero" jsonschema:"The body of a mock's answer: text, or any JSON."`
	ContentType string `json:"content_type,omitzero" jsonschema:"Its type. Default: guessed from the body."`
	Abort       bool   `json:"abort,omitzero" jsonschema:"Make mocked requests fail."`
}

// Body is text. Any other JSON value stands for its own encoding.
type Body string

// JSONSchema lists the forms that it reads.
func (Body) JSONSchema() *schema.Schema {
	return schema.AnyOf(schema.Of("string"), schema.Of("object"))
}

// UnmarshalJSON accepts any value.
func (b *Body) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(b)) != nil {
		*b = Body(data)
	}
	return nil
}

func checkMock(s Step) error {
	switch {
	case s.Abort && (s.Status != 0 || s.Body != ""):
		return invalid("abort cannot go with status or body")
	case s.Status != 0 && http.StatusText(s.Status) == "" || s.Status > 0 && s.Status < 200:
		return invalid("%d is not an HTTP status that an answer can have", s.Status)
	case s.ContentType != scrub.Flatten(s.ContentType):
		return invalid("content_type must be one line")
	}
	return nil
}

func (b *batch) mock(ctx context.Context, s Step) (StepResult, error) {
	kind := http.DetectContentType([]byte(s.Body))
	if jsontext.Value(s.Body).IsValid() {
		kind = "application/json"
	}
	mock := browser.Mock{Pattern: s.URL, Status: cmp.Or(s.Status, 200), Body: string(s.Body), ContentType: cmp.Or(s.ContentType, kind), Abort: s.Abort}
	return StepResult{Text: "mock " + scrub.Quote(s.URL)}, b.Context.AddMock(ctx, mock)
}
