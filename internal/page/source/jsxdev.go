package source

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"sightline/browser"
)

var sourceArgument = regexp.MustCompile(`lineNumber: (\d+),\s*columnNumber: (\d+)\s*\},\s*[\w ]+$`)

// compiledClaim reads the position that a development build passes to jsxDEV.
// It serves webpack's modes whose maps lack columns or are absent.
func (s *Subject) compiledClaim(frame browser.CallSite) (claim, bool) {
	if s.hints.Framework != "react" || s.named == nil {
		return claim{}, false
	}
	text, offset, ok := s.generated(frame)
	if !ok || !strings.HasSuffix(text[:offset], "jsxDEV)") {
		return claim{}, false
	}

	arguments := parenthesized(text[offset:])
	position := sourceArgument.FindStringSubmatch(arguments[max(0, len(arguments)-200):])
	// SWC writes the file among the arguments, and Babel once above.
	name := cmp.Or(lastStringAfter(arguments, `fileName: "`), lastStringAfter(text[:offset], `_jsxFileName = "`))
	if position == nil || name == "" {
		return claim{}, false
	}

	line, lineErr := strconv.Atoi(position[1])
	column, columnErr := strconv.Atoi(position[2])
	return claim{File: name, Line: line, Column: column}, lineErr == nil && columnErr == nil
}

// lastStringAfter is what follows the last opening in some code, up to a double quote.
func lastStringAfter(code, opening string) string {
	at := strings.LastIndex(code, opening)
	if at < 0 {
		return ""
	}
	text, _, _ := strings.Cut(code[at+len(opening):], `"`)
	return text
}

// parenthesized returns the code up to the bracket that closes its first one.
func parenthesized(code string) string {
	depth := 0
	var quote byte

	for i := 0; i < len(code); i++ {
		switch c := code[i]; {
		case c == '\\':
			i++
		case quote != 0:
			if c == quote || c == '\n' && quote != '`' {
				quote = 0
			}
		case c == '"' || c == '\'' || c == '`':
			quote = c
		case c == '(':
			depth++
		case c == ')':
			depth--
			if depth == 0 {
				return code[:i]
			}
		}
	}
	return ""
}
