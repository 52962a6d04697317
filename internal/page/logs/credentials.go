package logs

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"sightline/browser"
	"sightline/internal/base/scrub"
)

// Credentials learns the credentials that a session's requests carry, since a page or a server may repeat them
// under any name. It is safe for concurrent use.
type Credentials struct {
	context *browser.Context
	// secrets are the session's. They get what is surely a credential, which is then hidden in every reply.
	secrets *scrub.Secrets
	// echoes are the other cookies, and the caller's own headers. A page may well show those, but no request does.
	echoes scrub.Secrets

	mu sync.Mutex
	// ownHeaders are the names of the caller's own headers, in lower case.
	ownHeaders []string
	// lastSeq is the newest request that has been read, and unanswered are those that must be read again.
	lastSeq    int
	unanswered []int
}

// WatchCredentials keeps a session's secrets up to date with its requests.
func WatchCredentials(c *browser.Context, secrets *scrub.Secrets) *Credentials {
	credentials := &Credentials{context: c, secrets: secrets}
	secrets.Refresh = credentials.Refresh
	return credentials
}

// NoteOwnHeaders is told of the headers that the caller has the session send. They are most often credentials.
func (c *Credentials) NoteOwnHeaders(headers map[string]string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for name, value := range headers {
		c.ownHeaders = append(c.ownHeaders, strings.ToLower(name))
		c.echoes.Overhear(value)
		if scrub.IsCredentialHeader(name) || scrub.LooksGenerated(value) {
			c.secrets.Overhear(value)
		}
		c.learnHeader(browser.Header{Name: name, Value: value})
	}
}

// NoteHeaders is told of the headers of a request, or of its answer, that did not go through the browser.
func (c *Credentials) NoteHeaders(headers http.Header) {
	for name, values := range headers {
		c.learnHeader(browser.Header{Name: name, Value: strings.Join(values, "\n")})
	}
}

// NoteLogin is told of a saved login that the session begins with.
func (c *Credentials) NoteLogin(state browser.StorageState) {
	for _, cookie := range state.Cookies {
		c.NoteCookie(cookie.Name, cookie.Value, cookie.HTTPOnly)
	}
	for _, origin := range state.Origins {
		for _, item := range origin.LocalStorage {
			c.NoteStored(item.Name, item.Value)
		}
	}
}

// NoteStored is told of an item of local or session storage.
func (c *Credentials) NoteStored(key, value string) {
	if scrub.IsCredential(key, value) {
		c.secrets.Overhear(value)
	}
	c.learnBody(value)
}

// NoteCookie is told of a cookie.
func (c *Credentials) NoteCookie(name, value string, httpOnly bool) {
	value = strings.Trim(value, `"`)
	forms := []string{value}
	if decoded, err := url.PathUnescape(value); err == nil {
		forms = append(forms, decoded)
	}
	if scrub.IsCredential(name, value) || httpOnly && scrub.LooksGenerated(value) {
		c.secrets.Overhear(forms...)
		return
	}
	// What is shorter, or has these in it, is a setting: a date, a time zone, a path or an e-mail address.
	const shortestOpaque = 12
	if len(value) >= shortestOpaque && !strings.ContainsAny(value, "/@ ") {
		c.echoes.Overhear(forms...)
	}
}

// Refresh reads the requests that have been made or answered since its last call.
func (c *Credentials) Refresh() {
	c.mu.Lock()
	defer c.mu.Unlock()
	requests, total := c.context.Requests()
	var unanswered []int
	for _, request := range requests {
		if request.Seq <= c.lastSeq && !slices.Contains(c.unanswered, request.Seq) {
			continue
		}
		if request.Pending && request.Status == 0 {
			unanswered = append(unanswered, request.Seq)
		}
		// With no bodies this asks nothing of the browser. It fails only for a request that has left the log.
		if exchange, err := c.context.Exchange(context.Background(), request.Seq, false); err == nil {
			c.learn(exchange)
		}
	}
	c.lastSeq, c.unanswered = total, unanswered
}

