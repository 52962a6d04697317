package checkfile

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"

	"sightline/internal/base/schema"
	"sightline/internal/base/scrub"
)

// Aliases can make a small file unfold without end.
const (
	maxNodes, maxDepth = 200_000, 100
	// maxUnfolded is how many bytes the aliases of one file may add to it.
	maxUnfolded = 8 << 20
)

// reader turns the nodes of one check into a request's JSON. The field decides what a value is, so an unquoted 007 stays text.
type reader struct {
	*source
	*loader
	// at and in are the line and the file of each dotted path, such as steps.2.target.
	at map[string]int
	in map[string]string
	// referred lists the files that the check names.
	referred []string
	scope
	including
	secrets  []string
	mistakes Mistakes
	visited  int
}

func (r *reader) fail(n *yaml.Node, format string, args ...any) any {
	if len(r.mistakes) <= maxMistakes {
		r.mistakes = append(r.mistakes, r.mistake(n.Line, format, args...))
	}
	return nil
}

// failAt names the place of a dotted path, or else of the check.
func (r *reader) failAt(path, format string, args ...any) {
	if r.at[path] == 0 {
		path = ""
	}
	r.mistakes = append(r.mistakes, Mistake{r.in[path], r.at[path], fmt.Sprintf(format, args...)})
}

// follow resolves an alias. It gives an empty node once the file has unfolded too far.
func (r *reader) follow(n *yaml.Node, depth int) *yaml.Node {
	const nodeCost = 4
	target := cmp.Or(n.Alias, n)
	r.visited++
	r.unfolded += nodeCost + len(target.Value)
	if r.visited <= maxNodes && depth <= maxDepth && r.unfolded <= 4*r.size+maxUnfolded {
		return target
	}
	if r.visited < 2*maxNodes {
		r.fail(n, "the file is too large or too deep, once its aliases are unfolded")
	}
	r.visited = 2 * maxNodes
	return &yaml.Node{Kind: yaml.ScalarNode, Line: n.Line, Value: "null"}
}

func fieldOf(path []string) string {
	for _, part := range slices.Backward(path) {
		if _, err := strconv.Atoi(part); err != nil {
			return part
		}
	}
	return "a check"
}

var shapes = map[yaml.Kind]string{yaml.MappingNode: "object", yaml.SequenceNode: "array"}

// value is nil for what is left out.
func (r *reader) value(n *yaml.Node, s *schema.Schema, path []string) any {
	dotted := strings.Join(path, ".")
	r.at[dotted], r.in[dotted] = n.Line, r.path
	n, field := r.follow(n, len(path)), fieldOf(path)
	forms := s.AnyOf
	if forms == nil {
		forms = []*schema.Schema{s}
	}
	at := slices.IndexFunc(forms, func(form *schema.Schema) bool { return form.Type == shapes[n.Kind] })
	switch {
	case s.Type == "array" && n.Kind != yaml.SequenceNode && !r.isNull(n):
		return r.list([]any{}, &yaml.Node{Content: []*yaml.Node{n}}, s, path)
	case n.Kind == yaml.ScalarNode:
		return r.scalar(n, forms, field)
	case at < 0 && !r.json && n.Style == yaml.FlowStyle && forms[0].Type == "string":
		return r.fail(
			n,
			"%s is text, but YAML reads what begins with [ or { as a list or a map; put it in single quotes",
			field,
		)
	case at < 0:
		return r.fail(n, "%s must be %s", field, expected(forms, field))
	case forms[at].Items == nil && forms[at].Properties == nil && forms[at].AdditionalProperties == nil:
		return r.anything(nil, n, field, 0)
	case n.Kind == yaml.SequenceNode:
		return r.list([]any{}, n, forms[at], path)
	}
	return r.object(n, forms[at], path)
}

func expected(forms []*schema.Schema, field string) string {
	if slices.Contains(phases, field) {
		return `a list of maps, such as - {action: click, target: 'button "Save"'}`
	} else if field == "tolerance" {
		return "a map, such as {pixels: 20}, {shade: 8} or {anti_aliasing: true}"
	}
	var names []string
	for _, form := range forms {
		names = append(
			names,
			map[string]string{"string": "text", "integer": "a whole number", "number": "a number", "boolean": "true or false", "array": "a list", "object": "a map", "null": "null"}[form.Type],
		)
	}
	return strings.Join(names, " or ")
}

// list appends to items. It unfolds a list within it, so that an alias can stand for several steps.
func (r *reader) list(items []any, n *yaml.Node, s *schema.Schema, path []string) []any {
	for _, item := range n.Content {
		inner := []*yaml.Node{item}
		if item.Alias != nil && item.Alias.Kind == yaml.SequenceNode {
			inner = item.Alias.Content
		}
		for _, item := range inner {
			if r.visited > maxNodes {
				return items
			}
			r.visited++
			if isEmpty(item) && !r.startsComment(item) {
				continue
			}
			value := r.value(item, s.Items, append(path, strconv.Itoa(len(items))))
			if step, _ := value.(map[string]any); len(path) == 1 && step["action"] == includeAction {
				items = r.include(items, item, step, s, path)
			} else if value != nil {
				items = append(items, value)
			}
		}
	}
	return items
}

