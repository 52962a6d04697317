package scrub

import (
	"net/url"
	"strings"
)

// Redacted stands for a value that its name or its shape gives away as a credential.
const Redacted = "[redacted]"

const (
	longestName = 64
	// A value may be an address itself, with credentials of its own. They are looked for this deep.
	deepestNesting = 2
)

// parameter is a name=value of a query, a fragment or a form.
type parameter struct {
	name  string
	value span
}

// parametersIn finds the parameters of all the addresses in a text, whether they are absolute or not.
func parametersIn(text string) []parameter {
	var found []parameter
	for at := 0; ; {
		offset := strings.IndexByte(text[at:], '=')
		if offset < 0 {
			return found
		}
		equals := at + offset
		at = equals + 1
		name, ok := nameBefore(text, equals)
		if !ok {
			continue
		}
		end := endOfValue(text, at)
		found = append(found, parameter{name: name, value: span{at, end}})
		at = end
	}
}

func nameBefore(text string, equals int) (name string, ok bool) {
	start := equals
	for start > 0 && equals-start < longestName && isInName(text[start-1]) {
		start--
	}
	// JSON may write & as an escape.
	isAfterSeparator := start > 0 && strings.IndexByte("?&#;", text[start-1]) >= 0 ||
		start > 0 && strings.HasPrefix(text[start-1:], `\u0026`)
	if start == equals || !isAfterSeparator {
		return "", false
	}
	return unescaped(strings.TrimPrefix(text[start:equals], "u0026")), true
}

func isInName(b byte) bool { return isAlphanumeric(b) || strings.IndexByte("_-.[]%", b) >= 0 }

// endOfValue is where a parameter's value ends. A ? ends it too, since what follows is an inner address's query.
func endOfValue(text string, start int) int {
	length := strings.IndexAny(text[start:], "&#?\"'`<>\\ \t\r\n")
	if length < 0 {
		length = len(text) - start
	}
	value := text[start : start+length]
	if strings.HasSuffix(value, Hidden) {
		return start + length
	}
	// The sentence that the address stands in keeps its punctuation.
	return start + len(strings.TrimRight(value, ".,;:)"))
}

// unescaped decodes a part of a query. One that is not well formed stays as it is.
func unescaped(text string) string {
	decoded, err := url.QueryUnescape(text)
	if err != nil {
		return text
	}
	return decoded
}

// isPlaceholder reports a value that only stands for another: a check's variable, a pattern, or what scrubbing left.
func isPlaceholder(value string) bool {
	isSavedValue := strings.HasPrefix(value, "__") && strings.HasSuffix(value, "__")
	isLeftOver := value == Redacted || value == Hidden || value == ellipsis
	return value == "" || value == "*" || strings.HasPrefix(value, "${") || isSavedValue || isLeftOver
}

func (p parameter) holdsCredential(text string, depth int) bool {
	value := p.value.of(text)
	if isPlaceholder(value) {
		return false
	}
	if IsCredential(p.name, value) || isKnownToken(value) {
		return true
	}
	inner := unescaped(value)
	if inner == value || depth == deepestNesting {
		return false
	}
	for _, nested := range parametersIn(inner) {
		if nested.holdsCredential(inner, depth+1) {
			return true
		}
	}
	return false
}

// addressCredentials finds the values of credentials' parameters, and the passwords before hosts.
func addressCredentials(text string) []span {
	found := passwordsBeforeHosts(text)
	for _, p := range parametersIn(text) {
		if p.holdsCredential(text, 0) {
			found = append(found, p.value)
		}
	}
	return found
}

// passwordsBeforeHosts finds each password in the form scheme://user:password@host.
func passwordsBeforeHosts(text string) []span {
	var found []span
	for at := 0; ; {
		offset := strings.Index(text[at:], "://")
		if offset < 0 {
			return found
		}
		at += offset + len("://")
		authority := text[at:]
		if end := strings.IndexAny(authority, "/?#\"'<>\\ \t\r\n"); end >= 0 {
			authority = authority[:end]
		}
		colon := strings.IndexByte(authority, ':')
		atSign := strings.LastIndexByte(authority, '@')
		if colon >= 0 && colon < atSign && !isPlaceholder(authority[colon+1:atSign]) {
			found = append(found, span{at + colon + 1, at + atSign})
		}
	}
}

// Credentials redacts the credentials in all the addresses of a text, and leaves the rest of them as it is.
func Credentials(text string) string {
	return replaceSpans(text, addressCredentials(text), func(span) string { return Redacted })
}

// ReplaceCredentials puts what a function gives in the place of each credential in the parameters of a text's addresses.
// The function gets the value as it is written there.
func ReplaceCredentials(text string, replacement func(name, value string) string) string {
	var found []span
	names := map[span]string{}
	for _, p := range parametersIn(text) {
		if p.holdsCredential(text, 0) {
			found = append(found, p.value)
			names[p.value] = p.name
		}
	}
	return replaceSpans(text, found, func(s span) string { return replacement(names[s], s.of(text)) })
}

// CredentialsOfAddress gives the values of the parameters that are credentials themselves, decoded.
func CredentialsOfAddress(address string) []string {
	var values []string
	for _, p := range parametersIn(address) {
		value := p.value.of(address)
		if !isPlaceholder(value) && IsCredentialName(p.name) {
			values = append(values, unescaped(value))
		}
	}
	return values
}
