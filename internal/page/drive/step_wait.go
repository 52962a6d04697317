package drive

import (
	"context"
	"fmt"
	"strings"

	"sightline/internal/base/fault"
)

const waitAction = "wait"

func init() {
	register(Kind{
		Name:    waitAction,
		Summary: "Wait for a text, an element, an address or a JavaScript condition",
		Fields:  strings.Fields("text target within url expression gone timeout_ms exact nth"),
		Waits:   true,
		check:   checkCondition,
		run:     (*batch).wait,
	})
}

// Condition is what a wait waits for.
type Condition struct {
	Text *string `json:"text,omitzero" jsonschema:"Text that must be visible."`
	Scope
	URL        string `json:"url,omitzero" jsonschema:"A part of the address, with * as a wildcard."`
	Expression string `json:"expression,omitzero" jsonschema:"JavaScript that must give a true value."`
	Exact      bool   `json:"exact,omitzero" jsonschema:"Match only a whole name or text."`
	Gone       bool   `json:"gone,omitzero" jsonschema:"Wait for the absence instead."`
	TimeoutMS  *int   `json:"timeout_ms,omitzero" jsonschema:"Default: 10000. At most 15000."`
}

// Step is the step that waits for the condition.
func (c Condition) Step() Step {
	return Step{
		Action:         waitAction,
		Text:           c.Text,
		Target:         c.Target,
		Within:         c.Within,
		URL:            c.URL,
		Exact:          c.Exact,
		Gone:           c.Gone,
		TimeoutMS:      c.TimeoutMS,
		evaluateFields: evaluateFields{c.Expression},
	}
}

func (b *batch) wait(ctx context.Context, s Step) (StepResult, error) {
	named := b.withoutRefs(ctx, s)
	waited, unmet, err := b.poll(ctx, s, defaultWaitMS)
	if unmet != "" {
		err = fault.New(fault.WaitTimeout, "after %d ms %s; take a snapshot to see what is there", waited, unmet)
	}
	return StepResult{Text: fmt.Sprintf("waited %d ms", waited), WaitedMS: &waited, named: named}, err
}
