// Package geometry has points, sizes and boxes, in CSS pixels.
package geometry

import "math"

// Point is a position in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Size is a width and height in CSS pixels.
type Size struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// Box is a rectangle in CSS pixels.
type Box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Empty reports a box with no area.
func (b Box) Empty() bool { return b.Width <= 0 || b.Height <= 0 }

// Area is width times height.
func (b Box) Area() float64 { return b.Width * b.Height }

// Right is the position of the right edge.
func (b Box) Right() float64 { return b.X + b.Width }

// Bottom is the position of the bottom edge.
func (b Box) Bottom() float64 { return b.Y + b.Height }

// Contains reports whether p lies in the box, whose right and bottom edges are outside it.
func (b Box) Contains(p Point) bool {
	return p.X >= b.X && p.Y >= b.Y && p.X < b.Right() && p.Y < b.Bottom()
}

// Intersect returns what the boxes share.
func (b Box) Intersect(other Box) Box {
	left := max(b.X, other.X)
	top := max(b.Y, other.Y)
	right := min(b.Right(), other.Right())
	bottom := min(b.Bottom(), other.Bottom())
	return fromEdges(left, top, max(left, right), max(top, bottom))
}

// Union returns the smallest box around both.
func (b Box) Union(other Box) Box {
	left := min(b.X, other.X)
	top := min(b.Y, other.Y)
	right := max(b.Right(), other.Right())
	bottom := max(b.Bottom(), other.Bottom())
	return fromEdges(left, top, right, bottom)
}

// Grow adds a margin on every side.
func (b Box) Grow(margin float64) Box {
	return Box{X: b.X - margin, Y: b.Y - margin, Width: b.Width + 2*margin, Height: b.Height + 2*margin}
}

// OnWholePixels grows a box to the nearest whole pixels. Chromium resamples any other clip.
func (b Box) OnWholePixels() Box {
	return fromEdges(math.Floor(b.X), math.Floor(b.Y), math.Ceil(b.Right()), math.Ceil(b.Bottom()))
}

// Rounded keeps two decimals, which is finer than layout itself.
func (b Box) Rounded() Box {
	round := func(v float64) float64 { return math.Round(v*100) / 100 }
	return Box{X: round(b.X), Y: round(b.Y), Width: round(b.Width), Height: round(b.Height)}
}

func fromEdges(left, top, right, bottom float64) Box {
	return Box{X: left, Y: top, Width: right - left, Height: bottom - top}
}

// Placement maps a frame's coordinates to those of the tab's viewport.
type Placement struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	ScaleX float64 `json:"scaleX"`
	ScaleY float64 `json:"scaleY"`
}

// Point maps outward, from the frame to the viewport.
func (p Placement) Point(in Point) Point {
	return Point{X: p.X + in.X*p.ScaleX, Y: p.Y + in.Y*p.ScaleY}
}

// Box maps outward, from the frame to the viewport.
func (p Placement) Box(in Box) Box {
	corner := p.Point(Point{X: in.X, Y: in.Y})
	return Box{X: corner.X, Y: corner.Y, Width: in.Width * p.ScaleX, Height: in.Height * p.ScaleY}
}

// Inverse maps inward, from the viewport to the frame.
func (p Placement) Inverse() Placement {
	return Placement{X: -p.X / p.ScaleX, Y: -p.Y / p.ScaleY, ScaleX: 1 / p.ScaleX, ScaleY: 1 / p.ScaleY}
}

// Nest is the placement of a frame that lies at inner within this one.
func (p Placement) Nest(inner Placement) Placement {
	origin := p.Point(Point{X: inner.X, Y: inner.Y})
	return Placement{X: origin.X, Y: origin.Y, ScaleX: p.ScaleX * inner.ScaleX, ScaleY: p.ScaleY * inner.ScaleY}
}
