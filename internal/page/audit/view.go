package audit

import (
	"context"
	"fmt"
	"image"
	"math"

	"sightline/browser"
	"sightline/internal/page/picture"
)

const (
	tallestPicture = 2400
	// overflowShown is how much a picture has of what sticks out of the viewport.
	overflowShown  = 200
	marginBelowBox = 48
)

// view is the page at one width, with the places of the groups of issues that show there.
type view struct {
	*scene
	screenshot
	places map[string]place
}

// place is where an issue shows.
type place struct {
	box    browser.Box
	inPane *paneExcerpt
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

func (m metrics) pictureWidth() float64 { return min(m.PageWidth, m.Width+overflowShown) }

// picture shows the top of the page, and has excerpts for the boxes further down.
func (r *run) picture(ctx context.Context, s *scene, width int, places map[string]place) (*view, error) {
	var boxes []browser.Box
	for _, issue := range r.report.Issues {
		if box := places[issue.group].box; !box.Empty() {
			boxes = append(boxes, box)
		}
	}
	top := r.topArea(s.metrics, boxes)

	below, err := r.excerpts(ctx, stripsBelow(top, boxes, s.metrics))
	if err != nil {
		return nil, err
	}
	jpeg, err := r.capture(ctx, top, "jpeg")
	if err != nil {
		return nil, err
	}
	size, err := picture.Dimensions(jpeg)
	if err != nil {
		return nil, err
	}

	shown := screenshot{jpeg: jpeg, width: width, scale: float64(size.Width) / top.Width, below: below}
	shown.firstScreen = picture.View{Scale: shown.scale}.Rect(browser.Box{Width: s.Width, Height: s.Height})
	return &view{scene: s, screenshot: shown, places: places}, nil
}

// topArea is the first screen, and goes on to the last box near the top.
// It is no taller than it has to be, since what lies beyond the viewport costs Chromium two more layouts of the page.
func (r Request) topArea(page metrics, boxes []browser.Box) browser.Box {
	tallest := browser.Box{Width: page.pictureWidth(), Height: min(page.PageHeight, max(tallestPicture, page.Height))}

	needed := page.Height
	hasExcerpts := false
	for _, box := range boxes {
		end := box.Y + min(box.Height, page.Height/2)
		if box.Y >= tallest.Height {
			hasExcerpts = true
		} else if end > page.Height {
			needed = max(needed, math.Ceil(end)+marginBelowBox)
		}
	}

	// A model sees all that it can be shown. So does the reader of a contact sheet, unless excerpts lengthen that.
	if r.Vision || (r.hasSeveralWidths() && !hasExcerpts) {
		return tallest
	}
	return browser.Box{Width: tallest.Width, Height: min(tallest.Height, needed)}
}

func (r *run) excerpts(ctx context.Context, strips []browser.Box) ([]excerpt, error) {
	if len(strips) > maxExcerpts {
		strips = strips[:maxExcerpts]
		r.note(fmt.Sprintf("the picture shows only %d places below the top of the page", maxExcerpts))
	}
	var excerpts []excerpt
	for _, strip := range strips {
		jpeg, err := r.capture(ctx, strip, "jpeg")
		if err != nil {
			return nil, err
		}
		excerpts = append(excerpts, excerpt{area: strip, jpeg: jpeg})
	}
	return excerpts, nil
}
