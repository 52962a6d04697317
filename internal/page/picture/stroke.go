package picture

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"sightline/browser"
)

// Bake draws checked marks into a picture, whose size stays as it is.
func Bake(img *image.NRGBA, view View, marks []Mark) {
	// A stroke is gathered in a mask first, so that a highlighter is no darker where it crosses itself.
	mask := image.NewAlpha(img.Rect)
	for _, m := range marks {
		radius := m.width() * view.Scale / 2
		var touched image.Rectangle
		for _, s := range m.segments() {
			inPicture := segment{from: view.point(s.from), to: view.point(s.to)}
			touched = touched.Union(inPicture.stroke(mask, radius))
		}

		ink, _ := m.ink() // CheckMarks has seen to the colour
		draw.DrawMask(img, touched, image.NewUniform(ink), image.Point{}, mask, touched.Min, draw.Over)
		fill(mask, touched, color.Transparent)
	}
}

type segment struct{ from, to browser.Point }

func (s segment) length() float64 { return math.Hypot(s.to.X-s.from.X, s.to.Y-s.from.Y) }

// at gives the point so far from the start, or else the nearer end.
func (s segment) at(along float64) browser.Point {
	length := s.length()
	if length == 0 {
		return s.from
	}
	share := min(max(along/length, 0), 1)
	return browser.Point{X: s.from.X + (s.to.X-s.from.X)*share, Y: s.from.Y + (s.to.Y-s.from.Y)*share}
}

func (s segment) distanceTo(p browser.Point) float64 {
	nearest := s.from
	if length := s.length(); length > 0 {
		dotProduct := (p.X-s.from.X)*(s.to.X-s.from.X) + (p.Y-s.from.Y)*(s.to.Y-s.from.Y)
		nearest = s.at(dotProduct / length)
	}
	return math.Hypot(p.X-nearest.X, p.Y-nearest.Y)
}

// stroke covers the pixels within a radius of the segment, and returns their bounds.
// It visits squares along the line, since the box around a long diagonal is mostly empty.
func (s segment) stroke(mask *image.Alpha, radius float64) image.Rectangle {
	reach := int(2*radius) + 3
	var touched image.Rectangle
	for along := 0.0; along <= s.length()+radius; along += radius + 1 {
		centre := s.at(along)
		square := pixelAt(image.Pt(int(centre.X), int(centre.Y))).Inset(-reach).Intersect(mask.Rect)
		s.cover(mask, square, radius)
		touched = touched.Union(square)
	}
	return touched
}

func (s segment) cover(mask *image.Alpha, area image.Rectangle, radius float64) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			pixelCentre := browser.Point{X: float64(x) + 0.5, Y: float64(y) + 0.5}
			// A pixel on the edge is covered in part, which smooths the line.
			covered := min(max(radius+0.5-s.distanceTo(pixelCentre), 0), 1)
			at := mask.PixOffset(x, y)
			mask.Pix[at] = max(mask.Pix[at], uint8(covered*255))
		}
	}
}
