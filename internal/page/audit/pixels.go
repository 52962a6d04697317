package audit

import (
	"cmp"
	"context"
	"image"
	"maps"
	"slices"

	"sightline/browser"
	"sightline/internal/page/picture"
)

const (
	bandHeight, widestLook = 1024, 4000
	// A picture costs a layout of the whole page, so bands share one for as long as it stays this small.
	maxPatch, tallestPatch = 1 << 20, 6 * bandHeight
	maxPatches             = 12
	// A channel must change by this much, when the text is hidden, for a pixel to count as the text's.
	minInk = 6
)

// pixels pictures the page with its text and without, only where a rule asks.
type pixels struct {
	*run
	scene *scene
	// patches holds, for each band of the page, the area around all that a rule may ask about there.
	patches map[int]*patch
	taken   int
	err     error
}

type patch struct {
	area            browser.Box
	view            picture.View
	painted, erased *image.RGBA
}

func bandOf(box browser.Box) int { return int(max(box.Y, 0) / bandHeight) }

func newPixels(r *run, s *scene) *pixels {
	wanted := map[int]browser.Box{}
	want := func(box browser.Box) {
		band := bandOf(box)
		within := browser.Box{
			Width:  min(s.PageWidth, widestLook),
			Height: min(float64(band+1)*bandHeight+64, s.PageHeight),
		}
		box = box.Intersect(within)
		if !box.Empty() {
			wanted[band] = cmp.Or(wanted[band], box).Union(box)
		}
	}
	for _, d := range s.Defects {
		if d.Probe != nil {
			want(*d.Probe)
		}
	}
	for _, text := range s.Inks {
		for _, line := range text.Lines {
			want(line)
		}
	}
	p := &pixels{run: r, scene: s, patches: map[int]*patch{}}
	var last *patch
	for _, band := range slices.Sorted(maps.Keys(wanted)) {
		if area := wanted[band].OnWholePixels(); last == nil || !last.extend(area) {
			last = &patch{area: area}
		}
		p.patches[band] = last
	}
	return p
}

func (p *patch) extend(area browser.Box) bool {
	both := p.area.Union(area)
	if both.Area() > maxPatch || both.Height > tallestPatch {
		return false
	}
	p.area = both
	return true
}

func (r *run) capture(ctx context.Context, s *scene, area browser.Box, format string) ([]byte, error) {
	inView := area.X >= s.Scroll.X && area.Y >= s.Scroll.Y && area.X+area.Width <= s.Scroll.X+s.Width &&
		area.Y+area.Height <= s.Scroll.Y+s.Height
	return r.top.Tab().
		Screenshot(ctx, browser.Shot{Format: format, Quality: picture.DefaultQuality, Clip: &area, Beyond: !inView})
}

// patchAt takes the pictures around a box, once. It returns nil if it cannot.
func (p *pixels) patchAt(ctx context.Context, box browser.Box) *patch {
	at := p.patches[bandOf(box)]
	switch {
	case at == nil || box.Empty() || p.err != nil:
		return nil
	case at.erased != nil:
		return at
	case p.taken == maxPatches:
		p.note("the page is long, so some of it was judged without its pixels")
		return nil
	}
	p.taken++
	if at.painted, p.err = p.lossless(ctx, at.area); p.err != nil {
		return nil
	}
	if at.erased, p.err = p.withoutText(ctx, at.area); p.err != nil {
		return nil
	}
	size := at.painted.Rect.Size()
	at.view = picture.View{
		Origin: browser.Point{X: at.area.X, Y: at.area.Y},
		Scale:  float64(max(size.X, size.Y)) / max(at.area.Width, at.area.Height),
	}
	return at
}

func (p *pixels) lossless(ctx context.Context, area browser.Box) (*image.RGBA, error) {
	data, err := p.capture(ctx, p.scene, area, "png")
	if err != nil {
		return nil, err
	}
	return picture.DecodeRGBA(data)
}

func (p *pixels) withoutText(ctx context.Context, area browser.Box) (img *image.RGBA, err error) {
	inEach := func(ctx context.Context, function string) (err error) {
		for _, d := range p.scene.documents {
			if failed := d.Call(ctx, nil, function); d.IsTop() || !d.Gone() {
				err = cmp.Or(err, failed)
			}
		}
		return err
	}
	if err = inEach(ctx, "audit.erase"); err == nil {
		img, err = p.lossless(ctx, area)
	}
	ctx, cancel := cleanupContext(ctx)
	defer cancel()
	return img, cmp.Or(err, inEach(ctx, "still.restoreText"))
}

// behind visits each pixel of a box with the colour under its text, and says whether text is painted on it.
// It visits none where it cannot look.
func (p *pixels) behind(ctx context.Context, box browser.Box, visit func(under [3]uint8, inked bool)) {
	at := p.patchAt(ctx, box)
	if at == nil {
		return
	}
	area := at.view.Rect(box).Intersect(at.painted.Rect).Intersect(at.erased.Rect)
	differs := func(a, b uint8) bool { return max(a, b)-min(a, b) >= minInk }
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			with, without := [3]uint8(
				at.painted.Pix[at.painted.PixOffset(x, y):],
			), [3]uint8(
				at.erased.Pix[at.erased.PixOffset(x, y):],
			)
			visit(without, differs(with[0], without[0]) || differs(with[1], without[1]) || differs(with[2], without[2]))
		}
	}
}

func (p *pixels) hasInk(ctx context.Context, box browser.Box) (inked, looked bool) {
	inks, all := 0, 0
	p.behind(ctx, box, func(_ [3]uint8, inked bool) {
		all++
		if inked {
			inks++
		}
	})
	return inks*25 > all, all > 0
}
