package har

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"sightline/browser"
	"sightline/internal/base/scrub"
)

// hasAnswer is false for a request that failed, and for one that the cache answered with a body which was not kept.
func (e entry) hasAnswer() bool {
	status, content := e.Response.Status, e.Response.Content
	if status < http.StatusOK || http.StatusText(status) == "" || e.Request.Method == http.MethodOptions {
		return false
	}
	isRedirect := e.Response.location() != "" && status != http.StatusNotModified && status/100 == 3
	if content.Text != "" || isRedirect || status == http.StatusNoContent || e.Request.Method == http.MethodHead {
		return true
	}
	statedLength := cmp.Or(headerOf(e.Response.Headers, "Content-Length"), "0")
	return status != http.StatusNotModified && content.Size <= 0 && content.Comment == "" && statedLength == "0"
}

func (r response) location() string { return cmp.Or(headerOf(r.Headers, "Location"), r.RedirectURL) }

// answer is the recorded response as a mock.
func (r response) answer() (browser.Mock, error) {
	mock := browser.Mock{
		Status:      r.Status,
		Body:        r.Content.Text,
		ContentType: scrub.Flatten(cmp.Or(headerOf(r.Headers, "Content-Type"), r.Content.MimeType)),
		Location:    scrub.Flatten(r.location()),
		Headers:     replayedHeaders(r.Headers),
	}
	if mock.Status == http.StatusNotModified {
		mock.Status = http.StatusOK // the session has no cache to take the body from
	}
	if r.Content.Encoding != "base64" {
		mock.ContentType = asUTF8(mock.ContentType)
		return mock, nil
	}
	body, err := base64.StdEncoding.DecodeString(r.Content.Text)
	if err != nil {
		return browser.Mock{}, fmt.Errorf("its body is not the base64 that it says it is: %w", err)
	}
	mock.Body = string(body)
	return mock, nil
}

// asUTF8 corrects the charset of a body that is given as text. The format has that transcoded from the server's.
func asUTF8(contentType string) string {
	mediaType, parameters, err := mime.ParseMediaType(contentType)
	if err != nil || parameters["charset"] == "" && !strings.HasPrefix(mediaType, "text/") {
		return contentType
	}
	parameters["charset"] = "utf-8"
	return mime.FormatMediaType(mediaType, parameters)
}

// unreplayedHeaders tell how the body once travelled, or are ones that every mock sets itself.
var unreplayedHeaders = []string{
	"content-length", "content-encoding", "transfer-encoding", "connection", "keep-alive", "alt-svc",
	"content-type", "location", "cache-control", "access-control-allow-origin", "access-control-allow-credentials",
}

func replayedHeaders(recorded []browser.Header) []browser.Header {
	var headers []browser.Header
	for _, header := range recorded {
		if !httpguts.ValidHeaderFieldName(header.Name) ||
			slices.Contains(unreplayedHeaders, strings.ToLower(header.Name)) {
			continue
		}
		// Chromium gives the values of a repeated header as lines.
		for value := range strings.SplitSeq(header.Value, "\n") {
			if value != scrub.Redacted && httpguts.ValidHeaderFieldValue(value) {
				headers = append(headers, browser.Header{Name: header.Name, Value: value})
			}
		}
	}
	return headers
}

// meaning also reports whether the recording has all of the body.
func (r request) meaning() (asked meaning, hasBody bool) {
	posted := r.Posted
	if posted == nil {
		return meaningOf(r.URL, "", ""), r.BodySize <= 0
	}
	if posted.Text != "" || len(posted.Params) == 0 {
		return meaningOf(r.URL, posted.MimeType, posted.Text), posted.Comment == "" && posted.Text != ""
	}
	form := url.Values{}
	for _, parameter := range posted.Params {
		form.Add(parameter.Name, parameter.Value)
	}
	return meaningOf(r.URL, "application/x-www-form-urlencoded", form.Encode()), true
}
