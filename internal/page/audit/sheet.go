package audit

import (
	"context"
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"
	"strconv"

	"sightline/browser"
	"sightline/internal/page/picture"
)

const tallestPicture, sheetGap = 2400, 24

// view is the top of the page at one width, with the boxes of the causes that show there.
type view struct {
	*scene
	screenshot
	boxes map[string]browser.Box
}

// screenshot stays a JPEG until its pixels are needed.
type screenshot struct {
	jpeg []byte
	// width is the viewport's, in CSS pixels, and scale is the number of the picture's pixels in one.
	width int
	scale float64
	// firstScreen is the part that every picture of the page has.
	firstScreen image.Rectangle
	below       []excerpt
}

// picture shows the first screen and goes on to the last box near the top. Boxes further down get excerpts.
// What lies beyond the viewport costs Chromium two more layouts of the whole page.
func (r *run) picture(ctx context.Context, s *scene, width int, boxes map[string]browser.Box) (*view, error) {
	var reported []browser.Box
	for _, issue := range r.report.Issues {
		if box := boxes[issue.cause]; !box.Empty() {
			reported = append(reported, box)
		}
	}
	area := browser.Box{Width: min(s.PageWidth, s.Width+200), Height: min(s.PageHeight, max(tallestPicture, s.Height))}
	isSheet := r.Widths.Sweep != nil || len(r.Widths.List) > 1
	if !r.Vision &&
		(!isSheet || slices.ContainsFunc(reported, func(box browser.Box) bool { return box.Y >= area.Height })) {
		reach := s.Height
		for _, box := range reported {
			if end := box.Y + min(box.Height, s.Height/2); end > s.Height && box.Y < area.Height {
				reach = max(reach, math.Ceil(end)+2*sheetGap)
			}
		}
		area.Height = min(area.Height, reach)
	}
	below, err := r.excerpts(ctx, s, area, reported)
	if err != nil {
		return nil, err
	}
	data, err := r.capture(ctx, s, area, "jpeg")
	if err != nil {
		return nil, err
	}
	size, err := picture.Dimensions(data)
	scale := float64(size.Width) / area.Width
	firstScreen := picture.View{Scale: scale}.Rect(browser.Box{Width: s.Width, Height: s.Height})
	return &view{s, screenshot{data, width, scale, firstScreen, below}, boxes}, err
}

// Drawing is an audit's picture before its boxes are drawn, which most callers never ask for.
type Drawing struct{ panels []panel }

type panel struct {
	screenshot
	// areas has one for each issue, which is empty if that does not show here.
	areas []image.Rectangle
}

func newDrawing(views []*view, issues []Issue) (d Drawing) {
	for _, v := range views {
		p := panel{screenshot: v.screenshot}
		for _, issue := range issues {
			p.areas = append(p.areas, picture.View{Scale: v.scale}.Rect(v.boxes[issue.cause]))
		}
		d.panels = append(d.panels, p)
	}
	return d
}

// Size is the number of bytes that the drawing holds.
func (d Drawing) Size() (bytes int) {
	for _, p := range d.panels {
		bytes += len(p.jpeg)
		for _, strip := range p.below {
			bytes += len(strip.jpeg)
		}
	}
	return bytes
}

// draw puts the excerpts under the top of the page, each headed by how far down it lies.
func (p panel) draw() (*image.RGBA, error) {
	strips, gap := append([]excerpt{{jpeg: p.jpeg}}, p.below...), picture.TagSize("", 2*p.scale).Y+4
	images, height := make([]*image.RGBA, len(strips)), -gap
	for i, strip := range strips {
		img, err := picture.DecodeRGBA(strip.jpeg)
		if err != nil {
			return nil, err
		}
		areas := slices.Clone(p.areas)
		for n := range areas {
			areas[n] = areas[n].Sub(image.Pt(0, int(math.Round(strip.area.Y*p.scale))))
		}
		drawBoxes(img, areas, p.scale)
		images[i], height = img, height+gap+img.Rect.Dy()
	}
	if len(images) == 1 {
		return images[0], nil
	}
	column, corner := newSheet(images[0].Rect.Dx(), height), image.Point{}
	for i, img := range images {
		draw.Draw(column, img.Rect.Add(corner), img, image.Point{}, draw.Src)
		if i > 0 {
			picture.Label(
				column,
				image.Rectangle{corner, corner},
				"from y "+strconv.Itoa(int(strips[i].area.Y)),
				2*p.scale,
			)
		}
		corner.Y += img.Rect.Dy() + gap
	}
	return column, nil
}

func newSheet(width, height int) *image.RGBA {
	sheet := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(sheet, sheet.Rect, image.NewUniform(color.Gray{Y: 0x50}), image.Point{}, draw.Src)
	return sheet
}

// Draw numbers the boxes as the report does, and puts several widths side by side.
func (d Drawing) Draw() (picture.Picture, error) {
	var images []*image.RGBA
	width, height := sheetGap, 0
	for _, p := range d.panels {
		img, err := p.draw()
		if err != nil {
			return picture.Picture{}, err
		}
		images, width, height = append(images, img), width+img.Rect.Dx()+sheetGap, max(height, img.Rect.Dy())
	}
	if len(images) == 1 {
		return picture.JPEG(images[0], picture.DefaultQuality), nil
	}
	sheet, corner := newSheet(width, height+3*sheetGap), image.Pt(sheetGap, 2*sheetGap)
	for i, img := range images {
		draw.Draw(sheet, img.Rect.Add(corner), img, image.Point{}, draw.Src)
		picture.Label(sheet, image.Rectangle{corner, corner}, strconv.Itoa(d.panels[i].width)+" px", 2)
		corner.X += img.Rect.Dx() + sheetGap
	}
	return picture.JPEG(sheet, picture.DefaultQuality), nil
}
