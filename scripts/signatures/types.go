package main

import (
	"encoding"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"sightline/internal/inpage"
)

// direction says whether Go writes a value as JSON or reads it. What it reads may lack any field.
type direction string

const (
	sent     direction = "Sent"
	received direction = "Received"
)

// nodeHandle is a result that stays in the page, as a node.
type nodeHandle interface{ IsNodeHandle() }

// ownEncodings are the interfaces of types that choose their own JSON.
var ownEncodings = []reflect.Type{
	reflect.TypeFor[json.Marshaler](), reflect.TypeFor[json.MarshalerTo](), reflect.TypeFor[encoding.TextMarshaler](),
	reflect.TypeFor[json.Unmarshaler](), reflect.TypeFor[json.UnmarshalerFrom](),
}

var notInIdentifier = regexp.MustCompile(`\W+`)

// declarations collects a TypeScript type for each Go struct.
type declarations struct {
	names map[usage]string
	text  strings.Builder
}

type usage struct {
	goType    reflect.Type
	direction direction
}

func newDeclarations() *declarations { return &declarations{names: map[usage]string{}} }

// nameOf gives the TypeScript for the JSON of a Go type.
func (d *declarations) nameOf(t reflect.Type, way direction) string {
	switch {
	case t == reflect.TypeFor[inpage.Nothing]():
		return "unknown"
	case t.Implements(reflect.TypeFor[nodeHandle]()):
		return "Node"
	case slices.ContainsFunc(ownEncodings, reflect.PointerTo(t).Implements):
		return "any"
	}

	switch t.Kind() {
	case reflect.Bool:
		return "boolean"
	case reflect.String:
		return "string"
	case reflect.Interface:
		return "any"
	case reflect.Pointer:
		return d.nameOf(t.Elem(), way) + " | null"
	case reflect.Slice, reflect.Array:
		if t.Elem().Kind() == reflect.Uint8 {
			return "string" // as base64
		}
		return "(" + d.itemOf(t.Elem(), way) + ")[]"
	case reflect.Map:
		return "Record<string, " + d.itemOf(t.Elem(), way) + ">"
	case reflect.Struct:
		return d.declare(t, way)
	default:
		return "number"
	}
}

// itemOf is nameOf for a part of a value. Go reads null as the zero value.
func (d *declarations) itemOf(t reflect.Type, way direction) string {
	if way == received {
		return d.nameOf(t, way) + " | null | undefined"
	}
	return d.nameOf(t, way)
}

func (d *declarations) declare(t reflect.Type, way direction) string {
	if name, ok := d.names[usage{t, way}]; ok {
		return name
	}
	name := fmt.Sprintf("%s%d_%s", way, len(d.names), notInIdentifier.ReplaceAllString(t.Name(), "_"))
	d.names[usage{t, way}] = name

	fields := d.fieldsOf(t, way)
	fmt.Fprintf(&d.text, "type %s = { %s };\n", name, strings.Join(fields, " "))
	return name
}

func (d *declarations) fieldsOf(t reflect.Type, way direction) []string {
	var fields []string
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		inner := field.Type
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}

		isInlined := field.Anonymous && name == "" || strings.Contains(options, "inline")
		if isInlined && inner.Kind() == reflect.Struct {
			fields = append(fields, d.fieldsOf(inner, way)...)
			continue
		}
		if name == "-" || !field.IsExported() {
			continue
		}
		if name == "" {
			name = field.Name
		}

		switch {
		case way == received:
			fields = append(fields, fmt.Sprintf("%q?: %s;", name, d.itemOf(inner, way)))
		case strings.Contains(options, "omit"):
			fields = append(fields, fmt.Sprintf("%q?: %s;", name, d.nameOf(inner, way)))
		default:
			fields = append(fields, fmt.Sprintf("%q: %s;", name, d.nameOf(field.Type, way)))
		}
	}
	return fields
}
