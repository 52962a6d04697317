package shot

import (
	"bytes"
	"cmp"
	"context"
	"image"
	"image/draw"
	"math"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/page/picture"
)

// A pane's edges may be round or shaded, so rows this close to them are taken from the next screen.
const paneEdge = 24

// screen is the page with its pane scrolled to one place. All but offset is in the picture's pixels.
type screen struct {
	*image.RGBA
	pane image.Rectangle
	// shift is how many rows of the pane's content lie above it.
	shift int
	// foot is the top of what lies over the pane's bottom.
	foot   int
	offset float64
}

type shown struct {
	View    browser.Box  `json:"view"`
	Offset  float64      `json:"offset"`
	Foot    float64      `json:"foot"`
	Subject *browser.Box `json:"subject"`
	Frames  []string     `json:"frames"`
}

// screens puts a pane's content together from what it shows at each place, and lets the page around it grow to fit.
type screens struct {
	*camera
	document *browser.Document
	// outer is the part of the page that each screen shows.
	outer browser.Box
	// zoom is how many of the top document's pixels one of the pane's document takes.
	zoom float64
}

// show scrolls the pane, and gives its place on the page.
func (s *screens) show(ctx context.Context, offset float64, first, last bool) (at shown, err error) {
	err = s.document.Call(
		ctx,
		&at,
		"whole.show",
		map[string]any{"offset": offset / cmp.Or(s.zoom, 1), "first": first, "last": last},
	)
	for _, id := range at.Frames {
		if frame := s.document.Child(id); frame != nil {
			// The first frame learns that it is in view, and the second paints.
			tidy(ctx, frame, "dom.nextFrame")
			tidy(ctx, frame, "dom.nextFrame")
		}
	}
	placement, _, failed := s.document.Placement(ctx)
	if err = cmp.Or(err, failed, s.measure(ctx, "capture.metrics")); err != nil {
		return at, err
	}
	s.zoom = placement.ScaleY
	at.View, at.Offset = s.onPage(placement.Box(at.View)), at.Offset*s.zoom
	at.Foot = placement.Point(browser.Point{Y: at.Foot}).Y + s.page.Scroll.Y
	if at.Subject != nil {
		*at.Subject = s.onPage(placement.Box(*at.Subject))
	}
	return at, nil
}

func (s *screens) take(ctx context.Context, offset float64, first, last bool) (screen, error) {
	at, err := s.show(ctx, offset, first, last)
	if err != nil {
		return screen{}, err
	}
	outer := s.outer
	if s.scrollsItself(at) {
		outer = s.page.viewport()
	}
	decode, err := s.captureMarked(ctx, outer)
	if err != nil {
		return screen{}, err
	}
	img, err := decode()
	if err != nil {
		return screen{}, err
	}
	view := picture.View{Origin: browser.Point{X: outer.X, Y: outer.Y}, Scale: float64(img.Rect.Dx()) / outer.Width}
	return screen{
		img,
		view.Rect(at.View).Intersect(img.Rect),
		int(math.Round(at.Offset * view.Scale)),
		int((at.Foot - outer.Y) * view.Scale),
		at.Offset,
	}, nil
}

// scrollsItself reports that the pane is the page.
func (s *screens) scrollsItself(at shown) bool {
	return s.document.IsTop() && at.View == s.page.viewport() && at.Offset == s.page.Scroll.Y &&
		s.page.PageHeight > s.page.Height*1.5
}

func (c *camera) paintScreens(ctx context.Context, p plan) (shot Shot, err error) {
	s := &screens{camera: c, document: p.document}
	at, err := s.show(ctx, 0, true, false)
	if err != nil {
		return shot, err
	}
	if s.outer = c.page.whole(); s.scrollsItself(at) ||
		at.View.Intersect(c.page.viewport()) == at.View && at.Subject != nil {
		s.outer = c.page.viewport()
	}
	if at.View.Intersect(s.outer).Height < 4*paneEdge {
		return c.paintWhole(ctx, p)
	}
	extra := max(0, math.Ceil(p.Height*s.zoom-at.View.Height))
	unfolded := browser.Box{X: s.outer.X, Y: s.outer.Y, Width: s.outer.Width, Height: s.outer.Height + extra}
	switch shot.Area = unfolded; {
	case at.Subject != nil:
		shot.Area = at.Subject.Intersect(browser.Box{X: at.View.X, Y: at.View.Y, Width: at.View.Width, Height: math.MaxInt32}).
			OnWholePixels()
		unfolded.Height = math.MaxInt32
	case c.Clip != nil:
		shot.Area, err = c.clipped(unfolded)
	}
	if shot.Area = shot.Area.Intersect(unfolded); err == nil && shot.Area.Empty() {
		err = fault.New(fault.NotActionable, "%s has no size on the page, so there is nothing to picture", c.Element)
	}
	if err = cmp.Or(err, c.checkSize(shot.Area)); err != nil {
		return shot, err
	}
	shot.Picture, err = c.join(ctx, shot.Area, func(yield func(strip) bool) {
		var wanted image.Rectangle
		emit := func(strip *image.RGBA) bool {
			wanted = picture.View{
				Origin: browser.Point{X: s.outer.X, Y: s.outer.Y},
				Scale:  float64(strip.Rect.Dx()) / s.outer.Width,
			}.Rect(
				shot.Area,
			)
			part := strip.SubImage(wanted).(*image.RGBA)
			part.Rect = part.Rect.Sub(wanted.Min)
			return (part.Rect.Empty() || yield(ready(part, nil))) && strip.Rect.Max.Y < wanted.Max.Y
		}
		var err error
		if at.Subject != nil {
			err = s.content(ctx, shot.Area.Y-at.View.Y, emit)
		} else {
			err = s.unfolded(ctx, extra, emit)
		}
		if err != nil {
			yield(ready(nil, err))
		}
	})
	return shot, err
}

