package picture

import (
	"image"
	"image/color"

	"github.com/disintegration/imaging"
)

const (
	// A colour may be off by this much of 255 through rounding or dithering.
	rounding = 3
	// One changed digit is easy to miss in a whole page, so a frame is drawn this far around what differs.
	frameMargin = 12
	frameWidth  = 2
)

var (
	changedColor  = color.NRGBA{R: 0xe1, G: 0x00, B: 0x2d, A: 0xff}
	smoothedColor = color.NRGBA{R: 0xff, G: 0xd0, B: 0x4d, A: 0xff}
)

// Tolerance is what a comparison lets pass. The zero value allows only for rounding.
type Tolerance struct {
	Pixels       int  `json:"pixels,omitzero" jsonschema:"How many pixels may differ."`
	Shade        *int `json:"shade,omitzero" jsonschema:"How far, of 255, a pixel's red, green or blue may be off. Default: 3."`
	AntiAliasing bool `json:"anti_aliasing,omitzero" jsonschema:"Pass edges that seem to have moved by under a pixel. That can hide a changed digit or shade of small text."`
}

// Allows reports a difference that is small enough. A change of size never is.
func (t Tolerance) Allows(d Difference) bool { return !d.Resized() && d.Pixels <= t.Pixels }

func (t Tolerance) shade() int {
	if t.Shade == nil {
		return rounding
	}
	return *t.Shade
}

// Difference is how two pictures differ.
type Difference struct {
	// Pixels is how many differ, and Area is the box around them.
	Pixels int
	Area   image.Rectangle

	ExpectedSize, ActualSize image.Point
	// Picture is the expected one, faded, with those pixels in red and those tolerated as anti-aliasing in yellow.
	Picture *image.NRGBA
}

// Resized reports pictures of two sizes.
func (d Difference) Resized() bool { return d.ExpectedSize != d.ActualSize }

// Compare finds the pixels that differ. What only one picture has, since it is larger, differs too.
func Compare(expected, actual image.Image, t Tolerance) Difference {
	pictures := picturePair{before: imaging.Clone(expected), after: imaging.Clone(actual)}
	pictures.shared = pictures.before.Rect.Intersect(pictures.after.Rect)
	all := pictures.before.Rect.Union(pictures.after.Rect)
	d := Difference{
		ExpectedSize: expected.Bounds().Size(),
		ActualSize:   actual.Bounds().Size(),
		Picture:      image.NewNRGBA(all),
	}

	for y := range all.Dy() {
		for x := range all.Dx() {
			shown := pictures.judge(image.Pt(x, y), t)
			d.Picture.SetNRGBA(x, y, shown)
			if shown == changedColor {
				d.Pixels++
				d.Area = d.Area.Union(pixelAt(image.Pt(x, y)))
			}
		}
	}
	if d.Pixels > 0 {
		drawFrame(d.Picture, d.Area.Inset(-frameMargin), frameWidth, changedColor)
	}
	return d
}

type picturePair struct {
	before, after *image.NRGBA
	shared        image.Rectangle
}

// judge gives the colour that a pixel has in the picture of the difference.
func (p picturePair) judge(at image.Point, t Tolerance) color.NRGBA {
	if !at.In(p.shared) {
		if at.In(p.before.Rect) || at.In(p.after.Rect) {
			return changedColor
		}
		return color.NRGBA{}
	}

	before := toneAt(p.before, at)
	switch {
	case distance(before, toneAt(p.after, at)) <= t.shade():
		return before.faded()
	case t.AntiAliasing && p.isSmoothing(at):
		return smoothedColor
	}
	return changedColor
}

func pixelAt(at image.Point) image.Rectangle { return image.Rect(at.X, at.Y, at.X+1, at.Y+1) }

// tone is a pixel's red, green and blue.
type tone [3]int

func toneAt(img *image.NRGBA, at image.Point) tone {
	pixel := img.Pix[img.PixOffset(at.X, at.Y):]
	return tone{int(pixel[0]), int(pixel[1]), int(pixel[2])}
}

// faded is a grey with a quarter of the tone's darkness.
func (t tone) faded() color.NRGBA {
	darkness := 0
	for _, channel := range t {
		darkness += 255 - channel
	}
	grey := uint8(255 - darkness/len(t)/4)
	return color.NRGBA{R: grey, G: grey, B: grey, A: 0xff}
}

// distance is the largest difference in one channel.
func distance(a, b tone) int {
	largest := 0
	for i := range a {
		largest = max(largest, abs(a[i]-b[i]))
	}
	return largest
}

func abs(n int) int { return max(n, -n) }
