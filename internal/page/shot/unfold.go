package shot

import (
	"context"
	"time"

	"sightline/browser"
	"sightline/internal/inpage"
	"sightline/internal/page/settle"
)

const (
	maxTourTime = 12 * time.Second
	// maxLoadTime is how long the requests are waited for that a scroll has set off.
	maxLoadTime = 3 * time.Second
	// A page that has grown this often, or by this many pixels, counts as endless.
	maxGrowths      = 12
	maxGrowthPixels = 20_000
	// A smaller change of height is rounding.
	leastGrowth = 2
)

// tour is how scrolling through a page went.
type tour struct {
	InTime   bool `json:"inTime"`
	Scrolled bool `json:"scrolled"`
	// MayGrow says that the page may load more at its end.
	MayGrow bool `json:"mayGrow"`
}

// extent describes a page that has been scrolled through, and brought to where its picture starts.
type extent struct {
	// Height is that of the scroller's content, as far as it is pictured.
	Height float64 `json:"height"`
	// IsCut says that it is a feed which would go on.
	IsCut bool `json:"isCut"`
	// Images says how waiting for the page's images went.
	Images imageWait `json:"images"`
	// HasSmallPane says that a pane which is not the page's main one hides some of its content.
	HasSmallPane bool `json:"hasSmallPane"`
}

type imageWait struct {
	// Waited says that some had not loaded at first, and Missing that some still have not.
	Waited  bool `json:"waited"`
	Missing bool `json:"missing"`
}

var (
	jsAdvance      = inpage.Func1[int64, tour]("whole.advance")
	jsGrowth       = inpage.Func1[int64, float64]("whole.growth")
	jsCut          = inpage.Func[inpage.Nothing]("whole.cut")
	jsSettle       = inpage.Func[extent]("whole.settle")
	jsStretch      = inpage.Func[inpage.Nothing]("stretching.stretchLayers")
	jsClearSubject = inpage.Func[inpage.Nothing]("whole.clearSubject")
)

// takeUnfolded pictures what a person would see by scrolling through the page or the element.
func (c *camera) takeUnfolded(ctx context.Context) (Shot, error) {
	if c.Element != nil {
		return c.takeElement(ctx)
	}
	// A picture that will be refused is not worth loading anything for.
	if c.FullPage && c.Clip == nil && c.Format != "pdf" {
		if err := c.checkSize(c.page.whole()); err != nil {
			return Shot{}, err
		}
	}
	return c.takeTopToBottom(ctx)
}

func (c *camera) takeTopToBottom(ctx context.Context) (Shot, error) {
	p, err := c.plan(ctx)
	if err != nil {
		return Shot{}, err
	}
	content, err := c.unfold(ctx, p)
	if err != nil {
		return Shot{}, err
	}

	switch {
	case c.Format == "pdf":
		printed, err := c.print(ctx, p)
		return Shot{Picture: printed}, err
	case p.ByScreens:
		return c.paintScreens(ctx, p, content)
	}
	return c.paintWhole(ctx, p, content)
}

// unfold has the page show all that it keeps until it is scrolled to.
func (c *camera) unfold(ctx context.Context, p plan) (extent, error) {
	if err := c.scrollThrough(ctx, p.document); err != nil {
		return extent{}, err
	}
	content, err := jsSettle(ctx, p.document)
	if err != nil {
		return extent{}, err
	}

	if content.Images.Missing {
		c.incomplete.Add("some images had not loaded")
	}
	if content.IsCut {
		c.note("the page keeps growing as it is scrolled, so the picture ends after %.0f px of it", content.Height)
	}
	if content.HasSmallPane {
		c.note("a small pane scrolls, and is shown as far as it fits; give what it holds as the target to see it all")
	}

	// What has come into view or has just loaded may have begun to move.
	if c.Steady && (!p.Plain || content.Images.Waited) {
		if err := stopMotion(ctx, p.document); err != nil {
			return extent{}, err
		}
	}
	// An animation that has been ended may have made the page longer.
	return content, c.measure(ctx)
}

// scrollThrough goes on for as long as the page grows within the bounds.
func (c *camera) scrollThrough(ctx context.Context, d *browser.Document) error {
	began := time.Now()
	grown := 0.0
	for growths := 0; ; growths++ {
		timeLeft := maxTourTime - time.Since(began)
		went, err := jsAdvance(ctx, d, timeLeft.Milliseconds())
		if err != nil {
			return err
		}
		if went.Scrolled {
			if err := c.awaitRequests(ctx, began); err != nil {
				return err
			}
		}

		growth := 0.0
		if went.MayGrow {
			growth, err = jsGrowth(ctx, d, began.UnixMilli())
			if err != nil {
				return err
			}
		}
		if growth < leastGrowth {
			if !went.InTime {
				c.incomplete.Add(
					"the page was too long to scroll through in time, so what it shows only then may be missing",
				)
			}
			return nil
		}

		grown += growth
		if growths == maxGrowths || grown > maxGrowthPixels || !went.InTime {
			_, err := jsCut(ctx, d)
			return err
		}
	}
}

// awaitRequests waits for the requests that scrolling has set off since a time.
func (c *camera) awaitRequests(ctx context.Context, since time.Time) error {
	tab := c.top.Tab()
	if len(tab.Unanswered(since)) == 0 {
		return nil
	}
	policy := settle.AfterInput(since)
	policy.Limit = maxLoadTime
	pending, err := settle.Wait(ctx, tab, policy)
	c.incomplete.Merge(pending)
	return err
}

// paintWhole pictures an unfolded page, or an element of it, with no more scrolling.
func (c *camera) paintWhole(ctx context.Context, p plan, content extent) (Shot, error) {
	area, err := c.area(ctx)
	if err != nil {
		return Shot{}, err
	}
	if content.IsCut {
		kept := browser.Box{Width: c.page.PageWidth, Height: content.Height}
		area = area.Intersect(kept.OnWholePixels())
	}

	if c.Element != nil {
		err = c.clearElement(ctx, p)
	} else {
		_, err = jsStretch(ctx, p.document)
	}
	if err != nil {
		return Shot{}, err
	}
	return c.paint(ctx, area)
}

// clearElement hides the bars that lie across the element, in its own document and in those around it.
func (c *camera) clearElement(ctx context.Context, p plan) error {
	if err := c.aroundFrames(ctx, jsClearFrame); err != nil {
		return err
	}
	_, err := jsClearSubject(ctx, p.document)
	return err
}
