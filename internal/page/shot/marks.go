package shot

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"slices"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/page/picture"
	"sightline/snapshot"
)

const maxAttempts = 4

var errMasksMove = fault.New(
	fault.NotActionable,
	"what is to be masked keeps moving or being replaced, so no picture was taken; mask something around it that stays, or hide it",
)

// mark is a box of the page to label with a ref or, with none, to paint over.
// Marks are drawn on the picture, so that the page never has to show them.
type mark struct {
	Ref int         `json:"ref"`
	Box browser.Box `json:"box"`
}

// captureMarked takes a picture between two measurements, so that a mask is known to lie on its element.
func (c *camera) captureMarked(ctx context.Context, area browser.Box) (strip, error) {
	if c.hasMarks() && c.isBeyond(area) {
		// Painting may scroll a phone's page. That is undone only after the second measurement.
		_ = c.top.Call(ctx, nil, "shield.raise")
		defer tidy(ctx, c.top, "shield.lower")
	}
	for range maxAttempts {
		before, err := c.survey(ctx)
		if err != nil {
			return nil, err
		}
		data, err := c.capture(ctx, area, "png")
		if err != nil {
			return nil, err
		}
		after, err := c.survey(ctx)
		if err != nil {
			return nil, err
		} else if marks, sure := agree(before, after); sure {
			return func() (*image.RGBA, error) {
				img, err := picture.DecodeRGBA(data)
				if err == nil {
					c.draw(img, area, marks)
				}
				return img, err
			}, nil
		}
	}
	return nil, errMasksMove
}

// agree gives masks that cover both measurements. A text may change its length between them, but not its place.
func agree(before, after []mark) ([]mark, bool) {
	isLabel := func(m mark) bool { return m.Ref != 0 }
	was, is := slices.DeleteFunc(slices.Clone(before), isLabel), slices.DeleteFunc(slices.Clone(after), isLabel)
	sure := slices.EqualFunc(was, is, func(a, b mark) bool {
		both := a.Box.Union(b.Box)
		return math.Abs(a.Box.Y-b.Box.Y) <= 1 && both.Width <= max(a.Box.Width, b.Box.Width)+1 ||
			a.Box.Empty() && b.Box.Empty()
	})
	return append(was, after...), sure
}

func (c *camera) hasMarks() bool { return c.Labels || c.Masks != nil || len(c.Secrets) > 0 }

func (c *camera) survey(ctx context.Context) ([]mark, error) {
	if !c.hasMarks() {
		return nil, nil
	}
	for range maxAttempts {
		if marks, whole, err := c.surveyOnce(ctx); whole || err != nil {
			return marks, err
		}
	}
	return nil, errMasksMove
}

// surveyOnce is not whole if a masked element left the page after it was found.
func (c *camera) surveyOnce(ctx context.Context) (all []mark, whole bool, err error) {
	var masks []snapshot.Element
	if c.Masks != nil {
		if masks, err = c.Masks(ctx); err != nil {
			return nil, false, err
		}
	}
	for _, d := range c.top.Tab().Documents() {
		marks, whole, err := c.marksIn(ctx, d, refsIn(d, masks))
		if err != nil && d.Gone() && !d.IsTop() {
			continue
		} else if err != nil || !whole {
			return nil, false, err
		}
		all = append(all, marks...)
	}
	now := camera{top: c.top}
	err = now.measure(ctx, "capture.metrics")
	for i := range all {
		all[i].Box = now.onPage(all[i].Box)
	}
	return all, true, err
}

func (c *camera) marksIn(ctx context.Context, d *browser.Document, masks []int) (marks []mark, whole bool, err error) {
	var masked, secret []browser.Box
	var labelled struct {
		snapshot.Receipt
		Labels []mark `json:"labels"`
	}
	if len(masks) > 0 {
		if err = cmp.Or(
			d.Call(ctx, nil, "steady.pause", masks),
			d.Call(ctx, &masked, "marks.boxes", masks),
		); masked == nil {
			return nil, false, err
		}
	}
	if len(c.Secrets) > 0 {
		err = d.Call(ctx, &secret, "marks.boxesShowing", c.Secrets)
	}
	if err == nil && c.Labels {
		err = c.observer.Call(ctx, d, &labelled, "marks.labels", nil)
	}
	boxes := append(masked, secret...)
	marks = append(make([]mark, len(boxes)), labelled.Labels...)
	for _, label := range labelled.Labels {
		boxes = append(boxes, label.Box)
	}
	if err == nil && len(boxes) > 0 {
		boxes, err = outward(ctx, d, boxes)
	}
	for i, box := range boxes {
		marks[i].Box = box
	}
	return marks, true, err
}

// outward maps boxes of a document to the tab's viewport, cut to the frames that hold them.
// In a frame that is turned or mirrored, each becomes the whole frame.
func outward(ctx context.Context, d *browser.Document, boxes []browser.Box) ([]browser.Box, error) {
	for ; !d.IsTop(); d = d.Parent() {
		var frame *struct {
			Box       browser.Box       `json:"box"`
			Placement browser.Placement `json:"placement"`
			Turned    bool              `json:"turned"`
		}
		if d.Parent() == nil {
			return nil, browser.ErrGone
		} else if err := d.Parent().Call(ctx, &frame, "marks.frameBox", d.FrameID()); err != nil || frame == nil {
			return nil, cmp.Or[error](err, errMasksMove)
		}
		for i, box := range boxes {
			if frame.Placement.ScaleX != 1 && !box.Empty() {
				box = box.Grow(1) // a scaled frame is resampled, which spreads each edge
			}
			if boxes[i] = frame.Placement.Box(box).Intersect(frame.Box); frame.Turned && !box.Empty() {
				boxes[i] = frame.Box
			}
		}
	}
	return boxes, nil
}

func (c *camera) draw(img *image.RGBA, area browser.Box, marks []mark) {
	view := picture.View{Origin: browser.Point{X: area.X, Y: area.Y}, Scale: float64(img.Rect.Dx()) / area.Width}
	// A phone shrinks a wide page to fit, which spreads each edge.
	spread := math.Abs(view.Scale/c.scale()-1) > 0.01
	for _, m := range marks {
		switch rect := view.Rect(m.Box); {
		case m.Box.Empty():
		case m.Ref == 0 && spread:
			picture.Mask(img, rect.Inset(-2))
		case m.Ref == 0:
			picture.Mask(img, rect)
		case rect.Overlaps(img.Rect):
			picture.Label(img, rect, fmt.Sprintf("e%d", m.Ref), view.Scale)
		}
	}
}
