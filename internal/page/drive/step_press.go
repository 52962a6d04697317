package drive

import (
	"context"
	"strings"

	"sightline/browser"
	"sightline/internal/base/scrub"
	"sightline/snapshot"
)

func init() {
	register[PressStep](Kind{
		Name:      "press",
		Summary:   "Press a key, on an element or wherever the focus is",
		Arguments: "key",
	})
}

// PressStep presses a key.
type PressStep struct {
	Locator
	Key string `json:"key,omitzero" jsonschema:"Such as Enter, ArrowDown or Control+a."`
}

// Validate checks the fields.
func (s *PressStep) Validate() error {
	if s.Key == "" {
		return invalid("press needs key")
	}
	_, err := browser.ParseChord(s.Key)
	return err
}

// Run focuses the target, if there is one, and presses the key.
func (s *PressStep) Run(ctx context.Context, b *batch) (StepResult, error) {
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
