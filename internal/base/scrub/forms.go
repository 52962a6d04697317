package scrub

import (
	"encoding/base64"
	"fmt"
	"html"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	// A shorter value would match ordinary text all the time.
	shortestSecret = 4
	// From this length on, a match inside a longer word is no accident, unless the value is a word itself.
	shortestUnmistakable = 8
)

func isWord(value string) bool {
	return !strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) })
}

// isUnmistakable reports a value that no text holds by chance.
func isUnmistakable(value string) bool { return len(value) >= shortestUnmistakable && !isWord(value) }

// Each of these turns Go's query escaping into another program's.
var (
	likeEncodeURIComponent = strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*")
	likeSubmittedForm      = strings.NewReplacer("%2A", "*", "~", "%7E")
)

// likeHTMLSafeJSON escapes as Go's JSON does, and so Rails's.
var likeHTMLSafeJSON = strings.NewReplacer("<", `\u003c`, ">", `\u003e`, "&", `\u0026`)

// formsOf lists the ways in which a page, a server or a reply may write a value.
func formsOf(value string) []pattern {
	query := url.QueryEscape(value)
	forms := []string{
		query,
		likeEncodeURIComponent.Replace(query),
		likeSubmittedForm.Replace(query),
		likeAddressBar(value),
		html.EscapeString(value),
	}

	inJSON := escaped(value)
	inASCII := withoutUnicode(inJSON)
	inPHP := strings.ReplaceAll(inASCII, "/", `\/`)
	written := []string{
		value, Flatten(value), strings.ToLower(value), strings.ToUpper(value),
		inJSON, inASCII, inPHP, likeHTMLSafeJSON.Replace(inJSON),
	}
	for _, form := range written {
		// A server may put what it was sent into a string of its own JSON, and a reply's text quotes that once more.
		forms = append(forms, form, escaped(form), escaped(escaped(form)))
	}
	if len(value) >= shortestUnmistakable {
		forms = append(forms, base64.StdEncoding.EncodeToString([]byte(value)))
	}

	slices.Sort(forms)
	var patterns []pattern
	for _, form := range slices.Compact(forms) {
		if len(form) >= shortestSecret {
			patterns = append(patterns, pattern{text: form, anywhere: isUnmistakable(form)})
		}
	}
	return patterns
}

// escaped is Quote without the quotes.
func escaped(text string) string {
	quoted := Quote(text)
	return quoted[1 : len(quoted)-1]
}

// likeAddressBar encodes what a browser does in a query that a script has put together with no escaping.
func likeAddressBar(value string) string {
	var out strings.Builder
	for _, b := range []byte(value) {
		if b <= ' ' || b > '~' || strings.IndexByte(`"'<>`, b) >= 0 {
			fmt.Fprintf(&out, "%%%02X", b)
		} else {
			out.WriteByte(b)
		}
	}
	return out.String()
}

// withoutUnicode escapes all but ASCII, as Python's JSON does.
func withoutUnicode(text string) string {
	var out strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		if unit < utf8.RuneSelf {
			out.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}
