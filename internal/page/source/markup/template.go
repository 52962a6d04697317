package markup

import (
	"html"
	"regexp"
	"slices"
	"strings"

	nethtml "golang.org/x/net/html"
)

// templateScanner builds the tree of a server's template.
type templateScanner struct {
	text, masked string
	blade        bool
	// ends says where the directive that starts at an offset ends.
	ends     map[int]int
	tags     []*Tag
	open     []*Tag
	lastRoot *Tag
	branch   *branch
	// before holds the open tags at the start of each open branch. Each arm of a condition may open its own.
	before [][]*Tag
}

// ScanTemplate finds the tags of a server's template, in any of the languages that delimiters lists.
func ScanTemplate(name, text string) []*Tag {
	s := templateScanner{text: text, blade: strings.HasSuffix(name, ".blade.php")}
	s.masked, s.ends = mask(text, s.blade)
	tokens := nethtml.NewTokenizer(strings.NewReader(s.masked))
	for start := 0; ; {
		kind := tokens.Next()
		end := start + len(tokens.Raw())
		switch kind {
		case nethtml.ErrorToken:
			return s.tags
		case nethtml.TextToken:
			s.addText(start, end)
		case nethtml.StartTagToken, nethtml.SelfClosingTagToken:
			s.addTag(tokens.Token(), start, end)
		case nethtml.EndTagToken:
			s.closeTag(s.nameOf(tokens.Token()), start)
		}
		start = end
	}
}

func (s *templateScanner) nameOf(token nethtml.Token) string {
	name := token.Data
	if cut := strings.IndexAny(name, marks); cut >= 0 {
		name = name[:cut]
	}
	if s.blade && strings.HasPrefix(name, "x-") {
		return "X" + name[1:] // a component
	}
	return name
}

func (s *templateScanner) parent() *Tag {
	if len(s.open) == 0 {
		return nil
	}
	return s.open[len(s.open)-1]
}

func (s *templateScanner) closeTag(name string, at int) {
	for i, tag := range slices.Backward(s.open) {
		if tag.Name == name {
			tag.Close = at
			s.open = s.open[:i]
			return
		}
	}
}

// endedBy lists, for the tags whose end tag may be left out, the tags that end them.
var endedBy = map[string][]string{
	"li": {"li"}, "option": {"option"}, "dt": {"dt", "dd"}, "dd": {"dt", "dd"},
	"td": {"td", "th", "tr"}, "th": {"td", "th", "tr"}, "tr": {"tr"},
	"p": strings.Fields("p div ul ol dl table form pre hr h1 h2 h3 h4 h5 h6 section"),
}

func (s *templateScanner) addTag(token nethtml.Token, start, end int) {
	tag := newTag(s.nameOf(token), start)
	tag.End = end
	tag.branch = s.branch
	s.readAttributes(tag, token)
	s.readOutputsInOpening(tag)

	for s.parent() != nil && slices.Contains(endedBy[s.parent().Name], tag.Name) {
		s.closeTag(s.parent().Name, start)
	}
	if parent := s.parent(); parent != nil {
		tag.Optional = parent.branch != s.branch
		parent.adopt(tag)
	} else {
		s.addRoot(tag)
	}

	s.tags = append(s.tags, tag)
	if token.Type == nethtml.StartTagToken && !slices.Contains(voidTags, tag.Name) && len(s.open) < maxDepth {
		s.open = append(slices.Clip(s.open), tag)
	}
}

func (s *templateScanner) addRoot(tag *Tag) {
	if s.lastRoot != nil {
		s.lastRoot.rootAfter = tag
		tag.rootBefore = s.lastRoot
	}
	s.lastRoot = tag
}

func (s *templateScanner) readAttributes(tag *Tag, token nethtml.Token) {
	// An attribute is optional while a condition that was opened between attributes lasts.
	depth := depthChange(token.Data)
	for _, attribute := range token.Attr {
		depth += depthChange(attribute.Key)
		tag.Spreads = tag.Spreads || strings.ContainsRune(attribute.Key, markOutput)

		name := strings.Trim(attribute.Key, marks)
		certain, possible := pieces(attribute.Val)
		dynamic := depth > 0 || strings.ContainsAny(attribute.Val, marks)
		if depth > 0 {
			possible = append(certain, possible...)
			certain = nil
		}

		switch {
		case name == "class":
			tag.addClasses(certain, possible)
			if dynamic {
				tag.Dynamic[name] = nil
			}
		case dynamic:
			tag.Dynamic[name] = literalPieces(certain)
		default:
			tag.Attributes[name] = attribute.Val
		}
	}
}

