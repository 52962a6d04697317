package pick

import (
	"context"
	"errors"
	"image"
	"strings"
	"sync"
	"time"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/incomplete"
	"sightline/internal/base/scrub"
	"sightline/snapshot"
)

// The kinds of pick.
const (
	KindElement = "element"
	KindMulti   = "multi"
	KindText    = "text"
	KindRegion  = "region"
	KindPage    = "page"
)

// Pick is what was pointed at.
type Pick struct {
	// Kind is element, multi, text, region or page.
	Kind         string    `json:"kind"`
	Elements     []Element `json:"elements"`
	SelectedText string    `json:"selected_text,omitzero"`
	// OnText is true when every point lies on a run of text.
	OnText bool `json:"on_text,omitzero"`
	// Box is what was picked, in the viewport's CSS pixels.
	Box browser.Box `json:"box"`
	// ImageOnly is true when only the picture can be believed, and Reason says why.
	ImageOnly bool   `json:"image_only"`
	Reason    string `json:"reason,omitzero"`
	Truncated bool   `json:"truncated"`
	// Mapping ties the crop's pixels to CSS pixels.
	Mapping    *Mapping      `json:"mapping,omitzero"`
	ObservedAt time.Time     `json:"observed_at"`
	URL        string        `json:"url"`
	Viewport   browser.Size  `json:"viewport"`
	Scroll     browser.Point `json:"scroll"`
	// RootFoundBy says how the project root was found, and is empty if none was.
	RootFoundBy string `json:"root_found_by,omitzero"`
	// Incomplete says what of the elements' source could not be read.
	Incomplete incomplete.List `json:"incomplete,omitempty"`
	// Crop is the picture of it, or nil for a brief pick.
	Crop *image.NRGBA `json:"-"`
	// Anchors are set by SetAnchors. Without them, a pick is found again by its selectors and its words.
	Anchors []Anchor `json:"-"`
}

// Mapping says that the crop's pixel (x, y) shows the viewport's point (Crop.X + x/Scale, Crop.Y + y/Scale).
type Mapping struct {
	Crop  browser.Box `json:"crop"`
	Scale float64     `json:"scale"`
}

func errStale(reason string) error {
	return fault.New(fault.StaleCapture, "%s since the capture; capture again, and pick in the new picture", reason)
}

// Pick answers a request. It sends the page no event.
func (p *Picker) Pick(ctx context.Context, tab *browser.Tab, r Request) (*Pick, error) {
	if err := r.Check(); err != nil {
		return nil, err
	}

	find := p.inCapture
	if r.Target != "" {
		find = p.byTarget
	}
	result, err := find(ctx, tab, r)
	if err != nil {
		return nil, err
	}
	if p.sources != nil {
		result.RootFoundBy = p.sources.Site(ctx, tab, tab.Location().URL).Root.FoundBy
	}
	return result, nil
}

func (p *Picker) inCapture(ctx context.Context, tab *browser.Tab, r Request) (*Pick, error) {
	c, err := p.Find(r.CaptureID)
	if err != nil {
		return nil, err
	}
	if _, err := r.surroundingsIn(c); err != nil { // a mistake counts for more than a page that has moved on
		return nil, err
	}

	result, err := p.inPage(ctx, tab, c, r)
	if errors.Is(err, browser.ErrGone) {
		err = errStale("the page was replaced")
	}
	switch {
	case fault.Is(err, fault.StaleCapture) && r.Region != nil:
		return p.Frozen(r, err)
	case err != nil:
		return nil, err
	case r.Brief:
		return result, nil
	}
	return result, p.addCrop(result, c)
}

// inPage asks the page that a capture is of.
func (p *Picker) inPage(ctx context.Context, tab *browser.Tab, c *Capture, r Request) (*Pick, error) {
	if c.document.Gone() || c.document.Tab() != tab {
		return nil, browser.ErrGone
	}
	ctx, cancel := tab.UntilLeaving(ctx)
	defer cancel()

	switch {
	case r.Region != nil:
		return p.inRegion(ctx, c, r)
	case r.TextRange != nil:
		return p.ofText(ctx, c, r)
	}
	return p.atPoints(ctx, c, r)
}

