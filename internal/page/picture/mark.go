package picture

import (
	"cmp"
	"image/color"
	"math"
	"regexp"
	"slices"
	"strconv"

	"golang.org/x/image/colornames"

	"sightline/browser"
	"sightline/internal/base/fault"
)

const (
	maxMarks   = 256
	maxPoints  = 4096
	widestMark = 64
	// A bound on the pixels that a region's marks may visit, so that a scribble cannot hold the service.
	maxVisitedPixels = 4e8

	defaultInk       = "#e11d48"
	defaultWidth     = 3
	highlighterAlpha = 0x59
	ellipseSegments  = 64
	// barbAngle lies between an arrow's shaft and each half of its head, in radians.
	barbAngle = 0.5
)

var (
	tools    = []string{"pen", "arrow", "rectangle", "rect", "ellipse", "highlighter"}
	hexColor = regexp.MustCompile(`^#([0-9a-fA-F]{3}){1,2}$`)
	hexDigit = regexp.MustCompile(`[0-9a-fA-F]`)
)

// Mark is one stroke that a person drew, in the CSS pixels of the viewport.
type Mark struct {
	Tool   string          `json:"tool" jsonschema:"pen, arrow, rectangle, ellipse or highlighter."`
	Color  string          `json:"color,omitzero" jsonschema:"#rrggbb, or a CSS colour name."`
	Width  float64         `json:"width,omitzero" jsonschema:"In CSS pixels, up to 64."`
	Points []browser.Point `json:"points" jsonschema:"In the viewport. A shape spans the first and the last."`
}

func parseColor(written string) (color.NRGBA, bool) {
	if !hexColor.MatchString(written) {
		named, known := colornames.Map[written]
		return color.NRGBA{R: named.R, G: named.G, B: named.B, A: 0xff}, known
	}
	digits := written[1:]
	if len(digits) == 3 {
		digits = hexDigit.ReplaceAllString(digits, "$0$0")
	}
	rgb, err := strconv.ParseUint(digits, 16, 32)
	return color.NRGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 0xff}, err == nil
}

func (m Mark) ink() (ink color.NRGBA, known bool) {
	ink, known = parseColor(cmp.Or(m.Color, defaultInk))
	if m.Tool == "highlighter" {
		ink.A = highlighterAlpha
	}
	return ink, known
}

func (m Mark) width() float64 { return cmp.Or(m.Width, defaultWidth) }

// CheckMarks finds the mistakes in a region's marks.
func CheckMarks(marks []Mark) error {
	if len(marks) > maxMarks {
		return fault.New(fault.Invalid, "a region holds at most %d marks", maxMarks)
	}
	visited := 0.0
	for _, m := range marks {
		if err := m.check(); err != nil {
			return err
		}
		visited += m.visitedPixels()
	}
	if visited > maxVisitedPixels {
		const tooLong = "the marks of a region are too long to draw; check that their points lie in the viewport"
		return fault.New(fault.Invalid, tooLong)
	}
	return nil
}

func (m Mark) check() error {
	_, isColor := m.ink()
	switch {
	case !slices.Contains(tools, m.Tool):
		return fault.New(fault.Invalid, "a mark's tool must be pen, arrow, rectangle, ellipse or highlighter")
	case !isColor:
		return fault.New(fault.Invalid, "a mark's color must be #rrggbb or a CSS colour name")
	case m.Width < 0 || m.Width > widestMark:
		return fault.New(fault.Invalid, "a mark's width must be from 1 to %d", widestMark)
	case len(m.Points) == 0 || len(m.Points) > maxPoints:
		return fault.New(fault.Invalid, "a mark needs 1 to %d points", maxPoints)
	}
	return nil
}

// visitedPixels estimates the work of drawing a mark. The squares around a stroke overlap, and are wider than it.
func (m Mark) visitedPixels() float64 {
	const extraWidth, overlap = 8, 4
	visited := 0.0
	for _, s := range m.segments() {
		visited += (s.length() + m.width()) * (m.width() + extraWidth) * overlap
	}
	return visited
}

// segments gives the mark as straight lines. The workbench draws the same shapes.
func (m Mark) segments() []segment {
	first, last := m.Points[0], m.Points[len(m.Points)-1]
	switch m.Tool {
	case "rectangle", "rect":
		return through(first, browser.Point{X: last.X, Y: first.Y}, last, browser.Point{X: first.X, Y: last.Y}, first)
	case "ellipse":
		return through(ellipseBetween(first, last)...)
	case "arrow":
		shaft := segment{from: first, to: last}
		return []segment{shaft, m.barb(shaft, barbAngle), m.barb(shaft, -barbAngle)}
	}
	return through(m.Points...)
}

// through joins points. It begins with a segment of no length, so that a single point is a dot.
func through(points ...browser.Point) []segment {
	var segments []segment
	previous := points[0]
	for _, point := range points {
		segments = append(segments, segment{from: previous, to: point})
		previous = point
	}
	return segments
}

func ellipseBetween(corner, opposite browser.Point) []browser.Point {
	centre := browser.Point{X: (corner.X + opposite.X) / 2, Y: (corner.Y + opposite.Y) / 2}
	radiusX, radiusY := opposite.X-centre.X, opposite.Y-centre.Y

	var outline []browser.Point
	for i := range ellipseSegments + 1 {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / ellipseSegments)
		outline = append(outline, browser.Point{X: centre.X + radiusX*cos, Y: centre.Y + radiusY*sin})
	}
	return outline
}

// barb is one half of an arrow's head.
func (m Mark) barb(shaft segment, turn float64) segment {
	tip := shaft.to
	length := 8 + 2*m.width()
	backwards := math.Atan2(shaft.from.Y-tip.Y, shaft.from.X-tip.X)
	sin, cos := math.Sincos(backwards + turn)
	return segment{from: tip, to: browser.Point{X: tip.X + cos*length, Y: tip.Y + sin*length}}
}
