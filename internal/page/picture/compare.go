package picture

import (
	"image"
	"image/color"
	"image/draw"

	"github.com/disintegration/imaging"
)

const (
	// A colour may be off by this much of 255 through rounding or dithering.
	rounding = 3
	// Filters that smooth text spread this much of it into the pixels around.
	faint = 24
	// An edge that moves by half a pixel changes the pixels on it by about half of its contrast. More is new ink.
	smoothingShare = 0.62
	// How far the edge that a pixel lies on is looked for, and how far the tones of its word.
	edgeReach, wordReach = 2, 6
)

var (
	changedColor  = color.NRGBA{0xe1, 0x00, 0x2d, 0xff}
	smoothedColor = color.NRGBA{0xff, 0xd0, 0x4d, 0xff}
)

// Difference is how two pictures differ, anti-aliasing aside.
type Difference struct {
	// Pixels is how many differ, and Area is the box around them.
	Pixels int
	Area   image.Rectangle
	// Picture is the expected one, faded, with those pixels in red and those put down to anti-aliasing in yellow.
	Picture *image.NRGBA
}

// Compare finds the pixels that differ. What only one picture has, since it is larger, differs too.
func Compare(expected, actual image.Image) Difference {
	a, b := imaging.Clone(expected), imaging.Clone(actual)
	all, shared := a.Rect.Union(b.Rect), a.Rect.Intersect(b.Rect)
	d := Difference{Picture: image.NewNRGBA(all)}
	for y := range all.Dy() {
		for x := range all.Dx() {
			at, shown := image.Pt(x, y), changedColor
			if !at.In(shared) {
				if !at.In(a.Rect) && !at.In(b.Rect) {
					continue
				}
			} else if before, after := tone(a, x, y), tone(b, x, y); distance(before, after) <= rounding {
				gray := uint8(255 - (765-before[0]-before[1]-before[2])/12)
				shown = color.NRGBA{gray, gray, gray, 0xff}
			} else if isSmoothing(a, b, at, shared) {
				shown = smoothedColor
			}
			d.Picture.SetNRGBA(x, y, shown)
			if shown == changedColor {
				d.Pixels, d.Area = d.Pixels+1, d.Area.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	// One changed digit is easy to miss in a whole page.
	if frame := d.Area.Inset(-12); d.Pixels > 0 {
		for _, side := range []image.Rectangle{
			{frame.Min, image.Pt(frame.Max.X, frame.Min.Y+2)}, {frame.Min, image.Pt(frame.Min.X+2, frame.Max.Y)},
			{image.Pt(frame.Min.X, frame.Max.Y-2), frame.Max}, {image.Pt(frame.Max.X-2, frame.Min.Y), frame.Max},
		} {
			draw.Draw(d.Picture, side, image.NewUniform(changedColor), image.Point{}, draw.Src)
		}
	}
	return d
}

type rgb [3]int

func tone(img *image.NRGBA, x, y int) rgb {
	pixel := img.Pix[y*img.Stride+x*4:]
	return rgb{int(pixel[0]), int(pixel[1]), int(pixel[2])}
}

func distance(a, b rgb) int { return max(abs(a[0]-b[0]), abs(a[1]-b[1]), abs(a[2]-b[2])) }

func abs(n int) int { return max(n, -n) }

// span is the range of tones in a part of a picture.
type span struct{ low, high rgb }

func spanOf(img *image.NRGBA, area image.Rectangle) span {
	s := span{low: rgb{255, 255, 255}}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			for i, value := range tone(img, x, y) {
				s.low[i], s.high[i] = min(s.low[i], value), max(s.high[i], value)
			}
		}
	}
	return s
}

func (s span) contrast() int { return distance(s.low, s.high) }

func (s span) beyond(t rgb) (most int) {
	for i, value := range t {
		most = max(most, s.low[i]-value, value-s.high[i])
	}
	return most
}

// isSmoothing reports a pixel whose change an edge explains that has moved by less than a pixel.
func isSmoothing(a, b *image.NRGBA, at image.Point, shared image.Rectangle) bool {
	pixel := image.Rectangle{at, at.Add(image.Pt(1, 1))}
	before, after := tone(a, at.X, at.Y), tone(b, at.X, at.Y)
	edge := pixel.Inset(-edgeReach).Intersect(shared)
	contrast := max(spanOf(a, edge).contrast(), spanOf(b, edge).contrast())
	// The tail of a comma is faint, and close to an edge, but a full stop has nothing there that could have moved.
	beside := pixel.Inset(-1).Intersect(shared)
	if change := distance(before, after); float64(change) > smoothingShare*float64(contrast) || change > 2*min(spanOf(a, beside).contrast(), spanOf(b, beside).contrast())+faint {
		return false
	}
	// Text in another shade changes each pixel only a little, but brings a tone that was not there, and all one way.
	word := pixel.Inset(-wordReach).Intersect(shared)
	newTone := max(spanOf(a, word).beyond(after), spanOf(b, word).beyond(before)) > rounding+contrast/8
	return !newTone || !changesOneWay(a, b, word)
}

// changesOneWay tells a change of colour from a move, which takes ink from one pixel and gives it to the next.
func changesOneWay(a, b *image.NRGBA, area image.Rectangle) bool {
	var net rgb
	total := 0
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			after := tone(b, x, y)
			for i, value := range tone(a, x, y) {
				net[i], total = net[i]+after[i]-value, total+abs(after[i]-value)
			}
		}
	}
	return (abs(net[0])+abs(net[1])+abs(net[2]))*10 > total*9
}
