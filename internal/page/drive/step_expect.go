package drive

import (
	"context"
	"strings"

	"sightline/internal/base/fault"
)

func init() {
	register(Kind{
		Name:    "expect",
		Summary: "Fail unless the page comes to be as described",
		Fields: strings.Fields(
			"text target within gone value checked count url title matches attributes css enabled focused download request method status expression timeout_ms exact nth",
		),
		Observes:  true,
		Arguments: "text?",
		check:     checkCondition,
		run:       (*batch).expect,
	})
}

func (b *batch) expect(ctx context.Context, s Step) (StepResult, error) {
	named := b.withoutRefs(ctx, s)
	waited, unmet, err := b.poll(ctx, s, defaultExpectMS)
	if unmet != "" {
		err = fault.New(fault.ExpectationFailed, "after %d ms %s", waited, unmet)
	}
	return StepResult{Text: "expect: met", WaitedMS: &waited, named: named}, err
}
