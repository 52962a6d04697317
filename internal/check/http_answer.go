package check

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
	"golang.org/x/net/html/charset"

	"sightline/internal/base/scrub"
	"sightline/internal/base/userfile"
)

const maxAnswerBytes = 8 << 20

// answer is what an http step has got.
type answer struct {
	status int
	header http.Header
	// location is the Location header as a whole address, or "".
	location string
	// cookies are those that it sets, and sentCookies those that its request had.
	cookies, sentCookies []*http.Cookie
	text                 string
}

func readAnswer(response *http.Response) (answer, error) {
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes+1))
	if err != nil {
		return answer{}, err
	}
	if len(body) > maxAnswerBytes {
		return answer{}, fmt.Errorf("the answer is over %d MiB", maxAnswerBytes>>20)
	}
	text, err := decodeBody(body, response.Header.Get("Content-Type"))
	if err != nil {
		return answer{}, err
	}
	got := answer{
		status:      response.StatusCode,
		header:      response.Header,
		cookies:     response.Cookies(),
		sentCookies: response.Request.Cookies(),
		text:        text,
	}
	if location, err := response.Location(); err == nil {
		got.location = location.String()
	}
	return got, nil
}

func decodeBody(body []byte, contentType string) (string, error) {
	// The library guesses from the first kilobyte, and so would take JSON whose first accent comes later for Latin-1.
	encoding, _, isStated := charset.DetermineEncoding(body, contentType)
	if !isStated && utf8.Valid(body) {
		return string(body), nil
	}
	decoded, err := encoding.NewDecoder().Bytes(body)
	return strings.TrimPrefix(string(decoded), userfile.BOM), err
}

// excerpt is the start of the answer, to show with a failure.
func (a answer) excerpt() string {
	return cmp.Or(scrub.Untrusted(scrub.Body(a.text), 300), scrub.URL(a.location), "(empty)")
}

// part is a header, a cookie or a value of the JSON. It is empty for what the answer does not have.
func (a answer) part(path string) string {
	kind, name, _ := strings.Cut(path, ":")
	name = strings.TrimSpace(name)
	switch strings.ToLower(kind) {
	case "header":
		if strings.EqualFold(name, "Location") && a.location != "" {
			return a.location
		}
		return a.header.Get(name)
	case "cookie":
		return cookieValue(slices.Concat(a.cookies, a.sentCookies), name)
	}
	return valueAt(a.text, path)
}

func cookieValue(cookies []*http.Cookie, name string) string {
	for _, cookie := range cookies {
		if cookie.Name == name {
			return cookie.Value
		}
	}
	return ""
}

// valueAt takes a path such as items.0.id or $.items[0].id. Numbers stay as they are written, since a long id fits no float.
func valueAt(json, path string) string {
	if !jsontext.Value(json).IsValid(jsontext.AllowDuplicateNames(true)) {
		return ""
	}
	isSeparator := func(r rune) bool { return r == '.' || r == '[' || r == ']' }
	value := gjson.Parse(json)
	for key := range strings.FieldsFuncSeq(strings.TrimPrefix(path, "$."), isSeparator) {
		if value.Type != gjson.JSON {
			return ""
		}
		// A key such as @id or a* is only a name here, and none of gjson's own operators.
		value = value.Get(gjson.Escape(key))
	}
	if value.Type == gjson.String || value.Type == gjson.Null {
		return value.Str
	}
	return strings.TrimSpace(value.Raw)
}
