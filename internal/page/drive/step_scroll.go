package drive

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"sightline/browser"
	"sightline/internal/base/fault"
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

var directions = []string{"up", "down", "left", "right"}

// ScrollStep brings an element into view, or scrolls in a direction.
type ScrollStep struct {
	Locator
	Direction string `json:"direction,omitzero" jsonschema:"up, down, left or right."`
	Amount    int    `json:"amount,omitzero" jsonschema:"Pixels to scroll. Default: most of a screen."`
}

// Validate checks the fields.
func (s *ScrollStep) Validate() error {
	onlyTarget := s.Target != "" && s.Amount == 0
	switch {
	case s.Direction == "" && !onlyTarget:
		return invalid("scroll needs a direction (up, down, left, right), or only a target to bring into view")
	case s.Direction != "" && !slices.Contains(directions, s.Direction):
		return invalid("direction must be up, down, left or right")
	case s.Amount < 0:
		return invalid("amount must be a positive number of pixels")
	}
	return nil
}

type scrollRequest struct {
	// Ref is zero for the page.
	Ref       int    `json:"ref"`
	Direction string `json:"direction"`
	Amount    int    `json:"amount"`
}

type scrolled struct {
	verdict
	// Frame, when set, is the one to scroll in instead.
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

var (
	jsScrollBy       = snapshot.Func1[scrollRequest, scrolled]("scroll.by")
	jsScrollIntoView = snapshot.Func1[onElement, scrolled]("scroll.intoView")
	jsAfterWheel     = snapshot.Func[scrolled]("scroll.afterWheel")
)

// Run scrolls, and says how far.
func (s *ScrollStep) Run(ctx context.Context, b *batch) (StepResult, error) {
	b.paint = true
	if s.Target == "" {
		return snapshot.OnTop(ctx, b.Tab(), func(top *browser.Document) (StepResult, error) {
			return s.inDirection(ctx, b, snapshot.Element{Document: top})
		})
	}

	var result StepResult
	err := b.onTarget(ctx, s.target(), func(e snapshot.Element) (err error) {
		if s.Direction == "" {
			result, err = b.scrollIntoView(ctx, e)
		} else {
			result, err = s.inDirection(ctx, b, e)
		}
		result.element = &e
		return err
	})
	return result, err
}

func (b *batch) scrollIntoView(ctx context.Context, e snapshot.Element) (StepResult, error) {
	moved, err := ask(ctx, b, e, jsScrollIntoView, onElement{Ref: e.Ref})
	if err != nil {
		return StepResult{}, err
	}
	result := done("scroll to", e, fmt.Sprintf(": moved %d px, and it is in view", moved.Moved))
	return result, b.obstacleOf(ctx, e.Document, e, moved.verdict)
}

// inDirection scrolls the scroller of an element or, if that has no ref, of its document.
func (s *ScrollStep) inDirection(ctx context.Context, b *batch, e snapshot.Element) (StepResult, error) {
	moved, err := ask(ctx, b, e, jsScrollBy, scrollRequest{Ref: e.Ref, Direction: s.Direction, Amount: s.Amount})
	if err != nil {
		return StepResult{}, err
	}
	if moved.Frame != "" {
		inner := e.Document.Child(moved.Frame)
		if inner == nil {
			return StepResult{}, obstacle{error: fault.New(fault.NotActionable, "the frame to scroll has no page yet")}
		}
		return s.inDirection(ctx, b, snapshot.Element{Document: inner})
	}
	if moved.WheelAt != nil {
		return s.turnWheel(ctx, b, e.Document, *moved.WheelAt, moved.Step)
	}
	return StepResult{Text: moved.describe(s.Direction)}, b.obstacleOf(ctx, e.Document, e, moved.verdict)
}

func (s *ScrollStep) turnWheel(
	ctx context.Context,
	b *batch,
	document *browser.Document,
	at browser.Point,
	pixels float64,
) (StepResult, error) {
	placement, _, err := document.Placement(ctx)
	if err != nil {
		return StepResult{}, err
	}
	deltas := map[string]browser.Point{
		"up": {Y: -pixels}, "down": {Y: pixels}, "left": {X: -pixels}, "right": {X: pixels},
	}
	b.unsettled = true
	if err := b.Tab().Wheel(ctx, placement.Point(at), deltas[s.Direction]); err != nil {
		return StepResult{}, err
	}

	ctx, cancel := b.Tab().UntilLeaving(ctx)
	defer cancel()
	moved, err := jsAfterWheel(ctx, b.Observer, document)
	if errors.Is(err, browser.ErrGone) {
		moved = scrolled{Taken: true} // the page has answered the wheel by leaving
	} else if err != nil {
		return StepResult{}, err
	}
	moved.Step = pixels
	return StepResult{Text: moved.describe(s.Direction)}, nil
}

func (s scrolled) describe(direction string) string {
	if s.Taken && s.Moved == 0 {
		return fmt.Sprintf("scroll %s: the page took a turn of the wheel by %g px", direction, s.Step)
	}
	if s.Room <= 0 {
		return "scroll " + direction + ": moved 0 px, as nothing here scrolls that way"
	}

	what := "page"
	if s.Pane {
		what = "pane"
	}
	text := fmt.Sprintf("scroll %s %s %d px, to %d of %d", what, direction, s.Moved, s.Position, s.Room)
	switch {
	case s.Position >= s.Room-1:
		return text + ": at the end"
	case s.Position == 0:
		return text + ": at the start"
	}
	return text
}
