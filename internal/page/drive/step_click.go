package drive

import (
	"context"
	"strings"

	"sightline/browser"
	"sightline/snapshot"
)

const clickAction = "click"

func init() {
	register(Kind{
		Name:      clickAction,
		Summary:   "Click an element or a point",
		Fields:    strings.Fields("target within point button count modifiers exact nth"),
		Arguments: "target?",
		check:     checkPointer,
		run:       (*batch).click,
	})
}

func (b *batch) click(ctx context.Context, s Step) (StepResult, error) {
	return b.atPointOrTarget(
		ctx,
		s,
		intent{enabled: true, guard: true},
		func(e snapshot.Element, at browser.Point) error {
			if s.Point != nil {
				return b.clickOrTap(ctx, at, s.click())
			}
			return b.clickGuarded(ctx, e, at, s.click())
		},
	)
}
