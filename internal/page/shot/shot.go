// Package shot takes pictures of a page: its viewport, all of it, or one element.
package shot

import (
	"cmp"
	"context"
	"time"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/page/picture"
	"sightline/snapshot"
)

// MaxPixels is the size of the largest picture.
const MaxPixels = browser.MaxPixels

// Shot is a picture, with what it leaves out.
type Shot struct {
	picture.Picture
	Notes []string
	// Folded is the page as it was before it was scrolled through and unfolded, if it had to be and that was asked for.
	Folded []byte
	// Area is the part of the page that it shows, in the top document's coordinates.
	Area browser.Box
}

type metrics struct {
	Scroll       browser.Point `json:"scroll"`
	Width        float64       `json:"width"`
	Height       float64       `json:"height"`
	PageWidth    float64       `json:"pageWidth"`
	PageHeight   float64       `json:"pageHeight"`
	Notes        []string      `json:"notes"`
	OverflowLeft float64       `json:"overflowLeft"`
}

func (m metrics) viewport() browser.Box {
	return browser.Box{X: m.Scroll.X, Y: m.Scroll.Y, Width: m.Width, Height: m.Height}
}

func (m metrics) whole() browser.Box { return browser.Box{Width: m.PageWidth, Height: m.PageHeight} }

// camera takes one picture.
type camera struct {
	Request
	observer *snapshot.Observer
	top      *browser.Document
	page     metrics
}

// measure calls a function that gives the page's metrics. Scroll then counts from the page's left edge, as a picture's clip does.
func (c *camera) measure(ctx context.Context, function string) error {
	err := c.top.Call(ctx, &c.page, function)
	c.page.Scroll.X += c.page.OverflowLeft
	return err
}

// Take pictures the tab. Its scroll positions and focus are the same afterwards.
func Take(ctx context.Context, observer *snapshot.Observer, tab *browser.Tab, r Request) (Shot, error) {
	if err := r.Check(); err != nil {
		return Shot{}, err
	}
	return snapshot.OnTop(ctx, tab, func(top *browser.Document) (Shot, error) {
		c := &camera{Request: r, observer: observer, top: top}
		release, err := c.holdStill(ctx)
		defer release()
		if err = cmp.Or(err, c.measure(ctx, "picture.prepare")); err != nil {
			return Shot{}, err
		}
		inView := r.Clip != nil && !r.FullPage && r.Clip.Intersect(c.page.viewport()) == *r.Clip
		take := c.takeUnfolded
		// A pick's crop shows the page as it is, with whatever covers the element.
		if inView || r.Margin > 0 || r.Clip == nil && r.Element == nil && !r.FullPage && r.Format != "pdf" {
			take = c.takeAsItIs
		}
		shot, err := take(ctx)
		shot.Notes = append(c.page.Notes, shot.Notes...)
		return shot, err
	})
}

// tidy undoes something in the page, even for a caller who has given up.
func tidy(ctx context.Context, d *browser.Document, function string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	_ = d.Call(ctx, nil, function)
}

func (c *camera) takeAsItIs(ctx context.Context) (Shot, error) {
	defer c.putElementBack(ctx)
	area, err := c.area(ctx)
	if err == nil && c.Unfolded != nil {
		err = c.Unfolded(ctx)
	}
	if err != nil {
		return Shot{}, err
	}
	return c.paint(ctx, area)
}

// area is what was asked for, in the top document's coordinates and whole pixels.
func (c *camera) area(ctx context.Context) (browser.Box, error) {
	switch {
	case c.Element != nil:
		return c.elementArea(ctx)
	case c.Clip != nil:
		return c.clipped(c.page.whole())
	case c.FullPage:
		return c.page.whole(), nil
	}
	return c.page.viewport(), nil
}

func (c *camera) clipped(page browser.Box) (browser.Box, error) {
	area := c.Clip.OnWholePixels().Intersect(page)
	if area.Empty() {
		return area, fault.New(
			fault.Invalid,
			"the clip lies outside the page, which is %.0fx%.0f",
			page.Width,
			page.Height,
		)
	}
	return area, nil
}

// onPage moves a box from the viewport's coordinates to the page's.
func (c *camera) onPage(box browser.Box) browser.Box {
	box.X, box.Y = box.X+c.page.Scroll.X, box.Y+c.page.Scroll.Y
	return box
}

func (c *camera) elementArea(ctx context.Context) (browser.Box, error) {
	var box *browser.Box
	c.aroundFrames(ctx, "expose.aroundFrame")
	if err := c.Element.Document.Call(ctx, &box, "expose.bring", c.Element.Ref); err != nil || box == nil {
		return browser.Box{}, cmp.Or[error](
			ctx.Err(),
			fault.New(fault.StaleRef, "%s left the page; take a new snapshot", c.Element),
		)
	}
	shown, err := outward(ctx, c.Element.Document, []browser.Box{*box})
	if err = cmp.Or(err, c.measure(ctx, "capture.metrics")); err != nil {
		return browser.Box{}, err
	}
	area := c.onPage(shown[0].Grow(c.Margin)).OnWholePixels()
	// A margin is not worth painting beyond the viewport for.
	if tight := area.Grow(-c.Margin); tight.Intersect(c.page.viewport()) == tight {
		area = area.Intersect(c.page.viewport())
	}
	if area = area.Intersect(c.page.whole()); area.Empty() {
		return area, fault.New(
			fault.NotActionable,
			"%s has no size on the page, so there is nothing to picture",
			c.Element,
		)
	}
	return area, nil
}

// aroundFrames calls a function in each document around the element's, with the frame that holds the element.
func (c *camera) aroundFrames(ctx context.Context, function string) {
	for d := c.Element.Document; d.Parent() != nil; d = d.Parent() {
		_ = d.Parent().Call(ctx, nil, function, d.FrameID())
	}
}

func (c *camera) putElementBack(ctx context.Context) {
	if c.Element == nil {
		return
	}
	for d := c.Element.Document; d != nil; d = d.Parent() {
		tidy(ctx, d, "expose.restore")
	}
}
