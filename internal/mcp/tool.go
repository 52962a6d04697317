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
	run      func(*server, context.Context, args) ([]sdk.Content, error)
}

// inputOf is an action's input with a session. The tool list is sent with every prompt, so only the fields
// in explained keep their descriptions, and those in opaque lose their inner shape.
func inputOf(name, explained, opaque string) *schema.Schema {
	a, _ := action.Lookup(name)
	input := a.InputSchema()
	schema.Walk(input, func(s *schema.Schema) {
		if s != input && s.Properties["action"] == nil {
			s.Required = nil // a point plainly needs its x and y
		}
		for field, inner := range s.Properties {
			if !slices.Contains(strings.Fields(explained), field) {
				inner.Description = ""
			}
			if slices.Contains(strings.Fields(opaque), field) {
				s.Properties[field] = &schema.Schema{Type: inner.Type, Description: inner.Description}
				if inner.Type == "array" {
					s.Properties[field].Items = &schema.Schema{
						AnyOf: []*schema.Schema{{Type: "object"}, {Type: "string"}},
					}
				}
			}
		}
	})
	return with(input, "session", "")
}

// with adds an optional string.
func with(input *schema.Schema, name, description string) *schema.Schema {
	if input.Properties == nil {
		input.Properties = map[string]*schema.Schema{}
	}
	input.Properties[name], input.PropertyOrder = &schema.Schema{
		Type:        "string",
		Description: description,
	}, append(
		input.PropertyOrder,
		name,
	)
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
	input := &schema.Schema{
		Type:       "object",
		Properties: map[string]*schema.Schema{},
	} // OpenAI's API refuses an object without properties
	for _, written := range names {
		name, optional := strings.CutSuffix(written, "?")
		with(input, name, "")
		if !optional {
			input.Required = append(input.Required, name)
		}
	}
	return input
}
