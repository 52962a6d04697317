package shot

import (
	"cmp"
	"context"
	"time"

	"sightline/browser"
	"sightline/internal/page/picture"
)

const (
	maxTourTime = 12 * time.Second
	maxLoadTime = 2 * time.Second
	// A page that has grown this often, or by this many pixels, counts as endless.
	maxGrowths, maxGrowth = 12, 20_000
)

// plan is what a page needs for a whole picture. It is kept in the document that scrolls.
type plan struct {
	// Frame, when set, holds the page's content.
	Frame string `json:"frame"`
	// Plain says that the page is whole as it is.
	Plain     bool `json:"plain"`
	ByScreens bool `json:"byScreens"`

	Notes []string `json:"notes"`
	// Height is that of the scroller's content, as far as it is pictured.
	Height float64 `json:"height"`
	IsCut  bool    `json:"isCut"`

	document *browser.Document
}

func (c *camera) plan(ctx context.Context) (p plan, err error) {
	request := map[string]any{"ref": 0, "fresh": c.Fresh, "frames": true}
	if p.document = c.top; c.Element != nil {
		p.document, request["ref"] = c.Element.Document, c.Element.Ref
	}
	for err = p.document.Call(ctx, &p, "whole.begin", request); err == nil && p.Frame != ""; {
		if p = (plan{document: p.document.Child(p.Frame)}); p.document == nil ||
			p.document.Call(ctx, &p, "whole.begin", request) != nil ||
			p.Frame == "" && !p.ByScreens {
			// The frame shows all that it has, so the page around it decides.
			if p.document != nil {
				tidy(ctx, p.document, "whole.end")
			}
			p, request["frames"] = plan{document: c.top}, false
			err = c.top.Call(ctx, &p, "whole.begin", request)
		}
	}
	return p, err
}

func (c *camera) takeUnfolded(ctx context.Context) (shot Shot, err error) {
	// A picture that will be refused is not worth loading anything for.
	if c.FullPage && c.Clip == nil && c.Format != "pdf" {
		if err := c.checkSize(c.page.whole()); err != nil {
			return shot, err
		}
	}
	p, err := c.plan(ctx)
	defer tidy(ctx, p.document, "whole.end")
	var folded Shot
	if err == nil && c.Folded && !p.Plain {
		folded, err = c.takeAsItIs(ctx)
	}
	if err == nil {
		err = c.unfold(ctx, &p)
	}
	if err == nil && c.Unfolded != nil {
		err = c.Unfolded(ctx)
	}
	switch {
	case err != nil:
	case c.Format == "pdf":
		shot.Picture = picture.Picture{Type: "application/pdf"}
		shot.Data, err = c.top.Tab().Print(ctx, c.Printing)
	case p.ByScreens:
		shot, err = c.paintScreens(ctx, p)
	default:
		shot, err = c.paintWhole(ctx, p)
	}
	shot.Notes, shot.Folded = append(p.Notes, shot.Notes...), folded.Data
	return shot, err
}

// unfold scrolls through the page, for as long as it grows within the bounds.
func (c *camera) unfold(ctx context.Context, p *plan) error {
	began, grown, inTime := time.Now(), 0.0, true
	for growths := 0; ; growths++ {
		var tour struct {
			InTime   bool `json:"inTime"`
			Scrolled bool `json:"scrolled"`
			Feeds    bool `json:"feeds"`
		}
		var growth float64
		if err := p.document.Call(
			ctx,
			&tour,
			"whole.advance",
			(maxTourTime - time.Since(began)).Milliseconds(),
		); err != nil {
			return err
		}
		inTime = tour.InTime
		if tour.Scrolled {
			c.awaitRequests(ctx, began)
		}
		if !tour.Feeds {
			break
		} else if err := p.document.Call(ctx, &growth, "whole.growth", began.UnixMilli()); err != nil {
			return err
		} else if grown += growth; growth < 2 {
			break
		} else if growths == maxGrowths || grown > maxGrowth || !inTime {
			inTime = true
			_ = p.document.Call(ctx, nil, "whole.cut")
			break
		}
	}
	err := p.document.Call(ctx, p, "whole.settle")
	if !inTime {
		p.Notes = append(
			p.Notes,
			"the page was too long to scroll through in time, so what it shows only then may be missing at its end",
		)
	}
	if err == nil && c.Steady && !p.Plain {
		err = p.document.Call(ctx, nil, "steady.hold") // for what has begun to move
	}
	// An animation that has been ended may have made the page longer.
	return cmp.Or(err, c.measure(ctx, "capture.metrics"))
}

func (c *camera) awaitRequests(ctx context.Context, since time.Time) {
	for deadline := time.Now().Add(maxLoadTime); c.top.Tab().Awaiting(since) > 0 && time.Now().Before(deadline) && ctx.Err() == nil; {
		time.Sleep(10 * time.Millisecond)
	}
}

// paintWhole pictures a page that Chromium can paint with no scrolling.
func (c *camera) paintWhole(ctx context.Context, p plan) (Shot, error) {
	defer c.putElementBack(ctx)
	area, err := c.area(ctx)
	if p.IsCut && c.Element == nil {
		area = area.Intersect(browser.Box{Width: c.page.PageWidth, Height: p.Height}.OnWholePixels())
	}
	if err == nil && c.Element != nil {
		c.aroundFrames(ctx, "expose.clearFrame")
		err = p.document.Call(ctx, nil, "whole.clearSubject")
	}
	if err != nil {
		return Shot{}, err
	}
	return c.paint(ctx, area)
}
