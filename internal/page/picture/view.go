package picture

import (
	"image"
	"math"

	"github.com/disintegration/imaging"

	"sightline/browser"
)

// View says which part of a page a picture shows.
type View struct {
	// Origin is the page's point at the picture's top left corner.
	Origin browser.Point
	// Scale is the number of the picture's pixels in a CSS pixel.
	Scale float64
}

// ViewOf is the view of a picture that is so many pixels wide, and shows an area.
func ViewOf(width int, area browser.Box) View {
	return View{Origin: browser.Point{X: area.X, Y: area.Y}, Scale: float64(width) / area.Width}
}

// point gives the place in the picture of a point of the page.
func (v View) point(p browser.Point) browser.Point {
	return browser.Point{X: (p.X - v.Origin.X) * v.Scale, Y: (p.Y - v.Origin.Y) * v.Scale}
}

// Rect gives the pixels that show any of a box.
func (v View) Rect(box browser.Box) image.Rectangle {
	const rounding = 0.01
	corner := v.point(browser.Point{X: box.X, Y: box.Y})
	left := math.Floor(corner.X + rounding)
	top := math.Floor(corner.Y + rounding)
	right := math.Ceil(corner.X + box.Width*v.Scale - rounding)
	bottom := math.Ceil(corner.Y + box.Height*v.Scale - rounding)
	return image.Rect(int(left), int(top), int(right), int(bottom))
}

// Crop copies the part of a picture that shows a box.
func Crop(img image.Image, view View, box browser.Box) *image.NRGBA {
	return imaging.Crop(img, view.Rect(box))
}
