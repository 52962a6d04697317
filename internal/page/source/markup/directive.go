package markup

import (
	"regexp"
	"strings"
)

// A template's directives are masked with bytes of the same length, so that what is left can be read as HTML.
// The first byte of a mask says what the directive does.
const (
	markOutput = '\x01' // writes something, as {{ name }} and an include do
	markOpen   = '\x02' // opens a condition, a loop or a block
	markElse   = '\x03'
	markClose  = '\x04'
	markSilent = '\x05' // writes nothing; also fills the rest of each mask
	marks      = "\x01\x02\x03\x04\x05"
)

// delimiters are those of Django, Jinja, Twig, Liquid, Go, Handlebars, Blade, ERB, EJS and PHP. The longer come first.
var delimiters = []struct {
	open, close string
	classify    func(code string) byte
}{
	{"{% comment", "endcomment %}", silent},
	{"{{--", "--}}", silent},
	{"{{!--", "--}}", silent},
	{"{{/*", "*/", silent},
	{"{{- /*", "*/", silent},
	{"{#", "#}", silent},
	{"<%#", "%>", silent},
	{"{!!", "!!}", output},
	{"{{{", "}}}", output},
	{"{{", "}}", classifyBraces},
	{"{%", "%}", classifyStatement},
	{"<%", "%>", classifyCode},
	{"<?", "?>", classifyCode},
}

func silent(string) byte { return markSilent }
func output(string) byte { return markOutput }

var (
	firstWord  = regexp.MustCompile(`^[\s~+-]*([#/^]?\w*)`)
	elseWord   = regexp.MustCompile(`^(?:else|elif|elsif|elseif|empty|when|\^)$`)
	openWord   = regexp.MustCompile(`^(?:if|ifequal|ifnotequal|ifchanged|unless|case|for|macro|block|call|embed)$`)
	silentWord = regexp.MustCompile(
		`^(?:end\w*|load|set|assign|extends|import|from|use|with|autoescape|spaceless|apply|filter|blocktrans\w*)$`,
	)
	goOpenWord = regexp.MustCompile(`^(?:if|range|with|block|define|#\w*|\^\w+)$`)
	assignment = regexp.MustCompile(`^[\s-]*\$\w+\s*:?=`)
	codeOpens  = regexp.MustCompile(
		`^[\s=-]*(?:if|unless|case|while|for)\b[^{}]*$` + // Ruby's keywords
			// "do |x|", "{", or PHP's "if (…):"
			`|(?:\bdo(?:\s*\|[^|]*\|)?|\{(?:\s*\|[^|]*\|)?|\)\s*:)[\s_-]*$`,
	)
	codeCloses = regexp.MustCompile(`^[\s_-]*(?:end(?:if|for|foreach|while)?\b|\})`)
	codeWrites = regexp.MustCompile(`^[=-]\s*\S|\b(?:echo|print|include|require)`)
)

// classifyStatement reads {% … %}.
func classifyStatement(code string) byte {
	word := firstWord.FindStringSubmatch(code)[1]
	switch {
	case elseWord.MatchString(word):
		return markElse
	case openWord.MatchString(word):
		return markOpen
	case strings.HasPrefix(word, "end") && openWord.MatchString(word[3:]):
		return markClose
	case silentWord.MatchString(word):
		return markSilent
	}
	return markOutput
}

// classifyBraces reads {{ … }}.
func classifyBraces(code string) byte {
	word := firstWord.FindStringSubmatch(code)[1]
	switch {
	case word == "else" || word == "^":
		return markElse
	case goOpenWord.MatchString(word) && !strings.Contains(code, word+"."):
		return markOpen
	case word == "end" || strings.HasPrefix(word, "/"):
		return markClose
	case assignment.MatchString(code):
		return markSilent
	}
	return markOutput
}

// classifyCode reads Ruby, JavaScript or PHP.
func classifyCode(code string) byte {
	code = strings.TrimPrefix(code, "php")
	opens := codeOpens.MatchString(code)
	closes := codeCloses.MatchString(code)

	switch {
	case opens && closes, elseWord.MatchString(firstWord.FindStringSubmatch(code)[1]):
		return markElse
	case opens:
		return markOpen
	case closes:
		return markClose
	case codeWrites.MatchString(code):
		return markOutput
	}
	return markSilent
}

var bladeDirective = regexp.MustCompile(`^@([a-zA-Z]+)( ?\()?`)

// bladeAt reads a directive such as @if (…) at the start of rest. Its length is 0 if there is none.
func bladeAt(rest, whole string) (length int, mark byte) {
	found := bladeDirective.FindStringSubmatch(rest[:min(len(rest), 60)])
	if found == nil {
		return 0, 0
	}
	word := found[1]
	hasArguments := found[2] != ""
	length = len(found[0])
	if hasArguments {
		length += lengthToClosing(rest[length:])
	}

	switch {
	case word == "php" && !hasArguments:
		if _, after, closed := strings.Cut(rest, "@endphp"); closed {
			length = len(rest) - len(after)
		}
		return length, markSilent
	case strings.HasPrefix(word, "else"), word == "empty" && !hasArguments:
		return length, markElse
	case strings.HasPrefix(word, "end"):
		return length, markClose
	case word == "section" && strings.Contains(rest[:length], ","): // with a value, it has no end
		return length, markSilent
	case strings.Contains(whole, "@end"+word):
		return length, markOpen
	case hasArguments || word == "csrf":
		return length, markOutput
	}
	return 0, 0 // such as Alpine's @click, or an address
}

// lengthToClosing measures code that follows an opening bracket, through the bracket that closes that.
func lengthToClosing(code string) int {
	depth := 1
	for i := range len(code) {
		switch code[i] {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			return i + 1
		}
	}
	return len(code)
}

// mask returns a template with its directives masked, and where each of those ends, by where it starts.
func mask(text string, blade bool) (masked string, ends map[int]int) {
	out := []byte(text)
	ends = map[int]int{}
	// A delimiter that is never closed is looked for once.
	unclosed := map[string]bool{}

	for at := 0; at < len(text); {
		var length int
		var mark byte
		switch c := text[at]; {
		case c == '{' || c == '<':
			length, mark = directiveAt(text[at:], unclosed)
		case c == '@' && blade && !followsWord(text, at):
			length, mark = bladeAt(text[at:], text)
		case c >= markOutput && c <= markSilent:
			out[at] = ' ' // the file's own control character must not pass for a mark
		}
		if length == 0 {
			at++
			continue
		}

		out[at] = mark
		for i := 1; i < length; i++ {
			out[at+i] = markSilent
		}
		ends[at] = at + length
		at += length
	}
	return string(out), ends
}

func directiveAt(rest string, unclosed map[string]bool) (length int, mark byte) {
	for _, d := range delimiters {
		if !strings.HasPrefix(rest, d.open) || unclosed[d.close] {
			continue
		}
		code, after, closed := strings.Cut(rest[len(d.open):], d.close)
		if !closed {
			unclosed[d.close] = true
			continue
		}
		if d.close == "*/" {
			_, after, _ = strings.Cut(after, "}}")
		}
		return len(rest) - len(after), d.classify(code)
	}
	return 0, 0
}

// HasDirectives reports a text that a server would fill in before it sends it.
func HasDirectives(text string) bool {
	for _, opening := range []string{"{%", "{{", "<%", "<?php"} {
		if strings.Contains(text, opening) {
			return true
		}
	}
	return false
}
