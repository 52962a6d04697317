package pick

import (
	"context"
	"errors"
	"image"
	"slices"
	"strings"
	"sync"
	"time"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/page/picture"
	"sightline/internal/page/shot"
	"sightline/snapshot"
)

const (
	// A crop shows this much around what was picked.
	surroundings = 24
	maxSelected  = 500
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
	// Crop is the picture of it, or nil for a brief pick.
	Crop *image.NRGBA `json:"-"`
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
	var result *Pick
	var err error
	if r.Target != "" {
		result, err = p.byTarget(ctx, tab, r)
	} else {
		result, err = p.inCapture(ctx, tab, r)
	}
	if err == nil && p.sources != nil {
		result.RootFoundBy = p.sources.Site(ctx, tab, tab.Location().URL).Root.FoundBy
	}
	return result, err
}

// Frozen answers a request from the capture's picture alone, after Pick has failed because the page moved on.
func (p *Picker) Frozen(r Request, failure error) (*Pick, error) {
	c, err := p.Find(r.CaptureID)
	if err != nil {
		return nil, err
	}
	points, region, err := r.places(c)
	if err != nil {
		return nil, err
	}
	result := p.blank(c, "region", region)
	for i, point := range points {
		if around := (browser.Box{X: point.X, Y: point.Y}).Grow(80); i == 0 {
			result.Box = around
		} else {
			result.Box = result.Box.Union(around)
		}
	}
	result.Box, result.ImageOnly = result.Box.Intersect(c.bounds()), true
	result.Reason, _, _ = strings.Cut(fault.From(failure).Message, ";") // the rest is a remedy
	return result, p.addCrop(result, c)
}

func (p *Picker) blank(c *Capture, kind string, box browser.Box) *Pick {
	return &Pick{
		Kind:       kind,
		Box:        box.Rounded(),
		ObservedAt: time.Now(),
		URL:        scrub.Line(p.observer.Hide(scrub.Route(c.URL)), 1000),
		Viewport:   browser.Size{Width: c.Width, Height: c.Height},
		Scroll:     c.Scroll,
	}
}

func (p *Picker) addCrop(result *Pick, c *Capture) (err error) {
	// A region is the person's own choice of surroundings.
	area := result.Box
	if result.Kind != "region" && result.Kind != "page" {
		area = area.Grow(surroundings)
	}
	pixels := picture.View{Scale: c.Scale}.Rect(area.Intersect(c.bounds()))
	area = browser.Placement{ScaleX: 1 / c.Scale, ScaleY: 1 / c.Scale}.Box(browser.Box{
		X: float64(pixels.Min.X), Y: float64(pixels.Min.Y), Width: float64(pixels.Dx()), Height: float64(pixels.Dy()),
	})
	result.Mapping = &Mapping{area.Rounded(), c.Scale}
	result.Crop, err = p.crop(c, area)
	return err
}

func (p *Picker) inCapture(ctx context.Context, tab *browser.Tab, r Request) (*Pick, error) {
	c, err := p.Find(r.CaptureID)
	if err != nil {
		return nil, err
	}
	points, region, err := r.places(c)
	if err != nil {
		return nil, err
	}
	ctx, cancel := tab.UntilLeaving(ctx)
	defer cancel()
	var result *Pick
	switch {
	case c.document.Gone() || c.document.Tab() != tab:
		err = browser.ErrGone
	case r.Region != nil:
		result, err = p.inRegion(ctx, c, region, r)
	case r.TextRange != nil:
		result, err = p.ofText(ctx, c, points[0], points[1], r)
	default:
		result, err = p.atPoints(ctx, c, points, r)
	}
	if errors.Is(err, browser.ErrGone) {
		err = errStale("the page was replaced")
	}
	if fault.Is(err, fault.StaleCapture) && r.Region != nil {
		return p.Frozen(r, err)
	} else if err != nil || r.Brief {
		return result, err
	}
	return result, p.addCrop(result, c)
}

// elementAt descends through frames to what is painted at a point.
func (p *Picker) elementAt(
	ctx context.Context,
	c *Capture,
	point browser.Point,
) (found snapshot.Element, onText bool, _ error) {
	for d := c.document; d != nil; {
		var reply struct {
			snapshot.Receipt
			Stale  string `json:"stale"`
			Ref    int    `json:"ref"`
			Frame  string `json:"frame"`
			OnText bool   `json:"onText"`
		}
		placement, window, err := d.Placement(ctx)
		if err == nil && !window.Contains(point) {
			break // on the frame's border
		} else if err == nil {
			err = p.observer.Call(
				ctx,
				d,
				&reply,
				"pick.at",
				snapshot.Args{"capture": c.ID, "point": placement.Inverse().Point(point)},
			)
		}
		if err != nil {
			return found, false, err
		} else if reply.Stale != "" {
			return found, false, errStale(reply.Stale)
		}
		found, onText, d = snapshot.Element{Ref: reply.Ref, Document: d}, reply.OnText, d.Child(reply.Frame)
	}
	return found, onText, nil
}

