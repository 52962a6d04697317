package checkfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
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

// parse gives the top node of each document.
func parse(path, text string) (*source, []*yaml.Node, error) {
	s := &source{path: path, lines: strings.Split(text, "\n"), size: len(text)}
	value, err := hujson.Parse([]byte(text + "\n"))
	s.json = err == nil
	if s.json {
		return s, []*yaml.Node{(&jsonReader{text: text, line: 1}).node(value)}, nil
	} else if strings.EqualFold(filepath.Ext(path), ".json") && strings.TrimSpace(text) != "" {
		var line, column int
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d:", &line, &column)
		return s, nil, s.mistake(
			min(line, len(s.lines)),
			"this is not valid JSON: %s",
			strings.SplitN(err.Error()+": : ", ": ", 4)[2],
		)
	}
	documents, err := parseYAML(variable.ReplaceAllStringFunc(text, hideBraces.Replace))
	if failed, ok := errors.AsType[*yaml.LoadError](err); ok {
		return s, nil, s.explain(failed)
	} else if err != nil {
		return s, nil, s.mistake(1, "this is not valid YAML: %v", err)
	}
	return s, documents, nil
}

func parseYAML(text string) (documents []*yaml.Node, err error) {
	for decoder := yaml.NewDecoder(bytes.NewReader([]byte(text))); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		} else if len(document.Content) > 0 && !isEmpty(document.Content[0]) {
			documents = append(documents, document.Content[0])
		}
	}
}

func isEmpty(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Style == 0 && n.Value == "" }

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

func (s *source) explain(e *yaml.LoadError) error {
	for _, line := range []int{e.Mark.Line, e.ContextMark.Line, e.Mark.Line - 1} {
		for _, h := range syntaxHints {
			if h.line.MatchString(s.line(line)) {
				return s.mistake(line, "this is not valid YAML: %s", h.hint)
			}
		}
	}
	return s.mistake(
		min(max(e.Mark.Line, 1), len(s.lines)),
		"this is not valid YAML: %s; check the indentation and the quotes here",
		e.Message,
	)
}

// jsonReader turns JSON into YAML's nodes, since YAML's parser takes neither its comments nor all of its escapes.
type jsonReader struct {
	text         string
	offset, line int
}

func (r *jsonReader) node(v hujson.Value) *yaml.Node {
	r.line, r.offset = r.line+strings.Count(r.text[r.offset:v.StartOffset], "\n"), v.StartOffset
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
