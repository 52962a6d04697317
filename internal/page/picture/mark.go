package picture

import (
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"math"
	"regexp"
	"slices"
	"strconv"

	"golang.org/x/image/colornames"

	"sightline/browser"
	"sightline/internal/base/fault"
)

const (
	maxMarks, maxPoints = 256, 4096
	widestMark          = 64
	// A bound on the pixels that a region's marks may visit, so that a scribble cannot hold the service.
	maxInk = 4e8
)

// Mark is one stroke that a person drew, in the CSS pixels of the viewport.
type Mark struct {
	Tool   string          `json:"tool" jsonschema:"pen, arrow, rectangle, ellipse or highlighter."`
	Color  string          `json:"color,omitzero" jsonschema:"#rrggbb, or a CSS colour name."`
	Width  float64         `json:"width,omitzero" jsonschema:"In CSS pixels, up to 64."`
	Points []browser.Point `json:"points" jsonschema:"In the viewport. A shape spans the first and the last."`
}

var hexColor = regexp.MustCompile(`^#([0-9a-fA-F]{3}){1,2}$`)

func (m Mark) ink() (color.NRGBA, bool) {
	name := cmp.Or(m.Color, "#e11d48")
	named, ok := colornames.Map[name]
	ink := color.NRGBA{named.R, named.G, named.B, 0xff}
	if hexColor.MatchString(name) {
		if len(name) == 4 {
			name = string([]byte{'#', name[1], name[1], name[2], name[2], name[3], name[3]})
		}
		rgb, _ := strconv.ParseUint(name[1:], 16, 32)
		ink, ok = color.NRGBA{uint8(rgb >> 16), uint8(rgb >> 8), uint8(rgb), 0xff}, true
	}
	if m.Tool == "highlighter" {
		ink.A = 0x59
	}
	return ink, ok
}

func (m Mark) width() float64 { return cmp.Or(m.Width, 3) }

// CheckMarks finds the mistakes in a region's marks.
func CheckMarks(marks []Mark) error {
	if len(marks) > maxMarks {
		return fault.New(fault.Invalid, "a region holds at most %d marks", maxMarks)
	}
	ink := 0.0
	for _, m := range marks {
		switch _, known := m.ink(); {
		case !slices.Contains([]string{"pen", "arrow", "rectangle", "rect", "ellipse", "highlighter"}, m.Tool):
			return fault.New(fault.Invalid, "a mark's tool must be pen, arrow, rectangle, ellipse or highlighter")
		case !known:
			return fault.New(fault.Invalid, "a mark's color must be #rrggbb or a CSS colour name")
		case m.Width < 0 || m.Width > widestMark:
			return fault.New(fault.Invalid, "a mark's width must be from 1 to %d", widestMark)
		case len(m.Points) == 0 || len(m.Points) > maxPoints:
			return fault.New(fault.Invalid, "a mark needs 1 to %d points", maxPoints)
		}
		for _, path := range m.paths() {
			for i, p := range path {
				from := path[max(i-1, 0)]
				ink += (math.Hypot(p.X-from.X, p.Y-from.Y) + m.width()) * (m.width() + 8) * 4
			}
		}
	}
	if ink > maxInk {
		return fault.New(
			fault.Invalid,
			"the marks of a region are too long to draw; check that their points lie in the viewport",
		)
	}
	return nil
}

// paths gives the mark as lines through points. The workbench draws the same shapes.
func (m Mark) paths() [][]browser.Point {
	a, b := m.Points[0], m.Points[len(m.Points)-1]
	switch m.Tool {
	case "rectangle", "rect":
		return [][]browser.Point{{a, {X: b.X, Y: a.Y}, b, {X: a.X, Y: b.Y}, a}}
	case "ellipse":
		var outline []browser.Point
		for i := range 65 {
			sin, cos := math.Sincos(float64(i) * math.Pi / 32)
			outline = append(
				outline,
				browser.Point{X: (a.X + b.X + (b.X-a.X)*cos) / 2, Y: (a.Y + b.Y + (b.Y-a.Y)*sin) / 2},
			)
		}
		return [][]browser.Point{outline}
	case "arrow":
		barb := func(turn float64) browser.Point {
			sin, cos := math.Sincos(math.Atan2(a.Y-b.Y, a.X-b.X) + turn)
			return browser.Point{X: b.X + cos*(8+2*m.width()), Y: b.Y + sin*(8+2*m.width())}
		}
		return [][]browser.Point{{a, b}, {barb(0.5), b, barb(-0.5)}}
	}
	return [][]browser.Point{m.Points}
}

// Bake draws checked marks into a picture, whose size stays as it is.
func Bake(img *image.NRGBA, view View, marks []Mark) {
	// A stroke is gathered in a mask first, so that a highlighter is no darker where it crosses itself.
	mask := image.NewAlpha(img.Rect)
	for _, m := range marks {
		var touched image.Rectangle
		for _, path := range m.paths() {
			for i, p := range path {
				touched = touched.Union(
					stroke(mask, view.point(path[max(i-1, 0)]), view.point(p), m.width()*view.Scale/2),
				)
			}
		}
		ink, _ := m.ink()
		draw.DrawMask(img, touched, image.NewUniform(ink), image.Point{}, mask, touched.Min, draw.Over)
		draw.Draw(mask, touched, image.Transparent, image.Point{}, draw.Src)
	}
}

// stroke covers the pixels within a radius of a segment, and returns their bounds.
func stroke(mask *image.Alpha, a, b browser.Point, radius float64) (touched image.Rectangle) {
	dx, dy := b.X-a.X, b.Y-a.Y
	length := math.Hypot(dx, dy)
	// Short pieces keep the visited area close to the line, even for a long diagonal.
	reach := int(2*radius) + 3
	for along := 0.0; along <= length+radius; along += radius + 1 {
		part := min(along/max(length, 1e-9), 1)
		centre := image.Pt(int(a.X+dx*part), int(a.Y+dy*part))
		area := image.Rectangle{centre, centre}.Inset(-reach).Intersect(mask.Rect)
		touched = touched.Union(area)
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				px, py := float64(x)+0.5-a.X, float64(y)+0.5-a.Y
				t := min(max((px*dx+py*dy)/max(length*length, 1e-9), 0), 1)
				cover := min(max(radius+0.5-math.Hypot(px-t*dx, py-t*dy), 0), 1)
				mask.Pix[mask.PixOffset(x, y)] = max(mask.Pix[mask.PixOffset(x, y)], uint8(cover*255))
			}
		}
	}
	return touched
}
