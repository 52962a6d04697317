package check

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/net/http/httpguts"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/page/drive"
	"sightline/internal/session"
)

const maxAnswerBytes = 8 << 20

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

var (
	savedName = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	formBody  = regexp.MustCompile(`^[^\s=&<]+=\S*$`)
)

func isRequest(step Step) bool {
	_, ok := step.Action.(*HTTPStep)
	return ok
}

// Validate checks the fields.
func (s *HTTPStep) Validate() error {
	if s.URL == "" {
		return invalid("http needs url")
	} else if _, err := drive.Address(s.URL, "http://localhost"); err != nil {
		return err
	} else if s.Method != "" && !httpguts.ValidHeaderFieldName(s.Method) {
		return invalid("method must be a word such as POST, not %s", scrub.Quote(s.Method))
	} else if s.Status != 0 && (s.Status < 200 || s.Status > 599) {
		return invalid("status must be from 200 to 599")
	}
	for name, value := range s.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return invalid(
				"in headers, %s has a character that HTTP does not allow in its name or value",
				scrub.Quote(name),
			)
		}
	}
	for name := range s.Save {
		if !savedName.MatchString(name) {
			return invalid(
				"in save, %s cannot be a variable's name; use letters, digits and underscores",
				scrub.Quote(name),
			)
		}
	}
	return nil
}

// Run sends the request.
func (s *HTTPStep) Run(ctx context.Context, r *run) (StepResult, error) { return r.http(ctx, s) }

// http sends a request with the session's cookies, under its network policy.
// It follows no redirect, or one to a sign-in page would pass for success.
func (r *run) http(ctx context.Context, step *HTTPStep) (StepResult, error) {
	request, err := r.newRequest(ctx, step)
	if err != nil {
		return StepResult{}, err
	}
	said := request.Method + " " + scrub.URL(request.URL.String())
	transport := &http.Transport{
		DialContext:       r.dial,
		DisableKeepAlives: true,
		TLSClientConfig:   &tls.Config{InsecureSkipVerify: r.IgnoreHTTPSErrors},
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return StepResult{}, fault.New(fault.LoadFailed, "%s failed: %v", said, err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes+1))
	if err != nil {
		return StepResult{}, fault.New(fault.LoadFailed, "%s failed: %v", said, err)
	} else if len(body) > maxAnswerBytes {
		return StepResult{}, fault.New(fault.LoadFailed, "the answer to %s is over %d MiB", said, maxAnswerBytes>>20)
	} else if err := r.keepCookies(ctx, request.URL, response.Cookies()); err != nil {
		return StepResult{}, err
	}
	said += fmt.Sprint(" answered ", response.StatusCode)
	unmet := func(format string, args ...any) (StepResult, error) {
		shown := scrub.Untrusted(scrub.Body(strings.ToValidUTF8(string(body), "?")), 300)
		return StepResult{}, fault.New(
			fault.ExpectationFailed,
			"%s, %s; the answer: %s",
			said,
			fmt.Sprintf(format, args...),
			cmp.Or(shown, scrub.URL(response.Header.Get("Location")), "(empty)"),
		)
	}
	switch {
	case step.Status == 0 && response.StatusCode/100 != 2:
		return unmet("which is no success (if it is meant, add status: %d)", response.StatusCode)
	case step.Status != 0 && response.StatusCode != step.Status:
		return unmet("not %d", step.Status)
	case step.Text != nil && !strings.Contains(string(body), *step.Text):
		return unmet("without the text %s", scrub.Quote(*step.Text))
	}
	for _, name := range slices.Sorted(maps.Keys(step.Save)) {
		value := partOf(response, body, step.Save[name])
		if value == "" {
			return unmet("with no %s to save", scrub.Quote(step.Save[name]))
		}
		r.save(name, value)
	}
	return StepResult{Text: said}, nil
}

func (r *run) dial(ctx context.Context, _, hostPort string) (net.Conn, error) {
	host, digits, err := net.SplitHostPort(hostPort)
	port, notNumber := strconv.Atoi(digits)
	if err = errors.Join(err, notNumber); err != nil {
		return nil, err
	}
	return r.driver.Context.Dial(ctx, host, port)
}

