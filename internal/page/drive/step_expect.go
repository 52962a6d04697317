package drive

import (
	"context"

	"sightline/internal/base/fault"
	"sightline/internal/page/explain"
)

func init() {
	register[ExpectStep](Kind{
		Name:      "expect",
		Summary:   "Fail unless the page comes to be as described",
		Observes:  true,
		Arguments: "text?",
	})
}

// ExpectStep fails unless the page comes to be as described.
type ExpectStep struct {
	Locator
	Count      *int               `json:"count,omitzero" jsonschema:"How many elements must match the target."`
	Text       *string            `json:"text,omitzero" jsonschema:"Text that must be visible."`
	Value      Values             `json:"value,omitzero" jsonschema:"The value that the target must hold; a list for a multiple select."`
	Checked    *bool              `json:"checked,omitzero" jsonschema:"Whether the target is to be checked."`
	URL        string             `json:"url,omitzero" jsonschema:"A part of the address, with * as a wildcard."`
	Title      *string            `json:"title,omitzero" jsonschema:"A part of the page's title."`
	Expression string             `json:"expression,omitzero" jsonschema:"JavaScript that must give a true value."`
	CSS        explain.CSS        `json:"css,omitzero" jsonschema:"Declarations that must hold for the target, such as color: red."`
	Matches    string             `json:"matches,omitzero" jsonschema:"A regular expression that the text must match, in Go's syntax."`
	Attributes map[string]*string `json:"attributes,omitzero" jsonschema:"The values that the target's attributes must have. null means absent."`
	Enabled    *bool              `json:"enabled,omitzero" jsonschema:"Whether the target is to be enabled."`
	Focused    *bool              `json:"focused,omitzero" jsonschema:"Whether the target is to have the focus."`
	Download   string             `json:"download,omitzero" jsonschema:"A part of the name of a file that must have been downloaded, with * as a wildcard."`
	Request    string             `json:"request,omitzero" jsonschema:"A part of the address of a request that must have been answered since the last step that acted began."`
	Method     string             `json:"method,omitzero" jsonschema:"The request's method."`
	Status     int                `json:"status,omitzero" jsonschema:"The request's status. Default: any but an error."`
	Gone       bool               `json:"gone,omitzero" jsonschema:"Expect the absence instead."`
	TimeoutMS  *int               `json:"timeout_ms,omitzero" jsonschema:"Default: 5000. At most 15000."`
}

// Validate checks the fields.
func (s *ExpectStep) Validate() error {
	return checkCondition("expect", s)
}

func (s *ExpectStep) timeout() *int { return s.TimeoutMS }

// Run waits for the page to be so.
func (s *ExpectStep) Run(ctx context.Context, b *batch) (StepResult, error) {
	named := b.withoutRefs(ctx, s.Locator)
	waited, unmet, err := b.poll(ctx, s, defaultExpectMS)
	if unmet != "" {
		err = fault.New(fault.ExpectationFailed, "after %d ms %s", waited, unmet)
	}
	return StepResult{Text: "expect: met", WaitedMS: &waited, named: named}, err
}
