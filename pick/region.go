package pick

import (
	"context"
	"fmt"
	"slices"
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

type crossing struct {
	Element Element `json:"element"`
	Parent  int     `json:"parent"`
	Leaf    bool    `json:"leaf"`
	Frame   string  `json:"frame"`
}

type contents struct {
	snapshot.Receipt
	Stale     string     `json:"stale"`
	Elements  []crossing `json:"elements"`
	Canvas    bool       `json:"canvas"`
	Truncated bool       `json:"truncated"`
}

func (p *Picker) inRegion(ctx context.Context, c *Capture, region browser.Box, r Request) (*Pick, error) {
	result := p.blank(c, "region", region)
	if region.Area() >= pageShare*c.bounds().Area() {
		result.Kind, result.Box = "page", c.bounds()
	}
	sweep := r.Mode == "elements" && result.Kind != "page"
	found, err := p.contentsOf(ctx, c, c.document, result.Box, sweep, "")
	if err != nil {
		return nil, err
	}
	var leaves []snapshot.Element
	for _, crossed := range found.Elements {
		if crossed.Leaf {
			leaves = append(leaves, crossed.Element.live)
		}
	}
	if sweep && len(leaves) > 0 {
		if result, err = p.ofElements(ctx, c, leaves[:min(len(leaves), maxElements)], r); err == nil {
			result.Kind, result.Truncated = "multi", found.Truncated || len(leaves) > maxElements
		}
		return result, err
	}
	if found.Canvas {
		result.ImageOnly, result.Reason = true, "the region is a canvas, which has no elements to name"
	}
	result.Truncated = found.Truncated
	traced, characters := 0, 0
	for _, crossed := range found.Elements {
		e := crossed.Element
		characters += utf8.RuneCountInString(e.Name + e.Text + e.Link + e.ColumnHeader)
		if characters > maxCharacters || len(result.Elements) == maxInRegion {
			result.Truncated = true
			break
		}
		if !r.Brief && traced < maxElements && (crossed.Leaf || e.Text != "") {
			p.trace(ctx, &e, false)
			traced++
		}
		result.Elements = append(result.Elements, e)
	}
	return result, nil
}

// contentsOf lists what an area of the viewport crosses in one document, and in the frames of that.
func (p *Picker) contentsOf(
	ctx context.Context,
	c *Capture,
	d *browser.Document,
	area browser.Box,
	leavesOnly bool,
	owner string,
) (*contents, error) {
	found := &contents{}
	placement, window, err := d.Placement(ctx)
	area = area.Intersect(window)
	if err != nil || area.Empty() {
		return found, err
	}
	if err := p.observer.Call(
		ctx,
		d,
		found,
		"region.contents",
		snapshot.Args{"capture": c.ID, "area": placement.Inverse().Box(area), "leavesOnly": leavesOnly},
	); err != nil {
		return nil, err
	} else if found.Stale != "" {
		return nil, errStale(found.Stale)
	}
	for i := 0; i < len(found.Elements); i++ {
		crossed := &found.Elements[i]
		e := &crossed.Element
		p.finish(e, d, placement)
		e.ID, e.ParentID, e.NativeID, e.TestID = e.Ref, owner, e.Attributes["id"], e.Attributes["data-testid"]
		*e.VisibleBox = placement.Box(*e.VisibleBox).Intersect(window).Rounded()
		if crossed.Parent != 0 {
			e.ParentID = fmt.Sprintf("e%d", crossed.Parent)
		}
		child := d.Child(crossed.Frame)
		if child == nil {
			continue
		}
		inner, err := p.contentsOf(ctx, c, child, area, leavesOnly, e.ID)
		if err != nil {
			return nil, err
		}
		crossed.Leaf = false
		found.Canvas, found.Truncated = found.Canvas ||
			inner.Canvas && window.Area() >= area.Area()/2, found.Truncated ||
			inner.Truncated
		found.Elements = slices.Insert(found.Elements, i+1, inner.Elements...)
		i += len(inner.Elements)
	}
	return found, nil
}
