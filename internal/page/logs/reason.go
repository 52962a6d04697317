package logs

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"

	"sightline/browser"
	"sightline/internal/base/scrub"
)

const longestReason = 300

// isByScript reports a request whose answer only a script sees, so that its reason shows nowhere in the page.
func isByScript(request browser.Request) bool {
	return request.Type == "fetch" || request.Type == "xhr"
}

// WhyFailed is the end of a failed request's line: its reason, the line that sent it, and its seq.
// It is empty for a request that no script sent.
func (r Reader) WhyFailed(ctx context.Context, request browser.Request) string {
	if !isByScript(request) {
		return ""
	}
	reason, sender := r.causeOf(ctx, request)
	if reason != "" {
		reason = ": " + reason
	}
	return fmt.Sprintf("%s%s [seq %d]", reason, r.Locate(ctx, sender).Suffix(), request.Seq)
}

// causeOf gives the browser's reason for a failure, or else the start of the server's, and the calls that sent it.
func (r Reader) causeOf(ctx context.Context, request browser.Request) (reason string, sender []browser.CallSite) {
	withBodies := request.Status >= 400
	exchange, err := r.Tab.Context().Exchange(ctx, request.Seq, withBodies)
	if err != nil {
		return "(its reason is no longer kept)", nil
	}
	if exchange.Refusal != "" {
		return scrub.Line(exchange.Refusal, longestReason), exchange.Stack
	}
	r.Credentials.Refresh()
	said := r.Credentials.hideEchoes(ServerReason(exchange.Body, exchange.Media))
	if said == "" {
		return "", exchange.Stack
	}
	return scrub.Quote(said), exchange.Stack
}

// ServerReason is the start of what the body of an error says, without the credentials in it.
func ServerReason(body []byte, mediaType string) string {
	if !utf8.Valid(body) {
		return ""
	}
	text := strings.TrimSpace(string(body))
	if mediaType == "text/html" {
		text = wordsOfHTML(text)
	}
	return scrub.Clip(scrub.Body(text), longestReason)
}

// wordsOfHTML is the start of a page's text. Frameworks put an exception's message in the title or right below it.
func wordsOfHTML(page string) string {
	unseen := []string{"script", "style", "noscript"}
	tokenizer := html.NewTokenizer(strings.NewReader(page))
	var words strings.Builder
	isShown := true
	for words.Len() < 8*longestReason {
		switch tokenizer.Next() {
		case html.ErrorToken:
			return scrub.Flatten(words.String())
		case html.StartTagToken:
			name, _ := tokenizer.TagName()
			isShown = !slices.Contains(unseen, string(name))
		case html.TextToken:
			if text := scrub.Flatten(string(tokenizer.Text())); isShown && text != "" {
				words.WriteString(text + " ")
			}
		default:
			isShown = true
		}
	}
	return scrub.Flatten(words.String())
}
