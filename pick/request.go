package pick

import (
	"slices"

	"sightline/browser"
	"sightline/internal/base/fault"
)

// maxElements is how many one pick can name one by one.
const maxElements = 24

// Request says what to pick: a place in a capture, or a target.
type Request struct {
	CaptureID string          `json:"capture_id,omitzero" jsonschema:"The capture that the coordinates are in."`
	Point     *browser.Point  `json:"point,omitzero" jsonschema:"Pick the element that is painted here."`
	Points    []browser.Point `json:"points,omitzero" jsonschema:"Pick several elements, up to 24."`
	Region    *browser.Box    `json:"region,omitzero" jsonschema:"Pick all that this rectangle crosses."`
	TextRange *TextRange      `json:"text_range,omitzero" jsonschema:"Pick the text between two points."`
	Mode      string          `json:"mode,omitzero" jsonschema:"With a region, elements keeps only the innermost ones that it encloses."`
	Space     string          `json:"space,omitzero" jsonschema:"css (the default), or image for coordinates in the picture's pixels."`
	Target    string          `json:"target,omitzero" jsonschema:"Pick by ref, role and name, text= or selector. Needs no capture."`
	Within    string          `json:"within,omitzero" jsonschema:"A second target that holds the first."`
	// Brief leaves out the crop, rules and handlers, for a preview under a moving pointer.
	Brief bool `json:"brief,omitzero" jsonschema:"Leave out the crop, rules and handlers."`
}

// TextRange is the two ends of a selection.
type TextRange struct {
	From browser.Point `json:"from"`
	To   browser.Point `json:"to"`
}

// Check finds the mistakes that need no capture to be seen.
func (r Request) Check() error {
	ways := slices.DeleteFunc(
		[]bool{r.Point != nil, r.Points != nil, r.Region != nil, r.TextRange != nil, r.Target != ""},
		func(given bool) bool { return !given },
	)
	switch {
	case len(ways) != 1:
		return fault.New(fault.Invalid, "a pick takes exactly one of point, points, region, text_range and target")
	case r.Target == "" && r.CaptureID == "":
		return fault.New(
			fault.Invalid,
			"coordinates need the capture_id of the picture that they are in; capture first",
		)
	case r.Points != nil && (len(r.Points) == 0 || len(r.Points) > maxElements):
		return fault.New(fault.Invalid, "points must hold 1 to %d points", maxElements)
	case r.Region != nil && r.Region.Empty():
		return fault.New(fault.Invalid, "a region needs a positive width and height")
	case r.Mode != "" && (r.Region == nil || r.Mode != "elements" && r.Mode != "region"):
		return fault.New(fault.Invalid, "mode goes with a region, and is elements or region")
	case r.Space != "" && r.Space != "css" && r.Space != "image":
		return fault.New(fault.Invalid, "space must be css or image")
	}
	return nil
}

// places returns the request's points, or its region, in CSS pixels of a capture.
func (r Request) places(c *Capture) (points []browser.Point, region browser.Box, err error) {
	toCSS := browser.Placement{ScaleX: 1, ScaleY: 1}
	if r.Space == "image" {
		toCSS = browser.Placement{ScaleX: 1 / c.Scale, ScaleY: 1 / c.Scale}
	}
	points = slices.Clone(r.Points)
	switch {
	case r.Point != nil:
		points = []browser.Point{*r.Point}
	case r.TextRange != nil:
		points = []browser.Point{r.TextRange.From, r.TextRange.To}
	case r.Region != nil:
		region = toCSS.Box(*r.Region).Intersect(c.bounds())
		if region.Empty() {
			return nil, region, fault.New(
				fault.Invalid,
				"the region lies outside the picture, which is %dx%d CSS pixels",
				c.Width,
				c.Height,
			)
		}
	}
	for i, point := range points {
		points[i] = toCSS.Point(point)
		if !c.bounds().Contains(points[i]) {
			return nil, region, fault.New(
				fault.Invalid,
				"the point %g,%g is outside the picture, which is %dx%d CSS pixels",
				point.X,
				point.Y,
				c.Width,
				c.Height,
			)
		}
	}
	return points, region, nil
}
