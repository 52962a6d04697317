package audit

import (
	"cmp"
	"context"
	"image"
	"image/color"
	"maps"
	"slices"

	"sightline/browser"
	"sightline/internal/inpage"
	"sightline/internal/page/picture"
	"sightline/internal/page/shot"
)

var (
	jsEraseText   = inpage.Func[inpage.Nothing]("audit.erase")
	jsRestoreText = inpage.Func[inpage.Nothing]("still.restoreText")
)

const (
	bandHeight = 1024
	// bandOverlap lets a line that begins in a band end in it too.
	bandOverlap = 64
	widestPatch = 4000
	// A picture costs a layout of the whole page, so bands share one for as long as it stays this small.
	maxPatchArea = 1 << 20
	tallestPatch = 6 * bandHeight
	// So many patches are taken however slow the machine is. More are taken while there is time.
	assuredPatches = 12
	// maxHeldPatches bounds the memory. A patch that was let go is taken again if a rule comes back to it.
	maxHeldPatches = 12
	// A channel must change by this much, when the text is hidden, for a pixel to count as the text's.
	minInk = 6
)

// pixels pictures the page with its text and without, only where a rule asks.
type pixels struct {
	run   *run
	scene *scene
	// patches holds, for each band of the page, the area around all that a rule may ask about there.
	patches map[int]*patch
	// held are the patches that have their pictures, oldest first.
	held    []*patch
	taken   int
	hasTime func() bool
}

type patch struct {
	area            browser.Box
	view            picture.View
	painted, erased *image.RGBA
}

func newPixels(ctx context.Context, r *run, s *scene) *pixels {
	var boxes []browser.Box
	for _, d := range s.Defects {
		if d.Probe != nil {
			boxes = append(boxes, *d.Probe)
		}
	}
	for _, text := range s.Inks {
		boxes = append(boxes, text.Lines...)
	}
	return &pixels{run: r, scene: s, patches: planPatches(boxes, s.metrics), hasTime: shareOfTime(ctx)}
}

func bandOf(box browser.Box) int { return int(max(box.Y, 0) / bandHeight) }

// planPatches gives each band that has boxes the patch that covers them.
func planPatches(boxes []browser.Box, page metrics) map[int]*patch {
	wanted := map[int]browser.Box{}
	for _, box := range boxes {
		band := bandOf(box)
		bandEnd := float64(band+1)*bandHeight + bandOverlap
		box = box.Intersect(browser.Box{Width: min(page.PageWidth, widestPatch), Height: min(bandEnd, page.PageHeight)})
		if !box.Empty() {
			wanted[band] = cmp.Or(wanted[band], box).Union(box)
		}
	}

	patches := map[int]*patch{}
	var last *patch
	for _, band := range slices.Sorted(maps.Keys(wanted)) {
		area := wanted[band].OnWholePixels()
		if last != nil && last.hasRoomFor(area) {
			last.area = last.area.Union(area)
		} else {
			last = &patch{area: area}
		}
		patches[band] = last
	}
	return patches
}

func (p *patch) hasRoomFor(area browser.Box) bool {
	both := p.area.Union(area)
	return both.Area() <= maxPatchArea && both.Height <= tallestPatch
}

// capture pictures an area of the document as it stands.
func (r *run) capture(ctx context.Context, area browser.Box, format string) ([]byte, error) {
	clip := shot.Clip(area)
	taken, err := shot.Take(ctx, r.Observer, r.Tab(), shot.Request{AsItIs: true, Clip: &clip, Format: format})
	return taken.Data, err
}

// sampled holds the colour under the text for each pixel of a box. It is empty if the box could not be looked at.
type sampled struct {
	// inked are the pixels on which text is painted, and bare are the others.
	inked, bare []color.RGBA
}

func (s sampled) size() int { return len(s.inked) + len(s.bare) }

func (s sampled) isEmpty() bool { return s.size() == 0 }

func (s sampled) showsText() bool { return len(s.inked)*25 > s.size() }

// sample looks at the pixels of some boxes.
func (p *pixels) sample(ctx context.Context, boxes ...browser.Box) (sampled, error) {
	var seen sampled
	for _, box := range boxes {
		at, err := p.patchAt(ctx, box)
		if err != nil {
			return sampled{}, err
		}
		if at != nil {
			at.addTo(&seen, box)
		}
	}
	return seen, nil
}

func (p *patch) addTo(seen *sampled, box browser.Box) {
	area := p.view.Rect(box).Intersect(p.painted.Rect).Intersect(p.erased.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			under := p.erased.RGBAAt(x, y)
			if differ(p.painted.RGBAAt(x, y), under) {
				seen.inked = append(seen.inked, under)
			} else {
				seen.bare = append(seen.bare, under)
			}
		}
	}
}

func differ(a, b color.RGBA) bool {
	return max(distance(a.R, b.R), distance(a.G, b.G), distance(a.B, b.B)) >= minInk
}

func distance(a, b uint8) uint8 { return max(a, b) - min(a, b) }

// patchAt has the pictures around a box. It is nil for a box outside the page, and when time has run out.
func (p *pixels) patchAt(ctx context.Context, box browser.Box) (*patch, error) {
	at := p.patches[bandOf(box)]
	if at == nil || box.Empty() {
		return nil, nil
	}
	if at.erased != nil {
		return at, nil
	}
	if p.taken >= assuredPatches && !p.hasTime() {
		p.run.outOfTime("look at the pixels of all of this long page")
		return nil, nil
	}

	if len(p.held) == maxHeldPatches {
		*p.held[0] = patch{area: p.held[0].area}
		p.held = p.held[1:]
	}
	if err := p.take(ctx, at); err != nil {
		return nil, err
	}
	p.held = append(p.held, at)
	p.taken++
	return at, nil
}

func (p *pixels) take(ctx context.Context, at *patch) error {
	painted, err := p.lossless(ctx, at.area)
	if err != nil {
		return err
	}
	erased, err := p.withoutText(ctx, at.area)
	if err != nil {
		return err
	}

	size := painted.Rect.Size()
	at.painted = painted
	at.erased = erased
	at.view = picture.View{
		Origin: browser.Point{X: at.area.X, Y: at.area.Y},
		Scale:  float64(max(size.X, size.Y)) / max(at.area.Width, at.area.Height),
	}
	return nil
}

func (p *pixels) lossless(ctx context.Context, area browser.Box) (*image.RGBA, error) {
	data, err := p.run.capture(ctx, area, "png")
	if err != nil {
		return nil, err
	}
	return picture.DecodeRGBA(data)
}

func (p *pixels) withoutText(ctx context.Context, area browser.Box) (*image.RGBA, error) {
	defer p.run.putBack(ctx, "its text", func(ctx context.Context) error {
		return callInEach(ctx, p.scene.documents, jsRestoreText)
	})
	if err := callInEach(ctx, p.scene.documents, jsEraseText); err != nil {
		return nil, err
	}
	return p.lossless(ctx, area)
}

// callInEach goes on after a failure, so that no document is left changed because another failed. It returns the first.
func callInEach(
	ctx context.Context,
	documents []*browser.Document,
	function func(context.Context, inpage.Scope) (inpage.Nothing, error),
) error {
	var first error
	for _, d := range documents {
		_, err := function(ctx, d)
		first = cmp.Or(first, unlessFrameGone(d, err))
	}
	return first
}
