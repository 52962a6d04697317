package shot

import (
	"context"
	"errors"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/inpage"
)

// metrics describe the top document, in CSS pixels.
type metrics struct {
	Scroll     browser.Point `json:"scroll"`
	Width      float64       `json:"width"`
	Height     float64       `json:"height"`
	PageWidth  float64       `json:"pageWidth"`
	PageHeight float64       `json:"pageHeight"`
	// OverflowLeft is how far a right-to-left page reaches beyond its own origin.
	OverflowLeft float64 `json:"overflowLeft"`
}

var (
	jsMetrics       = inpage.Func[metrics]("capture.metrics")
	jsAroundFrame   = inpage.Func1[string, inpage.Nothing]("expose.aroundFrame")
	jsClearFrame    = inpage.Func1[string, inpage.Nothing]("expose.clearFrame")
	jsBring         = inpage.Func1[int, *browser.Box]("expose.bring")
	jsRestoreExpose = inpage.Func[inpage.Nothing]("expose.restore")
)

// fromLeftEdge counts Scroll from the page's left edge, as a picture's clip does.
func (m metrics) fromLeftEdge() metrics {
	m.Scroll.X += m.OverflowLeft
	return m
}

func measurePage(ctx context.Context, top *browser.Document) (metrics, error) {
	m, err := jsMetrics(ctx, top)
	return m.fromLeftEdge(), err
}

func (c *camera) measure(ctx context.Context) (err error) {
	c.page, err = measurePage(ctx, c.top)
	return err
}

func (m metrics) viewport() browser.Box {
	return browser.Box{X: m.Scroll.X, Y: m.Scroll.Y, Width: m.Width, Height: m.Height}
}

func (m metrics) whole() browser.Box { return browser.Box{Width: m.PageWidth, Height: m.PageHeight} }

// onPage moves a box from the viewport's coordinates to the page's.
func (m metrics) onPage(box browser.Box) browser.Box {
	box.X += m.Scroll.X
	box.Y += m.Scroll.Y
	return box
}

// encloses reports whether all of inner lies in outer, but for rounding.
func encloses(outer, inner browser.Box) bool {
	const rounding = 0.001
	shared := outer.Intersect(inner)
	return shared.Width > inner.Width-rounding && shared.Height > inner.Height-rounding
}

// area is what was asked for, in the top document's coordinates.
func (c *camera) area(ctx context.Context) (browser.Box, error) {
	switch {
	case c.Element != nil:
		return c.elementArea(ctx)
	case c.Clip != nil && c.AsItIs:
		return c.Clip.box(), nil
	case c.Clip != nil:
		return c.Clip.within(c.page.whole())
	case c.FullPage:
		return c.page.whole(), nil
	}
	return c.page.viewport(), nil
}

func (c Clip) within(page browser.Box) (browser.Box, error) {
	area := c.box().OnWholePixels().Intersect(page)
	if area.Empty() {
		return area, invalid("the clip lies outside the page, which is %.0fx%.0f", page.Width, page.Height)
	}
	return area, nil
}

func (c *camera) elementArea(ctx context.Context) (browser.Box, error) {
	box, err := c.bringElement(ctx)
	if err != nil {
		return browser.Box{}, err
	}
	if err := c.measure(ctx); err != nil {
		return browser.Box{}, err
	}

	area := c.page.onPage(box.Grow(c.Surroundings)).OnWholePixels()
	// The surroundings are not worth painting beyond the viewport for.
	if encloses(c.page.viewport(), area.Grow(-c.Surroundings)) {
		area = area.Intersect(c.page.viewport())
	}
	area = area.Intersect(c.page.whole())
	if area.Empty() {
		return area, c.errNoSize()
	}
	return area, nil
}

// bringElement scrolls the element out of the panes and frames that hide it, and gives its box in the tab's viewport.
func (c *camera) bringElement(ctx context.Context) (browser.Box, error) {
	document := c.Element.Document
	for d := document; d != nil; d = d.Parent() {
		c.undoLater(d, jsRestoreExpose)
	}
	if err := c.aroundFrames(ctx, jsAroundFrame); err != nil {
		return browser.Box{}, err
	}

	box, err := jsBring(ctx, document, c.Element.Ref)
	if err != nil && !errors.Is(err, browser.ErrGone) {
		return browser.Box{}, err
	}
	if box == nil {
		return browser.Box{}, c.errElementLeft()
	}

	shown, err := outward(ctx, document, []mark{{Box: *box}})
	if errors.Is(err, errMasksMove) {
		return browser.Box{}, c.errElementLeft()
	}
	if err != nil {
		return browser.Box{}, err
	}
	return shown[0].Box, nil
}

// frameFunction is an in-page function that takes the id of one of its document's frames.
type frameFunction = func(context.Context, inpage.Scope, string) (inpage.Nothing, error)

// aroundFrames calls a function in each document around the element's, with the frame that holds the element.
func (c *camera) aroundFrames(ctx context.Context, function frameFunction) error {
	for d := c.Element.Document; d.Parent() != nil; d = d.Parent() {
		if _, err := function(ctx, d.Parent(), d.FrameID()); err != nil {
			return err
		}
	}
	return nil
}

func (c *camera) errNoSize() error {
	return fault.New(fault.NotActionable, "%s has no size on the page, so there is nothing to picture", c.Element)
}
