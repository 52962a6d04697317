package drive

import (
	"context"
	"fmt"
)

func init() {
	register[TabsStep](Kind{Name: "tabs", Summary: "Open, select or close a tab", OnlyInChecks: true})
}

// TabsStep is the tabs action as a step of a check.
type TabsStep struct{ TabsRequest }

// Validate accepts any fields, since only the session knows its tabs.
func (s *TabsStep) Validate() error { return nil }

// Run changes the tabs.
func (s *TabsStep) Run(ctx context.Context, b *batch) (StepResult, error) {
	list, err := b.Tabs(ctx, s.TabsRequest)
	b.incomplete.Merge(list.unanswered)
	return StepResult{Text: list.Incomplete.After(fmt.Sprint("the current tab is ", b.Tab().Number()))}, err
}
