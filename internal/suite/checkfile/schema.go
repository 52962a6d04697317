package checkfile

import (
	"reflect"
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
	"button":        {"left", "right", "middle"},
	"direction":     {"up", "down", "left", "right"},
	"history":       {"back", "forward", "reload"},
	"dialog":        {"accept", "dismiss"},
	"color_scheme":  {"light", "dark", "no-preference"},
	"color_schemes": {"light", "dark", "no-preference"},
	"kinds":         audit.Kinds,
}

func of(jsonType string) *schema.Schema { return &schema.Schema{Type: jsonType} }

func either(description string, forms ...*schema.Schema) *schema.Schema {
	return &schema.Schema{Description: description, AnyOf: forms}
}

func listOf(description string, items *schema.Schema) *schema.Schema {
	return &schema.Schema{Description: description, Type: "array", Items: items}
}

// fileSchema describes one check of a file, which may give paths where a request gives contents.
var fileSchema = sync.OnceValue(func() *schema.Schema {
	s := schema.For(reflect.TypeFor[check.Check]())
	step := s.Properties["steps"].Items
	addFileFields(s)
	addFileStepFields(step.Properties)
	schema.Walk(s, addChoices)
	for _, phase := range phases {
		s.Properties[phase].Items = step
	}
	return s
})

func addFileFields(s *schema.Schema) {
	fields := s.Properties
	fields["url"].Description = "An address, a path on --base-url, or a file beside this one."
	fields["file_path"].Description = "A file, relative to this one. Its folder is served on loopback."
	fields["storage_state"] = either(
		"A saved login's file, or a check file that signs in. That runs once, and this check starts as it ended.",
		of("string"), of("object"),
	)

	fields["viewports"] = listOf("Run the check once at each size.", fields["viewport"].CloneSchemas())
	fields["devices"] = listOf("Run the check once on each device.", of("string"))
	fields["color_schemes"] = listOf("Run the check once in each, on every screen.", of("string"))
	fields["tags"] = listOf("Words to choose the check by, with --tag and --skip-tag.", of("string"))
	fields["skip"] = either("The reason not to run the check, or true.", of("boolean"), of("string"))
	s.PropertyOrder = append(s.PropertyOrder, "viewports", "devices", "color_schemes", "tags", "skip")
}

func addFileStepFields(fields map[string]*schema.Schema) {
	fields["action"].Enum = append(fields["action"].Enum, includeAction)
	fields["file"] = &schema.Schema{
		Description: "A file that holds a list of steps, relative to this one.",
		Type:        "string",
	}
	fields["with"] = &schema.Schema{
		Description:          "Variables for the included steps.",
		Type:                 "object",
		AdditionalProperties: of("string"),
	}

	for _, name := range []string{"attributes", "cookies", "local_storage", "session_storage"} {
		fields[name].AdditionalProperties = either("", of("string"), of("null")) // null stands for none
	}
	fields["har"] = either(fields["har"].Description, of("string"), of("object"))
	fields["files"].Description = "Paths, relative to this file."
	fields["files"].Items = either("", of("string"), fields["files"].Items)
	fields["widths"].AnyOf = append(fields["widths"].AnyOf, of("string"))
	fields["body"].AnyOf = append(fields["body"].AnyOf, of("array"))
}

func addChoices(s *schema.Schema) {
	for name, property := range s.Properties {
		if property.Items != nil {
			property = property.Items
		}
		property.Enum = append(property.Enum, enumOf(choices[name])...)
	}
}

func enumOf(words []string) []any {
	var enum []any
	for _, word := range words {
		enum = append(enum, word)
	}
	return enum
}

func wordsOf(s *schema.Schema) []string {
	var words []string
	for _, word := range s.Enum {
		words = append(words, word.(string))
	}
	return words
}

// stepKind is an action of a file's step, with all the fields that it takes. The first is "action".
type stepKind struct {
	name   string
	fields []string
}

var stepKinds = sync.OnceValue(func() []stepKind {
	var all []stepKind
	for _, kind := range drive.CheckKinds() {
		all = append(all, stepKind{name: kind.Name, fields: append([]string{"action"}, kind.FieldsInCheck()...)})
	}
	return append(all, stepKind{name: includeAction, fields: []string{"action", "file", "with"}})
})

func stepFields(action string) []string {
	for _, kind := range stepKinds() {
		if kind.name == action {
			return kind.fields
		}
	}
	return nil
}

// Schema is the JSON Schema of a check file, for editors.
func Schema() ([]byte, error) {
	const checkRef = "#/$defs/check"
	const stepsRef = checkRef + "/properties/steps"

	one := fileSchema().CloneSchemas()
	one.AdditionalProperties = &schema.Schema{Not: &schema.Schema{}}
	one.PatternProperties = map[string]*schema.Schema{`^(x-|\$schema$)`: {}}
	one.Properties["setup"].Items = &schema.Schema{Ref: stepsRef + "/items"}
	one.Properties["teardown"].Items = &schema.Schema{Ref: stepsRef + "/items"}
	describeStepToEditors(one.Properties["steps"].Items)

	// A file holds a check, a list of them, or steps for others to include.
	file := &schema.Schema{
		Schema: "https://json-schema.org/draft/2020-12/schema",
		Title:  "Sightline check file",
		AnyOf:  []*schema.Schema{{Ref: checkRef}, listOf("", &schema.Schema{Ref: checkRef}), {Ref: stepsRef}},
		Defs:   map[string]*schema.Schema{"check": one},
	}
	return json.Marshal(file, jsontext.WithIndent("  "))
}

func describeStepToEditors(step *schema.Schema) {
	for _, kind := range stepKinds() {
		step.AllOf = append(step.AllOf, &schema.Schema{
			If:   &schema.Schema{Properties: map[string]*schema.Schema{"action": {Enum: []any{kind.name}}}},
			Then: &schema.Schema{PropertyNames: &schema.Schema{Enum: enumOf(kind.fields)}},
		})
	}

	// An unquoted 007 is read as text, so an editor must not call it a mistake.
	for _, name := range []string{"text", "title", "name", "key", "prompt_text"} {
		step.Properties[name].Type = ""
		step.Properties[name].Types = []string{"string", "number", "boolean"}
	}
	step.Properties["value"].AnyOf = append(step.Properties["value"].AnyOf, of("number"))
}
