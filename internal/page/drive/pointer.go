package drive

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/snapshot"
)

// Spot is where a step of the mouse acts: on a target, or at a point.
type Spot struct {
	Locator
	Point *browser.Point `json:"point,omitzero" jsonschema:"A place in the viewport, in CSS pixels, in place of a target."`
}

func (p Spot) validate(action string) error {
	if (p.Target == "") == (p.Point == nil) {
		return invalid("%s needs either a target or a point", action)
	}
	return nil
}

// Buttons says what is pressed in a click.
type Buttons struct {
	Button    string   `json:"button,omitzero" jsonschema:"left, right or middle."`
	Count     *int     `json:"count,omitzero" jsonschema:"How many clicks: 2 is a double click."`
	Modifiers []string `json:"modifiers,omitzero" jsonschema:"Keys to hold: Alt, Control, Meta, Shift."`
}

func (s Buttons) validate() error {
	if !slices.Contains([]string{"", "left", "right", "middle"}, s.Button) {
		return invalid("button must be left, right or middle")
	}
	if s.Count != nil && (*s.Count < 1 || *s.Count > 3) {
		return invalid("count must be 1, 2 or 3")
	}
	_, err := browser.ParseModifiers(s.Modifiers)
	return err
}

var lostClicks = map[string]string{"replaced": "the page replaced it", "shifted": "it moved away"}

var plainClick = browser.Click{Button: "left", Count: 1}

func (s Buttons) click() browser.Click {
	held, _ := browser.ParseModifiers(s.Modifiers)
	return browser.Click{Button: cmp.Or(s.Button, "left"), Count: *cmp.Or(s.Count, new(1)), Modifiers: held}
}

// atPointOrTarget runs act with the place in the viewport that a step names.
func (b *batch) atPointOrTarget(
	ctx context.Context,
	verb string,
	s Spot,
	need intent,
	act func(snapshot.Element, browser.Point) error,
) (StepResult, error) {
	if s.Point != nil {
		e, disabled, err := b.elementAt(ctx, *s.Point)
		if err != nil {
			return StepResult{}, err
		} else if disabled && need.enabled {
			return StepResult{}, fault.New(fault.NotActionable, "%s %s", e, problems["disabled"])
		}
		result := done(verb, e, fmt.Sprintf(" at %g,%g", s.Point.X, s.Point.Y))
		return result, act(e, *s.Point)
	}
	var result StepResult
	err := b.onTarget(ctx, s.target(), func(e snapshot.Element) error {
		at, err := b.aim(ctx, e, need)
		if err != nil {
			return err
		}
		result = done(verb, e, "")
		return act(e, at)
	})
	return result, err
}

// clickOn is a plain click, for the steps that are built on one.
func (b *batch) clickOn(ctx context.Context, e snapshot.Element) error {
	at, err := b.aim(ctx, e, intent{enabled: true, guard: true})
	if err != nil {
		return err
	}
	return b.clickGuarded(ctx, e, at, plainClick)
}

func (b *batch) taps(click browser.Click) bool {
	return b.Context.Device().Touch && click == plainClick
}

func (b *batch) clickOrTap(ctx context.Context, at browser.Point, click browser.Click) error {
	b.unsettled = true
	if b.taps(click) {
		b.paint = true
		return b.Tab().Tap(ctx, at)
	}
	return b.Tab().Click(ctx, at, click)
}

// clickGuarded clicks, and then asks the guard that aim set where the press went.
// A press on anything else was swallowed there, so it is safe to try again.
func (b *batch) clickGuarded(ctx context.Context, e snapshot.Element, at browser.Point, click browser.Click) error {
	if err := b.clickOrTap(ctx, at, click); err != nil {
		return err
	}
	var seen struct {
		verdict
		Hit  bool   `json:"hit"`
		Lost string `json:"lost"`
	}
	if read, err := b.askAfter(ctx, e, &seen, "aim.release", snapshot.Args{"tap": b.taps(click)}); !read {
		return err
	}
	if !seen.Hit && seen.Cover == nil && e.Role != "iframe" {
		return fault.New(fault.NotActionable, "the click did not reach %s; take a snapshot before trying again", e)
	}
	// It is not tried again, since the page may have acted on the press.
	if why := lostClicks[seen.Lost]; why != "" && click.Button == "left" && !b.taps(click) {
		return fault.New(
			fault.NotActionable,
			"%s got the press, but no click: %s between press and release; see what changed before trying again",
			e,
			why,
		)
	}
	return b.obstacleOf(ctx, e.Document, e, seen.verdict)
}