func (c *Credentials) learn(exchange browser.Exchange) {
	c.secrets.Overhear(scrub.CredentialsOfAddress(exchange.URL)...)
	for _, header := range slices.Concat(exchange.Sent, exchange.Received) {
		c.learnHeader(header)
	}
	c.learnBody(string(exchange.Posted))
	if !IsCode(exchange.Request) {
		c.learnBody(string(exchange.Body))
	}
}

func (c *Credentials) learnHeader(header browser.Header) {
	switch strings.ToLower(header.Name) {
	case "cookie":
		for pair := range strings.SplitSeq(header.Value, ";") {
			name, value, _ := strings.Cut(strings.TrimSpace(pair), "=")
			c.NoteCookie(name, value, false)
		}
	case "set-cookie":
		for line := range strings.Lines(header.Value) {
			pair, attributes, _ := strings.Cut(strings.TrimSpace(line), ";")
			name, value, _ := strings.Cut(pair, "=")
			c.NoteCookie(name, value, strings.Contains(strings.ToLower(attributes), "httponly"))
		}
	case "authorization", "proxy-authorization":
		afterScheme := header.Value[strings.LastIndexByte(header.Value, ' ')+1:]
		c.secrets.Overhear(afterScheme)
	default:
		if scrub.LooksGenerated(header.Value) && scrub.IsCredentialName(header.Name) {
			c.secrets.Overhear(header.Value)
		}
	}
}

// learnBody takes only what looks generated, since a member such as "signature" may as well hold a person's words.
func (c *Credentials) learnBody(body string) {
	for _, value := range scrub.CredentialsOfBody(body) {
		if scrub.LooksGenerated(value) {
			c.echoes.Overhear(value)
		}
	}
}

func (c *Credentials) hideEchoes(text string) string { return c.echoes.Hide(text) }

// IsCode reports a request for a script or a style sheet, in which a name such as "token" marks no credential.
func IsCode(request browser.Request) bool {
	return request.Type == "script" || request.Type == "stylesheet"
}

// Redact takes out of requests what only their structure gives away: cookies, and credentials by their names.
// The session's secrets are left for the Scrubber.
func (c *Credentials) Redact(exchanges []browser.Exchange) []browser.Exchange {
	c.Refresh()
	for _, exchange := range exchanges {
		c.learn(exchange)
	}
	redacted := make([]browser.Exchange, len(exchanges))
	for i, exchange := range exchanges {
		redacted[i] = c.redactOne(exchange)
	}
	return redacted
}

func (c *Credentials) redactOne(exchange browser.Exchange) browser.Exchange {
	exchange.URL = c.hideEchoes(scrub.Request(exchange.URL))
	exchange.Sent = c.redactHeaders(exchange.Sent)
	exchange.Received = c.redactHeaders(exchange.Received)
	exchange.Posted = c.redactBody(exchange.Posted)
	if IsCode(exchange.Request) {
		exchange.Body = []byte(c.hideEchoes(string(exchange.Body)))
	} else {
		exchange.Body = c.redactBody(exchange.Body)
	}
	exchange.Messages = slices.Clone(exchange.Messages)
	for i, message := range exchange.Messages {
		exchange.Messages[i].Data = c.hideEchoes(scrub.Body(message.Data))
	}
	return exchange
}

func (c *Credentials) redactHeaders(headers []browser.Header) []browser.Header {
	c.mu.Lock()
	defer c.mu.Unlock()
	redacted := slices.Clone(headers)
	for i, header := range headers {
		// HTTP/2 sends every name in lower case, however the caller wrote it.
		if slices.Contains(c.ownHeaders, strings.ToLower(header.Name)) {
			redacted[i].Value = scrub.Redacted
		} else {
			redacted[i].Value = c.hideEchoes(scrub.Header(header.Name, header.Value))
		}
	}
	return redacted
}

func (c *Credentials) redactBody(body []byte) []byte {
	if !utf8.Valid(body) {
		return body
	}
	return []byte(c.hideEchoes(scrub.Body(string(body))))
}
