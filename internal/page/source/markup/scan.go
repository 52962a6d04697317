package markup

import (
	"html"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	voidTags = strings.Fields("area base br col embed hr img input link meta source track wbr")
	tagName  = regexp.MustCompile(`^[A-Za-z][\w.:$-]*`)
	// Where text stops being literal: {jsx}, {{vue}}, ${template}, and Angular's @if blocks.
	expressionStart = regexp.MustCompile(`\$?\{|@(?:if|else|for|switch|case|default|empty|defer)\b[^{]*\{`)
	loopOrBranch    = regexp.MustCompile(`^(v-(if|else|else-if|for)|\*ng\w+)$`)
)

const maxDepth, deepestAttribute = 500, 6

type scanner struct {
	text   string
	script bool // the file is code with markup in it, not markup with code in it
	tags   []*Tag
	open   []openTag
	nested int // how many attributes the text lies in
}

type openTag struct {
	*Tag
	braces, blocks int // how many expressions, and Svelte blocks, are open directly inside it
}

// Scan finds the tags of JSX, of Vue, Svelte, Astro and Angular templates, and of HTML in strings.
// It is tolerant, and not a parser of any one of them: its results are checked against the page before they are used.
func Scan(name, text string) []*Tag {
	kind := path.Ext(name)
	s := scanner{text: text, script: !slices.Contains([]string{".vue", ".svelte", ".astro", ".html"}, kind)}
	from := 0
	if kind == ".astro" {
		from = len(frontMatter.FindString(text))
	}
	s.scan(from)
	variables := []string{"component", "svelte:element"}
	for _, found := range tagVariable.FindAllStringSubmatch(text, 20) {
		variables = append(variables, found[1]+found[2])
	}
	for _, tag := range s.tags {
		tag.AnyName = slices.Contains(variables, tag.Name)
	}
	return s.tags
}

// tagVariable finds `const Tag = as` and `{as: Tag = "div"}`.
var tagVariable = regexp.MustCompile(`const ([A-Z]\w*) = [\w.]+(?:;|\n| \?| \|\|)|\b(?:as|tag|component): ([A-Z]\w*)`)

var frontMatter = regexp.MustCompile(`(?s)^\s*---\n.*?\n---`)

func (s *scanner) scan(from int) {
	for at, textStart := from, from; at < len(s.text); {
		next := s.markupAt(at, textStart)
		if next == 0 {
			at++
		} else {
			at, textStart = next, next
		}
	}
}

// markupAt handles a tag or a comment at an offset, and returns the offset after it, or 0 if there is none.
func (s *scanner) markupAt(at, textStart int) int {
	rest := s.text[at:]
	if rest[0] != '<' && rest[0] != '/' {
		return 0
	}
	skipTo := func(end string) int {
		s.addText(s.text[textStart:at])
		if i := strings.Index(rest, end); i >= 0 {
			return at + i + len(end)
		}
		return len(s.text)
	}
	inCode := s.script && (len(s.open) == 0 || s.open[len(s.open)-1].braces > 0 || at > 0 && s.text[at-1] == '{')
	switch {
	case strings.HasPrefix(rest, "<!--"):
		return skipTo("-->")
	case inCode && strings.HasPrefix(rest, "/*") && (at == 0 || strings.ContainsRune(" \t\n{(", rune(s.text[at-1]))):
		return skipTo("*/")
	case inCode && strings.HasPrefix(rest, "//") && (at == 0 || strings.ContainsRune(" \t\n", rune(s.text[at-1]))):
		return skipTo("\n")
	case s.script && strings.HasPrefix(rest, "<>"):
		return skipTo(">")
	case strings.HasPrefix(rest, "</"):
		name := tagName.FindString(rest[2:min(len(rest), 100)])
		next := skipTo(">")
		for i := len(s.open) - 1; i >= 0; i-- {
			if s.open[i].Name == name {
				s.open[i].Close = at
				s.open = s.open[:i]
				break
			}
		}
		return next
	case rest[0] != '<',
		inCode && at > 0 && isWordByte(s.text[at-1]) && !strings.HasSuffix(s.text[:at], "return"): // a type argument or a comparison
		return 0
	}
	tag, selfClosed := s.openingTag(at)
	if tag == nil {
		return 0
	}
	s.addText(s.text[textStart:at])
	if !s.script && (tag.Name == "script" || tag.Name == "style") && !selfClosed {
		textStart = at
		return skipTo("</" + tag.Name + ">")
	}
	s.add(tag, selfClosed)
	if first := strings.IndexByte(
		s.text[at:tag.End],
		'{',
	); s.script && first >= 0 &&
		s.nested < deepestAttribute { // JSX can hold tags in attributes
		inner := scanner{text: s.text[:tag.End], script: true, nested: s.nested + 1}
		inner.scan(at + first)
		for _, given := range inner.tags {
			if given.Parent == nil && !tag.IsElement() {
				given.Parent, given.Optional, tag.Children = tag, true, append(tag.Children, given)
			}
		}
		s.tags = append(s.tags, inner.tags...)
	}
	return tag.End
}

