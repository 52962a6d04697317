package drive

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/schema"
	"sightline/internal/base/scrub"
	"sightline/internal/page/har"
)

func init() {
	register[MockStep](Kind{
		Name:      "mock",
		Summary:   "Answer, fail or delay the requests whose address matches. With no fields, list the mocks",
		Arguments: "url?",
		Prepares:  true,
	})
}

// MockStep answers, fails or delays requests, or lists or removes the mocks that do.
type MockStep struct {
	URL         string       `json:"url,omitzero" jsonschema:"A part of the address to match, with * as a wildcard."`
	Status      int          `json:"status,omitzero" jsonschema:"The status of a mock's answer. Default: 200."`
	Body        Body         `json:"body,omitzero" jsonschema:"The body of a mock's answer: text, or any JSON."`
	ContentType string       `json:"content_type,omitzero" jsonschema:"Its type. Default: guessed from the body."`
	Abort       bool         `json:"abort,omitzero" jsonschema:"Make mocked requests fail."`
	Method      string       `json:"method,omitzero" jsonschema:"Only requests with this method."`
	DelayMS     int          `json:"delay_ms,omitzero" jsonschema:"Hold the answer back, up to 60000. Alone, it delays the server's own answer."`
	HAR         *har.Archive `json:"har,omitzero" bulk:"true" jsonschema:"A HAR to answer from. With url, only its matching entries. The CLI, stdio and check files take a path."`
	Reset       bool         `json:"reset,omitzero" jsonschema:"Remove the mocks of this url, or all of them."`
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

// Validate checks the fields.
func (s *MockStep) Validate() error {
	answers := s.Status != 0 || s.Body != "" || s.ContentType != "" || s.Abort
	switch {
	case s.URL == "" && (answers || s.DelayMS != 0 && s.HAR == nil):
		return invalid("mock needs url")
	case answers && (s.Reset || s.HAR != nil):
		return invalid("har and reset cannot go with an answer")
	case s.DelayMS < 0 || s.DelayMS > 60_000:
		return invalid("delay_ms must be from 0 to 60000")
	case s.Abort && (s.Status != 0 || s.Body != ""):
		return invalid("abort cannot go with status or body")
	case s.Status != 0 && http.StatusText(s.Status) == "" || s.Status > 0 && s.Status < 200:
		return invalid("%d is not an HTTP status that an answer can have", s.Status)
	case s.ContentType != scrub.Flatten(s.ContentType):
		return invalid("content_type must be one line")
	}
	return nil
}

// Run changes the mocks, or lists them.
func (s *MockStep) Run(ctx context.Context, b *batch) (StepResult, error) {
	method, delay := strings.ToUpper(s.Method), time.Duration(s.DelayMS)*time.Millisecond
	switch {
	case s.Reset:
		removed := b.Context.RemoveMocks(func(m browser.Mock) bool {
			return (s.URL == "" || m.Pattern == s.URL) && (method == "" || m.Method == method)
		})
		if removed == 0 && s.URL != "" {
			return StepResult{}, fault.New(
				fault.NotFound,
				"there is no mock of %s; mock with no fields lists them",
				scrub.Quote(s.URL),
			)
		}
		return StepResult{Text: fmt.Sprintf("removed %d mock(s)", removed)}, nil
	case s.HAR != nil:
		mocks := s.HAR.Mocks(s.URL, delay)
		if len(mocks) == 0 {
			return StepResult{}, invalid("the HAR has no answered request to mock")
		}
		return StepResult{
				Text: fmt.Sprintf("mock %d request(s) from the HAR", len(mocks)),
			}, b.Context.AddMocks(
				ctx,
				mocks,
			)
	case s.URL == "":
		return StepResult{Text: listMocks(b.Context.Mocks())}, nil
	}
	kind := http.DetectContentType([]byte(s.Body))
	if jsontext.Value(s.Body).IsValid() {
		kind = "application/json"
	}
	mock := browser.Mock{
		Pattern:     s.URL,
		Method:      method,
		Status:      cmp.Or(s.Status, 200),
		Body:        string(s.Body),
		ContentType: cmp.Or(s.ContentType, kind),
		Abort:       s.Abort,
		Delay:       delay,
		PassOn:      delay > 0 && s.Status == 0 && s.Body == "" && !s.Abort,
	}
	return StepResult{Text: "mock " + scrub.Quote(s.URL)}, b.Context.AddMock(ctx, mock)
}

func listMocks(mocks []browser.Mock) string {
	lines := []string{fmt.Sprintf("%d mock(s)", len(mocks))}
	for _, m := range mocks[max(0, len(mocks)-100):] {
		answer := fmt.Sprintf("%d, %d bytes", m.Status, len(m.Body))
		if m.Abort {
			answer = "fails"
		} else if m.PassOn {
			answer = "the server's answer"
		}
		lines = append(
			lines,
			fmt.Sprintf(
				"  %s %s: %s, after %d ms",
				cmp.Or(m.Method, "any"),
				scrub.Quote(scrub.Clip(m.Pattern, 200)),
				answer,
				m.Delay.Milliseconds(),
			),
		)
	}
	return joinLines(lines...)
}
