// Package expect judges whether a page is as a wait or an expect step describes it.
//
// It compares what the page really holds, and so its results must be scrubbed where they leave.
// An absence holds only if all of the page could be read.
package expect

import (
	"regexp"

	"sightline/internal/base/fault"
	"sightline/internal/base/schema"
	"sightline/internal/base/scrub"
	"sightline/internal/page/css"
	"sightline/snapshot"
)

// Fields are what a step can ask for, beside the presence of its target.
type Fields struct {
	Count      *int               `json:"count,omitzero" jsonschema:"How many elements must match the target."`
	Text       *string            `json:"text,omitzero" jsonschema:"Text that must be visible."`
	Value      schema.Texts       `json:"value,omitzero" jsonschema:"The value that the target must hold; a list for a multiple select."`
	Checked    *bool              `json:"checked,omitzero" jsonschema:"Whether the target is to be checked."`
	URL        string             `json:"url,omitzero" jsonschema:"A part of the address, with * as a wildcard."`
	Title      *string            `json:"title,omitzero" jsonschema:"A part of the page's title."`
	Expression string             `json:"expression,omitzero" jsonschema:"JavaScript that must give a true value."`
	CSS        css.Declarations   `json:"css,omitzero" jsonschema:"Declarations that must hold for the target, such as color: red."`
	Matches    string             `json:"matches,omitzero" jsonschema:"A regular expression that the text must match, in Go's syntax."`
	Attributes map[string]*string `json:"attributes,omitzero" jsonschema:"The values that the target's attributes must have. null means absent."`
	Enabled    *bool              `json:"enabled,omitzero" jsonschema:"Whether the target is to be enabled."`
	Focused    *bool              `json:"focused,omitzero" jsonschema:"Whether the target is to have the focus."`
	Download   string             `json:"download,omitzero" jsonschema:"A part of the name of a file that must have been downloaded, with * as a wildcard."`
	Request    string             `json:"request,omitzero" jsonschema:"A part of the address of a request that must have been answered since the last step that acted began."`
	Method     string             `json:"method,omitzero" jsonschema:"The request's method."`
	Status     int                `json:"status,omitzero" jsonschema:"The request's status. Default: any but an error."`
	Gone       bool               `json:"gone,omitzero" jsonschema:"Expect the absence instead."`
}

// Condition is all that must hold at one time.
type Condition struct {
	Fields
	// Target is nil for a condition on the page as a whole.
	Target *snapshot.Target
	// Exact makes a text or a title stand for all of it.
	Exact bool
}

func (c Condition) asksOfText() bool  { return c.Text != nil || c.Matches != "" }
func (c Condition) asksOfField() bool { return c.Value != nil || c.Checked != nil }

func (c Condition) asksOfState() bool {
	return c.Attributes != nil || c.Enabled != nil || c.Focused != nil || len(c.CSS) > 0
}

func (c Condition) isEmpty() bool {
	asksOfTab := c.URL != "" || c.Title != nil || c.Expression != ""
	asksOfNetwork := c.Download != "" || c.Request != ""
	return c.Target == nil && !c.asksOfText() && !asksOfTab && !asksOfNetwork
}

// Validate finds the mistakes in the condition of a step with this action's name.
func (c Condition) Validate(action string) error {
	countsOrReads := c.asksOfField() || c.Count != nil
	switch {
	case c.isEmpty():
		return invalid(
			"%s needs a text, a target, a url or an expression; there is no plain sleep, since every batch waits for what it started",
			action,
		)
	case c.Text != nil && scrub.Flatten(*c.Text) == "":
		return invalid("text must not be empty")
	case countsOrReads && c.Target == nil:
		return invalid("value, checked and count need a target")
	case countsOrReads && c.Gone:
		return invalid("gone cannot go with value, checked or count")
	case c.Count != nil && *c.Count < 0:
		return invalid("count must not be negative")
	case c.asksOfState() && (c.Target == nil || c.Gone):
		return invalid("attributes, css, enabled and focused need a target, and cannot go with gone")
	case c.Request == "" && (c.Method != "" || c.Status != 0):
		return invalid("method and status go with request")
	}

	if _, err := regexp.Compile(c.Matches); err != nil {
		return invalid("matches is not a regular expression: %v", err)
	}
	return nil
}

func invalid(format string, args ...any) error { return fault.New(fault.Invalid, format, args...) }

func quote(text string) string { return scrub.Quote(scrub.Clip(text, 200)) }
