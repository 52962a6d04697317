package check

import (
	"cmp"
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"sightline/internal/base/match"
	"sightline/internal/base/scrub"
	"sightline/internal/base/weburl"
	"sightline/internal/page/drive"
	"sightline/internal/session"
)

const (
	jsonType = "application/json"
	formType = "application/x-www-form-urlencoded"
)

var formBody = regexp.MustCompile(`^[^\s=&<]+=\S*$`)

// typeOfBody guesses a content type. It is "" for no body.
func typeOfBody(body string) string {
	switch {
	case body == "":
		return ""
	case jsontext.Value(body).IsValid():
		return jsonType
	case formBody.MatchString(body):
		return formType
	}
	return "text/plain; charset=utf-8"
}

// site is the address of the check's first page or, in a check of requests alone, of the first of those.
// It is "" if that is no whole address.
func (r *run) site() string {
	first := r.URL
	if r.Page == (session.Page{}) {
		firstLoad := slices.IndexFunc(r.all, func(s Step) bool { return s.Kind().Loads })
		switch action := r.all[max(firstLoad, 0)].Action.(type) {
		case *drive.NavigateStep:
			first = action.URL
		case *HTTPStep:
			first = action.URL
		}
	}
	address, err := weburl.Resolve(first, "")
	if err != nil {
		return ""
	}
	return address
}

func (r *run) newRequest(ctx context.Context, step *HTTPStep) (*http.Request, error) {
	base := r.driver.Tab().Location().URL
	if !strings.HasPrefix(base, "http") {
		base = r.site()
	}
	address, err := weburl.Resolve(step.URL, base)
	if err != nil {
		return nil, err
	}

	body := string(step.Body)
	method := strings.ToUpper(step.Method)
	if method == "" && body != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, address, strings.NewReader(body))
	if err != nil {
		return nil, invalid("%s is not an address", scrub.Quote(scrub.URL(address)))
	}
	// A browser resolves dots in a path and encodes spaces in a query, and Go does neither.
	request.URL = request.URL.ResolveReference(request.URL)
	request.URL.RawQuery = strings.ReplaceAll(request.URL.RawQuery, " ", "%20")

	if contentType := cmp.Or(step.ContentType, typeOfBody(body)); contentType != "" {
		request.Header.Set("Content-Type", contentType)
	}
	if err := r.addCookies(ctx, request); err != nil {
		return nil, err
	}
	// The check's own headers and password are for its site alone.
	if match.SameOrigin(r.site(), address) {
		r.addOwnCredentials(request)
	}
	if password, given := request.URL.User.Password(); given {
		request.SetBasicAuth(request.URL.User.Username(), password)
	}
	setHeaders(request, step.Headers)
	return request, nil
}

func (r *run) addOwnCredentials(request *http.Request) {
	if c := r.HTTPCredentials; c != nil && (c.Origin == "" || match.SameOrigin(c.Origin, request.URL.String())) {
		request.SetBasicAuth(c.Username, c.Password)
	}
	setHeaders(request, r.Headers)
}

func setHeaders(request *http.Request, headers map[string]string) {
	for name, value := range headers {
		request.Header.Set(name, value)
	}
}

func (r *run) send(request *http.Request) (answer, error) {
	transport := &http.Transport{
		DialContext:       r.dial,
		DisableKeepAlives: true,
		TLSClientConfig:   &tls.Config{InsecureSkipVerify: r.IgnoreHTTPSErrors},
	}
	// The answer may repeat what the request has carried.
	r.driver.Credentials.NoteHeaders(request.Header)
	response, err := transport.RoundTrip(request)
	if err != nil {
		return answer{}, err
	}
	defer response.Body.Close()
	r.driver.Credentials.NoteHeaders(response.Header)
	return readAnswer(response)
}

func (r *run) dial(ctx context.Context, _, hostAndPort string) (net.Conn, error) {
	host, digits, err := net.SplitHostPort(hostAndPort)
	if err != nil {
		return nil, err
	}
	port, err := strconv.Atoi(digits)
	if err != nil {
		return nil, err
	}
	return r.driver.Context.Dial(ctx, host, port)
}
