package mcp

import (
	"context"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sightline/internal/action"
	"sightline/internal/base/schema"
)

type tool struct {
	name, description string
	input             *schema.Schema
	readOnly          bool
	// passesOn marks a tool whose action checks the arguments.
	passesOn bool
	run      runner
}

type runner func(*server, context.Context, args) ([]sdk.Content, error)

// trimming says how an action's input is cut down. The tool list is sent with every prompt, so it must be small.
// Each field holds names, separated by spaces.
type trimming struct {
	// explained fields keep their descriptions.
	explained string
	// opaque fields lose their inner shape.
	opaque string
	// unlisted fields are left out of the schema, and still work.
	unlisted string
}

// inputOf is an action's input with a session.
func inputOf(name string, trim trimming) *schema.Schema {
	a, _ := action.Lookup(name)
	input := a.InputSchema()
	explained := strings.Fields(trim.explained)
	opaque := strings.Fields(trim.opaque)

	schema.Walk(input, func(s *schema.Schema) {
		isStep := s.Properties["action"] != nil
		if s != input && !isStep {
			s.Required = nil // a point plainly needs its x and y
		}
		for field, inner := range s.Properties {
			if !slices.Contains(explained, field) {
				inner.Description = ""
			}
			if slices.Contains(opaque, field) {
				s.Properties[field] = outlineOf(inner)
			}
		}
	})
	return with(without(input, trim.unlisted), "session", "")
}

func outlineOf(s *schema.Schema) *schema.Schema {
	outline := &schema.Schema{Type: s.Type, Description: s.Description}
	if s.Type == "array" {
		outline.Items = schema.AnyOf(schema.Of("object"), schema.Of("string"))
	}
	return outline
}

// with adds an optional string.
func with(input *schema.Schema, name, description string) *schema.Schema {
	if input.Properties == nil {
		input.Properties = map[string]*schema.Schema{}
	}
	input.Properties[name] = &schema.Schema{Type: "string", Description: description}
	input.PropertyOrder = append(input.PropertyOrder, name)
	return input
}

// without leaves out fields that an agent has no use for.
func without(input *schema.Schema, names string) *schema.Schema {
	for name := range strings.FieldsSeq(names) {
		delete(input.Properties, name)
		input.PropertyOrder = slices.DeleteFunc(input.PropertyOrder, func(listed string) bool { return listed == name })
	}
	return input
}

// texts is an object of strings. A name that ends with "?" is optional.
func texts(names ...string) *schema.Schema {
	// OpenAI's API refuses an object without properties.
	input := &schema.Schema{Type: "object", Properties: map[string]*schema.Schema{}}
	for _, written := range names {
		name, optional := strings.CutSuffix(written, "?")
		with(input, name, "")
		if !optional {
			input.Required = append(input.Required, name)
		}
	}
	return input
}
