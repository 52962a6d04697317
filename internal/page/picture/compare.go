package picture

import (
	"cmp"
	"image"
	"image/color"
	"image/draw"

	"github.com/disintegration/imaging"
)

// A colour may be off by this much of 255 through rounding or dithering.
const rounding = 3

var (
	changedColor  = color.NRGBA{0xe1, 0x00, 0x2d, 0xff}
	smoothedColor = color.NRGBA{0xff, 0xd0, 0x4d, 0xff}
)

// Tolerance is what a comparison lets pass. The zero value allows only for rounding.
type Tolerance struct {
	Pixels       int  `json:"pixels,omitzero" jsonschema:"How many pixels may differ."`
	Shade        *int `json:"shade,omitzero" jsonschema:"How far, of 255, a pixel's red, green or blue may be off. Default: 3."`
	AntiAliasing bool `json:"anti_aliasing,omitzero" jsonschema:"Pass edges that seem to have moved by under a pixel. That can hide a changed digit or shade of small text."`
}

// Allows reports a difference that is small enough. A change of size never is.
func (t Tolerance) Allows(d Difference) bool { return !d.Resized && d.Pixels <= t.Pixels }

// Difference is how two pictures differ.
type Difference struct {
	// Pixels is how many differ, and Area is the box around them.
	Pixels  int
	Area    image.Rectangle
	Resized bool
	// Picture is the expected one, faded, with those pixels in red and those tolerated as anti-aliasing in yellow.
	Picture *image.NRGBA
}

// Compare finds the pixels that differ. What only one picture has, since it is larger, differs too.
func Compare(expected, actual image.Image, t Tolerance) Difference {
	shade := *cmp.Or(t.Shade, new(rounding))
	a, b := imaging.Clone(expected), imaging.Clone(actual)
	all, shared := a.Rect.Union(b.Rect), a.Rect.Intersect(b.Rect)
	d := Difference{Resized: a.Rect != b.Rect, Picture: image.NewNRGBA(all)}
	for y := range all.Dy() {
		for x := range all.Dx() {
			at, shown := image.Pt(x, y), changedColor
			if !at.In(shared) {
				if !at.In(a.Rect) && !at.In(b.Rect) {
					continue
				}
			} else if before, after := tone(a, x, y), tone(b, x, y); distance(before, after) <= shade {
				gray := uint8(255 - (765-before[0]-before[1]-before[2])/12)
				shown = color.NRGBA{gray, gray, gray, 0xff}
			} else if t.AntiAliasing && isSmoothing(a, b, at, shared) {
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
			{frame.Min, image.Pt(frame.Max.X, frame.Min.Y+2)},
			{frame.Min, image.Pt(frame.Min.X+2, frame.Max.Y)},
			{image.Pt(frame.Min.X, frame.Max.Y-2), frame.Max},
			{image.Pt(frame.Max.X-2, frame.Min.Y), frame.Max},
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
