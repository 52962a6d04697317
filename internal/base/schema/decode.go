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

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/base/userfile"
)

// Decode reads a request into a struct. An empty request is an empty object, and an unknown field is an error.
func Decode(data []byte, into any) error {
	data, _ = userfile.CutBOM(data)
	data = bytes.TrimSpace(data)
	if len(data) == 0 {
		return nil
	}
	if _, err := Measure(data, reflect.TypeOf(into)); err != nil {
		return err
	}

	err := json.Unmarshal(data, into, json.RejectUnknownMembers(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return faultOf(err, reflect.TypeOf(into).Elem())
	}
	return nil
}

func faultOf(err error, root reflect.Type) error {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fault.New(fault.Invalid, "the request is not valid JSON: %v, at byte %d", syntax.Err, syntax.ByteOffset)
	}
	semantic, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return fault.New(fault.Invalid, "the request cannot be read: %v", err)
	}

	path := slices.Collect(semantic.JSONPointer.Tokens())
	failure := fault.New(fault.Invalid, "%s", explain(semantic, path, root))
	if len(path) < 2 || path[0] != "steps" {
		return failure
	}
	step, _ := strconv.Atoi(path[1]) // steps is a list
	return failure.AtStep(step)
}

var kindNames = map[reflect.Kind]string{
	reflect.String:  "a string",
	reflect.Bool:    "true or false",
	reflect.Int:     "a whole number",
	reflect.Float64: "a number",
	reflect.Slice:   "a list",
}

func explain(e *json.SemanticError, path []string, root reflect.Type) string {
	if len(path) == 0 {
		return "the request must be a JSON object"
	}

	field := scrub.Line(strings.Join(path, "."), 100)
	if errors.Is(e.Err, json.ErrUnknownName) {
		known := fieldsAt(For(root), path[:len(path)-1])
		if len(known) == 0 {
			return fmt.Sprintf("unknown field %s; this action takes none", scrub.Quote(field))
		}
		return fmt.Sprintf("unknown field %s; the fields are %s", scrub.Quote(field), strings.Join(known, ", "))
	}

	// A type that reads its own JSON words its error to follow the field's name.
	if e.Err != nil && strings.HasPrefix(e.Err.Error(), "must ") {
		return field + " " + e.Err.Error()
	}
	if e.GoType == reflect.TypeFor[[]byte]() {
		return field + " must be a string in base64"
	}
	if expected, ok := kindNames[e.GoType.Kind()]; ok {
		return field + " must be " + expected
	}
	return field + " must be an object"
}

func fieldsAt(s *Schema, path []string) []string {
	for _, name := range path {
		if inner := s.Properties[name]; inner != nil {
			s = inner
		} else if s.Items != nil {
			s = s.Items
		}
	}
	return s.PropertyOrder
}
