package checkfile

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"
	"golang.org/x/net/html/atom"

	"sightline/internal/base/schema"
)

var (
	truths = map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}
	// In these, an unquoted null is a word like any other.
	proseFields  = []string{"text", "value", "title", "prompt_text", "name"}
	targetFields = []string{"target", "within", "to", "mask", "hide", "expect"}
	roles        = strings.Fields(
		"button link checkbox radio switch textbox searchbox combobox listbox option slider spinbutton tab menuitem menuitemcheckbox " +
			"menuitemradio treeitem scrollbar clickable banner navigation main complementary contentinfo search form region article dialog alertdialog alert status " +
			"log table grid treegrid row cell gridcell columnheader rowheader group radiogroup menu menubar tablist tabpanel toolbar tree list listitem figure tooltip " +
			"application feed heading img image progressbar meter separator text",
	)
	roleAndName = regexp.MustCompile(`^([A-Za-z]+) +["'“”‘„]`)
	// A comment is written "# so". Without the space, it is more likely an id or an order's number.
	tightComment = regexp.MustCompile(`^\s*#[^\s#]`)
)

func (r *reader) isNull(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.Style == 0 &&
		(n.Value == "" || n.Value == "~" || strings.EqualFold(n.Value, "null"))
}

// startsComment reports an unquoted value that YAML has cut short at a #.
func (r *reader) startsComment(n *yaml.Node) bool {
	line := []rune(r.line(n.Line))
	end := n.Column - 1 + len([]rune(n.Value))
	return !r.json && n.Style == 0 && end >= 0 && end < len(line) && tightComment.MatchString(string(line[end:]))
}

// scalar reads a value as the first of some forms that it fits.
func (r *reader) scalar(n *yaml.Node, forms []*schema.Schema, field string) any {
	takes := func(kind string) bool {
		return slices.ContainsFunc(forms, func(form *schema.Schema) bool { return form.Type == kind })
	}
	switch {
	case takes("string") && forms[0].Enum == nil && r.startsComment(n):
		return r.fail(
			n,
			`YAML takes the # in %s for the start of a comment; put the value in single quotes, or write a comment as "# so"`,
			field,
		)
	case n.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(n.Tag, "!!") || n.Anchor != "" && isEmpty(n):
		return r.fail(n, "YAML takes a ! or & before a value for a tag or an anchor; put %s in single quotes", field)
	case r.isNull(n) && takes("null"):
		return jsontext.Value("null")
	case isEmpty(n) && takes("string"):
		return r.fail(n, `%s has no value; for empty text, write ""`, field)
	case r.isNull(n) && (r.json || !slices.Contains(proseFields, field)):
		return nil
	}
	text, err := r.expand(field, n.Value)
	if err != nil {
		return r.fail(n, "%v", err)
	}
	word := strings.TrimSpace(text)
	if truth, ok := truths[strings.ToLower(word)]; ok && takes("boolean") {
		return truth
	} else if whole, err := strconv.Atoi(strings.TrimSuffix(strings.ReplaceAll(word, "_", ""), ".0")); err == nil && takes("integer") {
		return whole
	} else if takes("number") && number.MatchString(word) {
		return jsontext.Value(word)
	} else if !takes("string") {
		return r.fail(n, "%s must be %s, not %s", field, expected(forms, field), quote(text))
	}
	if valid := wordsOf(forms[0]); valid != nil {
		if word, known := spelling(word, valid); known {
			return word
		}
		return r.fail(n, "%s is no %s; %s", quote(text), strings.TrimSuffix(field, "s"), suggest(text, valid))
	} else if slices.Contains(targetFields, field) {
		return r.target(n, word)
	}
	return text
}

// target catches the mistakes that would otherwise show only as an element that is never found.
func (r *reader) target(n *yaml.Node, text string) any {
	if len(text) > 5 && strings.EqualFold(text[:5], "text=") {
		return "text=" + text[5:]
	}
	parts := roleAndName.FindStringSubmatch(text)
	if strings.HasPrefix(text, "‘") || strings.HasPrefix(text, "“") ||
		parts != nil && !strings.ContainsAny(parts[0], `"'`) {
		return r.fail(
			n,
			`the target has curly quotes, as a word processor writes them; use straight ones, as in 'button "Save"'`,
		)
	} else if parts == nil ||
		slices.Contains(roles, strings.ToLower(parts[1])) {
		return text
	}
	// A snapshot names an element that has no role by its tag.
	if role, likely := nearest(parts[1], roles); likely && atom.Lookup([]byte(strings.ToLower(parts[1]))) == 0 {
		return r.fail(n, "%s is no role; did you mean %q?", quote(parts[1]), role)
	}
	return text
}
