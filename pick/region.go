package pick

import (
	"context"
	"fmt"
	"unicode/utf8"

	"sightline/browser"
	"sightline/snapshot"
)

const (
	maxInRegion   = 256
	maxCharacters = 30_000
	// A region that covers this share of the viewport means the page.
	pageShare = 0.8
)

type regionQuery struct {
	Capture string      `json:"capture"`
	Area    browser.Box `json:"area"`
	// LeavesOnly asks for the innermost elements that the area encloses, and for frames.
	LeavesOnly bool `json:"leavesOnly"`
}

// crossing is an element that an area crosses.
type crossing struct {
	Element Element `json:"element"`
	// Parent is the ref of the nearest element around it that is crossed too.
	Parent int  `json:"parent,omitzero"`
	Leaf   bool `json:"leaf"`
	// Frame is the id of the frame that it holds, if it holds one.
	Frame string `json:"frame,omitzero"`
}

type contents struct {
	// Stale says how the area has changed since the capture.
	Stale    string     `json:"stale,omitzero"`
	Elements []crossing `json:"elements,omitzero"`
	// Canvas is true when a canvas fills most of the area.
	Canvas    bool `json:"canvas,omitzero"`
	Truncated bool `json:"truncated,omitzero"`
}

var jsContents = snapshot.Func1[regionQuery, contents]("region.contents")

func (c contents) leaves() []snapshot.Element {
	var leaves []snapshot.Element
	for _, crossed := range c.Elements {
		if crossed.Leaf {
			leaves = append(leaves, crossed.Element.live)
		}
	}
	return leaves
}

func (p *Picker) inRegion(ctx context.Context, c *Capture, r Request) (*Pick, error) {
	region, err := r.regionIn(c)
	if err != nil {
		return nil, err
	}
	result := blank(c, KindRegion, region)
	if region.Area() >= pageShare*c.bounds().Area() {
		result = blank(c, KindPage, c.bounds())
	}

	wantsElements := r.Mode == "elements" && result.Kind != KindPage
	found, err := p.contentsOf(ctx, c.document, regionQuery{Capture: c.ID, Area: result.Box, LeavesOnly: wantsElements})
	if err != nil {
		return nil, err
	}

	leaves := found.leaves()
	if wantsElements && len(leaves) > 0 {
		result, err := p.ofElements(ctx, c, firstOf(leaves, maxElements), r)
		if err != nil {
			return nil, err
		}
		result.Kind = KindMulti
		result.Truncated = found.Truncated || len(leaves) > maxElements
		return result, nil
	}

	p.fillRegion(ctx, result, found, r)
	return result, nil
}

// fillRegion lists as much of what a region crosses as a reader can take.
func (p *Picker) fillRegion(ctx context.Context, result *Pick, found contents, r Request) {
	result.Truncated = found.Truncated
	if found.Canvas {
		result.ImageOnly = true
		result.Reason = "the region is a canvas, which has no elements to name"
	}

	traced, characters := 0, 0
	for _, crossed := range found.Elements {
		e := crossed.Element
		characters += utf8.RuneCountInString(e.Name + e.Text + e.Link + e.ColumnHeader)
		if characters > maxCharacters || len(result.Elements) == maxInRegion {
			result.Truncated = true
			return
		}

		isWorthTracing := crossed.Leaf || e.Text != ""
		if isWorthTracing && !r.Brief && traced < maxElements {
			result.Incomplete.Merge(p.trace(ctx, &e, placeOnly))
			traced++
		}
		result.Elements = append(result.Elements, e)
	}
}

// contentsOf lists what an area of the tab's viewport crosses in one document, and in the frames of that.
func (p *Picker) contentsOf(ctx context.Context, d *browser.Document, query regionQuery) (contents, error) {
	placement, window, err := d.Placement(ctx)
	if err != nil {
		return contents{}, err
	}
	query.Area = query.Area.Intersect(window)
	if query.Area.Empty() {
		return contents{}, nil
	}

	inDocument := query
	inDocument.Area = placement.Inverse().Box(query.Area)
	own, err := jsContents(ctx, p.observer, d, inDocument)
	if err != nil {
		return contents{}, err
	}
	if own.Stale != "" {
		return contents{}, errStale(own.Stale)
	}

	all := contents{Canvas: own.Canvas, Truncated: own.Truncated}
	for _, crossed := range own.Elements {
		crossed.Element.finish(d, placement)
		crossed.addRegionFields(placement, window)

		frame := d.Child(crossed.Frame)
		if frame == nil {
			all.Elements = append(all.Elements, crossed)
			continue
		}
		inner, err := p.contentsOf(ctx, frame, query)
		if err != nil {
			return contents{}, err
		}
		all.addFrame(crossed, inner, query.Area)
	}
	return all, nil
}

func (c *crossing) addRegionFields(placement browser.Placement, window browser.Box) {
	e := &c.Element
	e.ID = e.Ref
	if c.Parent != 0 {
		e.ParentID = fmt.Sprintf("e%d", c.Parent)
	}
	e.NativeID = e.Attributes["id"]
	e.TestID = e.Attributes["data-testid"]
	e.VisibleBox = new(placement.Box(*e.VisibleBox).Intersect(window).Rounded())
}

// addFrame adds a frame's element, and then what the area crosses inside it.
func (c *contents) addFrame(holder crossing, inner contents, area browser.Box) {
	holder.Leaf = false
	c.Elements = append(c.Elements, holder)
	for _, crossed := range inner.Elements {
		if crossed.Element.ParentID == "" {
			crossed.Element.ParentID = holder.Element.ID
		}
		c.Elements = append(c.Elements, crossed)
	}

	fillsArea := holder.Element.VisibleBox.Intersect(area).Area() >= area.Area()/2
	c.Canvas = c.Canvas || inner.Canvas && fillsArea
	c.Truncated = c.Truncated || inner.Truncated
}