func (p *Picker) atPoints(ctx context.Context, c *Capture, points []browser.Point, r Request) (*Pick, error) {
	var chosen []snapshot.Element
	allOnText := true
	for _, point := range points {
		live, onText, err := p.elementAt(ctx, c, point)
		allOnText = allOnText && onText
		if err != nil {
			return nil, err
		} else if !slices.Contains(chosen, live) {
			chosen = append(chosen, live)
		}
	}
	result, err := p.ofElements(ctx, c, chosen, r)
	if err == nil {
		result.OnText = allOnText
	}
	return result, err
}

func (p *Picker) ofElements(ctx context.Context, c *Capture, chosen []snapshot.Element, r Request) (*Pick, error) {
	result, err := p.describeAll(ctx, c, chosen)
	if err != nil {
		return nil, err
	}
	for i := range result.Elements {
		p.trace(ctx, &result.Elements[i], !r.Brief)
	}
	return result, nil
}

// describeAll makes a pick of some elements, without their source.
func (p *Picker) describeAll(ctx context.Context, c *Capture, chosen []snapshot.Element) (*Pick, error) {
	result := p.blank(c, "element", browser.Box{})
	if len(chosen) > 1 {
		result.Kind = "multi"
	}
	for i, live := range chosen {
		e, err := p.describe(ctx, live)
		if err != nil {
			return nil, err
		}
		result.Elements = append(result.Elements, e)
		if i == 0 {
			result.Box = e.Box
		}
		result.Box = result.Box.Union(e.Box).Rounded()
	}
	return result, nil
}

func (p *Picker) ofText(ctx context.Context, c *Capture, from, to browser.Point, r Request) (*Pick, error) {
	start, _, err := p.elementAt(ctx, c, from)
	if err == nil {
		_, _, err = p.elementAt(ctx, c, to)
	}
	if err != nil {
		return nil, err
	}
	var reply struct {
		snapshot.Receipt
		Ref  int         `json:"ref"`
		Text string      `json:"text"`
		Box  browser.Box `json:"box"`
	}
	placement, _, err := start.Document.Placement(ctx)
	if inward := placement.Inverse(); err == nil {
		err = p.observer.Call(
			ctx,
			start.Document,
			&reply,
			"pick.selection",
			snapshot.Args{"from": inward.Point(from), "to": inward.Point(to)},
		)
	}
	if err != nil {
		return nil, err
	} else if reply.Text == "" {
		return nil, fault.New(fault.NotFound, "there is no text between those points; pick a region instead")
	}
	result, err := p.ofElements(ctx, c, []snapshot.Element{{Ref: reply.Ref, Document: start.Document}}, r)
	if err == nil {
		result.Kind, result.SelectedText, result.Box = "text", p.clean(
			reply.Text,
			maxSelected,
		), placement.Box(reply.Box).
			Rounded()
	}
	return result, err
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
	// With a capture, the crop is of the picture that the person saw.
	c, err := p.Find(r.CaptureID)
	if r.CaptureID == "" {
		c = &Capture{URL: tab.Location().URL}
		_, err = snapshot.OnTop(
			ctx,
			tab,
			func(top *browser.Document) (any, error) { return nil, top.Call(ctx, c, "capture.metrics") },
		)
	}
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
	tracing.Go(func() { p.trace(ctx, &result.Elements[0], !r.Brief) })
	switch {
	case r.Brief:
	case c.JPEG != nil && !result.Box.Intersect(c.bounds()).Empty():
		err = p.addCrop(result, c)
	default:
		result.Crop, err = p.Picture(ctx, live)
	}
	return result, err
}

// Picture takes a new picture of an element with its surroundings, wherever on the page it is.
func (p *Picker) Picture(ctx context.Context, live snapshot.Element) (*image.NRGBA, error) {
	request := shot.Request{Element: &live, Surroundings: surroundings, Format: "png"}
	taken, err := shot.Take(ctx, p.observer, live.Document.Tab(), request)
	if fault.Is(err, fault.NotActionable) || fault.Is(err, fault.TooLarge) {
		taken, err = shot.Take(ctx, p.observer, live.Document.Tab(), shot.Request{Format: "png"})
	}
	if err != nil {
		return nil, err
	}
	return picture.DecodeForDrawing(taken.Data)
}
