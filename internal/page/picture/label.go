package picture

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"github.com/disintegration/imaging"
	"golang.org/x/image/font"
	"golang.org/x/image/font/inconsolata"
	"golang.org/x/image/math/fixed"
)

// A tag's measures, before it is zoomed.
const (
	letterWidth = 8
	tagPadding  = 2
	tagHeight   = 14
	tagBaseline = 11
)

var (
	labelColor = color.NRGBA{R: 0xc2, G: 0x18, B: 0x5b, A: 0xff}
	maskColor  = color.NRGBA{R: 0xff, G: 0x00, B: 0xff, A: 0xff}
)

func fill(img draw.Image, area image.Rectangle, paint color.Color) {
	draw.Draw(img, area, image.NewUniform(paint), image.Point{}, draw.Src)
}

// drawFrame paints the inside of an area's edges.
func drawFrame(img draw.Image, area image.Rectangle, width int, paint color.Color) {
	left := area.Min.X
	top := area.Min.Y
	right := area.Max.X
	bottom := area.Max.Y
	fill(img, image.Rect(left, top, right, top+width), paint)
	fill(img, image.Rect(left, bottom-width, right, bottom), paint)
	fill(img, image.Rect(left, top, left+width, bottom), paint)
	fill(img, image.Rect(right-width, top, right, bottom), paint)
}

// zoomFor is the whole number nearest to a scale, which keeps lines and letters sharp.
func zoomFor(scale float64) int { return max(1, int(math.Round(scale))) }

// Mask paints over an area.
func Mask(img draw.Image, area image.Rectangle) { fill(img, area, maskColor) }

// Outline draws the edges of an area.
func Outline(img draw.Image, area image.Rectangle, scale float64) {
	drawFrame(img, area, zoomFor(scale), labelColor)
}

// TagSize is the size of what Label writes.
func TagSize(text string, scale float64) image.Point {
	return image.Pt(letterWidth*len(text)+2*tagPadding, tagHeight).Mul(zoomFor(scale))
}

// Label outlines an area, and writes a short text above its corner.
func Label(img draw.Image, area image.Rectangle, text string, scale float64) {
	Outline(img, area, scale)

	size := TagSize(text, 1)
	tag := imaging.New(size.X, size.Y, labelColor)
	pen := font.Drawer{Dst: tag, Src: image.White, Face: inconsolata.Bold8x16, Dot: fixed.P(tagPadding, tagBaseline)}
	pen.DrawString(text)
	tag = imaging.Resize(tag, size.X*zoomFor(scale), 0, imaging.NearestNeighbor)

	corner := image.Pt(max(area.Min.X, 0), max(area.Min.Y-tag.Rect.Dy(), 0))
	draw.Draw(img, tag.Rect.Add(corner), tag, image.Point{}, draw.Src)
}
