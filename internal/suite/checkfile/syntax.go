package checkfile

import (
	"errors"
	"io"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v4"
)

// source is the text of one file.
type source struct {
	path  string
	lines []string
	json  bool
	// size is that of the text, and unfolded that of all that has been read from it, through aliases too.
	size, unfolded int
}

func (s *source) line(number int) string {
	if number < 1 || number > len(s.lines) {
		return ""
	}
	return s.lines[number-1]
}

// A variable's braces would end a YAML flow map, so two code points that are no characters stand in for them while it is parsed.
var (
	hideBraces = strings.NewReplacer("{", "\ufdd0", "}", "\ufdd1")
	showBraces = strings.NewReplacer("$\ufdd0", "${", "\ufdd1", "}")
)

// parse gives the top node of each document. JSON is taken for JSON whatever its file is called.
func parse(path, text string) (*source, []*yaml.Node, error) {
	s := &source{path: path, lines: strings.Split(text, "\n"), size: len(text)}
	value, err := hujson.Parse([]byte(text + "\n"))
	if err == nil {
		s.json = true
		converter := &jsonReader{text: text, line: 1}
		return s, []*yaml.Node{converter.node(value)}, nil
	}
	if strings.EqualFold(filepath.Ext(path), ".json") && strings.TrimSpace(text) != "" {
		return s, nil, s.explainJSON(err)
	}

	documents, err := parseYAML(variable.ReplaceAllStringFunc(text, hideBraces.Replace))
	if failed, hasLine := errors.AsType[*yaml.LoadError](err); hasLine {
		return s, nil, s.explainYAML(failed)
	}
	if err != nil {
		return s, nil, s.mistake(1, "this is not valid YAML: %v", err)
	}
	return s, documents, nil
}

// The library gives an error's line only as a part of its text.
var jsonErrorForm = regexp.MustCompile(`^hujson: line (\d+), column \d+: ([^:]*)`)

func (s *source) explainJSON(err error) Mistake {
	parts := jsonErrorForm.FindStringSubmatch(err.Error())
	if parts == nil {
		return s.mistake(1, "this is not valid JSON")
	}
	line, _ := strconv.Atoi(parts[1]) // it is digits, and no file has more lines than fit
	return s.mistake(min(line, len(s.lines)), "this is not valid JSON: %s", parts[2])
}

// parseYAML leaves out the empty documents.
func parseYAML(text string) ([]*yaml.Node, error) {
	var documents []*yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return documents, nil
		}
		if err != nil {
			return nil, err
		}
		if len(document.Content) > 0 && !isEmpty(document.Content[0]) {
			documents = append(documents, document.Content[0])
		}
	}
}

// The parser's own words seldom name the cause, and the line that it stops on may be past it.
var syntaxHints = []struct {
	line *regexp.Regexp
	hint string
}{
	{regexp.MustCompile(`^ *\t`), "YAML is indented with spaces, and this line has a tab"},
	{regexp.MustCompile(`(?:^ *|[:-])[\x{a0}\x{3000}]`), "this line has a no-break space where YAML needs a plain one"},
	{regexp.MustCompile("^```"), "this line is a Markdown fence; remove it, and the one at the end"},
	{regexp.MustCompile(`\{[^'"}]* #`), "a # after a space begins a comment; put the value in single quotes"},
	{regexp.MustCompile(`: +[@\x60%*]`), "a value that begins with @, %, * or ` needs single quotes around it"},
	{regexp.MustCompile(`: +"[^"]*\\[^"\\/nrtbfux0 ]`), `in double quotes a backslash is an escape; use single quotes`},
	{regexp.MustCompile(`: +'[^']*\pL'\pL`), "inside single quotes, an apostrophe is written twice"},
	{
		regexp.MustCompile(`^[ -]*\w+: +[^'"{\[|>#].*: `),
		"a value that holds a colon and a space needs single quotes around it",
	},
	{
		regexp.MustCompile(`\{.*: +[^'"{\[,} ][^'",}]*[\[\]]|: +\[[^\]]*\][^,} ]`),
		"a value with square brackets needs single quotes around it",
	},
	{regexp.MustCompile(`^[ -]*\{[^}]*$`), "the { on this line is not closed"},
	{regexp.MustCompile(`^[^'"]*: +(?:'[^']*|"[^"]*)$`), "the quote on this line is not closed"},
}

func (s *source) explainYAML(e *yaml.LoadError) Mistake {
	for _, line := range []int{e.Mark.Line, e.ContextMark.Line, e.Mark.Line - 1} {
		for _, h := range syntaxHints {
			if h.line.MatchString(s.line(line)) {
				return s.mistake(line, "this is not valid YAML: %s", h.hint)
			}
		}
	}
	line := min(max(e.Mark.Line, 1), len(s.lines))
	return s.mistake(line, "this is not valid YAML: %s; check the indentation and the quotes here", e.Message)
}

// jsonReader turns JSON into YAML's nodes, since YAML's parser takes neither its comments nor all of its escapes.
type jsonReader struct {
	text         string
	offset, line int
}

func (r *jsonReader) node(v hujson.Value) *yaml.Node {
	r.line += strings.Count(r.text[r.offset:v.StartOffset], "\n")
	r.offset = v.StartOffset

	n := &yaml.Node{Kind: yaml.ScalarNode, Line: r.line}
	switch value := v.Value.(type) {
	case *hujson.Object:
		n.Kind = yaml.MappingNode
		for _, member := range value.Members {
			n.Content = append(n.Content, r.node(member.Name), r.node(member.Value))
		}
	case *hujson.Array:
		n.Kind = yaml.SequenceNode
		for _, element := range value.Elements {
			n.Content = append(n.Content, r.node(element))
		}
	case hujson.Literal:
		n.Value = value.String()
		if value.Kind() == '"' {
			n.Style = yaml.DoubleQuotedStyle
		}
	}
	return n
}
