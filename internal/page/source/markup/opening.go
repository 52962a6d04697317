package markup

import (
	"html"
	"regexp"
	"slices"
	"strings"
)

// maxOpeningLength bounds the search for the end of what may be no tag.
const maxOpeningLength = 16 << 10

// contentAttributes give an element its content.
var contentAttributes = []string{"v-html", "v-text", "set:html", "set:text", "dangerouslySetInnerHTML"}

// openingTag reads the tag at an offset, or gives nil if what stands there is not one.
func openingTag(text string, start int) (tag *Tag, selfClosed bool) {
	text = text[:min(len(text), start+maxOpeningLength)]
	name := nameAt(text, start+1)
	if name == "" {
		return nil, false
	}

	tag = newTag(name, start)
	afterName := start + 1 + len(name)
	isCapitalised := name[0] <= 'Z'
	for at := afterName; at < len(text); {
		c := text[at]
		rest := text[at:]
		followsSpace := text[at-1] <= ' '

		switch {
		case c == '>' || strings.HasPrefix(rest, "/>"):
			tag.End = at + strings.IndexByte(rest, '>') + 1
			return tag, c == '/'
		case c == '{':
			tag.Spreads = true
			at = skipValue(text, at)
		case followsSpace && strings.HasPrefix(rest, "//"):
			at += max(1, strings.IndexByte(rest, '\n'))
		case followsSpace && strings.HasPrefix(rest, "/*"):
			at += strings.Index(rest, "*/") + len("*/")
		case c == '<' && at == afterName && isCapitalised: // <List<Item> …>
			at += max(strings.IndexByte(rest, '>'), 0) + 1
		case strings.IndexByte("<;&,", c) >= 0:
			return nil, false
		case c <= ' ' || c == '/' || c == '=':
			at++
		default:
			at = tag.readAttribute(text, at)
		}
	}
	return nil, false
}

func (t *Tag) readAttribute(text string, start int) (end int) {
	end = start + 1
	for end < len(text) && text[end] > ' ' && strings.IndexByte("=<>/{;&,", text[end]) < 0 {
		end++
	}
	name := text[start:end]
	if loopOrBranch.MatchString(name) {
		t.Optional = true
	}
	if end+1 >= len(text) || text[end] != '=' {
		return end
	}

	valueEnd := skipValue(text, end+1)
	t.setAttribute(name, text[end+1:valueEnd])
	return valueEnd
}

// setAttribute takes a name and a value as they are written, with any quotes or braces.
func (t *Tag) setAttribute(name, written string) {
	value := html.UnescapeString(strings.Trim(written, `"'\`))
	name, isBound := strings.CutPrefix(strings.TrimPrefix(name, "v-bind"), ":")
	name = plainAttribute(name)

	switch {
	case name == "":
		t.Spreads = true // v-bind="…"
	case slices.Contains(contentAttributes, name):
		t.Computed = true
	case isBound || strings.HasPrefix(written, "{"):
		t.Dynamic[name] = nil
		if name == "class" && written != "" {
			t.addMaybeClasses(written[1:])
		}
	case name == "class":
		t.setClasses(value)
	case strings.Contains(value, "{"):
		t.Dynamic[name] = nil
	default:
		t.Attributes[name] = value
	}
}

// setClasses takes the names before the first expression, but for one that the expression completes.
func (t *Tag) setClasses(value string) {
	literal, _, computed := strings.Cut(value, "{")
	t.Classes = strings.Fields(literal)
	if !computed {
		return
	}

	t.Dynamic["class"] = nil
	if len(t.Classes) > 0 && !strings.HasSuffix(literal, " ") {
		t.Classes = t.Classes[:len(t.Classes)-1]
	}
}

// plainAttribute gives an attribute the name that it has in the page.
func plainAttribute(name string) string {
	switch name {
	case "className", "class:list":
		return "class"
	case "htmlFor":
		return "for"
	}
	return name
}

var expressionInString = regexp.MustCompile(`\$\{[^}]*\}`)

func (t *Tag) addMaybeClasses(code string) {
	for _, names := range stringsIn(code) {
		t.MaybeClasses = append(t.MaybeClasses, strings.Fields(expressionInString.ReplaceAllString(names, " "))...)
	}
}

// skipValue returns the offset after a quoted, braced or bare value.
func skipValue(text string, start int) int {
	depth := 0
	var quote byte

	for at := start; at < len(text); at++ {
		switch c := text[at]; {
		case quote != 0:
			// An apostrophe in the text of nested markup opens no string, and the line's end shows that.
			if c == quote || c == '\n' && depth > 0 && quote != '`' {
				quote = 0
				if depth == 0 {
					return at + 1
				}
			}
		case c == '"' || c == '\'' || c == '`':
			quote = c
		case c == '{':
			depth++
		case c == '}':
			depth--
			if depth <= 0 {
				return at + 1
			}
		case depth == 0 && (c <= ' ' || c == '>'):
			return at
		}
	}
	return len(text)
}
