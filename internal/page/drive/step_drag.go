package drive

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"

	"sightline/browser"
	"sightline/internal/base/schema"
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
	if json.Unmarshal(data, &d.Target) != nil &&
		json.Unmarshal(data, &d.Point, json.RejectUnknownMembers(true)) != nil {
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

// Run drags.
func (s *DragStep) Run(ctx context.Context, b *batch) (StepResult, error) {
	end, err := b.Resolve(ctx, s.To.Target, "")
	if err == nil && end == nil {
		_, _, err = b.elementAt(ctx, *s.To.Point)
	}
	if err != nil {
		return StepResult{}, err
	}
	b.paint = true
	result, err := b.atPointOrTarget(
		ctx,
		"drag",
		s.Spot,
		intent{enabled: true},
		func(_ snapshot.Element, from browser.Point) error {
			return final(b.Tab().Drag(ctx, from, func() (browser.Point, error) {
				if end == nil {
					return *s.To.Point, nil
				}
				return b.dropPoint(ctx, *end, from)
			}))
		},
	)
	result.end = end
	if end != nil {
		result.Text += " to " + end.Label()
	} else {
		result.Text += fmt.Sprintf(" to %g,%g", s.To.Point.X, s.To.Point.Y)
	}
	return result, err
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
	to, box := placement.Point(at.Point), placement.Box(at.Box)
	past := func(start, middle, size float64) float64 {
		if start >= middle-size/2 && start <= middle+size/2 {
			return middle
		}
		return middle + float64(cmp.Compare(middle, start))*min(size/4, 8)
	}
	return browser.Point{X: past(from.X, to.X, box.Width), Y: past(from.Y, to.Y, box.Height)}, err
}
