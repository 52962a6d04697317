package netlog

import (
	"strings"

	"github.com/chromedp/cdproto/network"

	"sightline/internal/base/scrub"
)

const cspReason = "the page's Content-Security-Policy does not allow this address; the console names the directive"

// corsReason says what the server must change for the page to get its answer.
func corsReason(status *network.CorsErrorStatus, sent []Header) string {
	origin := "the page's origin"
	for _, header := range sent {
		if strings.EqualFold(header.Name, "Origin") {
			origin = header.Value
		}
	}
	answer := "the answer"
	kind, isPreflight := strings.CutPrefix(string(status.CorsError), "Preflight")
	if isPreflight {
		answer = "the answer to its OPTIONS preflight"
	}
	value := scrub.Quote(scrub.Clip(status.FailedParameter, 100))

	switch kind {
	case "MissingAllowOriginHeader":
		return answer + " has no Access-Control-Allow-Origin header; the server must allow " + origin
	case "AllowOriginMismatch":
		return answer + " allows the origin " + value + ", and not " + origin
	case "WildcardOriginNotAllowed":
		return "the request has credentials, so Access-Control-Allow-Origin must name " + origin + " in place of *"
	case "InvalidAllowCredentials":
		return "the request has credentials, and " + answer + " lacks Access-Control-Allow-Credentials: true"
	case "MultipleAllowOriginValues":
		return answer + " has several values in Access-Control-Allow-Origin"
	case "InvalidStatus":
		return answer + " has an error status"
	case "DisallowedRedirect":
		return answer + " is a redirect"
	case "MethodDisallowedByPreflightResponse":
		return "Access-Control-Allow-Methods does not list " + value
	case "HeaderDisallowedByPreflightResponse":
		return "Access-Control-Allow-Headers does not list " + value
	default:
		return "CORS refused it: " + string(status.CorsError)
	}
}
