// Package shot takes pictures of a page: its viewport, all of it, or one element.
package shot

import (
	"cmp"
	"context"
	"encoding/base64"
	"image"
	"image/draw"
	"math"
	"slices"
	"strings"

	"golang.org/x/sync/semaphore"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/page/picture"
	"sightline/snapshot"
)

const (
	// MaxPixels is the size of the largest picture.
	MaxPixels = 100_000_000
	// Chromium cannot paint a taller picture in one piece on every GPU.
	tallestTile = 8000
)

var maxSides = map[string]float64{"jpeg": 65_500, "webp": 16_383, "png": math.MaxInt32}

// decoded bounds the pixels that this process holds at once for pictures that it puts together or draws on.
var decoded = semaphore.NewWeighted(MaxPixels)

// Request describes a picture.
type Request struct {
	// Element, when set, is pictured with Margin around it.
	Element  *snapshot.Element
	Margin   float64
	FullPage bool
	Format   string
	Quality  int
	Labels   bool
	// Masks are painted over, and so is whatever shows one of the Secrets.
	Masks, Hidden []snapshot.Element
	Secrets       []string
	// Steady stops animations, videos and the caret.
	Steady bool
}

// Check finds the mistakes in a request, and fills in its defaults.
func (r *Request) Check() error {
	r.Format = strings.ToLower(r.Format)
	r.Format, r.Quality = cmp.Or(map[string]string{"": "jpeg", "jpg": "jpeg"}[r.Format], r.Format), cmp.Or(r.Quality, picture.DefaultQuality)
	switch {
	case !slices.Contains([]string{"jpeg", "png", "webp", "pdf"}, r.Format):
		return fault.New(fault.Invalid, "format must be jpeg, png, webp or pdf")
	case r.Quality < 1 || r.Quality > 100:
		return fault.New(fault.Invalid, "quality must be from 1 to 100")
	case r.Element != nil && r.FullPage:
		return fault.New(fault.Invalid, "give either target or full_page")
	case r.Format == "pdf" && (r.Element != nil || r.Labels || len(r.Masks) > 0):
		return fault.New(fault.Invalid, "a pdf prints the whole page, so it cannot go with target, labels or mask")
	}
	return nil
}

// Shot is a picture, with what it leaves out.
type Shot struct {
	picture.Picture
	Notes []string
}

type metrics struct {
	Scroll       browser.Point `json:"scroll"`
	Width        float64       `json:"width"`
	Height       float64       `json:"height"`
	PageWidth    float64       `json:"pageWidth"`
	PageHeight   float64       `json:"pageHeight"`
	Notes        []string      `json:"notes"`
	OverflowLeft float64       `json:"overflowLeft"`
}

// measure calls a function that gives the page's metrics. Scroll then counts from the page's left edge, as a picture's clip does.
func (m *metrics) measure(ctx context.Context, top *browser.Document, function string, args ...any) error {
	err := top.Call(ctx, m, function, args...)
	m.Scroll.X += m.OverflowLeft
	return err
}

func (m metrics) viewport() browser.Box {
	return browser.Box{X: m.Scroll.X, Y: m.Scroll.Y, Width: m.Width, Height: m.Height}
}

// Take pictures the tab. The page's scroll position is the same afterwards.
func Take(ctx context.Context, observer *snapshot.Observer, tab *browser.Tab, r Request) (Shot, error) {
	if err := r.Check(); err != nil {
		return Shot{}, err
	}
	return snapshot.OnTop(ctx, tab, func(top *browser.Document) (Shot, error) {
		var page metrics
		prepare := "picture.prepare"
		if r.FullPage || r.Format == "pdf" {
			prepare = "whole.load"
		}
		if err := page.measure(ctx, top, prepare, MaxPixels); err != nil {
			return Shot{}, err
		}
		release, err := holdStill(ctx, tab, r)
		defer release()
		if err != nil {
			return Shot{}, err
		}
		if r.Format == "pdf" {
			data, err := tab.PDF(ctx)
			return Shot{Picture: picture.Picture{Data: data, Type: "application/pdf"}}, err
		}
		area := page.viewport()
		if r.FullPage {
			// An animation that has been ended may have made the page longer.
			if err := page.measure(ctx, top, "capture.metrics"); err != nil {
				return Shot{}, err
			}
			area = browser.Box{Width: page.PageWidth, Height: page.PageHeight}
		} else if r.Element != nil {
			defer func() { _ = r.Element.Document.Call(ctx, nil, "expose.restore") }()
			if area, err = elementArea(ctx, top, &page, r); err != nil {
				return Shot{}, err
			}
		}
		p := painter{observer, top, page, area, max(1, tab.Context().Device().Scale), r}
		return p.paint(ctx)
	})
}

