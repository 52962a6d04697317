// Package schema derives JSON Schemas from Go types, and decodes input strictly against the same types.
package schema

import (
	"reflect"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"
)

// Schema is a JSON Schema.
type Schema = jsonschema.Schema

// Describer is a type that reads more than one form of JSON, and so gives its own schema.
type Describer interface{ JSONSchema() *Schema }

// Shaped is a type that reads its own JSON, and is described and measured as if it were another struct.
type Shaped interface{ JSONShape() reflect.Type }

// shapeOf is t, unless that is Shaped.
func shapeOf(t reflect.Type) reflect.Type {
	if t.Kind() != reflect.Struct || !t.Implements(reflect.TypeFor[Shaped]()) {
		return t
	}
	return reflect.Zero(t).Interface().(Shaped).JSONShape()
}

// Refiner is a struct that adds to the schema which its fields give.
type Refiner interface{ RefineSchema(*Schema) }

// Of is the schema of a plain JSON type, such as "string".
func Of(kind string) *Schema { return &Schema{Type: kind} }

// ListOf is the schema of a list of a plain JSON type.
func ListOf(kind string) *Schema { return &Schema{Type: "array", Items: Of(kind)} }

// AnyOf is the schema of a value that has one of several forms.
func AnyOf(forms ...*Schema) *Schema { return &Schema{AnyOf: forms} }

// Numbers is the schema of an object of numbers, all of them required.
func Numbers(fields ...string) *Schema {
	s := &Schema{Type: "object", Properties: map[string]*Schema{}, Required: fields, PropertyOrder: fields}
	for _, name := range fields {
		s.Properties[name] = Of("number")
	}
	return s
}

// collect adds the schema of each Describer and Refiner in a type to known.
func collect(t reflect.Type, known map[reflect.Type]*Schema) {
	if known[t] != nil {
		return
	}
	switch t.Kind() {
	case reflect.Pointer:
		collect(t.Elem(), known)
		return
	case reflect.Interface:
		return
	}

	value := reflect.Zero(t).Interface()
	if describer, ok := value.(Describer); ok {
		known[t] = describer.JSONSchema()
		return
	}

	shape := shapeOf(t)
	switch t.Kind() {
	case reflect.Slice, reflect.Array, reflect.Map:
		collect(t.Elem(), known)
	case reflect.Struct:
		for _, field := range reflect.VisibleFields(shape) {
			if field.IsExported() && !field.Anonymous && field.Tag.Get("json") != "-" {
				collect(field.Type, known)
			}
		}
	}

	if shape != t {
		known[t] = inferred(shape, known)
	}
	if refiner, ok := value.(Refiner); ok {
		s := inferred(shape, known)
		refiner.RefineSchema(s)
		known[t] = s
	}
}

func inferred(t reflect.Type, known map[reflect.Type]*Schema) *Schema {
	s, err := jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: known})
	if err != nil {
		panic(err) // the types are the program's own
	}
	return s
}

// For returns a new schema of a type.
func For(t reflect.Type) *Schema {
	known := map[reflect.Type]*Schema{
		reflect.TypeFor[[]byte]():         {Type: "string", ContentEncoding: "base64"},
		reflect.TypeFor[jsontext.Value](): {},
	}
	collect(t, known)
	s := inferred(t, known)
	Walk(s, func(s *Schema) {
		// A nil slice or pointer is written as [] or left out, never as null.
		// Two uses of one type share their list of types.
		s.Types = slices.DeleteFunc(slices.Clone(s.Types), func(t string) bool { return t == "null" })
		if len(s.Types) == 1 {
			s.Type = s.Types[0]
		}
		if len(s.Types) < 2 {
			s.Types = nil
		}
		if s.Properties != nil {
			s.AdditionalProperties = nil // later versions may add fields
		}
	})
	return s
}

// Walk visits a schema and all that it holds.
func Walk(s *Schema, visit func(*Schema)) {
	if s == nil {
		return
	}
	visit(s)
	for _, inner := range s.Properties {
		Walk(inner, visit)
	}
	for _, inner := range append([]*Schema{s.Items, s.AdditionalProperties}, s.AnyOf...) {
		Walk(inner, visit)
	}
}