func isWordByte(c byte) bool {
	return c == '_' || c == '$' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

func (s *scanner) add(tag *Tag, selfClosed bool) {
	if n := len(s.open); n > 0 {
		parent := s.open[n-1]
		tag.Parent, tag.Optional = parent.Tag, tag.Optional || parent.braces+parent.blocks > 0
		parent.Children = append(parent.Children, tag)
		tag.branch = parent.branch
	}
	// What a component is given, it may not show.
	if tag.Parent == nil || tag.Optional || !tag.Parent.IsElement() {
		tag.branch = &branch{tag.branch}
	}
	s.tags = append(s.tags, tag)
	closes := func() bool { return strings.Contains(s.text[tag.End:min(len(s.text), tag.End+1<<18)], "</"+tag.Name) }
	if !selfClosed && !slices.Contains(voidTags, tag.Name) && len(s.open) < maxDepth && closes() {
		s.open = append(s.open, openTag{Tag: tag})
	}
}

// addText gives the literal parts of some text to the tag that is open.
func (s *scanner) addText(text string) {
	if len(s.open) == 0 {
		return
	}
	parent := &s.open[len(s.open)-1]
	for text != "" {
		if parent.braces > 0 {
			i := strings.IndexAny(text, "{}")
			if i < 0 {
				return
			}
			if text[i] == '{' {
				parent.braces++
			} else {
				parent.braces--
			}
			text = text[i+1:]
			continue
		}
		literal, rest := text, ""
		if found := expressionStart.FindStringIndex(text); found != nil {
			literal, rest = text[:found[0]], text[found[1]:]
			parent.braces, parent.Computed = 1, true
			if strings.HasPrefix(rest, "#") {
				parent.blocks++
			} else if strings.HasPrefix(rest, "/") && parent.blocks > 0 {
				parent.blocks--
			}
		}
		if words := strings.Join(strings.Fields(html.UnescapeString(literal)), " "); words != "" && parent.blocks == 0 {
			parent.Texts = append(parent.Texts, words)
		}
		text = rest
	}
}

// openingTag reads the tag at an offset, or gives nil if what stands there is not one.
func (s *scanner) openingTag(start int) (tag *Tag, selfClosed bool) {
	text := s.text[:min(len(s.text), start+1<<14)]
	name := tagName.FindString(text[start+1 : min(len(text), start+100)])
	if name == "" {
		return nil, false
	}
	tag = newTag(name, start)
	for at := start + 1 + len(name); at < len(text); {
		switch c := text[at]; {
		case c == '>' || strings.HasPrefix(text[at:], "/>"):
			tag.End = at + strings.IndexByte(text[at:], '>') + 1
			return tag, c == '/'
		case c == '{':
			tag.Spreads = true
			at = skipValue(text, at)
		case text[at-1] <= ' ' && strings.HasPrefix(text[at:], "//"):
			at += max(1, strings.IndexByte(text[at:], '\n'))
		case text[at-1] <= ' ' && strings.HasPrefix(text[at:], "/*"):
			at += strings.Index(text[at:], "*/") + 2
		case c == '<' && at == start+1+len(name) && name[0] <= 'Z': // <List<Item> …>
			at += max(strings.IndexByte(text[at:], '>'), 0) + 1
		case c == '<' || c == ';' || c == '&' || c == ',':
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
	for end < len(text) && text[end] > ' ' && !strings.ContainsRune("=<>/{;&,", rune(text[end])) {
		end++
	}
	name := text[start:end]
	t.Optional = t.Optional || loopOrBranch.MatchString(name)
	if end+1 >= len(text) || text[end] != '=' {
		return end
	}
	written := text[end+1 : skipValue(text, end+1)]
	value := html.UnescapeString(strings.Trim(written, `"'\`))
	bound, isBound := strings.CutPrefix(strings.TrimPrefix(name, "v-bind"), ":")
	name = plainAttribute(bound)
	switch {
	case name == "":
		t.Spreads = true // v-bind="…"
	case name == "v-html" || name == "v-text" || name == "set:html" || name == "set:text" || name == "dangerouslySetInnerHTML":
		t.Computed = true
	case isBound || strings.HasPrefix(written, "{"):
		t.Dynamic[name] = nil
		if name == "class" {
			t.addMaybeClasses(written[1:])
		}
	case name == "class":
		literal, _, computed := strings.Cut(value, "{")
		t.Classes = strings.Fields(literal)
		if computed {
			t.Dynamic[name] = nil
		}
		if computed && !strings.HasSuffix(literal, " ") && len(t.Classes) > 0 {
			t.Classes = t.Classes[:len(t.Classes)-1]
		}
	case strings.Contains(value, "{"):
		t.Dynamic[name] = nil
	default:
		t.Attributes[name] = value
	}
	return end + 1 + len(written)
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
	depth, quote := 0, byte(0)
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