// members lists a map's keys and values, and then those that it merges in with <<.
func (r *reader) members(n *yaml.Node, depth int) (pairs [][2]*yaml.Node) {
	var merged []*yaml.Node
	for pair := range slices.Chunk(n.Content, 2) {
		key := r.follow(pair[0], depth)
		if from := r.follow(pair[1], depth); key.Value != "<<" || key.Style != 0 {
			pairs = append(pairs, [2]*yaml.Node{key, pair[1]})
		} else if from.Kind == yaml.SequenceNode {
			merged = append(merged, from.Content...)
		} else {
			merged = append(merged, from)
		}
	}
	given := map[string]bool{}
	for _, own := range pairs {
		given[plain(own[0].Value)] = true
	}
	for _, from := range merged {
		from = r.follow(from, depth+1)
		if from.Kind != yaml.MappingNode {
			r.fail(from, "<< merges a map, and this is none")
			continue
		}
		for _, pair := range r.members(from, depth+1) {
			if name := plain(pair[0].Value); !given[name] {
				pairs, given[name] = append(pairs, pair), true
			}
		}
	}
	return pairs
}

func (r *reader) object(n *yaml.Node, s *schema.Schema, path []string) any {
	pairs, object := r.members(n, len(path)), map[string]any{}
	valid, owner := s.PropertyOrder, fieldOf(path)
	if actions := s.Properties["action"]; actions != nil {
		owner = r.actionOf(n, pairs, actions)
		if owner == "" {
			return object
		}
		valid = stepFields(owner)
	}
	seen := map[string]int{}
	for _, pair := range pairs {
		key := pair[0]
		name, known := spelling(key.Value, valid)
		switch property := cmp.Or(s.AdditionalProperties, s.Properties[name]); {
		case len(path) == 0 && (name == "$schema" || strings.HasPrefix(name, "x-")):
		case isEmpty(pair[1]) && n.Style == yaml.FlowStyle && !strings.Contains(r.line(key.Line), key.Value+":"):
			r.fail(
				key,
				"%s stands alone, since inside { } a comma ends a value; put the whole value in single quotes",
				quote(key.Value),
			)
		case !known && s.AdditionalProperties == nil:
			r.fail(key, "%s has no field %s; %s", owner, quote(key.Value), suggest(key.Value, valid))
		case seen[name] > 0:
			r.fail(key, "%s is given twice, here and on line %d; does a new step lack its -?", name, seen[name])
		default:
			if slices.Contains(matrixFields, name) && len(path) == 0 && r.follow(pair[1], 0).Kind == yaml.SequenceNode {
				name, property = name+"s", s.Properties[name+"s"]
			}
			seen[name], object[name] = key.Line, r.value(pair[1], property, append(path, name))
			if object[name] == nil {
				delete(object, name)
			}
		}
	}
	return object
}

func (r *reader) actionOf(step *yaml.Node, pairs [][2]*yaml.Node, actions *schema.Schema) string {
	for _, pair := range pairs {
		if plain(pair[0].Value) == "action" {
			before := len(r.mistakes)
			action, _ := r.scalar(r.follow(pair[1], 0), []*schema.Schema{actions}, "action").(string)
			if action == "" && len(r.mistakes) == before {
				r.fail(pair[0], "the step's action is missing")
			}
			return action
		}
	}
	for _, pair := range pairs {
		if _, likely := nearest(pair[0].Value, []string{"action"}); likely {
			r.fail(pair[0], `a step has no field %s; did you mean "action"?`, quote(pair[0].Value))
			return ""
		} else if action, known := spelling(pair[0].Value, wordsOf(actions)); known {
			r.fail(pair[0], "a step names its action in a field: {action: %s, %s: …}", action, stepFields(action)[1])
			return ""
		}
	}
	r.fail(step, "the step has no action; use one of %s", strings.Join(wordsOf(actions), ", "))
	return ""
}

var number = regexp.MustCompile(`^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$`)

// anything appends the JSON of a value that no schema describes, with its keys in their order.
func (r *reader) anything(out jsontext.Value, n *yaml.Node, field string, depth int) jsontext.Value {
	n = r.follow(n, depth)
	switch {
	case n.Kind == yaml.MappingNode:
		out = append(out, '{')
		for _, pair := range r.members(n, depth) {
			out = append(r.anything(append(scrub.AppendQuote(out, pair[0].Value), ':'), pair[1], field, depth+1), ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), '}')
	case n.Kind == yaml.SequenceNode:
		out = append(out, '[')
		for _, item := range n.Content {
			out = append(r.anything(out, item, field, depth+1), ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), ']')
	case r.isNull(n):
		return append(out, "null"...)
	case n.Style == 0 && (number.MatchString(n.Value) || strings.EqualFold(n.Value, "true") || strings.EqualFold(n.Value, "false")):
		return append(out, strings.ToLower(n.Value)...)
	}
	text, err := r.expand(field, n.Value)
	if err != nil {
		r.fail(n, "%v", err)
	}
	return scrub.AppendQuote(out, text)
}
