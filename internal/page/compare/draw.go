package compare

import (
	"image"
	"image/color"
	"image/draw"
	"strconv"

	"sightline/internal/page/picture"
)

const (
	// gap lies between the two pictures, and above them for their captions.
	gap = 32
	// tallestShown is in CSS pixels.
	tallestShown    = 2400
	maxBoxesOfCause = 60
	boxMargin       = 3
	labelScale      = 2
)

var sheetColor = image.NewUniform(color.Gray{Y: 0x50})

// Draw puts before and after side by side, with the causes boxed and numbered.
func (r Result) Draw() (picture.Picture, error) {
	before, err := picture.DecodeRGBA(r.before.Picture)
	if err != nil {
		return picture.Picture{}, err
	}
	after, err := picture.DecodeRGBA(r.after.Picture)
	if err != nil {
		return picture.Picture{}, err
	}
	view := picture.ViewOf(after.Rect.Dx(), r.after.Area)

	for n, change := range r.Changes {
		shownIn := after
		if change.Kind == kindRemoved {
			shownIn = before
		}
		drawBoxes(shownIn, view, change, strconv.Itoa(n+1))
	}

	shown := r.partToShow(before.Rect.Union(after.Rect), view)
	sheet := image.NewRGBA(image.Rect(0, 0, 2*shown.Dx()+gap, shown.Dy()+gap))
	draw.Draw(sheet, sheet.Rect, sheetColor, image.Point{}, draw.Src)
	paste := func(img *image.RGBA, left int, caption string) {
		corner := image.Pt(left, gap)
		draw.Draw(sheet, image.Rectangle{Min: corner, Max: corner.Add(shown.Size())}, img, shown.Min, draw.Src)
		picture.Label(sheet, image.Rectangle{Min: corner, Max: corner}, caption, labelScale)
	}
	paste(before, 0, "before")
	paste(after, shown.Dx()+gap, "after")
	return picture.JPEG(sheet, picture.DefaultQuality), nil
}

// drawBoxes outlines a change's boxes, and numbers the first.
func drawBoxes(img *image.RGBA, view picture.View, change Change, number string) {
	for n, box := range change.Boxes[:min(len(change.Boxes), maxBoxesOfCause)] {
		area := view.Rect(box.Grow(boxMargin))
		if n == 0 {
			picture.Label(img, area, number, labelScale*view.Scale)
		} else {
			picture.Outline(img, area, labelScale*view.Scale)
		}
	}
}

// partToShow cuts a long page to the part with the first cause.
func (r Result) partToShow(all image.Rectangle, view picture.View) image.Rectangle {
	height := int(tallestShown * view.Scale)
	if all.Dy() <= height {
		return all
	}
	top := 0
	if len(r.Changes) > 0 && len(r.Changes[0].Boxes) > 0 {
		top = view.Rect(r.Changes[0].Boxes[0]).Min.Y - height/4
	}
	top = min(max(top, 0), all.Dy()-height)
	return image.Rect(0, top, all.Dx(), top+height)
}
