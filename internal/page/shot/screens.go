package shot

import (
	"context"
	"errors"
	"image"
	"image/draw"
	"math"
	"time"

	"sightline/browser"
	"sightline/internal/inpage"
	"sightline/internal/page/picture"
)

const (
	// A pane's edges may be round or shaded, so rows this close to them are taken from the next screen.
	paneEdge = 24
	// A pane that shows less than this is not worth joining screens of.
	shortestPane = 4 * paneEdge
	// endless is a height that no page has.
	endless = math.MaxInt32
)

// screenRequest says where to scroll a pane to. What lies over the pane shows only on the first or the last screen.
type screenRequest struct {
	Offset float64 `json:"offset"`
	First  bool    `json:"first"`
	Last   bool    `json:"last"`
}

// panePlace is how a pane stands after a scroll.
type panePlace struct {
	View   browser.Box `json:"view"`
	Offset float64     `json:"offset"`
	// Foot is the top of what lies over the pane's bottom.
	Foot    float64      `json:"foot"`
	Subject *browser.Box `json:"subject"`
	// Frames are those in view.
	Frames []string `json:"frames"`
}

// screensMissed says what the screens that were shown did not get in time.
type screensMissed struct {
	Rows   bool `json:"rows"`
	Images bool `json:"images"`
}

var (
	jsShowScreen    = inpage.Func1[screenRequest, panePlace]("screens.show")
	jsAwaitRows     = inpage.Func1[int64, inpage.Nothing]("screens.awaitRows")
	jsJudgeRows     = inpage.Func1[int64, inpage.Nothing]("screens.judgeRows")
	jsScreensMissed = inpage.Func[screensMissed]("screens.missed")
	jsAwaitPaint    = inpage.Func[inpage.Nothing]("picture.awaitPaint")
)

// screen is the page with its pane scrolled to one place. All but offset is in the picture's pixels.
type screen struct {
	*image.RGBA
	scale float64
	pane  image.Rectangle
	// shift is how many rows of the pane's content lie above the pane.
	shift int
	// foot is the top of what lies over the pane's bottom.
	foot   int
	offset float64
}

// edge is paneEdge in the picture's pixels.
func (s screen) edge() int { return int(paneEdge * s.scale) }

// top and bottom are the rows of the unfolded page that the pane shows.
func (s screen) top() int    { return s.pane.Min.Y + s.shift }
func (s screen) bottom() int { return s.pane.Max.Y + s.shift }

// rows copies a part of a screen, at its place in the unfolded page.
func (s screen) rows(from, to int) *image.RGBA {
	part := image.NewRGBA(image.Rect(0, from, s.Rect.Dx(), max(from, to)))
	draw.Draw(part, part.Rect, s.RGBA, image.Pt(0, from-s.shift), draw.Src)
	return part
}

// rowsEmitter takes the next rows of the unfolded page, and reports whether it wants more.
type rowsEmitter func(*image.RGBA) bool

// screens puts a pane's content together from what it shows at each place, and lets the page around it grow to fit.
type screens struct {
	*camera
	plan plan
	// outer is the part of the page that each screen shows.
	outer browser.Box
	// zoom is how many of the top document's pixels one of the pane's document takes.
	zoom float64
}

func (c *camera) paintScreens(ctx context.Context, p plan, content extent) (Shot, error) {
	s := &screens{camera: c, plan: p, zoom: 1}
	start, err := s.show(ctx, screenRequest{First: true})
	if err != nil {
		return Shot{}, err
	}

	s.outer = c.page.whole()
	subjectFitsViewport := start.Subject != nil && encloses(c.page.viewport(), start.View)
	if s.isPage(start) || subjectFitsViewport {
		s.outer = c.page.viewport()
	}
	if start.View.Intersect(s.outer).Height < shortestPane {
		return c.paintWhole(ctx, p, content)
	}

	// hidden is how much of the content the pane does not show at once.
	hidden := max(0, math.Ceil(content.Height*s.zoom-start.View.Height))
	area, err := s.areaOf(start, hidden)
	if err != nil {
		return Shot{}, err
	}
	if err := c.checkSize(area); err != nil {
		return Shot{}, err
	}
	if err := c.stage(ctx, area); err != nil {
		return Shot{}, err
	}

	joined, err := c.join(ctx, area, func(emit func(strip) bool) error {
		emitRows := s.cutTo(area, emit)
		if start.Subject != nil {
			return s.emitContent(ctx, area.Y-start.View.Y, emitRows)
		}
		return s.emitPage(ctx, hidden, emitRows)
	})
	if err != nil {
		return Shot{}, err
	}
	return Shot{Picture: joined, Area: area}, s.noteMissed(ctx)
}

