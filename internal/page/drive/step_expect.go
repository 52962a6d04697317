package drive

import (
	"cmp"
	"context"
	"time"

	"sightline/internal/base/fault"
	"sightline/internal/page/expect"
)

func init() {
	register[ExpectStep](Kind{
		Name:      "expect",
		Summary:   "Fail unless the page comes to be as described",
		Arguments: "text?",
		Observes:  true,
	})
}

const defaultExpectTime = 5 * time.Second

// ExpectStep fails unless the page comes to be as described.
type ExpectStep struct {
	Locator
	expect.Fields
	TimeoutMS *int `json:"timeout_ms,omitzero" jsonschema:"Default: 5000. At most 15000."`
}

func (s *ExpectStep) timeout() *int { return s.TimeoutMS }

// Validate checks the fields.
func (s *ExpectStep) Validate() error {
	return cmp.Or(conditionOf(s.Locator, s.Fields).Validate("expect"), validateTimeout(s.TimeoutMS))
}

// Run waits for the page to be so.
func (s *ExpectStep) Run(ctx context.Context, b *batch) (StepResult, error) {
	named := b.withoutRefs(ctx, s.Locator)
	limit := durationOr(s.TimeoutMS, defaultExpectTime)
	waited, unmet, err := b.awaitCondition(ctx, conditionOf(s.Locator, s.Fields), limit)
	if unmet != "" {
		err = fault.New(fault.ExpectationFailed, "after %d ms %s", waited, unmet)
	}
	return StepResult{Text: "expect: met", WaitedMS: &waited, named: named}, err
}
