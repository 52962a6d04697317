package drive

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/go-json-experiment/json"

	"sightline/browser"
	"sightline/internal/base/schema"
	"sightline/internal/page/settle"
	"sightline/snapshot"
)

func init() {
	register[DragStep](Kind{
		Name:      "drag",
		Summary:   "Drag from an element or a point to another",
		Arguments: "target to",
	})
}

// DragStep drags from an element or a point to another.
type DragStep struct {
	Spot
	To *Destination `json:"to,omitzero" jsonschema:"Where a drag ends: a target or a point."`
}

// Validate checks the fields.
func (s *DragStep) Validate() error {
	if s.To == nil {
		return invalid("drag needs to")
	}
	if s.To.Target == "" && s.To.Point == nil {
		return invalid("to must be a target or a point {x, y}")
	}
	return s.validate("drag")
}

// Targets lists where it begins and ends.
func (s *DragStep) Targets() []string {
	if s.To == nil {
		return s.Spot.Targets()
	}
	return append(s.Spot.Targets(), s.To.Target)
}

// Destination is a target or a point.
type Destination struct {
	Target string
	Point  *browser.Point
}

// JSONSchema lists the forms that it reads.
func (Destination) JSONSchema() *schema.Schema {
	return schema.AnyOf(schema.Of("string"), schema.Numbers("x", "y"))
}

// UnmarshalJSON accepts both forms.
func (d *Destination) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &d.Target) == nil {
		return nil
	}
	if json.Unmarshal(data, &d.Point, json.RejectUnknownMembers(true)) != nil {
		return errors.New("must be a target or a point {x, y}")
	}
	return nil
}

// MarshalJSON writes the form that is set.
func (d Destination) MarshalJSON() ([]byte, error) {
	if d.Point != nil {
		return json.Marshal(d.Point)
	}
	return json.Marshal(d.Target)
}

// draggedPlace is where an element is, in a form that is only good to compare.
type draggedPlace struct {
	Place string `json:"place"`
	// CanTell is false for a drawing.
	CanTell bool `json:"canTell"`
}

var (
	jsDraggedPlace = snapshot.Func1[onElement, draggedPlace]("dragged.placeOf")
	jsIsDraggable  = snapshot.Func1[onElement, bool]("dragged.isDraggable")
)

// Run drags, and says so if nothing came of it.
func (s *DragStep) Run(ctx context.Context, b *batch) (StepResult, error) {
	end, err := b.Resolve(ctx, s.To.Target, "")
	if err == nil && end == nil {
		_, _, err = b.elementAt(ctx, *s.To.Point)
	}
	if err != nil {
		return StepResult{}, err
	}

	var moved bool
	act := func(e snapshot.Element, from browser.Point) (err error) {
		aim := func() (browser.Point, error) {
			if end == nil {
				return *s.To.Point, nil
			}
			return b.dropPoint(ctx, *end, from)
		}
		moved, err = b.seeIfMoved(ctx, e, func() error { return b.drag(ctx, e, from, aim) })
		return final(err)
	}
	result, err := b.atPointOrTarget(ctx, "drag", s.Spot, intent{enabled: true}, act)
	if err != nil {
		return result, err
	}

	result.end = end
	if end != nil {
		result.Text += " to " + end.Label()
	} else {
		result.Text += fmt.Sprintf(" to %g,%g", s.To.Point.X, s.To.Point.Y)
	}
	if !moved {
		result.Text += ": nothing moved"
	}
	return result, nil
}

// takesFinger reports whether an element is dragged by touch. On a real phone, a long press begins HTML drag and drop.
// An emulated finger never does, so the mouse stands in for it there.
func (b *batch) takesFinger(ctx context.Context, e snapshot.Element) (bool, error) {
	if !b.Context.Device().Touch {
		return false, nil
	}
	isDraggable, err := ask(ctx, b, e, jsIsDraggable, onElement{Ref: e.Ref})
	return !isDraggable, err
}

func (b *batch) drag(
	ctx context.Context,
	e snapshot.Element,
	from browser.Point,
	aim func() (browser.Point, error),
) error {
	touch, err := b.takesFinger(ctx, e)
	if err != nil {
		return err
	}

	b.unsettled = true
	b.paint = true
	pressedAt := time.Now()

	// A widget that lifts a thing only after a pause starts a timer at the press, and gives up at an early move.
	awaitLift := func() error {
		_, err := b.wait(ctx, settle.AfterInput(pressedAt))
		return err
	}
	return b.Tab().Drag(ctx, browser.Drag{From: from, Aim: aim, Pressed: awaitLift, Touch: touch})
}

// seeIfMoved reports false only if both the element and the page's snapshot are certainly as before the drag.
func (b *batch) seeIfMoved(ctx context.Context, e snapshot.Element, drag func() error) (bool, error) {
	placeBefore, err := ask(ctx, b, e, jsDraggedPlace, onElement{Ref: e.Ref})
	if err != nil {
		return false, err
	}
	pageBefore, err := b.look(ctx, snapshot.Options{Unseen: true})
	if err != nil {
		return false, err
	}
	if err := drag(); err != nil {
		return false, err
	}

	b.settle(ctx)
	placeAfter, read, err := askAfter(ctx, b, e, jsDraggedPlace, onElement{Ref: e.Ref})
	if !read || placeAfter != placeBefore {
		return true, err
	}
	if !placeBefore.CanTell || len(b.pending) > 0 {
		return true, nil
	}

	pageAfter, err := b.look(ctx, snapshot.Options{Unseen: true})
	if err != nil || pageBefore == nil || pageAfter == nil {
		return true, err
	}
	_, changed := snapshot.Changes(pageBefore, pageAfter)
	return changed || len(pageAfter.Incomplete) > 0, nil
}

var jsDropPoint = snapshot.Func1[onElement, aimed]("aim.dropPoint")

// dropPoint is a little past the middle of an element, because sortable lists swap only once that is crossed.
func (b *batch) dropPoint(ctx context.Context, end snapshot.Element, from browser.Point) (browser.Point, error) {
	at, err := ask(ctx, b, end, jsDropPoint, onElement{Ref: end.Ref})
	if err != nil {
		return from, err
	}
	if err := b.obstacleOf(ctx, end.Document, end, at.verdict); err != nil {
		return from, err
	}
	placement, _, err := end.Document.Placement(ctx)
	if err != nil {
		return from, err
	}

	middle := placement.Point(at.Point)
	box := placement.Box(at.Box)
	return browser.Point{X: pastMiddle(from.X, middle.X, box.Width), Y: pastMiddle(from.Y, middle.Y, box.Height)}, nil
}

// pastMiddle is the end, along one axis, of a move onto a box.
func pastMiddle(start, middle, size float64) float64 {
	startsAbreast := math.Abs(start-middle) <= size/2
	if startsAbreast {
		return middle
	}
	return middle + math.Copysign(min(size/4, 8), middle-start)
}
