package har

import (
	"encoding/base64"
	"net/http"
	"strings"
	"time"

	"sightline/browser"
	"sightline/internal/base/match"
	"sightline/internal/base/scrub"
)

// Mocks answers each address as it was last answered. An entry whose body was not kept is left to the server.
func (a *Archive) Mocks(pattern string, delay time.Duration) (mocks []browser.Mock) {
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
			!match.Address(pattern, e.Request.URL) {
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
