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

func (s Spot) validate(action string) error {
	hasTarget, hasPoint := s.Target != "", s.Point != nil
	if hasTarget == hasPoint {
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

var plainClick = browser.Click{Button: "left", Count: 1}

// click is for buttons that have been validated.
func (s Buttons) click() browser.Click {
	click := plainClick
	click.Button = cmp.Or(s.Button, click.Button)
	click.Modifiers, _ = browser.ParseModifiers(s.Modifiers)
	if s.Count != nil {
		click.Count = *s.Count
	}
	return click
}

// atPointOrTarget runs act with the element and the place in the viewport that a step names.
func (b *batch) atPointOrTarget(
	ctx context.Context,
	verb string,
	spot Spot,
	need intent,
	act func(snapshot.Element, browser.Point) error,
) (StepResult, error) {
	if point := spot.Point; point != nil {
		e, disabled, err := b.elementAt(ctx, *point)
		if err != nil {
			return StepResult{}, err
		}
		if disabled && need.enabled {
			return StepResult{}, fault.New(fault.NotActionable, "%s %s", e, problems["disabled"])
		}
		return done(verb, e, fmt.Sprintf(" at %g,%g", point.X, point.Y)), act(e, *point)
	}

	var result StepResult
	err := b.onTarget(ctx, spot.target(), func(e snapshot.Element) error {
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

// taps reports a click that is made with a finger.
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

type guardRelease struct {
	Tap bool `json:"tap"`
}

// guardReport says where a click went.
type guardReport struct {
	verdict
	Hit bool `json:"hit"`
	// Lost is a key of lostClicks, if the press was followed by no click.
	Lost string `json:"lost"`
}

var jsReleaseGuard = snapshot.Func1[guardRelease, guardReport]("clickguard.release")

var lostClicks = map[string]string{"replaced": "the page replaced it", "shifted": "it moved away"}

// lostClick is the error of a press that reached its element, and on which no click followed.
type lostClick struct{ error }

func (l lostClick) Unwrap() error { return l.error }

// clickGuarded clicks, and then asks the guard that aim set where the press went.
// A press on anything else was swallowed there, so it is safe to try again.
func (b *batch) clickGuarded(ctx context.Context, e snapshot.Element, at browser.Point, click browser.Click) error {
	isTap := b.taps(click)
	clickErr := b.clickOrTap(ctx, at, click)
	// The guard goes even after a click that failed, or it would swallow the next one.
	seen, read, err := askAfter(ctx, b, e, jsReleaseGuard, guardRelease{Tap: isTap && clickErr == nil})
	if clickErr != nil || !read {
		return cmp.Or(clickErr, err)
	}

	// A frame's own document gets the events of a click on it.
	if !seen.Hit && seen.Cover == nil && e.Role != "iframe" {
		return fault.New(fault.NotActionable, "the click did not reach %s; take a snapshot before trying again", e)
	}
	// It is not tried again, since the page may have acted on the press.
	expectsClickEvent := click.Button == "left" && !isTap
	if why := lostClicks[seen.Lost]; why != "" && expectsClickEvent {
		const advice = "%s got the press, but no click: %s between press and release; see what changed before trying again"
		return lostClick{fault.New(fault.NotActionable, advice, e, why)}
	}
	return b.obstacleOf(ctx, e.Document, e, seen.verdict)
}
