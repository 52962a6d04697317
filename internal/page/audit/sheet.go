package audit

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"

	"sightline/browser"
	"sightline/internal/page/picture"
)

const sheetGap = 24

// Drawing is an audit's picture before its boxes are drawn, which most callers never ask for.
type Drawing struct{ columns []column }

// column is the page at one width: its top, and then its excerpts.
type column struct {
	width  int
	scale  float64
	strips []strip
}

type strip struct {
	excerpt
	label string
	boxes []numberedBox
}

// numberedBox is an issue's box in the document, with the issue's number in the report.
type numberedBox struct {
	number int
	box    browser.Box
}

func newDrawing(views []*view, issues []Issue) Drawing {
	var drawing Drawing
	for _, shown := range views {
		drawing.columns = append(drawing.columns, newColumn(shown, issues))
	}
	return drawing
}

func newColumn(shown *view, issues []Issue) column {
	var onPage []numberedBox
	var inPanes []strip
	for i, issue := range issues {
		at := shown.places[issue.group]
		if at.inPane == nil || len(inPanes) == maxExcerpts {
			onPage = append(onPage, numberedBox{number: i + 1, box: at.box})
			continue
		}
		boxes := []numberedBox{{number: i + 1, box: at.inPane.box}}
		inPanes = append(inPanes, strip{excerpt: at.inPane.excerpt, label: "scrolled in a pane", boxes: boxes})
	}

	strips := []strip{{excerpt: excerpt{jpeg: shown.jpeg}, boxes: onPage}}
	for _, below := range shown.below {
		strips = append(strips, strip{excerpt: below, label: fmt.Sprintf("from y %.0f", below.area.Y), boxes: onPage})
	}
	return column{width: shown.width, scale: shown.scale, strips: append(strips, inPanes...)}
}

// Size is the number of bytes that the drawing holds.
func (d Drawing) Size() int {
	size := 0
	for _, c := range d.columns {
		for _, s := range c.strips {
			size += len(s.jpeg)
		}
	}
	return size
}

// Draw numbers the boxes as the report does, and puts several widths side by side.
func (d Drawing) Draw() (picture.Picture, error) {
	var images []*image.RGBA
	width := sheetGap
	height := 0
	for _, c := range d.columns {
		img, err := c.draw()
		if err != nil {
			return picture.Picture{}, err
		}
		images = append(images, img)
		width += img.Rect.Dx() + sheetGap
		height = max(height, img.Rect.Dy())
	}
	if len(images) == 1 {
		return picture.JPEG(images[0], picture.DefaultQuality), nil
	}

	sheet := newSheet(width, height+3*sheetGap)
	corner := image.Pt(sheetGap, 2*sheetGap)
	for i, img := range images {
		paste(sheet, img, corner, fmt.Sprintf("%d px", d.columns[i].width), 2)
		corner.X += img.Rect.Dx() + sheetGap
	}
	return picture.JPEG(sheet, picture.DefaultQuality), nil
}

// draw puts the excerpts under the top of the page, each headed by where it lies.
func (c column) draw() (*image.RGBA, error) {
	labelScale := 2 * c.scale
	gap := picture.TagSize("", labelScale).Y + 4

	var images []*image.RGBA
	height := -gap
	for _, s := range c.strips {
		img, err := s.draw(c.scale)
		if err != nil {
			return nil, err
		}
		images = append(images, img)
		height += gap + img.Rect.Dy()
	}
	if len(images) == 1 {
		return images[0], nil
	}

	sheet := newSheet(images[0].Rect.Dx(), height)
	var corner image.Point
	for i, img := range images {
		paste(sheet, img, corner, c.strips[i].label, labelScale)
		corner.Y += img.Rect.Dy() + gap
	}
	return sheet, nil
}

func (s strip) draw(scale float64) (*image.RGBA, error) {
	img, err := picture.DecodeRGBA(s.jpeg)
	if err != nil {
		return nil, err
	}
	view := picture.View{Origin: browser.Point{Y: s.area.Y}, Scale: scale}
	var marks []mark
	for _, numbered := range s.boxes {
		if area := view.Rect(numbered.box); area.Overlaps(img.Rect) {
			marks = append(marks, mark{label: fmt.Sprint(numbered.number), area: area})
		}
	}
	drawMarks(img, marks, scale)
	return img, nil
}

func newSheet(width, height int) *image.RGBA {
	sheet := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(sheet, sheet.Rect, image.NewUniform(color.Gray{Y: 0x50}), image.Point{}, draw.Src)
	return sheet
}

// paste puts a picture on a sheet, with its label above its corner.
func paste(sheet, img *image.RGBA, corner image.Point, label string, labelScale float64) {
	draw.Draw(sheet, img.Rect.Add(corner), img, image.Point{}, draw.Src)
	if label != "" {
		picture.Label(sheet, image.Rectangle{Min: corner, Max: corner}, label, labelScale)
	}
}