// elementArea is in the top document's coordinates, and whole pixels.
func elementArea(ctx context.Context, top *browser.Document, page *metrics, r Request) (browser.Box, error) {
	var box *browser.Box
	if err := r.Element.Document.Call(ctx, &box, "expose.bring", r.Element.Ref); err != nil || box == nil {
		return browser.Box{}, cmp.Or[error](ctx.Err(), fault.New(fault.StaleRef, "%s left the page; take a new snapshot", r.Element))
	}
	placement, _, err := r.Element.Document.Placement(ctx)
	if err == nil {
		err = page.measure(ctx, top, "capture.metrics")
	}
	at := placement.Box(*box).Grow(r.Margin)
	x, y := math.Floor(at.X+page.Scroll.X), math.Floor(at.Y+page.Scroll.Y)
	area := browser.Box{X: x, Y: y, Width: math.Ceil(at.X+page.Scroll.X+at.Width) - x, Height: math.Ceil(at.Y+page.Scroll.Y+at.Height) - y}
	// A margin is not worth painting beyond the viewport for.
	if tight := area.Grow(-r.Margin); tight.Intersect(page.viewport()) == tight {
		area = area.Intersect(page.viewport())
	}
	area = area.Intersect(browser.Box{Width: page.PageWidth, Height: page.PageHeight})
	if err == nil && area.Empty() {
		err = fault.New(fault.NotActionable, "%s has no size on the page, so there is nothing to picture", r.Element)
	}
	return area, err
}

type painter struct {
	observer *snapshot.Observer
	top      *browser.Document
	page     metrics
	area     browser.Box
	scale    float64
	Request
}

func (p painter) paint(ctx context.Context) (Shot, error) {
	shot := Shot{Notes: p.page.Notes}
	width, height := p.area.Width*p.scale, p.area.Height*p.scale
	if width*height > MaxPixels {
		return shot, fault.New(fault.TooLarge, "the picture would be %.0fx%.0f, over the limit of 100 megapixels; picture an element, or the viewport", width, height)
	} else if max(width, height) > maxSides[p.Format] {
		return shot, fault.New(fault.TooLarge, "the picture would be %.0fx%.0f, and a side of a %s is at most %.0f; use png", width, height, p.Format, maxSides[p.Format])
	}
	marks, err := p.survey(ctx)
	if err != nil {
		return shot, err
	} else if height <= tallestTile && len(marks) == 0 {
		data, err := p.capture(ctx, p.area, p.Format)
		shot.Picture = picture.Picture{Data: data, Type: "image/" + p.Format}
		return shot, err
	}
	if err := decoded.Acquire(ctx, int64(width*height)); err != nil {
		return shot, err
	}
	defer decoded.Release(int64(width * height))
	img, err := p.stitch(ctx)
	if err != nil {
		return shot, err
	}
	p.draw(img, marks)
	shot.Picture, err = Encode(ctx, p.top, img, p.Format, p.Quality)
	return shot, err
}

// Encode writes a picture as jpeg, png or webp. Go cannot write the last, so a document does.
func Encode(ctx context.Context, d *browser.Document, img image.Image, format string, quality int) (encoded picture.Picture, err error) {
	if format == "jpeg" {
		return picture.JPEG(img, quality), nil
	} else if encoded = picture.PNG(img); format == "webp" {
		encoded.Type = "image/webp"
		err = d.Call(browser.WithReplyLimit(ctx, 128<<20), &encoded.Data, "picture.toWebP", base64.StdEncoding.EncodeToString(encoded.Data), quality)
	}
	return encoded, err
}

func (p painter) capture(ctx context.Context, area browser.Box, format string) ([]byte, error) {
	shot := browser.Shot{Format: format, Quality: p.Quality}
	if area != p.page.viewport() {
		shot.Clip, shot.Beyond = &area, area.Intersect(p.page.viewport().Grow(1)) != area
	}
	return p.top.Tab().Screenshot(ctx, shot)
}

func (p painter) stitch(ctx context.Context) (*image.RGBA, error) {
	var whole *image.RGBA
	// A multiple of 8 CSS pixels is a whole number of the picture's at every usual ratio, so tiles meet exactly.
	step := math.Floor(tallestTile/p.scale/8) * 8
	for y := 0.0; y < p.area.Height; y += step {
		data, err := p.capture(ctx, browser.Box{X: p.area.X, Y: p.area.Y + y, Width: p.area.Width, Height: min(step, p.area.Height-y)}, "png")
		if err != nil {
			return nil, err
		}
		tile, err := picture.Decode(data)
		if err != nil {
			return nil, err
		}
		scale := float64(tile.Bounds().Dx()) / p.area.Width
		if whole == nil {
			whole = image.NewRGBA(image.Rect(0, 0, tile.Bounds().Dx(), max(tile.Bounds().Dy(), int(p.area.Height*scale))))
		}
		draw.Draw(whole, tile.Bounds().Add(image.Pt(0, int(math.Round(y*p.scale)))), tile, image.Point{}, draw.Src)
	}
	return whole, nil
}
