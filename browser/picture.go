package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"

	"sightline/internal/chromium/devtools"
)

var (
	// ErrNoSurface is in the error of a picture that the browser refused, as it does in a document's first frames.
	ErrNoSurface = errors.New("the browser has nothing to picture")
	// ErrNoResource says that the browser does not hold what a document loaded from an address.
	ErrNoResource = errors.New("the browser does not hold that file")
)

// Shot describes one capture.
type Shot struct {
	// Format is "jpeg", "png" or "webp".
	Format string
	// Quality, from 1 to 100, is for JPEG and WebP.
	Quality int
	// Clip is the part to picture, in the document's coordinates. When nil, it is the viewport.
	Clip *Box
	// Beyond paints what lies outside the viewport too. For that, Chromium shrinks the viewport for a moment.
	Beyond bool
	// Zoom multiplies the pixels of a Clip. Zero means 1.
	Zoom float64
	// Transparent leaves out the white behind a page that has no background.
	Transparent bool
	// OnTouchRestored, when set, is called during a capture Beyond the viewport of a touch device.
	// A frame that the page drew before that may have had the styles for a mouse.
	OnTouchRestored func(context.Context) error
}

// Screenshot has the browser paint one frame, at the device's pixel ratio. It neither prepares nor masks the page.
func (t *Tab) Screenshot(ctx context.Context, shot Shot) ([]byte, error) {
	if _, err := t.Document(ctx); err != nil {
		return nil, err
	}
	params, err := t.captureParams(ctx, shot)
	if err != nil {
		return nil, err
	}

	if shot.Transparent {
		const almostClear = 1e-6 // an alpha of zero would be left out of the message, and then mean 1
		none := emulation.SetDefaultBackgroundColorOverrideParams{Color: &cdp.RGBA{A: almostClear}}
		white := emulation.SetDefaultBackgroundColorOverrideParams{}
		defer devtools.Send(t.session, emulation.SetDefaultBackgroundColorOverride, white)
		if err := devtools.Do(ctx, t.session, emulation.SetDefaultBackgroundColorOverride, none); err != nil {
			return nil, err
		}
	}
	if b := t.context.browser; b.headed || b.process == nil {
		defer t.Watch().Close() // behind another tab, a page is painted only for a live view
	}

	reply := devtools.Begin(t.session, page.CaptureScreenshot, params)
	if shot.Beyond && t.context.Device().Touch {
		return t.awaitCaptureWithTouch(ctx, reply, shot.OnTouchRestored)
	}
	return awaitCapture(ctx, reply)
}

func (t *Tab) captureParams(ctx context.Context, shot Shot) (page.CaptureScreenshotParams, error) {
	params := page.CaptureScreenshotParams{
		Format:                page.CaptureScreenshotFormat(shot.Format),
		OptimizeForSpeed:      new(true),
		CaptureBeyondViewport: &shot.Beyond,
	}
	if shot.Format != "png" {
		params.Quality = new(int64(shot.Quality))
	}
	if shot.Clip == nil {
		return params, nil
	}

	// Chromium measures a clip before the browser's own zoom.
	zoom, err := t.browserZoom(ctx)
	params.Clip = &page.Viewport{
		X:      shot.Clip.X * zoom,
		Y:      shot.Clip.Y * zoom,
		Width:  shot.Clip.Width * zoom,
		Height: shot.Clip.Height * zoom,
		Scale:  cmp.Or(shot.Zoom, 1),
	}
	return params, err
}

// browserZoom is the zoom that a person has set for the page. A browser that we started with no window has none.
func (t *Tab) browserZoom(ctx context.Context) (float64, error) {
	if b := t.context.browser; !b.headed && b.process != nil {
		return 1, nil
	}
	metrics, err := devtools.Call(ctx, t.session, page.GetLayoutMetrics, cdp.Empty{})
	if err != nil || metrics.CSSVisualViewport == nil {
		return 1, err
	}
	return cmp.Or(metrics.CSSVisualViewport.Zoom, 1), nil
}

type captureReply = devtools.Reply[page.CaptureScreenshotResult]

func awaitCapture(ctx context.Context, reply captureReply) ([]byte, error) {
	got, err := reply(ctx)
	if devtools.IsRefusal(err) {
		return nil, fmt.Errorf("%w: %w", ErrNoSurface, err)
	}
	return got.Data, err
}

// awaitCaptureWithTouch keeps a phone a phone. Before and after it paints beyond the viewport, Chromium applies its
// settings anew, and with them the mouse that it was started with.
func (t *Tab) awaitCaptureWithTouch(
	ctx context.Context,
	reply captureReply,
	onRestored func(context.Context) error,
) ([]byte, error) {
	beforeErr := t.restoreTouch(ctx)
	if beforeErr == nil && onRestored != nil {
		beforeErr = onRestored(ctx)
	}
	data, captureErr := awaitCapture(ctx, reply)
	afterErr := t.restoreTouch(ctx)
	return data, cmp.Or(captureErr, beforeErr, afterErr)
}

// restoreTouch waits only for the tab itself, since a frame of another site may be stuck.
func (t *Tab) restoreTouch(ctx context.Context) error {
	touch := emulation.SetTouchEmulationEnabledParams{Enabled: true, MaxTouchPoints: 5}
	own := devtools.Begin(t.session, emulation.SetTouchEmulationEnabled, touch)
	for _, p := range view(t.state, func() []*part { return slices.Clone(t.parts) }) {
		if p.kind == crossSiteFrame {
			devtools.Send(p.session, emulation.SetTouchEmulationEnabled, touch)
		}
	}
	_, err := own(ctx)
	return err
}

// Resource gives what the document has loaded from an address, such as an image. It sends no request.
func (d *Document) Resource(ctx context.Context, address string) ([]byte, error) {
	params := page.GetResourceContentParams{FrameID: d.frame.id, URL: address}
	got, err := devtools.Call(ctx, d.session, page.GetResourceContent, params)
	if devtools.IsRefusal(err) {
		return nil, ErrNoResource
	}
	return got.Content, err
}
