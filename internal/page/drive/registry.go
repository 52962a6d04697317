package drive

import (
	"reflect"
	"slices"
	"strings"

	"sightline/internal/base/schema"
)

// Kind describes one action that a step can take.
type Kind struct {
	Name    string
	Summary string
	// Arguments are the fields that the command line takes by position.
	// One that ends in ? may be left out, and one that ends in ... takes the rest.
	Arguments string
	// Words lists, for a field, the values that the command line takes in place of a target.
	Words map[string][]string

	// Observes marks a step that only looks, and so waits for the page to settle first.
	Observes bool
	// MayAct marks a step that observes, but may change the page too.
	MayAct bool
	// Waits marks a step that must see the page before it has settled.
	Waits bool
	// Loads marks a step that opens its url, whatever state the page is in.
	Loads bool
	// Prepares marks a step that touches no page, and may run before the first one loads.
	Prepares bool
	// EntersText marks a step whose text goes into a field, and may be a password.
	EntersText bool
	// Unrecorded keeps a step out of a recorded check.
	Unrecorded bool
	// OnlyInChecks marks a step that a batch refuses.
	OnlyInChecks bool

	// Fields are the JSON names of its struct's fields. Register fills them in.
	Fields []string

	structType reflect.Type
	decode     func(data []byte) (Step, error)
	encode     func(Step) ([]byte, error)
}

// registry holds every kind of step, in the order of the files that registered them.
var registry []Kind

// Register adds a kind of step, whose fields are those of the struct T. Call it from the init function of T's file.
// HTTP, MCP, the CLI, check files and the reference follow.
func Register[T any, Pointer interface {
	*T
	Action
}](kind Kind) {
	kind.structType = reflect.TypeFor[T]()
	kind.decode = decodeStep[T, Pointer]
	kind.encode = encodeStep[T, Pointer]
	for _, field := range jsonFields(kind.structType) {
		kind.Fields = append(kind.Fields, jsonName(field))
	}
	kind.Fields = slices.Clip(kind.Fields) // callers append to it
	registry = append(registry, kind)
}

// register is Register for the steps of this package, which the compiler thus holds to having a Run method.
func register[T any, Pointer interface {
	*T
	pageAction
}](kind Kind) {
	Register[T, Pointer](kind)
}

// Kinds lists the steps of a batch.
func Kinds() []Kind {
	return slices.DeleteFunc(CheckKinds(), func(kind Kind) bool { return kind.OnlyInChecks })
}

// CheckKinds lists the steps of a check, which include those of a batch.
func CheckKinds() []Kind { return slices.Clone(registry) }

// KindOf returns the kind with a name, or the zero Kind.
func KindOf(name string) Kind {
	for _, kind := range registry {
		if kind.Name == name {
			return kind
		}
	}
	return Kind{}
}

func namesOf(kinds []Kind) []string {
	var names []string
	for _, kind := range kinds {
		names = append(names, kind.Name)
	}
	return names
}

// FieldsInCheck are its own fields, and then those that a check allows beside them.
func (k Kind) FieldsInCheck() []string {
	if k.OnlyInChecks {
		return append(k.Fields, "optional")
	}
	return append(k.Fields, "dialog", "prompt_text", "optional")
}

// acts reports a step that does something to the page.
func (k Kind) acts() bool { return !k.Waits && !k.Prepares && !k.onlyLooks() }

// onlyLooks reports a step that cannot set anything off in the page.
func (k Kind) onlyLooks() bool { return k.Observes && !k.MayAct }

// sharedMeanings describes the fields that mean something else to each of the kinds which take them.
// The schema of a step is one flat object, and so has room for only one description of each.
var sharedMeanings = map[string]string{
	"target":     `A ref (e3), a role and name (button "Save"), text=Save, or a CSS selector.`,
	"within":     `A second target that holds the first, such as row "Ada".`,
	"count":      "How many clicks (2 is a double click), or how many matches to expect.",
	"text":       "The text to type, wait for or expect.",
	"value":      "An option's label or value; a list for a multiple select.",
	"checked":    "Whether it is to be checked; false unticks.",
	"url":        "An address to open, or a part of one to match, with * as a wildcard.",
	"gone":       "Wait for, or expect, the absence instead.",
	"timeout_ms": "At most 15000. Default: 10000 for wait, 5000 for expect.",
	"expression": "JavaScript to run in the page.",
	"css":        "Declarations to try or expect, such as padding: 8px; color: red.",
	"reset":      "Take back what was tried or set before.",
	"status":     "The status of a mock's answer (default: 200), or the one to expect.",
	"method":     "The method of a request.",
}

// flatShape is a struct type with the fields of all the kinds, which is how a step is described and measured.
func flatShape(kinds []Kind, common reflect.Type) reflect.Type {
	fields := []reflect.StructField{{Name: "Action", Type: reflect.TypeFor[string](), Tag: `json:"action"`}}
	for _, kind := range kinds {
		fields = append(fields, jsonFields(kind.structType)...)
	}
	fields = append(fields, jsonFields(common)...)

	var flat []reflect.StructField
	seen := map[string]bool{}
	for _, field := range fields {
		name := jsonName(field)
		if !seen[name] {
			flat = append(flat, reflect.StructField{Name: "Field_" + name, Type: field.Type, Tag: field.Tag})
		}
		seen[name] = true
	}
	return reflect.StructOf(flat)
}

// refineFlatSchema lists the actions in the schema of a flatShape, and describes its shared fields.
func refineFlatSchema(s *schema.Schema, kinds []Kind) {
	action := s.Properties["action"]
	for _, kind := range kinds {
		action.Enum = append(action.Enum, kind.Name)
	}
	for name, meaning := range sharedMeanings {
		s.Properties[name].Description = meaning
	}
	s.Required = []string{"action"}
}

// Schema describes the fields of this kind alone, with those for dialogs.
func (k Kind) Schema() *schema.Schema {
	return schema.For(flatShape([]Kind{k}, reflect.TypeFor[DialogAnswer]()))
}

func jsonFields(structType reflect.Type) []reflect.StructField {
	var fields []reflect.StructField
	for _, field := range reflect.VisibleFields(structType) {
		if name := jsonName(field); name != "" && name != "-" {
			fields = append(fields, field)
		}
	}
	return fields
}

func jsonName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return name
}