// Frozen answers a request from the capture's picture alone, after Pick has failed because the page moved on.
func (p *Picker) Frozen(r Request, failure error) (*Pick, error) {
	c, err := p.Find(r.CaptureID)
	if err != nil {
		return nil, err
	}
	area, err := r.surroundingsIn(c)
	if err != nil {
		return nil, err
	}

	result := blank(c, KindRegion, area)
	result.ImageOnly = true
	result.Reason, _, _ = strings.Cut(fault.From(failure).Message, ";") // the rest is a remedy
	return result, p.addCrop(result, c)
}

// surroundingsIn gives the request's region, or one around its points.
func (r Request) surroundingsIn(c *Capture) (browser.Box, error) {
	if r.Region != nil {
		return r.regionIn(c)
	}
	points, err := r.pointsIn(c)
	if err != nil {
		return browser.Box{}, err
	}

	const reach = 80
	var boxes []browser.Box
	for _, point := range points {
		boxes = append(boxes, browser.Box{X: point.X, Y: point.Y}.Grow(reach))
	}
	return union(boxes).Intersect(c.bounds()), nil
}

func union(boxes []browser.Box) browser.Box {
	if len(boxes) == 0 {
		return browser.Box{}
	}
	all := boxes[0]
	for _, box := range boxes[1:] {
		all = all.Union(box)
	}
	return all
}

func blank(c *Capture, kind string, box browser.Box) *Pick {
	return &Pick{
		Kind:       kind,
		Box:        box.Rounded(),
		ObservedAt: time.Now(),
		URL:        scrub.Line(scrub.Route(c.URL), 1000),
		Viewport:   browser.Size{Width: c.Width, Height: c.Height},
		Scroll:     c.Scroll,
	}
}

// ofElements makes a pick of some elements, with their source.
func (p *Picker) ofElements(ctx context.Context, c *Capture, chosen []snapshot.Element, r Request) (*Pick, error) {
	result, err := p.describeAll(ctx, c, chosen)
	if err != nil {
		return nil, err
	}
	for i := range result.Elements {
		result.Incomplete.Merge(p.trace(ctx, &result.Elements[i], r.depth()))
	}
	return result, nil
}

// describeAll makes a pick of some elements, without their source.
func (p *Picker) describeAll(ctx context.Context, c *Capture, chosen []snapshot.Element) (*Pick, error) {
	var elements []Element
	var boxes []browser.Box
	for _, live := range chosen {
		e, err := p.describe(ctx, live)
		if err != nil {
			return nil, err
		}
		elements = append(elements, e)
		boxes = append(boxes, e.Box)
	}

	kind := KindElement
	if len(chosen) > 1 {
		kind = KindMulti
	}
	result := blank(c, kind, union(boxes))
	result.Elements = elements
	return result, nil
}

func (p *Picker) byTarget(ctx context.Context, tab *browser.Tab, r Request) (*Pick, error) {
	target, err := snapshot.ParseTarget(r.Target, r.Within)
	if err != nil {
		return nil, err
	}
	live, err := p.observer.Resolve(ctx, tab, target)
	if err != nil {
		return nil, err
	}
	c, err := p.captureOrView(ctx, tab, r.CaptureID)
	if err != nil {
		return nil, err
	}
	result, err := p.describeAll(ctx, c, []snapshot.Element{live})
	if err != nil {
		return nil, err
	}

	// The source is traced while the browser paints. Tracing hands out no refs.
	var tracing sync.WaitGroup
	defer tracing.Wait()
	tracing.Go(func() { result.Incomplete = p.trace(ctx, &result.Elements[0], r.depth()) })
	if r.Brief {
		return result, nil
	}

	// With a capture, the crop is of the picture that the person saw.
	isInPicture := c.JPEG != nil && !result.Box.Intersect(c.bounds()).Empty()
	if isInPicture {
		return result, p.addCrop(result, c)
	}
	result.Crop, err = p.Picture(ctx, live)
	return result, err
}