// areaOf gives what was asked for, in the coordinates of the unfolded page.
func (s *screens) areaOf(start panePlace, hidden float64) (browser.Box, error) {
	unfolded := s.outer
	unfolded.Height += hidden
	if start.Subject == nil && s.Clip != nil {
		return s.Clip.within(unfolded)
	}
	if start.Subject == nil {
		return unfolded, nil
	}

	paneContent := start.View
	paneContent.Height = endless
	unfolded.Height = endless
	area := start.Subject.Intersect(paneContent).OnWholePixels().Intersect(unfolded)
	if area.Empty() {
		return area, s.errNoSize()
	}
	return area, nil
}

// cutTo passes on the part of some rows that lies in an area.
func (s *screens) cutTo(area browser.Box, emit func(strip) bool) rowsEmitter {
	return func(rows *image.RGBA) bool {
		wanted := picture.ViewOf(rows.Rect.Dx(), s.outer).Rect(area)
		wantsMore := rows.Rect.Max.Y < wanted.Max.Y
		if !rows.Rect.Overlaps(wanted) {
			return wantsMore
		}
		part := rows.SubImage(wanted).(*image.RGBA)
		part.Rect = part.Rect.Sub(wanted.Min)
		taken := emit(func() (*image.RGBA, error) { return part, nil })
		return taken && wantsMore
	}
}

// emitContent emits the pane's content from an offset, for as long as it is wanted.
func (s *screens) emitContent(ctx context.Context, from float64, emit rowsEmitter) error {
	current, err := s.take(ctx, screenRequest{Offset: from - paneEdge, First: true})
	if err != nil {
		return err
	}
	row := 0
	previousOffset := -1.0
	for {
		isAtEnd := current.offset <= previousOffset
		end := current.bottom()
		if !isAtEnd {
			end -= current.edge()
		}
		wantsMore := emit(current.rows(max(row, current.top()), end))
		if isAtEnd || !wantsMore {
			return nil
		}

		row = end
		previousOffset = current.offset
		current, err = s.takeFollowing(ctx, current, row)
		if err != nil {
			return err
		}
	}
}

// emitPage emits the first screen's top, the pane's content, and the last screen's bottom.
func (s *screens) emitPage(ctx context.Context, hidden float64, emit rowsEmitter) error {
	last, err := s.take(ctx, screenRequest{Offset: hidden, Last: true})
	if err != nil {
		return err
	}
	current, err := s.take(ctx, screenRequest{First: true})
	if err != nil {
		return err
	}
	beside := newSides(current, last)
	// From this row on, the last screen shows the rest.
	end := min(last.foot+last.shift, last.bottom()-last.edge())

	for row := 0; ; {
		next := min(end, current.bottom()-current.edge())
		if next <= row {
			return errPaneHeld
		}
		if !emit(beside.paint(current.rows(row, next))) {
			return nil
		}
		if next == end {
			emit(beside.paint(last.rows(end, last.Rect.Dy()+last.shift)))
			return nil
		}

		row = next
		current, err = s.takeFollowing(ctx, current, row)
		if err != nil {
			return err
		}
	}
}

// takeFollowing takes the screen that shows what comes after a row of the unfolded page.
func (s *screens) takeFollowing(ctx context.Context, previous screen, row int) (screen, error) {
	shift := row - previous.pane.Min.Y - previous.edge()
	return s.take(ctx, screenRequest{Offset: math.Floor(float64(shift) / previous.scale)})
}

