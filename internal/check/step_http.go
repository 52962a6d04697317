package check

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/base/weburl"
	"sightline/internal/page/drive"
)

func init() { register[HTTPStep]("http", "Send a request with the session's cookies") }

// HTTPStep sends a request, and judges its answer.
type HTTPStep struct {
	URL         string            `json:"url,omitzero" jsonschema:"An address, or a path on the check's site."`
	Method      string            `json:"method,omitzero" jsonschema:"Default: GET, or POST with a body."`
	Body        drive.Body        `json:"body,omitzero" jsonschema:"Text, a form, or any JSON."`
	ContentType string            `json:"content_type,omitzero" jsonschema:"Its type. Default: guessed from the body."`
	Status      int               `json:"status,omitzero" jsonschema:"The status to expect. Default: any success."`
	Text        *string           `json:"text,omitzero" jsonschema:"A text that the answer must hold."`
	Headers     map[string]string `json:"headers,omitzero" jsonschema:"The headers of an http step's request."`
	Save        map[string]string `json:"save,omitzero" jsonschema:"Names for parts of its answer: a path in the JSON, such as items.0.id, or header:NAME, or cookie:NAME. Later steps write ${NAME} in a file, and __NAME__ over HTTP."`
}

var savedName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func isRequest(step Step) bool {
	_, ok := step.Action.(*HTTPStep)
	return ok
}

// Validate checks the fields.
func (s *HTTPStep) Validate() error {
	if s.URL == "" {
		return invalid("http needs url")
	}
	if _, err := weburl.Resolve(s.URL, "http://localhost"); err != nil {
		return err
	}
	if s.Method != "" && !httpguts.ValidHeaderFieldName(s.Method) {
		return invalid("method must be a word such as POST, not %s", scrub.Quote(s.Method))
	}
	if s.Status != 0 && (s.Status < 200 || s.Status > 599) {
		return invalid("status must be from 200 to 599")
	}

	for name, value := range s.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			const format = "in headers, %s has a character that HTTP does not allow in its name or value"
			return invalid(format, scrub.Quote(name))
		}
	}
	for name := range s.Save {
		if !savedName.MatchString(name) {
			const format = "in save, %s cannot be a variable's name; use letters, digits and underscores"
			return invalid(format, scrub.Quote(name))
		}
	}
	return nil
}

// Run sends the request with the session's cookies, under its network policy.
// It follows no redirect, or one to a sign-in page would pass for success.
func (s *HTTPStep) Run(ctx context.Context, r *run) (StepResult, error) {
	request, err := r.newRequest(ctx, s)
	if err != nil {
		return StepResult{}, err
	}
	sent := request.Method + " " + scrub.URL(request.URL.String())
	got, err := r.send(request)
	if err != nil {
		return StepResult{}, fault.New(fault.LoadFailed, "%s failed: %v", sent, err)
	}
	if err := r.keepCookies(ctx, request.URL, got.cookies); err != nil {
		return StepResult{}, err
	}

	summary := fmt.Sprintf("%s answered %d", sent, got.status)
	if unmet := s.unmetBy(got); unmet != "" {
		return StepResult{}, fault.New(fault.ExpectationFailed, "%s, %s; the answer: %s", summary, unmet, got.excerpt())
	}
	for name, path := range s.Save {
		r.save(name, got.part(path))
	}
	return StepResult{Text: summary}, nil
}

// unmetBy says what an answer lacks, or is "".
func (s *HTTPStep) unmetBy(got answer) string {
	isSuccess := got.status >= 200 && got.status <= 299
	switch {
	case s.Status == 0 && !isSuccess:
		return fmt.Sprintf("which is no success (if it is meant, add status: %d)", got.status)
	case s.Status != 0 && got.status != s.Status:
		return fmt.Sprintf("not %d", s.Status)
	case s.Text != nil && !strings.Contains(got.text, *s.Text):
		return "without the text " + scrub.Quote(*s.Text)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Save)) {
		if got.part(s.Save[name]) == "" {
			return "with no " + scrub.Quote(s.Save[name]) + " to save"
		}
	}
	return ""
}

// statedType is the content type that the step gives in either way, or "".
func (s *HTTPStep) statedType() string {
	for name, value := range s.Headers {
		if strings.EqualFold(name, "Content-Type") {
			return value
		}
	}
	return s.ContentType
}
