package drive

import (
	"context"
	"strings"

	"sightline/browser"
	"sightline/internal/base/scrub"
	"sightline/snapshot"
)

func init() {
	register(Kind{
		Name:      "hold",
		Summary:   "Press a mouse button or a key, and keep it down until a release step",
		Fields:    strings.Fields("target within point button key exact nth"),
		Arguments: "target?",
		check:     checkHold,
		run:       (*batch).hold,
	})
}

func checkHold(s Step) error {
	if s.Key == "" {
		return checkPointer(s)
	} else if s.Target != "" || s.Point != nil || s.Button != "" {
		return invalid("hold takes either a key, or a target or a point")
	}
	return checkPress(s)
}

func (b *batch) hold(ctx context.Context, s Step) (StepResult, error) {
	b.paint = true
	if s.Key != "" {
		return StepResult{Text: "hold " + scrub.Flatten(s.Key)}, b.Tab().HoldKey(ctx, key(s.Key))
	}
	return b.atPointOrTarget(ctx, s, intent{enabled: true}, func(_ snapshot.Element, at browser.Point) error {
		return b.Tab().HoldButton(ctx, at, s.click().Button)
	})
}
