package drive

import (
	"context"
	"fmt"
	"slices"

	"sightline/browser"
	"sightline/snapshot"
)

func init() {
	register[ScrollStep](Kind{
		Name:      "scroll",
		Summary:   "Bring an element into view, or scroll in a direction",
		Arguments: "target?",
		Words:     map[string][]string{"direction": directions},
	})
}

// ScrollStep brings an element into view, or scrolls in a direction.
type ScrollStep struct {
	Locator
	Direction string `json:"direction,omitzero" jsonschema:"up, down, left or right."`
	Amount    int    `json:"amount,omitzero" jsonschema:"Pixels to scroll. Default: most of a screen."`
}

var directions = []string{"up", "down", "left", "right"}

// Validate checks the fields.
func (s *ScrollStep) Validate() error {
	switch {
	case s.Direction == "" && (s.Target == "" || s.Amount != 0):
		return invalid("scroll needs a direction (up, down, left, right), or only a target to bring into view")
	case s.Direction != "" && !slices.Contains(directions, s.Direction):
		return invalid("direction must be up, down, left or right")
	case s.Amount < 0:
		return invalid("amount must be a positive number of pixels")
	}
	return nil
}

type scrolled struct {
	verdict
	Frame    string `json:"frame"`
	Moved    int    `json:"moved"`
	Position int    `json:"position"`
	Room     int    `json:"room"`
	Pane     bool   `json:"pane"`
	// WheelAt, when set, asks for a turn of the wheel by Step pixels. Taken is true if the page then used that.
	WheelAt *browser.Point `json:"wheelAt"`
	Step    float64        `json:"step"`
	Taken   bool           `json:"taken"`
}

// Run scrolls, and says how far.
func (s *ScrollStep) Run(ctx context.Context, b *batch) (result StepResult, err error) {
	b.paint = true
	if s.Target == "" {
		return snapshot.OnTop(ctx, b.Tab(), func(d *browser.Document) (StepResult, error) {
			return b.scrollBy(ctx, snapshot.Element{Document: d}, s)
		})
	}
	err = b.onTarget(ctx, s.target(), func(e snapshot.Element) error {
		if s.Direction != "" {
			result, err = b.scrollBy(ctx, e, s)
			result.element = &e
			return err
		}
		var moved scrolled
		if err := b.ask(ctx, e, &moved, "scroll.intoView", nil); err != nil {
			return err
		}
		result = done("scroll to", e, fmt.Sprintf(": moved %d px, and it is in view", moved.Moved))
		return b.obstacleOf(ctx, e.Document, e, moved.verdict)
	})
	return result, err
}

func (b *batch) scrollBy(ctx context.Context, e snapshot.Element, s *ScrollStep) (StepResult, error) {
	var moved scrolled
	if err := b.ask(
		ctx,
		e,
		&moved,
		"scroll.by",
		snapshot.Args{"direction": s.Direction, "amount": s.Amount},
	); err != nil {
		return StepResult{}, err
	}
	if inner := e.Document.Child(moved.Frame); inner != nil {
		return b.scrollBy(ctx, snapshot.Element{Document: inner}, s)
	}
	if moved.WheelAt != nil {
		if err := b.turnWheel(ctx, e, s.Direction, &moved); err != nil {
			return StepResult{}, err
		}
	}
	what := "page"
	if moved.Pane {
		what = "pane"
	}
	text := fmt.Sprintf("scroll %s %s %d px, to %d of %d", what, s.Direction, moved.Moved, moved.Position, moved.Room)
	switch {
	case moved.Taken && moved.Moved == 0:
		text = fmt.Sprintf("scroll %s: the page took a turn of the wheel by %g px", s.Direction, moved.Step)
	case moved.Room <= 0:
		text = "scroll " + s.Direction + ": moved 0 px, as nothing here scrolls that way"
	case moved.Position >= moved.Room-1:
		text += ": at the end"
	case moved.Position == 0:
		text += ": at the start"
	}
	return StepResult{Text: text}, b.obstacleOf(ctx, e.Document, e, moved.verdict)
}

func (b *batch) turnWheel(ctx context.Context, e snapshot.Element, direction string, moved *scrolled) error {
	placement, _, err := e.Document.Placement(ctx)
	if err != nil {
		return err
	}
	step := moved.Step
	delta := map[string]browser.Point{"up": {Y: -step}, "down": {Y: step}, "left": {X: -step}, "right": {X: step}}[direction]
	b.unsettled = true
	if err := b.Tab().Wheel(ctx, placement.Point(*moved.WheelAt), delta); err != nil {
		return err
	}
	_, err = b.askAfter(ctx, e, moved, "scroll.afterWheel", nil)
	return err
}