func (s *screens) take(ctx context.Context, request screenRequest) (screen, error) {
	place, err := s.show(ctx, request)
	if err != nil {
		return screen{}, err
	}
	outer := s.outer
	if s.isPage(place) {
		outer = s.page.viewport()
	}
	taken, err := s.capture(ctx, outer, "png")
	if err != nil {
		return screen{}, err
	}
	img, err := s.develop(taken)
	if err != nil {
		return screen{}, err
	}

	view := picture.ViewOf(img.Rect.Dx(), outer)
	return screen{
		RGBA:   img,
		scale:  view.Scale,
		pane:   view.Rect(place.View).Intersect(img.Rect),
		shift:  int(math.Round(place.Offset * view.Scale)),
		foot:   int((place.Foot - outer.Y) * view.Scale),
		offset: place.Offset,
	}, nil
}

// isPage reports that the pane is the page itself.
func (s *screens) isPage(place panePlace) bool {
	fillsViewport := s.plan.document.IsTop() && place.View.Y == s.page.Scroll.Y && place.View.Height == s.page.Height
	scrollsWithPage := place.Offset == s.page.Scroll.Y && s.page.PageHeight > s.page.Height*1.5
	return fillsViewport && scrollsWithPage
}

// show scrolls the pane and waits for what it then shows. Both offsets and the place are in the top document's terms.
func (s *screens) show(ctx context.Context, request screenRequest) (panePlace, error) {
	document := s.plan.document
	began := time.Now()
	request.Offset /= s.zoom
	place, err := jsShowScreen(ctx, document, request)
	if err != nil {
		return place, err
	}
	if s.plan.Virtual {
		if err := s.awaitRows(ctx, began); err != nil {
			return place, err
		}
	}
	if err := s.awaitFrames(ctx, place.Frames); err != nil {
		return place, err
	}

	placement, _, err := document.Placement(ctx)
	if err != nil {
		return place, err
	}
	if err := s.measure(ctx); err != nil {
		return place, err
	}
	s.zoom = placement.ScaleY
	place.Offset *= s.zoom
	place.View = s.page.onPage(placement.Box(place.View))
	place.Foot = placement.Point(browser.Point{Y: place.Foot}).Y + s.page.Scroll.Y
	if place.Subject != nil {
		*place.Subject = s.page.onPage(placement.Box(*place.Subject))
	}
	return place, nil
}

// awaitRows waits for a list's timers, for the requests that those may send, and for the rows that the answers bring.
func (s *screens) awaitRows(ctx context.Context, since time.Time) error {
	if _, err := jsAwaitRows(ctx, s.plan.document, since.UnixMilli()); err != nil {
		return err
	}
	if len(s.top.Tab().Unanswered(since)) > 0 {
		if err := s.awaitRequests(ctx, since); err != nil {
			return err
		}
		if _, err := jsAwaitRows(ctx, s.plan.document, since.UnixMilli()); err != nil {
			return err
		}
	}
	_, err := jsJudgeRows(ctx, s.plan.document, since.UnixMilli())
	return err
}

// awaitFrames waits for frames that have come into view. Another site's is painted only then.
func (s *screens) awaitFrames(ctx context.Context, ids []string) error {
	for _, id := range ids {
		frame := s.plan.document.Child(id)
		if frame == nil {
			continue
		}
		err := inDocument(ctx, frame, func(ctx context.Context) error {
			_, err := jsAwaitPaint(ctx, frame)
			return err
		})
		if errors.Is(err, errFrameBusy) {
			s.incomplete.Add("a frame did not answer, so it may be blank")
			continue
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *screens) noteMissed(ctx context.Context) error {
	missed, err := jsScreensMissed(ctx, s.plan.document)
	if missed.Rows {
		s.incomplete.Add("a list had not drawn all its rows, so a part of the picture is blank")
	}
	if missed.Images {
		s.incomplete.Add("some images had not loaded")
	}
	return err
}
