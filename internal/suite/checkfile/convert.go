package checkfile

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"

	"sightline/internal/base/schema"
	"sightline/internal/base/scrub"
)

// fieldOf is the name of the innermost field on a path, for messages.
func fieldOf(path []string) string {
	for _, part := range slices.Backward(path) {
		if _, err := strconv.Atoi(part); err != nil {
			return part
		}
	}
	return "a check"
}

// forms are the types that a field takes.
type forms []*schema.Schema

func formsOf(s *schema.Schema) forms {
	if s.AnyOf != nil {
		return s.AnyOf
	}
	return forms{s}
}

// of is nil if the field does not take that type.
func (f forms) of(jsonType string) *schema.Schema {
	at := slices.IndexFunc(f, func(form *schema.Schema) bool { return form.Type == jsonType })
	if at < 0 {
		return nil
	}
	return f[at]
}

func (f forms) takes(jsonType string) bool { return f.of(jsonType) != nil }

var typeNames = map[string]string{
	"string": "text", "integer": "a whole number", "number": "a number", "boolean": "true or false",
	"array": "a list", "object": "a map", "null": "null",
}

// describe says what a field must be.
func (f forms) describe(field string) string {
	if slices.Contains(phases, field) {
		return `a list of maps, such as - {action: click, target: 'button "Save"'}`
	}
	if field == "tolerance" {
		return "a map, such as {pixels: 20}, {shade: 8} or {anti_aliasing: true}"
	}
	var names []string
	for _, form := range f {
		names = append(names, typeNames[form.Type])
	}
	return strings.Join(names, " or ")
}

// value is nil for what is left out, and after a mistake.
func (r *reader) value(n *yaml.Node, s *schema.Schema, path []string) any {
	r.places[strings.Join(path, ".")] = place{file: r.path, line: n.Line}
	n = r.follow(n, len(path))

	// A list of one may be written as its item.
	if s.Type == "array" && n.Kind != yaml.SequenceNode && !isNull(n) {
		return r.appendItems([]any{}, []*yaml.Node{n}, s, path)
	}
	if n.Kind == yaml.ScalarNode {
		return r.scalar(n, formsOf(s), fieldOf(path))
	}
	return r.collection(n, formsOf(s), path)
}

func (r *reader) collection(n *yaml.Node, allowed forms, path []string) any {
	field := fieldOf(path)
	form := allowed.of("object")
	if n.Kind == yaml.SequenceNode {
		form = allowed.of("array")
	}

	switch {
	case form == nil && !r.json && n.Style == yaml.FlowStyle && allowed[0].Type == "string":
		r.fail(
			n,
			"%s is text, but YAML reads what begins with [ or { as a list or a map; put it in single quotes",
			field,
		)
		return nil
	case form == nil:
		r.fail(n, "%s must be %s", field, allowed.describe(field))
		return nil
	case form.Items == nil && form.Properties == nil && form.AdditionalProperties == nil:
		return r.appendJSON(nil, n, field, 0)
	case n.Kind == yaml.SequenceNode:
		return r.appendItems([]any{}, n.Content, form, path)
	}
	return r.object(n, form, path)
}

// appendItems unfolds an alias of a list among the nodes, so that one can stand for several steps.
func (r *reader) appendItems(items []any, nodes []*yaml.Node, list *schema.Schema, path []string) []any {
	for _, node := range nodes {
		unfolded := []*yaml.Node{node}
		if node.Alias != nil && node.Alias.Kind == yaml.SequenceNode {
			unfolded = node.Alias.Content
		}
		for _, item := range unfolded {
			// This counts empty items too, of which aliases could make any number.
			r.follow(item, 0)
			if r.overflowed {
				return items
			}
			items = r.appendItem(items, item, list, path)
		}
	}
	return items
}

func (r *reader) appendItem(items []any, item *yaml.Node, list *schema.Schema, path []string) []any {
	if isEmpty(item) && !r.startsComment(item) {
		return items
	}
	value := r.value(item, list.Items, append(path, strconv.Itoa(len(items))))
	if value == nil {
		return items
	}

	step, _ := value.(map[string]any)
	if len(path) == 1 && step["action"] == includeAction {
		return r.include(items, item, step, list, path)
	}
	return append(items, value)
}

// objectReader is the reading of one map.
type objectReader struct {
	*reader
	node   *yaml.Node
	schema *schema.Schema
	path   []string
	// owner is what messages call the map, and valid are the fields that it may have.
	owner string
	valid []string

	fields map[string]any
	lines  map[string]int
}

