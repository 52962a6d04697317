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

const (
	maxDepth = 500
	// deepestAttribute is how deep JSX in the attributes of JSX is followed.
	deepestAttribute = 6
	// closingReach is how many bytes ahead a tag's closing tag is looked for.
	closingReach = 256 << 10
)

type scanner struct {
	text   string
	script bool // the file is code with markup in it, not markup with code in it
	tags   []*Tag
	open   []openTag
	nested int // how many attributes the text lies in
	// textStart is where the current run of text began.
	textStart int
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
	s.textStart = from
	for at := from; at < len(s.text); {
		next := s.markupAt(at)
		if next == 0 {
			at++
			continue
		}
		at = next
		s.textStart = next
	}
}

// markupAt handles a tag or a comment at an offset, and returns the offset after it, or 0 if there is none.
func (s *scanner) markupAt(at int) int {
	rest := s.text[at:]
	switch {
	case rest[0] == '/':
		return s.commentAt(at)
	case rest[0] != '<':
		return 0
	case strings.HasPrefix(rest, "<!--"):
		return s.skipThrough(at, "-->")
	case s.script && strings.HasPrefix(rest, "<>"):
		return s.skipThrough(at, ">")
	case strings.HasPrefix(rest, "</"):
		next := s.skipThrough(at, ">")
		s.close(nameAt(s.text, at+len("</")), at)
		return next
	case s.inCode(at) && followsWord(s.text, at) && !strings.HasSuffix(s.text[:at], "return"):
		return 0 // a type argument or a comparison
	}
	return s.tagAt(at)
}

// inCode reports an offset that is in no tag's text.
func (s *scanner) inCode(at int) bool {
	if !s.script {
		return false
	}
	if len(s.open) == 0 || s.open[len(s.open)-1].braces > 0 {
		return true
	}
	return at > 0 && s.text[at-1] == '{'
}

func (s *scanner) commentAt(at int) int {
	if !s.inCode(at) {
		return 0
	}
	follows := func(bytes string) bool { return at == 0 || strings.IndexByte(bytes, s.text[at-1]) >= 0 }

	switch rest := s.text[at:]; {
	case strings.HasPrefix(rest, "/*") && follows(" \t\n{("):
		return s.skipThrough(at, "*/")
	case strings.HasPrefix(rest, "//") && follows(" \t\n"):
		return s.skipThrough(at, "\n")
	}
	return 0
}

// skipThrough ends the run of text at an offset, and returns the offset after the next end.
func (s *scanner) skipThrough(at int, end string) int {
	s.addText(s.text[s.textStart:at])
	_, after, _ := strings.Cut(s.text[at:], end)
	return len(s.text) - len(after)
}

func (s *scanner) close(name string, at int) {
	for i, tag := range slices.Backward(s.open) {
		if tag.Name == name {
			tag.Close = at
			s.open = s.open[:i]
			return
		}
	}
}

func (s *scanner) tagAt(at int) int {
	tag, selfClosed := openingTag(s.text, at)
	if tag == nil {
		return 0
	}
	holdsCode := tag.Name == "script" || tag.Name == "style"
	if holdsCode && !s.script && !selfClosed {
		return s.skipThrough(at, "</"+tag.Name+">")
	}

	s.addText(s.text[s.textStart:at])
	s.add(tag, selfClosed)
	s.scanAttributes(tag)
	return tag.End
}

// scanAttributes finds the tags that JSX can hold in its attributes.
func (s *scanner) scanAttributes(tag *Tag) {
	firstBrace := strings.IndexByte(tag.Opening(s.text), '{')
	if !s.script || firstBrace < 0 || s.nested >= deepestAttribute {
		return
	}

	inner := scanner{text: s.text[:tag.End], script: true, nested: s.nested + 1}
	inner.scan(tag.Start + firstBrace)
	for _, given := range inner.tags {
		if given.Parent == nil && !tag.IsElement() {
			given.Optional = true
			tag.adopt(given)
		}
	}
	s.tags = append(s.tags, inner.tags...)
}

// followsWord reports an offset right after a character of a name.
func followsWord(text string, at int) bool {
	const nameBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$"
	return at > 0 && strings.IndexByte(nameBytes, text[at-1]) >= 0
}

// nameAt is the tag's name that begins at an offset, or "".
func nameAt(text string, at int) string { return tagName.FindString(text[at:min(len(text), at+100)]) }

func (s *scanner) add(tag *Tag, selfClosed bool) {
	if len(s.open) > 0 {
		parent := s.open[len(s.open)-1]
		parent.adopt(tag)
		tag.Optional = tag.Optional || parent.braces+parent.blocks > 0
		tag.branch = parent.branch
	}
	// What a component is given, it may not show.
	if tag.Parent == nil || tag.Optional || !tag.Parent.IsElement() {
		tag.branch = &branch{parent: tag.branch}
	}
	s.tags = append(s.tags, tag)

	if selfClosed || slices.Contains(voidTags, tag.Name) || len(s.open) == maxDepth {
		return
	}
	ahead := s.text[tag.End:min(len(s.text), tag.End+closingReach)]
	if strings.Contains(ahead, "</"+tag.Name) {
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
			text = parent.readExpression(text)
		} else {
			text = parent.readLiteral(text)
		}
	}
}

// readExpression passes over code through its next brace, and returns the rest.
func (t *openTag) readExpression(text string) string {
	i := strings.IndexAny(text, "{}")
	if i < 0 {
		return ""
	}
	if text[i] == '{' {
		t.braces++
	} else {
		t.braces--
	}
	return text[i+1:]
}

// readLiteral keeps the words before the next expression, and returns what follows the start of that.
func (t *openTag) readLiteral(text string) string {
	literal, rest := text, ""
	if found := expressionStart.FindStringIndex(text); found != nil {
		literal = text[:found[0]]
		rest = text[found[1]:]
		t.braces = 1
		t.Computed = true
	}

	// Svelte's blocks are {#if} … {/if}.
	if strings.HasPrefix(rest, "#") {
		t.blocks++
	} else if strings.HasPrefix(rest, "/") && t.blocks > 0 {
		t.blocks--
	}

	if words := squash(html.UnescapeString(literal)); words != "" && t.blocks == 0 {
		t.Texts = append(t.Texts, words)
	}
	return rest
}
