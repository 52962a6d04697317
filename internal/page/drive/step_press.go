package drive

import (
	"context"
	"strings"

	"sightline/browser"
	"sightline/internal/base/scrub"
	"sightline/snapshot"
)

const pressAction = "press"

func init() {
	register(Kind{
		Name:      pressAction,
		Summary:   "Press a key, on an element or wherever the focus is",
		Fields:    strings.Fields("key target within exact nth"),
		Needed:    1,
		Arguments: "key",
		check:     checkPress,
		run:       (*batch).press,
	})
}

type pressFields struct {
	Key string `json:"key,omitzero" jsonschema:"Such as Enter, ArrowDown or Control+a."`
}

func checkPress(s Step) error {
	_, err := browser.ParseChord(s.Key)
	return err
}

func (b *batch) press(ctx context.Context, s Step) (StepResult, error) {
	name := scrub.Flatten(s.Key)
	result := StepResult{Text: "press " + name}
	if s.Target != "" {
		if err := b.onTarget(ctx, s.target(), func(e snapshot.Element) error {
			result = done("press "+name+" on", e, "")
			f, _, err := b.readBack(ctx, e)
			if err == nil && !f.HasFocus && e.Role != "body" {
				if _, err = b.aim(ctx, e, intent{enabled: true}); err == nil {
					_, err = b.focus(ctx, e, "")
				}
			}
			return err
		}); err != nil {
			return result, err
		}
	} else if _, err := b.Tab().Document(ctx); err != nil {
		return result, err
	}
	// Keys that scroll do so at the next frame.
	b.paint = b.paint || strings.Contains("pagedown pageup home end space arrowdown arrowup", strings.ToLower(name))
	return result, b.Tab().Press(ctx, key(s.Key))
}
