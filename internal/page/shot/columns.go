package shot

import (
	"context"
	"image"
	"image/draw"
	"math"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/inpage"
	"sightline/internal/page/picture"
)

// column is the part of a wide element that its pane shows, in CSS pixels from the element's left edge.
type column struct {
	From float64 `json:"from"`
	To   float64 `json:"to"`
}

var (
	// jsBeginColumns gives the size of an element that is wider than its pane, or else nil.
	jsBeginColumns = inpage.Func1[int, *browser.Box]("sideways.begin")
	jsShowColumn   = inpage.Func1[float64, column]("sideways.show")
	jsEndColumns   = inpage.Func[inpage.Nothing]("sideways.end")
)

var errPaneHeld = fault.New(
	fault.NotActionable,
	"the page keeps its pane from being scrolled, so it cannot be pictured whole; picture the viewport",
)

// takeElement pictures an element whole, even one that is wider than its pane.
func (c *camera) takeElement(ctx context.Context) (Shot, error) {
	document := c.Element.Document
	wide, err := jsBeginColumns(ctx, document, c.Element.Ref)
	if err != nil {
		return Shot{}, err
	}
	if wide == nil {
		return c.takeTopToBottom(ctx)
	}
	if err := c.checkSize(*wide); err != nil {
		return Shot{}, err
	}

	c.undoLater(document, jsEndColumns)
	img, area, err := c.joinColumns(ctx, wide.Width)
	if err != nil {
		return Shot{}, err
	}
	encoded, err := Encode(ctx, c.top, img, c.Request)
	return Shot{Picture: encoded, Area: area}, err
}

// joinColumns scrolls the element's pane sideways, and puts what it shows at each place side by side.
func (c *camera) joinColumns(ctx context.Context, width float64) (*image.RGBA, browser.Box, error) {
	var whole *image.RGBA
	var area browser.Box
	for reached := 0.0; reached < width-1; {
		shown, err := jsShowColumn(ctx, c.Element.Document, reached)
		if err != nil {
			return nil, area, err
		}
		if shown.To <= reached || shown.From > reached+1 {
			return nil, area, errPaneHeld
		}
		img, columnArea, err := c.takeColumn(ctx)
		if err != nil {
			return nil, area, err
		}

		scale := picture.ViewOf(img.Rect.Dx(), columnArea).Scale
		pixels := func(length float64) int { return int(math.Round(length * scale)) }
		if whole == nil {
			area = columnArea
			area.Width = math.Ceil(width)
			whole = image.NewRGBA(image.Rect(0, 0, pixels(area.Width), img.Rect.Dy()))
		}
		// A column overlaps the last one, and only what is new is taken from it.
		fresh := image.Rect(pixels(reached), 0, pixels(shown.From)+img.Rect.Dx(), img.Rect.Dy())
		draw.Draw(whole, fresh, img, image.Pt(pixels(reached)-pixels(shown.From), 0), draw.Src)
		reached = shown.To
	}
	return whole, area, nil
}

// takeColumn pictures the part of the element that its pane shows now, without loss.
func (c *camera) takeColumn(ctx context.Context) (*image.RGBA, browser.Box, error) {
	format, changes := c.Format, len(c.undoing)
	c.Format = "png"
	taken, err := c.takeTopToBottom(ctx)
	c.Format = format
	if err != nil {
		return nil, browser.Box{}, err
	}
	if err := c.restoreTo(ctx, changes); err != nil {
		return nil, browser.Box{}, err
	}
	img, err := picture.DecodeRGBA(taken.Data)
	return img, taken.Area, err
}
