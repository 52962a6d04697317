package checkfile

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"
	"golang.org/x/net/html/atom"
)

var (
	truths = map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}
	// In these, an unquoted null is a word like any other.
	proseFields  = []string{"text", "value", "title", "prompt_text", "name"}
	targetFields = []string{"target", "within", "to", "mask", "hide", "expect"}
	roles        = strings.Fields(`
		button link checkbox radio switch textbox searchbox combobox listbox option slider spinbutton tab menuitem
		menuitemcheckbox menuitemradio treeitem scrollbar clickable banner navigation main complementary contentinfo
		search form region article dialog alertdialog alert status log table grid treegrid row cell gridcell
		columnheader rowheader group radiogroup menu menubar tablist tabpanel toolbar tree list listitem figure tooltip
		application feed heading img image progressbar meter separator text`)

	jsonNumber = regexp.MustCompile(`^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$`)
	// roleAndName finds the role of a target such as button "Save".
	roleAndName = regexp.MustCompile(`^([A-Za-z]+) +["']`)
	curlyQuotes = regexp.MustCompile(`^[‘“]|^[A-Za-z]+ +[“”‘„]`)
	// A comment is written "# so". Without the space, it is more likely an id or an order's number.
	tightComment = regexp.MustCompile(`^\s*#[^\s#]`)
)

func isUnquoted(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Style == 0 }

func isEmpty(n *yaml.Node) bool { return isUnquoted(n) && n.Value == "" }

func isNull(n *yaml.Node) bool {
	return isUnquoted(n) && slices.Contains([]string{"", "~", "null"}, strings.ToLower(n.Value))
}

// looksLikeMarkup reports a value of which YAML has taken the first word for a tag or an anchor.
func looksLikeMarkup(n *yaml.Node) bool {
	hasOwnTag := n.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(n.Tag, "!!")
	return hasOwnTag || (n.Anchor != "" && isEmpty(n))
}

// startsComment reports an unquoted value that YAML has cut short at a #.
func (r *reader) startsComment(n *yaml.Node) bool {
	if r.json || !isUnquoted(n) {
		return false
	}
	line := []rune(r.line(n.Line))
	end := n.Column - 1 + len([]rune(n.Value))
	if end < 0 || end >= len(line) {
		return false
	}
	return tightComment.MatchString(string(line[end:]))
}

// scalar reads a value as the first of some forms that it fits. It is nil for what is left out, and after a mistake.
func (r *reader) scalar(n *yaml.Node, allowed forms, field string) any {
	value, err := r.readScalar(n, allowed, field)
	if err != nil {
		r.fail(n, "%v", err)
		return nil
	}
	return value
}

func (r *reader) readScalar(n *yaml.Node, allowed forms, field string) (any, error) {
	takesAnyText := allowed.takes("string") && allowed[0].Enum == nil
	switch {
	case takesAnyText && r.startsComment(n):
		return nil, fmt.Errorf(
			`YAML takes the # in %s for the start of a comment; put the value in single quotes, or write a comment as "# so"`,
			field,
		)
	case looksLikeMarkup(n):
		return nil, fmt.Errorf(
			"YAML takes a ! or & before a value for a tag or an anchor; put %s in single quotes",
			field,
		)
	case isNull(n) && allowed.takes("null"):
		return jsontext.Value("null"), nil
	case isEmpty(n) && allowed.takes("string"):
		return nil, fmt.Errorf(`%s has no value; for empty text, write ""`, field)
	case isNull(n) && (r.json || !slices.Contains(proseFields, field)):
		return nil, nil
	}

	text, err := r.expand(field, n.Value)
	if err != nil {
		return nil, err
	}
	if literal, fits := literalOf(strings.TrimSpace(text), allowed); fits {
		return literal, nil
	}
	return textOf(text, allowed, field)
}

// literalOf reads a word as a truth or a number, if the field takes one.
func literalOf(word string, allowed forms) (value any, fits bool) {
	if truth, isTruth := truths[strings.ToLower(word)]; isTruth && allowed.takes("boolean") {
		return truth, true
	}
	// People write 10_000, and programs 500.0.
	digits := strings.TrimSuffix(strings.ReplaceAll(word, "_", ""), ".0")
	if whole, err := strconv.Atoi(digits); err == nil && allowed.takes("integer") {
		return whole, true
	}
	if allowed.takes("number") && jsonNumber.MatchString(word) {
		return jsontext.Value(word), true
	}
	return nil, false
}

func textOf(text string, allowed forms, field string) (string, error) {
	if !allowed.takes("string") {
		return "", fmt.Errorf("%s must be %s, not %s", field, allowed.describe(field), quote(text))
	}
	if valid := wordsOf(allowed[0]); valid != nil {
		word, known := spelling(text, valid)
		if !known {
			return "", fmt.Errorf("%s is no %s; %s", quote(text), strings.TrimSuffix(field, "s"), suggest(text, valid))
		}
		return word, nil
	}
	if slices.Contains(targetFields, field) {
		return targetOf(strings.TrimSpace(text))
	}
	return text, nil
}

// targetOf catches the mistakes that would otherwise show only as an element that is never found.
func targetOf(text string) (string, error) {
	if kind, words, found := strings.Cut(text, "="); found && strings.EqualFold(kind, "text") {
		return "text=" + words, nil
	}
	if curlyQuotes.MatchString(text) {
		return "", errCurlyQuotes
	}

	parts := roleAndName.FindStringSubmatch(text)
	if parts == nil {
		return text, nil
	}
	written := strings.ToLower(parts[1])
	// A snapshot names an element that has no role by its tag.
	isTag := atom.Lookup([]byte(written)) != 0
	if isTag || slices.Contains(roles, written) {
		return text, nil
	}
	if role, likely := nearest(written, roles); likely {
		return "", fmt.Errorf("%s is no role; did you mean %q?", quote(parts[1]), role)
	}
	return text, nil
}

var errCurlyQuotes = errors.New(
	`the target has curly quotes, as a word processor writes them; use straight ones, as in 'button "Save"'`,
)
