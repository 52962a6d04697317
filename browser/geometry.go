package browser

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

// Contains reports whether p lies in the box, whose right and bottom edges are outside it.
func (b Box) Contains(p Point) bool {
	return p.X >= b.X && p.Y >= b.Y && p.X < b.X+b.Width && p.Y < b.Y+b.Height
}

// Intersect returns what the boxes share.
func (b Box) Intersect(o Box) Box {
	x, y := max(b.X, o.X), max(b.Y, o.Y)
	return Box{x, y, max(0, min(b.X+b.Width, o.X+o.Width)-x), max(0, min(b.Y+b.Height, o.Y+o.Height)-y)}
}

// Union returns the smallest box around both.
func (b Box) Union(o Box) Box {
	x, y := min(b.X, o.X), min(b.Y, o.Y)
	return Box{x, y, max(b.X+b.Width, o.X+o.Width) - x, max(b.Y+b.Height, o.Y+o.Height) - y}
}

// Grow adds a margin on every side.
func (b Box) Grow(margin float64) Box {
	return Box{b.X - margin, b.Y - margin, b.Width + 2*margin, b.Height + 2*margin}
}

// OnWholePixels grows a box to the nearest whole pixels. Chromium resamples any other clip.
func (b Box) OnWholePixels() Box {
	x, y := math.Floor(b.X), math.Floor(b.Y)
	return Box{x, y, math.Ceil(b.X+b.Width) - x, math.Ceil(b.Y+b.Height) - y}
}

// Rounded keeps two decimals, which is finer than layout itself.
func (b Box) Rounded() Box {
	round := func(v float64) float64 { return math.Round(v*100) / 100 }
	return Box{round(b.X), round(b.Y), round(b.Width), round(b.Height)}
}

// Placement maps a frame's coordinates to those of the tab's viewport.
type Placement struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	ScaleX float64 `json:"scaleX"`
	ScaleY float64 `json:"scaleY"`
}

// Point maps outward, from the frame to the viewport.
func (p Placement) Point(in Point) Point { return Point{p.X + in.X*p.ScaleX, p.Y + in.Y*p.ScaleY} }

// Box maps outward, from the frame to the viewport.
func (p Placement) Box(in Box) Box {
	corner := p.Point(Point{in.X, in.Y})
	return Box{corner.X, corner.Y, in.Width * p.ScaleX, in.Height * p.ScaleY}
}

// Inverse maps inward, from the viewport to the frame.
func (p Placement) Inverse() Placement {
	return Placement{-p.X / p.ScaleX, -p.Y / p.ScaleY, 1 / p.ScaleX, 1 / p.ScaleY}
}