func (s *templateScanner) readOutputsInOpening(tag *Tag) {
	for at := tag.Start; at < tag.End; at++ {
		if s.masked[at] == markOutput {
			found := stringsIn(s.text[at:s.ends[at]])
			tag.Phrases = append(tag.Phrases, found...)
			tag.MaybeClasses = append(tag.MaybeClasses, strings.Fields(strings.Join(found, " "))...)
		}
	}
}

func depthChange(masked string) int {
	return strings.Count(masked, string(markOpen)) - strings.Count(masked, string(markClose))
}

var branchMark = regexp.MustCompile("[\x02-\x04]")

// pieces splits an attribute's value into what is always written, and what is written under a condition.
func pieces(value string) (certain, possible []string) {
	marksBetween := branchMark.FindAllString(value, -1)
	depth := 0
	for i, piece := range branchMark.Split(value, -1) {
		if i > 0 {
			depth += depthChange(marksBetween[i-1])
		}
		piece = strings.ReplaceAll(piece, string(markSilent), "")
		if depth > 0 {
			possible = append(possible, piece)
		} else {
			certain = append(certain, piece)
		}
	}
	return certain, possible
}

func literalPieces(masked []string) []string {
	var literal []string
	for _, piece := range masked {
		for part := range strings.SplitSeq(piece, string(markOutput)) {
			part = strings.TrimSpace(part)
			if len(part) > 1 {
				literal = append(literal, part)
			}
		}
	}
	return literal
}

// addClasses leaves out a name that an expression completes.
func (t *Tag) addClasses(certain, possible []string) {
	whole := func(pieces []string) []string {
		return slices.DeleteFunc(strings.Fields(strings.Join(pieces, " ")), func(name string) bool {
			return strings.ContainsRune(name, markOutput) || strings.HasSuffix(name, "-") ||
				strings.HasPrefix(name, "--")
		})
	}
	t.Classes = append(t.Classes, whole(certain)...)
	t.MaybeClasses = append(t.MaybeClasses, whole(possible)...)
}

// addText follows the directives in a run of text, and gives the rest to the open tag.
func (s *templateScanner) addText(at, end int) {
	for at < end {
		length := strings.IndexAny(s.masked[at:end], marks)
		if length < 0 {
			length = end - at
		}
		if length > 0 {
			s.addWords(squash(html.UnescapeString(s.masked[at : at+length])))
			at += length
			continue
		}
		next := max(s.ends[at], at+1)
		s.follow(s.masked[at], at, next)
		at = next
	}
}

func (s *templateScanner) addWords(words string) {
	parent := s.parent()
	switch {
	case words == "" || parent == nil || parent.Name == "script" || parent.Name == "style":
	case parent.branch == s.branch:
		parent.Texts = append(parent.Texts, words)
	default:
		parent.Phrases = append(parent.Phrases, words)
	}
}

func (s *templateScanner) follow(mark byte, start, end int) {
	if parent := s.parent(); parent != nil && mark != markSilent {
		parent.Computed = true
		if mark == markOutput || strings.HasPrefix(s.text[start:], "<%=") {
			parent.words = append(parent.words, Words(s.text[start:end])...)
			parent.Outputs = append(parent.Outputs, Span{Start: start, End: end})
			parent.Phrases = append(parent.Phrases, stringsIn(s.text[start:end])...)
		}
	}

	last := len(s.before) - 1
	switch {
	case mark == markOpen && last < maxDepth:
		s.branch = &branch{parent: s.branch}
		s.before = append(s.before, s.open)
	case mark == markElse && last >= 0:
		s.branch = &branch{parent: s.branch.parent}
		s.open = s.before[last]
	case mark == markClose && last >= 0:
		s.branch = s.branch.parent
		s.before = s.before[:last]
	}
}
