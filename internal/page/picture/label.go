package picture

import (
	"image"
	"image/color"
	"image/draw"

	"github.com/disintegration/imaging"
	"golang.org/x/image/font"
	"golang.org/x/image/font/inconsolata"
	"golang.org/x/image/math/fixed"
)

var (
	labelColor = image.NewUniform(color.NRGBA{0xc2, 0x18, 0x5b, 0xff})
	maskColor  = image.NewUniform(color.NRGBA{0xff, 0x00, 0xff, 0xff})
)

// Mask paints over an area.
func Mask(img draw.Image, area image.Rectangle) {
	draw.Draw(img, area, maskColor, image.Point{}, draw.Src)
}

// Outline draws the edges of an area, and returns their width.
func Outline(img draw.Image, area image.Rectangle, scale float64) (zoom int) {
	zoom = max(1, int(scale+0.5))
	for _, edge := range []image.Rectangle{
		image.Rect(area.Min.X, area.Min.Y, area.Max.X, area.Min.Y+zoom), image.Rect(area.Min.X, area.Max.Y-zoom, area.Max.X, area.Max.Y),
		image.Rect(area.Min.X, area.Min.Y, area.Min.X+zoom, area.Max.Y), image.Rect(area.Max.X-zoom, area.Min.Y, area.Max.X, area.Max.Y),
	} {
		draw.Draw(img, edge, labelColor, image.Point{}, draw.Src)
	}
	return zoom
}

// TagSize is the size of what Label writes.
func TagSize(text string, scale float64) image.Point {
	return image.Pt(8*len(text)+4, 14).Mul(max(1, int(scale+0.5)))
}

// Label outlines an area, and writes a short text above its corner.
func Label(img draw.Image, area image.Rectangle, text string, scale float64) {
	zoom, size := Outline(img, area, scale), TagSize(text, 1)
	tag := imaging.New(size.X, size.Y, labelColor)
	(&font.Drawer{Dst: tag, Src: image.White, Face: inconsolata.Bold8x16, Dot: fixed.P(2, 11)}).DrawString(text)
	tag = imaging.Resize(tag, tag.Rect.Dx()*zoom, 0, imaging.NearestNeighbor)
	corner := image.Pt(max(area.Min.X, 0), max(area.Min.Y-tag.Rect.Dy(), 0))
	draw.Draw(img, tag.Rect.Add(corner), tag, image.Point{}, draw.Src)
}
