package drive

import (
	"context"
	"fmt"
	"slices"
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
	Key   string `json:"key,omitzero" jsonschema:"Such as Enter, ArrowDown or Control+a."`
	Count *int   `json:"count,omitzero" jsonschema:"How many times."`
}

// Validate checks the fields.
func (s *PressStep) Validate() error {
	if s.Key == "" {
		return invalid("press needs key")
	}
	if s.Count != nil && (*s.Count < 1 || *s.Count > maxKeystrokes) {
		return invalid("count must be from 1 to %d", maxKeystrokes)
	}
	_, err := browser.ParseChord(s.Key)
	return err
}

// scrollingKeys have their effect only at the next frame.
var scrollingKeys = []string{"pagedown", "pageup", "home", "end", "space", "arrowdown", "arrowup", "down", "up"}

// Run focuses the target, if there is one, and presses the key.
func (s *PressStep) Run(ctx context.Context, b *batch) (StepResult, error) {
	name := scrub.Flatten(s.Key)
	verb := "press " + name
	times := 1
	if s.Count != nil && *s.Count > 1 {
		times = *s.Count
		verb += fmt.Sprintf(" %d times", times)
	}

	result := StepResult{Text: verb}
	var err error
	if s.Target == "" {
		_, err = b.Tab().Document(ctx) // a page that is on its way must get the key
	} else {
		err = b.onTarget(ctx, s.target(), func(e snapshot.Element) error {
			result = done(verb+" on", e, "")
			return b.giveKeyboard(ctx, e)
		})
	}
	if err != nil {
		return result, err
	}

	if slices.Contains(scrollingKeys, strings.ToLower(name)) {
		b.paint = true
	}
	return result, b.pressTimes(ctx, key(s.Key), times)
}

func (b *batch) giveKeyboard(ctx context.Context, e snapshot.Element) error {
	now, _, err := b.readBack(ctx, e)
	if err != nil || now.HasFocus || e.Role == "body" {
		return err
	}
	if _, err := b.aim(ctx, e, intent{enabled: true}); err != nil {
		return err
	}
	_, err = b.focus(ctx, e, "")
	return err
}
