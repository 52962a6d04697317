package checkfile

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/internal/base/schema"
	"sightline/internal/check"
	"sightline/internal/page/audit"
	"sightline/internal/page/drive"
)

// The fields whose value is one of a few words.
var choices = map[string][]string{
	"button": {
		"left",
		"right",
		"middle",
	},
	"direction": {"up", "down", "left", "right"},
	"history":   {"back", "forward", "reload"},
	"dialog": {
		"accept",
		"dismiss",
	},
	"color_scheme":  {"light", "dark", "no-preference"},
	"color_schemes": {"light", "dark", "no-preference"},
	"kinds":         audit.Kinds,
}

func either(description string, forms ...*schema.Schema) *schema.Schema {
	return &schema.Schema{Description: description, AnyOf: forms}
}

// fileSchema describes one check of a file, which may give paths where a request gives contents.
var fileSchema = sync.OnceValue(func() *schema.Schema {
	of := func(kind string) *schema.Schema { return &schema.Schema{Type: kind} }
	s := schema.For(reflect.TypeFor[check.Check]())
	s.Properties["storage_state"] = either(
		"A saved login's file, or a check file that signs in. That runs once, and this check starts as it ended.",
		of("string"),
		of("object"),
	)
	s.Properties["viewports"] = &schema.Schema{
		Description: "Run the check once at each size.",
		Type:        "array",
		Items:       s.Properties["viewport"].CloneSchemas(),
	}
	s.Properties["url"].Description = "An address, a path on --base-url, or a file beside this one."
	s.Properties["file_path"].Description = "A file, relative to this one. Its folder is served on loopback."
	s.Properties["devices"] = &schema.Schema{
		Description: "Run the check once on each device.",
		Type:        "array",
		Items:       of("string"),
	}
	s.Properties["color_schemes"] = &schema.Schema{
		Description: "Run the check once in each, on every screen.",
		Type:        "array",
		Items:       of("string"),
	}
	s.Properties["tags"] = &schema.Schema{
		Description: "Words to choose the check by, with --tag and --skip-tag.",
		Type:        "array",
		Items:       of("string"),
	}
	s.Properties["skip"] = either("The reason not to run the check, or true.", of("boolean"), of("string"))
	s.PropertyOrder = append(s.PropertyOrder, "viewports", "devices", "color_schemes", "tags", "skip")
	step := s.Properties["steps"].Items.Properties
	step["action"].Enum = append(step["action"].Enum, includeAction)
	step["file"] = &schema.Schema{
		Description: "A file that holds a list of steps, relative to this one.",
		Type:        "string",
	}
	step["with"] = &schema.Schema{
		Description:          "Variables for the included steps.",
		Type:                 "object",
		AdditionalProperties: of("string"),
	}
	for _, name := range []string{"attributes", "cookies", "local_storage", "session_storage"} {
		step[name].AdditionalProperties = either("", of("string"), of("null")) // null stands for none
	}
	step["har"] = either(step["har"].Description, of("string"), of("object"))
	step["files"].Items, step["files"].Description = either(
		"",
		of("string"),
		step["files"].Items,
	), "Paths, relative to this file."
	step["widths"].AnyOf = append(step["widths"].AnyOf, of("string"))
	step["body"].AnyOf = append(step["body"].AnyOf, of("array"))
	schema.Walk(s, func(s *schema.Schema) {
		for name, property := range s.Properties {
			if property.Items != nil {
				property = property.Items
			}
			for _, word := range choices[name] {
				property.Enum = append(property.Enum, word)
			}
		}
	})
	for _, phase := range phases {
		s.Properties[phase].Items = s.Properties["steps"].Items
	}
	return s
})

// kind is an action of a file's step, with the fields that it takes.
type kind struct {
	Name   string
	Fields []string
}

func kinds() []kind {
	var all []kind
	for _, registered := range drive.CheckKinds() {
		all = append(all, kind{Name: registered.Name, Fields: registered.FieldsInCheck()})
	}
	return append(all, kind{Name: includeAction, Fields: []string{"file", "with"}})
}

// Schema is the JSON Schema of a check file, for editors.
func Schema() ([]byte, error) {
	one := fileSchema().CloneSchemas()
	never := func() *schema.Schema { return &schema.Schema{Not: &schema.Schema{}} }
	one.AdditionalProperties, one.PatternProperties = never(), map[string]*schema.Schema{`^(x-|\$schema$)`: {}}
	step := one.Properties["steps"].Items
	for _, phase := range []string{"setup", "teardown"} {
		one.Properties[phase].Items = &schema.Schema{Ref: "#/$defs/check/properties/steps/items"}
	}
	for _, kind := range kinds() {
		var names []any
		for _, name := range append([]string{"action"}, kind.Fields...) {
			names = append(names, name)
		}
		step.AllOf = append(step.AllOf, &schema.Schema{
			If:   &schema.Schema{Properties: map[string]*schema.Schema{"action": {Enum: []any{kind.Name}}}},
			Then: &schema.Schema{PropertyNames: &schema.Schema{Enum: names}},
		})
	}
	// An unquoted 007 is read as text, so an editor must not call it a mistake.
	for _, name := range []string{"text", "title", "name", "key", "prompt_text"} {
		step.Properties[name].Type, step.Properties[name].Types = "", []string{"string", "number", "boolean"}
	}
	step.Properties["value"].AnyOf = append(step.Properties["value"].AnyOf, &schema.Schema{Type: "number"})
	ref := func() *schema.Schema { return &schema.Schema{Ref: "#/$defs/check"} }
	return json.Marshal(&schema.Schema{
		Schema: "https://json-schema.org/draft/2020-12/schema",
		Title:  "Sightline check file",
		AnyOf: []*schema.Schema{
			ref(),
			{Type: "array", Items: ref()},
			{Ref: "#/$defs/check/properties/steps"},
		},
		Defs: map[string]*schema.Schema{"check": one},
	}, jsontext.WithIndent("  "))
}

func stepFields(action string) []string {
	kinds := kinds()
	return append(
		[]string{"action"},
		kinds[slices.IndexFunc(kinds, func(k kind) bool { return k.Name == action })].Fields...)
}

func wordsOf(s *schema.Schema) (words []string) {
	for _, word := range s.Enum {
		words = append(words, word.(string))
	}
	return words
}

// spelling finds the valid word that a written one is a form of.
func spelling(written string, valid []string) (string, bool) {
	at := slices.IndexFunc(valid, func(word string) bool { return plain(word) == plain(strings.TrimSpace(written)) })
	if at < 0 {
		return written, false
	}
	return valid[at], true
}
