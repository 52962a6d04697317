package drive

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"sightline/internal/base/scrub"
)

// asYAML writes a field on each line, and so each step.
func asYAML(check jsontext.Value) string {
	var out strings.Builder
	decoder := jsontext.NewDecoder(bytes.NewReader(check))
	for _, _ = decoder.ReadToken(); decoder.PeekKind() == '"'; {
		name := flow(decoder)
		out.WriteString("\n" + name + ":")
		if name != "steps" {
			out.WriteString(" " + flow(decoder))
			continue
		}
		_, _ = decoder.ReadToken()
		if decoder.PeekKind() == ']' {
			out.WriteString(" []")
		}
		for decoder.PeekKind() == '{' {
			out.WriteString("\n  - " + flow(decoder))
		}
	}
	return out.String()[1:]
}

var (
	plainText = regexp.MustCompile(`^[A-Za-z/](?:[\w./@+=-]|:[\w/]| \w)*$`)
	otherType = regexp.MustCompile(`(?i)^(?:true|false|yes|no|on|off|y|n|null)$`)
)

// flow writes the next JSON value in YAML's flow style.
func flow(decoder *jsontext.Decoder) string {
	token, _ := decoder.ReadToken()
	kind, text := token.Kind(), token.String()
	var items []string
	switch quoted := scrub.Quote(text); {
	case kind == '{' || kind == '[':
		closing := map[jsontext.Kind]jsontext.Kind{'{': '}', '[': ']'}[kind]
		for decoder.PeekKind() != closing {
			items = append(items, flow(decoder))
			if kind == '{' {
				items[len(items)-1] += ": " + flow(decoder)
			}
		}
		_, _ = decoder.ReadToken()
		return text + strings.Join(items, ", ") + closing.String()
	case kind != '"' || plainText.MatchString(text) && !otherType.MatchString(text):
		return text
	case strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }):
		return strings.NewReplacer("\ufeff", `\ufeff`, "\ufffe", `\ufffe`, "\uffff", `\uffff`).Replace(quoted)
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}
