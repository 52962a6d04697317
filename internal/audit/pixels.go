package audit

import (
	"cmp"
	"context"
	"image"
	"math"

	"sightline/browser"
	"sightline/internal/picture"
)

const (
	tileHeight, mostTiles = 1024, 12
	widestLook            = 4000
	// A channel must change by this much, when the text is hidden, for a pixel to count as the text's.
	leastInk = 6
)

// pixels pictures the page with its text and without, one tile at a time and only where a rule asks.
type pixels struct {
	*run
	scene *scene
	tiles map[int]*tile
	err   error
}

type tile struct {
	view            picture.View
	painted, erased *image.NRGBA
}

func (r *run) capture(ctx context.Context, s *scene, area browser.Box, format string) (*image.NRGBA, error) {
	data, err := r.top.Tab().Screenshot(ctx, browser.Shot{Format: format, Quality: picture.DefaultQuality, Clip: &area, Beyond: s.PageHeight > s.Height || s.PageWidth > float64(s.Width)})
	if err != nil {
		return nil, err
	}
	return picture.DecodeForDrawing(data)
}

func (p *pixels) tileAt(ctx context.Context, y float64) *tile {
	index := int(y / tileHeight)
	if known, ok := p.tiles[index]; ok || p.err != nil || y < 0 || y >= p.scene.PageHeight {
		return known
	} else if p.tiles == nil {
		p.tiles = map[int]*tile{}
	}
	if p.tiles[index] = nil; len(p.tiles) > mostTiles {
		if len(p.tiles) == mostTiles+1 {
			p.report.Notes = append(p.report.Notes, "(the page is long, so some of it was judged without its pixels)")
		}
		return nil
	}
	top := float64(index * tileHeight)
	area := browser.Box{Y: top, Width: min(p.scene.PageWidth, widestLook), Height: min(tileHeight+64, p.scene.PageHeight-top)}
	t := &tile{}
	if t.painted, p.err = p.capture(ctx, p.scene, area, "png"); p.err == nil {
		p.err = p.top.Call(ctx, nil, "audit.erase")
		erased, err := p.capture(ctx, p.scene, area, "png")
		t.erased, p.err = erased, cmp.Or(p.err, err, p.top.Call(context.WithoutCancel(ctx), nil, "audit.restore"))
	}
	if p.err != nil {
		return nil
	}
	t.view = picture.View{Origin: browser.Point{Y: top}, Scale: float64(t.painted.Rect.Dx()) / area.Width}
	p.tiles[index] = t
	return t
}

// behind returns the colours behind a box: under the text's own pixels, and under all. It reports false if it could not look.
func (p *pixels) behind(ctx context.Context, box browser.Box) (underInk, underAll []colour, looked bool) {
	t := p.tileAt(ctx, box.Y)
	if t == nil {
		return nil, nil, false
	}
	area := t.view.Rect(box).Intersect(t.painted.Rect).Intersect(t.erased.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			with, without := t.painted.NRGBAAt(x, y), t.erased.NRGBAAt(x, y)
			under := colour{float64(without.R), float64(without.G), float64(without.B), 1}
			if underAll = append(underAll, under); max(math.Abs(float64(with.R)-under[0]), math.Abs(float64(with.G)-under[1]), math.Abs(float64(with.B)-under[2])) >= leastInk {
				underInk = append(underInk, under)
			}
		}
	}
	return underInk, underAll, !area.Empty()
}

func (p *pixels) hasInk(ctx context.Context, box browser.Box) (inked, looked bool) {
	underInk, underAll, looked := p.behind(ctx, box)
	return len(underInk)*25 > len(underAll), looked
}
