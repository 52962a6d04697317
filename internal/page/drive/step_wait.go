package drive

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"sightline/internal/base/fault"
	"sightline/internal/page/expect"
)

func init() {
	register[WaitStep](Kind{
		Name:    "wait",
		Summary: "Wait for a text, an element, an address or a JavaScript condition",
		Waits:   true,
	})
}

const defaultWaitTime = 10 * time.Second

// Condition is what a wait waits for.
type Condition struct {
	Scope
	Text       *string `json:"text,omitzero" jsonschema:"Text that must be visible."`
	URL        string  `json:"url,omitzero" jsonschema:"A part of the address, with * as a wildcard."`
	Expression string  `json:"expression,omitzero" jsonschema:"JavaScript that must give a true value."`
	Exact      bool    `json:"exact,omitzero" jsonschema:"Match only a whole name or text."`
	Gone       bool    `json:"gone,omitzero" jsonschema:"Wait for the absence instead."`
	TimeoutMS  *int    `json:"timeout_ms,omitzero" jsonschema:"Default: 10000. At most 15000."`
}

// Step is the step that waits for the condition.
func (c Condition) Step() Step { return Step{Action: &WaitStep{Condition: c}} }

// WaitStep waits for a condition.
type WaitStep struct {
	Condition
	Nth *int `json:"nth,omitzero" jsonschema:"Which of several matches: 0 is the first, -1 the last."`
}

func (s *WaitStep) timeout() *int { return s.TimeoutMS }

func (s *WaitStep) locator() Locator { return Locator{Scope: s.Scope, Exact: s.Exact, Nth: s.Nth} }

func (s *WaitStep) condition() expect.Condition {
	return conditionOf(s.locator(), expect.Fields{Text: s.Text, URL: s.URL, Expression: s.Expression, Gone: s.Gone})
}

// Validate checks the fields.
func (s *WaitStep) Validate() error {
	return cmp.Or(s.locator().validateTarget(), s.condition().Validate("wait"), validateTimeout(s.TimeoutMS))
}

// Run waits.
func (s *WaitStep) Run(ctx context.Context, b *batch) (StepResult, error) {
	named := b.withoutRefs(ctx, s.locator())
	waited, unmet, err := b.awaitCondition(ctx, s.condition(), durationOr(s.TimeoutMS, defaultWaitTime))
	if unmet != "" {
		err = fault.New(fault.WaitTimeout, "after %d ms %s; take a snapshot to see what is there", waited, unmet)
	}
	return StepResult{Text: fmt.Sprintf("waited %d ms", waited), WaitedMS: &waited, named: named}, err
}
