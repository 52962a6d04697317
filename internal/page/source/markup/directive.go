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
	{"{!!", "!!}", func(string) byte { return markOutput }},
	{"{{{", "}}}", func(string) byte { return markOutput }},
	{"{{", "}}", classifyBraces},
	{"{%", "%}", classifyStatement},
	{"<%", "%>", classifyCode},
	{"<?", "?>", classifyCode},
}

func silent(string) byte { return markSilent }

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
		`^[\s=-]*(?:if|unless|case|while|for)\b[^{}]*$|(?:\bdo(?:\s*\|[^|]*\|)?|\{(?:\s*\|[^|]*\|)?|\)\s*:)[\s_-]*$`,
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
	opens, closes := codeOpens.MatchString(code), codeCloses.MatchString(code)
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
	word, length := found[1], len(found[0])
	for depth := strings.Count(found[2], "("); depth > 0 && length < len(rest); length++ {
		depth += strings.Count(rest[length:length+1], "(") - strings.Count(rest[length:length+1], ")")
	}
	switch {
	case word == "php" && found[2] == "":
		return max(length, strings.Index(rest, "@endphp")+len("@endphp")), markSilent
	case strings.HasPrefix(word, "else"), word == "empty" && found[2] == "":
		return length, markElse
	case strings.HasPrefix(word, "end"):
		return length, markClose
	case word == "section" && strings.Contains(rest[:length], ","): // with a value, it has no end
		return length, markSilent
	case strings.Contains(whole, "@end"+word):
		return length, markOpen
	case found[2] != "" || word == "csrf":
		return length, markOutput
	}
	return 0, 0 // such as Alpine's @click, or an address
}

// mask returns a template with its directives masked, and where each of those ends, by where it starts.
func mask(text string, blade bool) (masked string, ends map[int]int) {
	out := []byte(strings.Map(func(r rune) rune {
		if strings.ContainsRune(marks, r) {
			return ' '
		}
		return r
	}, text))
	if len(out) != len(text) { // not UTF-8
		return "", nil
	}
	ends = map[int]int{}
	// A delimiter that is never closed is looked for once.
	unclosed := map[string]bool{}
	for at := 0; at < len(text); at++ {
		length, mark := 0, byte(0)
		switch text[at] {
		case '{', '<':
			length, mark = directiveAt(text[at:], unclosed)
		case '@':
			if blade && (at == 0 || !isWordByte(text[at-1])) {
				length, mark = bladeAt(text[at:], text)
			}
		}
		if length == 0 {
			continue
		}
		for i := range length {
			out[at+i] = markSilent
		}
		out[at], ends[at] = mark, at+length
		at += length - 1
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
	return strings.Contains(text, "{%") || strings.Contains(text, "{{") || strings.Contains(text, "<%") ||
		strings.Contains(text, "<?php")
}