func (r *reader) object(n *yaml.Node, s *schema.Schema, path []string) map[string]any {
	members := r.members(n, len(path))
	o := objectReader{
		reader: r, node: n, schema: s, path: path, owner: fieldOf(path), valid: s.PropertyOrder,
		fields: map[string]any{}, lines: map[string]int{},
	}
	if actions := s.Properties["action"]; actions != nil {
		o.owner = r.actionOf(n, members, actions)
		if o.owner == "" {
			return o.fields
		}
		o.valid = stepFields(o.owner)
	}

	for _, m := range members {
		if name, ok := o.nameOf(m); ok {
			o.read(name, m)
		}
	}
	return o.fields
}

func (o objectReader) isCheck() bool { return len(o.path) == 0 }

// nameOf gives the field that a key names, unless it is to be passed over or is a mistake.
func (o objectReader) nameOf(m member) (name string, ok bool) {
	written := m.key.Value
	name, known := spelling(written, o.valid)
	hasNoColon := isEmpty(m.value) && !strings.Contains(o.line(m.key.Line), written+":")

	switch {
	case o.isCheck() && (name == "$schema" || strings.HasPrefix(name, "x-")):
		// These are for editors, and for holding anchors.
	case hasNoColon && o.node.Style == yaml.FlowStyle:
		o.fail(
			m.key,
			"%s stands alone, since inside { } a comma ends a value; put the whole value in single quotes",
			quote(written),
		)
	case !known && o.schema.AdditionalProperties == nil:
		o.fail(m.key, "%s has no field %s; %s", o.owner, quote(written), suggest(written, o.valid))
	case o.lines[name] > 0:
		o.fail(m.key, "%s is given twice, here and on line %d; does a new step lack its -?", name, o.lines[name])
	default:
		return name, true
	}
	return "", false
}

func (o objectReader) read(name string, m member) {
	// viewport: [phone, laptop] can only mean viewports.
	if o.isCheck() && slices.Contains(matrixFields, name) && o.follow(m.value, 0).Kind == yaml.SequenceNode {
		name += "s"
	}
	o.lines[name] = m.key.Line

	property := cmp.Or(o.schema.AdditionalProperties, o.schema.Properties[name])
	if value := o.value(m.value, property, append(o.path, name)); value != nil {
		o.fields[name] = value
	}
}

// actionOf is empty after a mistake.
func (r *reader) actionOf(step *yaml.Node, members []member, actions *schema.Schema) string {
	at := slices.IndexFunc(members, func(m member) bool { return plain(m.key.Value) == "action" })
	if at < 0 {
		r.explainMissingAction(step, members, wordsOf(actions))
		return ""
	}

	before := len(r.mistakes)
	action, _ := r.scalar(r.follow(members[at].value, 0), forms{actions}, "action").(string)
	if action == "" && len(r.mistakes) == before {
		r.fail(members[at].key, "the step's action is missing")
	}
	return action
}

func (r *reader) explainMissingAction(step *yaml.Node, members []member, actions []string) {
	for _, m := range members {
		if _, likely := nearest(m.key.Value, []string{"action"}); likely {
			r.fail(m.key, `a step has no field %s; did you mean "action"?`, quote(m.key.Value))
			return
		}
		if action, known := spelling(m.key.Value, actions); known {
			firstField := stepFields(action)[1]
			r.fail(m.key, "a step names its action in a field: {action: %s, %s: …}", action, firstField)
			return
		}
	}
	r.fail(step, "the step has no action; use one of %s", strings.Join(actions, ", "))
}

// appendJSON appends a value that no schema describes, with its keys in their order.
func (r *reader) appendJSON(out jsontext.Value, n *yaml.Node, field string, depth int) jsontext.Value {
	n = r.follow(n, depth)
	switch n.Kind {
	case yaml.MappingNode:
		out = append(out, '{')
		for _, m := range r.members(n, depth) {
			out = scrub.AppendQuote(out, m.key.Value)
			out = append(out, ':')
			out = r.appendJSON(out, m.value, field, depth+1)
			out = append(out, ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), '}')
	case yaml.SequenceNode:
		out = append(out, '[')
		for _, item := range n.Content {
			out = r.appendJSON(out, item, field, depth+1)
			out = append(out, ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), ']')
	}
	return r.appendScalarJSON(out, n, field)
}

func (r *reader) appendScalarJSON(out jsontext.Value, n *yaml.Node, field string) jsontext.Value {
	if isNull(n) {
		return append(out, "null"...)
	}
	lower := strings.ToLower(n.Value)
	isLiteral := lower == "true" || lower == "false" || jsonNumber.MatchString(lower)
	if isLiteral && isUnquoted(n) {
		return append(out, lower...)
	}

	text, err := r.expand(field, n.Value)
	if err != nil {
		r.fail(n, "%v", err)
	}
	return scrub.AppendQuote(out, text)
}
