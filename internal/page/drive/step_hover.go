package drive

import (
	"context"
	"strings"

	"sightline/browser"
	"sightline/snapshot"
)

func init() {
	register(Kind{
		Name:      "hover",
		Summary:   "Move the mouse over an element or a point",
		Fields:    strings.Fields("target within point button count modifiers exact nth"),
		Arguments: "target?",
		check:     checkPointer,
		run:       (*batch).hover,
	})
}

func (b *batch) hover(ctx context.Context, s Step) (StepResult, error) {
	b.paint = true
	return b.atPointOrTarget(ctx, s, intent{}, func(_ snapshot.Element, at browser.Point) error {
		return b.Tab().Hover(ctx, at, s.click().Modifiers)
	})
}