// site is the address of the check's first page or, in a check of requests alone, of the first of those.
func (r *run) site() string {
	at := slices.IndexFunc(r.all, func(s Step) bool { return s.Kind().Loads })
	first := r.URL
	if r.Page == (session.Page{}) {
		switch action := r.all[max(at, 0)].Action.(type) {
		case *drive.NavigateStep:
			first = action.URL
		case *HTTPStep:
			first = action.URL
		}
	}
	address, _ := drive.Address(first, "")
	return address
}

func (r *run) newRequest(ctx context.Context, step *HTTPStep) (*http.Request, error) {
	own := r.site()
	base := r.driver.Tab().Location().URL
	if !strings.HasPrefix(base, "http") {
		base = own
	}
	address, err := drive.Address(step.URL, base)
	if err != nil {
		return nil, err
	}
	method, kind := http.MethodGet, ""
	if step.Body != "" {
		method, kind = http.MethodPost, "text/plain; charset=utf-8"
	}
	if jsontext.Value(step.Body).IsValid() {
		kind = "application/json"
	} else if formBody.MatchString(string(step.Body)) {
		kind = "application/x-www-form-urlencoded"
	}
	request, err := http.NewRequestWithContext(
		ctx,
		cmp.Or(strings.ToUpper(step.Method), method),
		address,
		strings.NewReader(string(step.Body)),
	)
	if err != nil {
		return nil, invalid("%s is not an address", scrub.Quote(scrub.URL(address)))
	}
	// A browser resolves dots in a path and encodes spaces in a query, and Go does neither.
	request.URL = request.URL.ResolveReference(request.URL)
	request.URL.RawQuery = strings.ReplaceAll(request.URL.RawQuery, " ", "%20")
	if kind = cmp.Or(step.ContentType, kind); kind != "" {
		request.Header.Set("Content-Type", kind)
	}
	if err := r.addCookies(ctx, request); err != nil {
		return nil, err
	}
	headers := []map[string]string{step.Headers}
	// The check's own headers and password are for its site alone.
	if site, err := url.Parse(
		own,
	); err == nil && site.Scheme == request.URL.Scheme &&
		strings.EqualFold(site.Host, request.URL.Host) {
		headers = []map[string]string{r.Headers, step.Headers}
		if c := r.HTTPCredentials; c != nil &&
			(c.Origin == "" || strings.EqualFold(c.Origin, site.Scheme+"://"+site.Host)) {
			request.SetBasicAuth(c.Username, c.Password)
		}
	}
	if password, given := request.URL.User.Password(); given {
		request.SetBasicAuth(request.URL.User.Username(), password)
	}
	for _, set := range headers {
		for name, value := range set {
			request.Header.Set(name, value)
		}
	}
	return request, nil
}

// partOf is empty for what the answer does not have.
func partOf(response *http.Response, body []byte, path string) string {
	switch kind, name, _ := strings.Cut(path, ":"); strings.ToLower(kind) {
	case "header":
		if whole, err := response.Location(); err == nil && strings.EqualFold(strings.TrimSpace(name), "location") {
			return whole.String()
		}
		return response.Header.Get(strings.TrimSpace(name))
	case "cookie":
		for _, cookie := range slices.Concat(response.Cookies(), response.Request.Cookies()) {
			if cookie.Name == strings.TrimSpace(name) {
				return cookie.Value
			}
		}
		return ""
	}
	// Numbers stay as they are written, since a long id does not fit a float.
	value := jsontext.Value(body)
	for key := range strings.FieldsFuncSeq(strings.TrimPrefix(path, "$."), func(r rune) bool { return strings.ContainsRune(".[]", r) }) {
		var object map[string]jsontext.Value
		var list []jsontext.Value
		if at, err := strconv.Atoi(key); json.Unmarshal(value, &object) == nil {
			value = object[key]
		} else if err == nil && json.Unmarshal(value, &list) == nil && at >= 0 && at < len(list) {
			value = list[at]
		} else {
			return ""
		}
	}
	var text string
	if json.Unmarshal(value, &text) == nil {
		return text
	}
	return strings.TrimSpace(strings.ToValidUTF8(string(value), "?"))
}
