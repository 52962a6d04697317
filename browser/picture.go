package browser

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"

	"sightline/internal/base/fault"
	"sightline/internal/chromium/devtools"
)

// MaxPixels is the size of the largest picture.
const MaxPixels = 100_000_000

// Shot describes a picture to take.
type Shot struct {
	// Format is "jpeg", "png" or "webp".
	Format string
	// Quality, from 1 to 100, is for JPEG and WebP.
	Quality int
	// Clip is the part to picture, in the document's coordinates. When nil, it is the viewport.
	Clip *Box
	// Beyond paints what lies outside the viewport too.
	Beyond bool
	// Zoom multiplies the pixels of a Clip. Zero means 1.
	Zoom float64
	// Transparent leaves out the white behind a page that has no background.
	Transparent bool
}

// CheckPixels refuses a picture that is too large.
func CheckPixels(width, height float64) error {
	if width*height > MaxPixels {
		return fault.New(
			fault.TooLarge,
			"the picture would be %.0fx%.0f, over the limit of 100 megapixels; picture a smaller part, or at a smaller scale",
			width,
			height,
		)
	}
	return nil
}

// Screenshot returns a picture at the device's pixel ratio, of a frame painted for this call.
func (t *Tab) Screenshot(ctx context.Context, shot Shot) ([]byte, error) {
	params := page.CaptureScreenshotParams{
		Format:                page.CaptureScreenshotFormat(shot.Format),
		OptimizeForSpeed:      new(true),
		CaptureBeyondViewport: &shot.Beyond,
	}
	if shot.Format != "png" {
		params.Quality = new(int64(shot.Quality))
	}
	device := t.context.Device()
	size, scale := Box{
		Width:  float64(device.Viewport.Width),
		Height: float64(device.Viewport.Height),
	}, max(
		device.Scale,
		1,
	)
	if box := shot.Clip; box != nil {
		params.Clip = &page.Viewport{
			X:      box.X,
			Y:      box.Y,
			Width:  box.Width,
			Height: box.Height,
			Scale:  cmp.Or(shot.Zoom, 1),
		}
		size, scale = *box, scale*params.Clip.Scale
	}
	if err := CheckPixels(size.Width*scale, size.Height*scale); err != nil {
		return nil, err
	}
	if shot.Transparent {
		// An alpha of zero would be left out of the message, and then mean 1.
		devtools.Send(
			t.session,
			emulation.SetDefaultBackgroundColorOverride,
			emulation.SetDefaultBackgroundColorOverrideParams{Color: &cdp.RGBA{A: 1e-6}},
		)
		defer devtools.Send(
			t.session,
			emulation.SetDefaultBackgroundColorOverride,
			emulation.SetDefaultBackgroundColorOverrideParams{},
		)
	}
	if b := t.context.browser; b.headed || b.process == nil {
		defer t.Watch().Close() // behind another tab, a page is painted only for a live view
	}
	if shot.Beyond {
		return t.captureShielded(ctx, params)
	}
	return t.capture(ctx, params)
}

// captureShielded paints beyond the viewport, and does so again if that disturbed the page.
func (t *Tab) captureShielded(ctx context.Context, params page.CaptureScreenshotParams) ([]byte, error) {
	for attempt := 0; ; attempt++ {
		d, err := t.Document(ctx)
		if err != nil {
			return nil, err
		}
		_ = d.Call(ctx, nil, "shield.raise")
		data, err := t.capture(ctx, params)
		var spoilt bool
		_ = d.Call(context.WithoutCancel(ctx), &spoilt, "shield.lower")
		if err != nil || !spoilt || attempt == 3 {
			return data, err
		}
	}
}

func (t *Tab) capture(ctx context.Context, params page.CaptureScreenshotParams) ([]byte, error) {
	// Chromium refuses while a new document has no surface yet, which lasts a frame or two.
	for attempt := 0; ; attempt++ {
		if _, err := t.Document(ctx); err != nil {
			return nil, err
		}
		got, err := devtools.Call(ctx, t.session, page.CaptureScreenshot, params)
		if _, refused := errors.AsType[*cdproto.Error](err); !refused || attempt == 5 {
			return got.Data, err
		}
		time.Sleep(30 * time.Millisecond)
	}
}
