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
	switch {
	case r.ways() != 1:
		return invalid("a pick takes exactly one of point, points, region, text_range and target")
	case r.Target == "" && r.CaptureID == "":
		return invalid("coordinates need the capture_id of the picture that they are in; capture first")
	case r.Points != nil && (len(r.Points) == 0 || len(r.Points) > maxElements):
		return invalid("points must hold 1 to %d points", maxElements)
	case r.Region != nil && r.Region.Empty():
		return invalid("a region needs a positive width and height")
	case !r.hasValidMode():
		return invalid("mode goes with a region, and is elements or region")
	case !slices.Contains([]string{"", "css", "image"}, r.Space):
		return invalid("space must be css or image")
	}
	return nil
}

// IsEmpty reports a request that does not say what to pick.
func (r Request) IsEmpty() bool { return r.ways() == 0 }

// ways counts the fields that say what to pick.
func (r Request) ways() int {
	count := 0
	for _, given := range []bool{r.Point != nil, r.Points != nil, r.Region != nil, r.TextRange != nil, r.Target != ""} {
		if given {
			count++
		}
	}
	return count
}

func (r Request) hasValidMode() bool {
	if r.Mode == "" {
		return true
	}
	return r.Region != nil && (r.Mode == "elements" || r.Mode == "region")
}

func invalid(format string, args ...any) error { return fault.New(fault.Invalid, format, args...) }

// toCSS maps the request's coordinates to CSS pixels of a capture.
func (r Request) toCSS(c *Capture) browser.Placement {
	if r.Space == "image" {
		return c.pixelsToCSS()
	}
	return browser.Placement{ScaleX: 1, ScaleY: 1}
}

// regionIn gives the part of the request's region that a capture shows.
func (r Request) regionIn(c *Capture) (browser.Box, error) {
	region := r.toCSS(c).Box(*r.Region).Intersect(c.bounds())
	if region.Empty() {
		return region, invalid("the region lies outside the picture, which is %dx%d CSS pixels", c.Width, c.Height)
	}
	return region, nil
}

// pointsIn gives the request's points, or the two ends of its text, in a capture.
func (r Request) pointsIn(c *Capture) ([]browser.Point, error) {
	given := r.Points
	if r.Point != nil {
		given = []browser.Point{*r.Point}
	}
	if r.TextRange != nil {
		given = []browser.Point{r.TextRange.From, r.TextRange.To}
	}

	var points []browser.Point
	for _, point := range given {
		inCSS := r.toCSS(c).Point(point)
		if !c.bounds().Contains(inCSS) {
			const outside = "the point %g,%g is outside the picture, which is %dx%d CSS pixels"
			return nil, invalid(outside, point.X, point.Y, c.Width, c.Height)
		}
		points = append(points, inCSS)
	}
	return points, nil
}