// rows is a part of a screen, at its place in the unfolded page.
func (s screen) rows(from, to int) *image.RGBA {
	strip := image.NewRGBA(image.Rect(0, from, s.Rect.Dx(), max(from, to)))
	draw.Draw(strip, strip.Rect, s.RGBA, image.Pt(0, from-s.shift), draw.Src)
	return strip
}

// edge is paneEdge in the picture's pixels.
func (s *screens) edge(of screen) int { return int(paneEdge * float64(of.Rect.Dx()) / s.outer.Width) }

// following takes the screen that shows what comes after a row of the unfolded page.
func (s *screens) following(ctx context.Context, previous screen, row int) (screen, error) {
	scale := float64(previous.Rect.Dx()) / s.outer.Width
	return s.take(ctx, math.Floor(float64(row-previous.pane.Min.Y-s.edge(previous))/scale), false, false)
}

// content emits the pane's content from an offset, for as long as it is wanted.
func (s *screens) content(ctx context.Context, from float64, emit func(*image.RGBA) bool) error {
	at, err := s.take(ctx, from-paneEdge, true, false)
	for row, offset := 0, -1.0; err == nil; at, err = s.following(ctx, at, row) {
		end := at.pane.Max.Y + at.shift
		isLast := at.offset <= offset
		if !isLast {
			end -= s.edge(at)
		}
		if !emit(at.rows(max(row, at.pane.Min.Y+at.shift), end)) || isLast {
			return nil
		}
		row, offset = end, at.offset
	}
	return err
}

// unfolded emits the first screen's top, the pane's content, and the last screen's bottom.
func (s *screens) unfolded(ctx context.Context, extra float64, emit func(*image.RGBA) bool) error {
	last, err := s.take(ctx, extra, false, true)
	if err != nil {
		return err
	}
	first, err := s.take(ctx, 0, true, false)
	sides, end := newSides(first, last), last.shift+min(last.foot, last.pane.Max.Y-s.edge(last))
	for at, row := first, 0; err == nil; at, err = s.following(ctx, at, row) {
		next := min(end, at.pane.Max.Y+at.shift-s.edge(at))
		if next <= row {
			return fault.New(
				fault.NotActionable,
				"the page keeps its pane from being scrolled, so it cannot be pictured whole; picture the viewport",
			)
		} else if !emit(sides.paint(at.rows(row, next))) {
			return nil
		} else if row = next; row == end {
			emit(sides.paint(last.rows(end, last.Rect.Dy()+last.shift)))
			return nil
		}
	}
	return err
}

// sides are what stands left and right of the pane. Each grows at its plainest row, so its top stays up and its bottom goes down.
type sides struct {
	first, last screen
	columns     []image.Rectangle
	seams       []int
}

func newSides(first, last screen) (s sides) {
	s.first, s.last = first, last
	if first.RGBA == nil {
		return s
	}
	pane := first.pane
	for _, column := range []image.Rectangle{image.Rect(0, pane.Min.Y, pane.Min.X, pane.Max.Y), image.Rect(pane.Max.X, pane.Min.Y, first.Rect.Dx(), pane.Max.Y)} {
		if !column.Empty() {
			s.columns, s.seams = append(s.columns, column), append(s.seams, plainestRow(first.RGBA, column))
		}
	}
	return s
}

// plainestRow is the middle of the longest run of like rows. Lower runs count for more, so that a list is not torn apart.
func plainestRow(img *image.RGBA, column image.Rectangle) int {
	row := func(y int) []byte { return img.Pix[img.PixOffset(column.Min.X, y):img.PixOffset(column.Max.X, y)] }
	seam, best, start := column.Max.Y-1, 0, column.Min.Y
	for y := column.Min.Y + 1; y < column.Max.Y; y++ {
		if !bytes.Equal(row(y), row(y-1)) {
			start = y
		} else if score := (y - start) * (y - column.Min.Y); score > best {
			seam, best = (start+y)/2, score
		}
	}
	return seam
}

func (s sides) paint(strip *image.RGBA) *image.RGBA {
	for i, column := range s.columns {
		for y := max(strip.Rect.Min.Y, column.Min.Y); y < min(strip.Rect.Max.Y, column.Max.Y+s.last.shift); y++ {
			source, from := s.first, min(y, s.seams[i])
			if y-s.last.shift > s.seams[i] {
				source, from = s.last, y-s.last.shift
			}
			draw.Draw(
				strip,
				image.Rect(column.Min.X, y, column.Max.X, y+1),
				source.RGBA,
				image.Pt(column.Min.X, from),
				draw.Src,
			)
		}
	}
	return strip
}
