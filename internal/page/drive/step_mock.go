package drive

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/match"
	"sightline/internal/base/schema"
	"sightline/internal/base/scrub"
	"sightline/internal/page/har"
)

const (
	maxMockDelayMS = 60_000
	maxListedMocks = 100
	maxNamedMisses = 5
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
	URL          string       `json:"url,omitzero" jsonschema:"A part of the address to match, with * as a wildcard."`
	Status       int          `json:"status,omitzero" jsonschema:"The status of a mock's answer. Default: 200."`
	Body         Body         `json:"body,omitzero" jsonschema:"The body of a mock's answer: text, or any JSON."`
	ContentType  string       `json:"content_type,omitzero" jsonschema:"Its type. Default: guessed from the body."`
	Abort        bool         `json:"abort,omitzero" jsonschema:"Make mocked requests fail."`
	Method       string       `json:"method,omitzero" jsonschema:"Only requests with this method."`
	DelayMS      int          `json:"delay_ms,omitzero" jsonschema:"Hold the answer back, up to 60000. Alone, it delays the server's own answer."`
	HAR          *har.Archive `json:"har,omitzero" bulk:"true" jsonschema:"A HAR to answer from. With url, only its matching entries. The CLI, stdio and check files take a path."`
	Unmatched    string       `json:"unmatched,omitzero" jsonschema:"server or abort, for what the HAR lacks. Default: abort only writes."`
	IgnoreParams Values       `json:"ignore_params,omitzero" jsonschema:"Parameters that need not match the HAR's."`
	Reset        bool         `json:"reset,omitzero" jsonschema:"Remove the mocks of this url, or all of them."`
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

func (s *MockStep) givesAnswer() bool { return s.Status != 0 || s.Body != "" || s.ContentType != "" }

// Validate checks the fields.
func (s *MockStep) Validate() error {
	decides := s.givesAnswer() || s.Abort
	onlyDelays := s.DelayMS != 0 && s.HAR == nil
	isFinalStatus := s.Status >= 200 && http.StatusText(s.Status) != ""
	switch {
	case s.URL == "" && (decides || onlyDelays):
		return invalid("mock needs url")
	case decides && (s.Reset || s.HAR != nil):
		return invalid("har and reset cannot go with an answer")
	case s.HAR == nil && (s.Unmatched != "" || len(s.IgnoreParams) > 0):
		return invalid("unmatched and ignore_params go with har")
	case !slices.Contains([]string{"", har.ToServer, har.Abort}, s.Unmatched):
		return invalid("unmatched must be server or abort")
	case s.DelayMS < 0 || s.DelayMS > maxMockDelayMS:
		return invalid("delay_ms must be from 0 to %d", maxMockDelayMS)
	case s.Abort && (s.Status != 0 || s.Body != ""):
		return invalid("abort cannot go with status or body")
	case s.Status != 0 && !isFinalStatus:
		return invalid("%d is not an HTTP status that an answer can have", s.Status)
	case s.ContentType != scrub.Flatten(s.ContentType):
		return invalid("content_type must be one line")
	}
	return nil
}

// Run changes the mocks, or lists them.
func (s *MockStep) Run(ctx context.Context, b *batch) (StepResult, error) {
	switch {
	case s.Reset:
		return s.remove(b.Context)
	case s.HAR != nil:
		return s.replay(ctx, b.Context)
	case s.URL == "":
		return StepResult{Text: listMocks(b.Context.Mocks())}, nil
	}

	mock := s.matching()
	mock.Status = cmp.Or(s.Status, http.StatusOK)
	mock.Body = string(s.Body)
	mock.ContentType = cmp.Or(s.ContentType, guessContentType(s.Body))
	mock.Abort = s.Abort
	mock.PassOn = s.DelayMS > 0 && !s.givesAnswer() && !s.Abort
	if err := b.Context.AddMock(ctx, mock); err != nil {
		return StepResult{}, err
	}
	return StepResult{Text: "mock " + scrub.Quote(s.URL)}, nil
}

// matching is a mock of the step's requests, with no answer yet.
func (s *MockStep) matching() browser.Mock {
	delay := time.Duration(s.DelayMS) * time.Millisecond
	return browser.Mock{Pattern: s.URL, Method: strings.ToUpper(s.Method), Delay: delay}
}

func guessContentType(body Body) string {
	if jsontext.Value(body).IsValid() {
		return "application/json"
	}
	return http.DetectContentType([]byte(body))
}

func (s *MockStep) remove(c *browser.Context) (StepResult, error) {
	removed := c.RemoveMocks(func(mock browser.Mock) bool {
		isAtAddress := s.URL == "" || match.SameAddress(mock.Pattern, s.URL) || mock.Pattern == s.URL
		return isAtAddress && (s.Method == "" || strings.EqualFold(mock.Method, s.Method))
	})
	if removed == 0 && s.URL != "" {
		const format = "there is no mock of %s; mock with no fields lists them"
		return StepResult{}, fault.New(fault.NotFound, format, scrub.Quote(s.URL))
	}
	return StepResult{Text: fmt.Sprintf("removed %d mock(s)", removed)}, nil
}

func (s *MockStep) replay(ctx context.Context, c *browser.Context) (StepResult, error) {
	mock := s.matching()
	options := har.Options{Pattern: mock.Pattern, Method: mock.Method, Ignored: s.IgnoreParams, Unmatched: s.Unmatched}
	replay, err := har.NewReplay(s.HAR, options)
	if err != nil {
		return StepResult{}, err
	}
	mock.Replayer = replay
	if err := c.AddMock(ctx, mock); err != nil {
		return StepResult{}, err
	}
	return StepResult{Text: fmt.Sprintf("mock %d request(s) from the HAR", replay.Len())}, nil
}

func listMocks(mocks []browser.Mock) string {
	lines := []string{fmt.Sprintf("%d mock(s)", len(mocks))}
	for _, mock := range mocks[max(0, len(mocks)-maxListedMocks):] {
		method := cmp.Or(mock.Method, "any")
		pattern := scrub.Quote(scrub.Clip(cmp.Or(mock.Pattern, "*"), 200))
		lines = append(
			lines,
			fmt.Sprintf("  %s %s: %s, after %d ms", method, pattern, effectOf(mock), mock.Delay.Milliseconds()),
		)
	}
	return strings.Join(lines, "\n")
}

func effectOf(mock browser.Mock) string {
	if replay, ok := mock.Replayer.(*har.Replay); ok {
		return fmt.Sprintf("%d answer(s) from a HAR", replay.Len())
	}
	switch {
	case mock.Abort:
		return "fails"
	case mock.PassOn:
		return "the server's answer"
	}
	return fmt.Sprintf("%d, %d bytes", mock.Status, len(mock.Body))
}

// TakeMisses names the requests since its last call that a HAR had no answer to. Those that were aborted come first.
func (d *Driver) TakeMisses() []string {
	var aborted, sent []string
	for _, mock := range d.Context.Mocks() {
		replay, ok := mock.Replayer.(*har.Replay)
		if !ok {
			continue
		}
		for _, miss := range replay.TakeMisses() {
			if miss.Aborted {
				aborted = append(aborted, miss.String())
			} else {
				sent = append(sent, miss.String())
			}
		}
	}
	lines := slices.Compact(slices.Concat(aborted, sent))
	if more := len(lines) - maxNamedMisses; more > 0 {
		return append(lines[:maxNamedMisses], fmt.Sprintf("(the HAR lacks at least %d more)", more))
	}
	return lines
}
