// Package scrub flattens and clips what comes from a page, and keeps secrets from leaving.
package scrub

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Flatten returns valid UTF-8 on one line, with each run of white space or control characters as one space.
func Flatten(s string) string {
	words := strings.FieldsFunc(strings.ToValidUTF8(s, "\uFFFD"), isBlank)
	return strings.Join(words, " ")
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || reorders(r) }

// Lines is Flatten for text that keeps its line ends, tabs and runs of spaces.
func Lines(s string) string {
	return strings.Map(func(r rune) rune {
		if isBlank(r) && r != '\n' && r != '\t' {
			return ' '
		}
		return r
	}, s)
}

// reorders reports a bidirectional override, which could make a line read as another.
func reorders(r rune) bool { return r >= 0x202A && r <= 0x202E || r >= 0x2066 && r <= 0x2069 }

// Clip cuts s to at most limit code points, the last of which is then an ellipsis.
// Cut text in no other way: it is by the ellipsis that a Scrubber finds a part of a secret.
func Clip(s string, limit int) string {
	if len(s) <= limit || utf8.RuneCountInString(s) <= limit {
		return s
	}
	count := 0
	for i := range s {
		count++
		if count >= limit {
			return s[:i] + "…"
		}
	}
	return s
}

// Line flattens and clips.
func Line(s string, limit int) string { return Clip(Flatten(s), limit) }

// Quote returns s as a JSON string that no reader could take for more than one line.
func Quote(s string) string { return string(AppendQuote(nil, s)) }

// AppendQuote appends Quote(s) to dst.
func AppendQuote(dst []byte, s string) []byte {
	dst = append(dst, '"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			dst = append(dst, '\\', byte(r))
		case r >= ' ' && r < 0x7f:
			dst = append(dst, byte(r))
		case r == '\n':
			dst = append(dst, `\n`...)
		case unicode.IsControl(r) || r == '\u2028' || r == '\u2029' || reorders(r):
			dst = fmt.Appendf(dst, `\u%04x`, r)
		default:
			dst = utf8.AppendRune(dst, r)
		}
	}
	return append(dst, '"')
}

// Fold is the form in which names and text are compared: letter case, runs of white space and the shape of quotes do not count.
func Fold(s string) string { return strings.ToLower(Straighten(Flatten(s))) }

var curlyQuotes = strings.NewReplacer("‘", "'", "’", "'", "‚", "'", "‛", "'", "“", `"`, "”", `"`, "„", `"`, "‟", `"`)

// Straighten makes curly quotes straight.
func Straighten(s string) string { return curlyQuotes.Replace(s) }

var plainTag = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9-]{0,59}$`)

// Tag returns a tag name that is plain. The HTML parser lets a name hold almost anything.
func Tag(name string) string {
	if !plainTag.MatchString(name) {
		return "unknown"
	}
	return name
}
