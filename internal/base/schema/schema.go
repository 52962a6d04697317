// Package schema derives JSON Schemas from Go types, and decodes input strictly against the same types.
package schema

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/check"
	"sightline/internal/page/audit"
	"sightline/internal/page/drive"
	"sightline/internal/preview"
)

// Schema is a JSON Schema.
type Schema = jsonschema.Schema

func object(fields ...string) *Schema {
	s := &Schema{Type: "object", Properties: map[string]*Schema{}, Required: fields, PropertyOrder: fields}
	for _, name := range fields {
		s.Properties[name] = &Schema{Type: "number"}
	}
	return s
}

// These types read more than one form of JSON.
func unions() map[reflect.Type]*Schema {
	text := func() *Schema { return &Schema{Type: "string"} }
	return map[reflect.Type]*Schema{
		reflect.TypeFor[drive.Values]():      {AnyOf: []*Schema{text(), {Type: "array", Items: text()}}},
		reflect.TypeFor[drive.Destination](): {AnyOf: []*Schema{text(), object("x", "y")}},
		reflect.TypeFor[drive.Viewport]():    {AnyOf: []*Schema{text(), object("width", "height"), {Type: "null"}}},
		reflect.TypeFor[drive.Body]():        {AnyOf: []*Schema{text(), {Type: "object"}}},
		reflect.TypeFor[audit.Widths]():      {AnyOf: []*Schema{{Type: "array", Items: &Schema{Type: "integer"}}, object("from", "to")}},
		reflect.TypeFor[preview.Wait]():      {AnyOf: []*Schema{text(), {Type: "integer"}, inferred(reflect.TypeFor[drive.Condition](), nil)}},
		reflect.TypeFor[preview.Thumbnail](): {AnyOf: []*Schema{{Type: "integer"}, text(), object("width", "height")}},
		reflect.TypeFor[check.Exceptions]():  {AnyOf: []*Schema{{Type: "boolean"}, text(), {Type: "array", Items: text()}}},
		reflect.TypeFor[check.Statuses]():    {AnyOf: []*Schema{{Type: "boolean"}, {Type: "integer"}, {Type: "array", Items: &Schema{Type: "integer"}}}},
		reflect.TypeFor[[]byte]():            {Type: "string", ContentEncoding: "base64"},
		reflect.TypeFor[jsontext.Value]():    {},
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
	s := inferred(t, unions())
	Walk(s, func(s *Schema) {
		// A nil slice or pointer is written as [] or left out, never as null.
		s.Types = slices.DeleteFunc(s.Types, func(t string) bool { return t == "null" })
		if len(s.Types) == 1 {
			s.Type = s.Types[0]
		}
		if len(s.Types) < 2 {
			s.Types = nil
		}
		if s.Properties != nil {
			s.AdditionalProperties = nil // later versions may add fields
		}
		if action := s.Properties["action"]; action != nil && s.Properties["target"] != nil {
			kinds := check.Kinds()
			if s.Properties["optional"] == nil { // a batch's step
				kinds = kinds[:len(drive.Kinds())]
			}
			for _, kind := range kinds {
				action.Enum = append(action.Enum, kind.Name)
			}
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

// Decode reads a request into a struct. An empty request is an empty object, and an unknown field is an error.
func Decode(data []byte, into any) error {
	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))
	if len(data) == 0 {
		return nil
	}
	if _, err := Measure(data, reflect.TypeOf(into)); err != nil {
		return err
	}
	err := json.Unmarshal(data, into, json.RejectUnknownMembers(true), jsontext.AllowInvalidUTF8(true))
	if err == nil {
		return nil
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fault.New(fault.Invalid, "the request is not valid JSON: %v, at byte %d", syntax.Err, syntax.ByteOffset)
	}
	semantic, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return fault.New(fault.Invalid, "the request cannot be read: %v", err)
	}
	path := slices.Collect(semantic.JSONPointer.Tokens())
	failure := fault.New(fault.Invalid, "%s", explain(semantic, path, reflect.TypeOf(into).Elem()))
	if len(path) > 1 && path[0] == "steps" {
		step, _ := strconv.Atoi(path[1])
		return failure.AtStep(step)
	}
	return failure
}

func explain(e *json.SemanticError, path []string, root reflect.Type) string {
	field := scrub.Line(strings.Join(path, "."), 100)
	switch {
	case len(path) == 0:
		return "the request must be a JSON object"
	case errors.Is(e.Err, json.ErrUnknownName):
		s := For(root)
		for _, name := range path[:len(path)-1] {
			if inner := s.Properties[name]; inner != nil {
				s = inner
			} else if s.Items != nil {
				s = s.Items
			}
		}
		if len(s.PropertyOrder) == 0 {
			return fmt.Sprintf("unknown field %s; this action takes none", scrub.Quote(field))
		}
		return fmt.Sprintf("unknown field %s; the fields are %s", scrub.Quote(field), strings.Join(s.PropertyOrder, ", "))
	case e.Err != nil && strings.HasPrefix(e.Err.Error(), "must "):
		return field + " " + e.Err.Error()
	}
	expected := map[reflect.Kind]string{reflect.String: "a string", reflect.Bool: "true or false", reflect.Int: "a whole number",
		reflect.Float64: "a number", reflect.Slice: "a list"}[e.GoType.Kind()]
	if expected == "" {
		expected = "an object"
	}
	return field + " must be " + expected
}
