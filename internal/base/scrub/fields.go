package scrub

import (
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
)

// credentialHeaderParts are in the names of the headers that carry credentials.
var credentialHeaderParts = []string{
	"cookie",
	"token",
	"secret",
	"apikey",
	"csrf",
	"xsrf",
	"signature",
	"session",
	"xauth",
}

// IsCredentialHeader reports the name of a header that carries a credential.
func IsCredentialHeader(name string) bool {
	plain := plainName(name)
	if strings.HasPrefix(plain, "accesscontrol") {
		return false // these only speak of credentials
	}
	for _, part := range credentialHeaderParts {
		if strings.Contains(plain, part) {
			return true
		}
	}
	return IsCredentialName(name)
}

// Header redacts the value of a header that carries a credential, and the credentials in any other.
func Header(name, value string) string {
	switch {
	case IsCredentialHeader(name):
		return Redacted
	case name == ":path" || strings.EqualFold(name, "Location"):
		return Request(value) // these may be relative
	}
	return withoutKnownTokens(absoluteAddress.ReplaceAllStringFunc(value, Request))
}

// Body redacts known tokens, and whatever JSON or a form holds under the name of a credential.
// The text need not be whole, or valid: it may be cut short, or have JSON in the midst of something else.
func Body(text string) string {
	redacted := replaceSpans(text, fieldCredentials(text), func(s span) string {
		if isBareNumber(text, s) {
			return `"` + Redacted + `"`
		}
		return Redacted
	})
	return withoutKnownTokens(Credentials(redacted))
}

// CredentialsOfBody gives the values that Body redacts for their names.
func CredentialsOfBody(text string) []string {
	var values []string
	for _, s := range fieldCredentials(text) {
		value := s.of(text)
		var decoded string
		if json.Unmarshal([]byte(`"`+value+`"`), &decoded) == nil {
			value = decoded
		}
		values = append(values, value)
	}
	return values
}

// isBareNumber tells a number of JSON from a string's content or a form's value.
func isBareNumber(text string, s span) bool {
	before := strings.TrimRight(text[:s.from], " \t\r\n")
	return strings.HasSuffix(before, ":") || strings.HasSuffix(before, ",") || strings.HasSuffix(before, "[")
}

func fieldCredentials(text string) []span {
	found := memberCredentials(text)
	found = append(found, formCredentials(text)...)
	return append(found, partCredentials(text)...)
}

// formCredentials reads a text as a submitted form, whose first field has no separator before it.
func formCredentials(text string) []span {
	var found []span
	if strings.ContainsAny(text, "\"\n") {
		return nil
	}
	start := 0
	for field := range strings.SplitSeq(text, "&") {
		name, value, _ := strings.Cut(field, "=")
		if len(name) <= longestName && !isPlaceholder(value) && IsCredential(unescaped(name), value) {
			found = append(found, span{start + len(name) + 1, start + len(field)})
		}
		start += len(field) + 1
	}
	return found
}

var multipartField = regexp.MustCompile(`name="([^"\r\n]{1,64})"\r\n\r\n([^\r]+)`)

func partCredentials(text string) []span {
	var found []span
	for _, at := range multipartField.FindAllStringSubmatchIndex(text, -1) {
		name, value := span{at[2], at[3]}, span{at[4], at[5]}
		if IsCredentialName(name.of(text)) {
			found = append(found, value)
		}
	}
	return found
}

// memberCredentials finds every string and number of JSON under the name of a credential, however deep.
func memberCredentials(text string) []span {
	var found []span
	for at := 0; at < len(text); at++ {
		if text[at] != ':' {
			continue
		}
		name, isInString := memberNameBefore(text[:at])
		if !IsCredentialName(name) {
			continue
		}
		start := len(text) - len(strings.TrimLeft(text[at+1:], " \t\r\n"))
		var leaves []span
		end := start
		switch {
		case isInString:
			leaves, end = escapedStringAt(text, start)
		case !isCount(name, text[start:]):
			leaves, end = leavesOfValue(text, start)
		}
		found = append(found, leaves...)
		at = end - 1
	}
	return found
}

// memberNameBefore is the quoted name that a text ends with, or "". isInString marks JSON inside a string of other JSON.
func memberNameBefore(text string) (name string, isInString bool) {
	tail := strings.TrimRight(text[max(0, len(text)-longestName):], " \t")
	tail, isQuoted := strings.CutSuffix(tail, `"`)
	opening := strings.LastIndexByte(tail, '"')
	if !isQuoted || opening < 0 {
		return "", false
	}
	return strings.CutSuffix(tail[opening+1:], `\`)
}

// isCount reports a member such as "max_tokens": 100.
func isCount(name, value string) bool {
	return strings.HasSuffix(plainName(name), "tokens") && value != "" && isDigit(value[0])
}

// escapedStringAt gives the content of a string whose quotes are escaped, if there is one, and where that ends.
func escapedStringAt(text string, start int) (leaves []span, end int) {
	const quote = `\"`
	if !strings.HasPrefix(text[start:], quote) {
		return nil, start
	}
	start += len(quote)
	// A quote of the inner string has two more backslashes than the one that ends it.
	end = start
	for end < len(text) && text[end] != '"' && !strings.HasPrefix(text[end:], quote) {
		switch {
		case strings.HasPrefix(text[end:], `\\\"`) || strings.HasPrefix(text[end:], `\\\\`):
			end += 4
		case text[end] == '\\':
			end += 2
		default:
			end++
		}
	}
	end = min(end, len(text))
	if end == start {
		return nil, end
	}
	return []span{{start, end}}, end
}

// leavesOfValue gives the contents of the strings, and the numbers, of the JSON value at an offset, and where that ends.
// Names are no leaves.
func leavesOfValue(text string, start int) (leaves []span, end int) {
	depth, at := 0, start
	for at < len(text) {
		var leaf span
		switch b := text[at]; {
		case b == '{' || b == '[':
			depth++
			at++
		case b == '}' || b == ']':
			depth--
			at++
		case b == '"':
			leaf = span{at + 1, endOfString(text, at+1)}
			at = min(leaf.to+1, len(text))
		case isDigit(b) || b == '-':
			leaf = span{at, len(text) - len(strings.TrimLeft(text[at:], "0123456789+-.eE"))}
			at = leaf.to
		default:
			at++
		}

		if leaf.to > leaf.from && (depth == 0 || !startsWithColon(text[at:])) {
			leaves = append(leaves, leaf)
		}
		if depth <= 0 {
			break
		}
	}
	return leaves, at
}

func startsWithColon(text string) bool {
	return strings.HasPrefix(strings.TrimLeft(text, " \t\r\n"), ":")
}

// endOfString is the offset of a string's closing quote, or the end of a text that was cut short.
func endOfString(text string, start int) int {
	for at := start; at < len(text); at++ {
		switch text[at] {
		case '\\':
			at++
		case '"':
			return at
		}
	}
	return len(text)
}
