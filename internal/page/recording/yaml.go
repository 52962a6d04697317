package recording

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"
)

// asYAML writes a check with a line for each field and for each step.
func asYAML(check jsontext.Value) (string, error) {
	root, err := readNode(jsontext.NewDecoder(bytes.NewReader(check), jsontext.AllowInvalidUTF8(true)))
	if err != nil {
		return "", err
	}
	root.Style = 0
	stepList := root.Content[len(root.Content)-1]
	if len(stepList.Content) > 0 {
		stepList.Style = 0
	}

	const noWrapping = -1
	written, err := yaml.Dump(
		root,
		yaml.WithIndent(2),
		yaml.WithCompactSeqIndent(false),
		yaml.WithLineWidth(noWrapping),
	)
	return strings.TrimSuffix(string(written), "\n"), err
}

// readNode reads the next JSON value as YAML in the flow style.
func readNode(decoder *jsontext.Decoder) (*yaml.Node, error) {
	token, err := decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case '{':
		return readCollection(decoder, yaml.MappingNode)
	case '[':
		return readCollection(decoder, yaml.SequenceNode)
	case '"':
		return &yaml.Node{
			Kind:  yaml.ScalarNode,
			Tag:   "!!str",
			Value: token.String(),
			Style: styleOf(token.String()),
		}, nil
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: token.String()}, nil
}

// readCollection reads up to the closing bracket. A mapping's content is its keys and values in turn, as in JSON.
func readCollection(decoder *jsontext.Decoder, kind yaml.Kind) (*yaml.Node, error) {
	node := &yaml.Node{Kind: kind, Style: yaml.FlowStyle}
	for decoder.PeekKind() != '}' && decoder.PeekKind() != ']' {
		item, err := readNode(decoder)
		if err != nil {
			return nil, err
		}
		node.Content = append(node.Content, item)
	}
	_, err := decoder.ReadToken()
	return node, err
}

var (
	plainWords = regexp.MustCompile(`^[A-Za-z/](?:[\w./@+=-]|:[\w/]| \w)*$`)
	// Older readers of YAML take these for true and false.
	oldBooleans = regexp.MustCompile(`(?i)^(?:yes|no|on|off|y|n)$`)
)

// styleOf quotes more than YAML needs, so that a person can edit a text without knowing its rules.
func styleOf(text string) yaml.Style {
	switch {
	case plainWords.MatchString(text) && !oldBooleans.MatchString(text):
		return 0
	case strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }):
		return yaml.DoubleQuotedStyle
	}
	return yaml.SingleQuotedStyle
}
