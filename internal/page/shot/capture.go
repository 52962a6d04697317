package shot

import (
	"cmp"
	"context"
	"errors"
	"time"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/poll"
	"sightline/internal/inpage"
)

const (
	// maxAttempts is how often one area is captured, whatever goes wrong each time.
	maxAttempts = 12
	// A new document has no surface for a frame or two.
	surfaceDelay = 30 * time.Millisecond
)

var (
	errMasksMove = fault.New(
		fault.NotActionable,
		"what is to be masked keeps moving or being replaced, so no picture was taken; "+
			"mask something around it that stays, or hide it",
	)
	errDisturbed = fault.New(
		fault.Timeout,
		"the machine is too busy to paint beyond the viewport without disturbing the page, so no picture was taken; "+
			"try again, or picture the viewport",
	)
)

var (
	jsRaiseShield = inpage.Func[inpage.Nothing]("shield.raise")
	jsLowerShield = inpage.Func[bool]("shield.lower")
	jsDropShield  = inpage.Func[inpage.Nothing]("shield.drop")
	jsTouchIsBack = inpage.Func[inpage.Nothing]("shield.touchIsBack")
)

// exposure is one capture, with what must still be drawn on it.
type exposure struct {
	data  []byte
	area  browser.Box
	marks []mark
}

// capture is the only loop that retries a capture. An attempt that went wrong is never returned.
func (c *camera) capture(ctx context.Context, area browser.Box, format string) (exposure, error) {
	var failure error
	for range maxAttempts {
		changes := len(c.undoing)
		taken, err := c.attempt(ctx, area, format)
		err = cmp.Or(err, c.restoreTo(ctx, changes))
		switch {
		case errors.Is(err, browser.ErrNoSurface):
			if err := poll.Sleep(ctx, surfaceDelay); err != nil {
				return exposure{}, err
			}
		case !errors.Is(err, errMasksMove) && !errors.Is(err, errDisturbed):
			return taken, err
		}
		failure = err
	}
	return exposure{}, failure
}

// attempt captures once. To paint beyond the viewport, Chromium shrinks it for a moment, which a shield keeps from the page.
func (c *camera) attempt(ctx context.Context, area browser.Box, format string) (exposure, error) {
	if !c.isBeyondViewport(area) {
		return c.captureMarked(ctx, area, format)
	}

	c.undoLater(c.top, jsDropShield)
	if _, err := jsRaiseShield(ctx, c.top); err != nil {
		return exposure{}, err
	}
	// Painting may scroll a phone's page. Lowering the shield undoes that, so the masks are measured first.
	taken, captureErr := c.captureMarked(ctx, area, format)
	disturbed, lowerErr := jsLowerShield(ctx, c.top)
	if err := cmp.Or(captureErr, lowerErr); err != nil {
		return exposure{}, err
	}
	if disturbed {
		return exposure{}, errDisturbed
	}
	return taken, nil
}

// captureMarked captures between two measurements, so that each mask is known to lie on its element.
func (c *camera) captureMarked(ctx context.Context, area browser.Box, format string) (exposure, error) {
	if err := c.watchMasks(ctx); err != nil {
		return exposure{}, err
	}
	before, err := c.survey(ctx)
	if err != nil {
		return exposure{}, err
	}
	if len(before) > 0 {
		format = "png" // it will be decoded and drawn on
	}
	data, err := c.screenshot(ctx, area, format)
	if err != nil {
		return exposure{}, err
	}
	after, err := c.survey(ctx)
	if err != nil {
		return exposure{}, err
	}

	marks, agreed := reconcile(before, after)
	if !agreed {
		return exposure{}, errMasksMove
	}
	return exposure{data: data, area: area, marks: marks}, nil
}

func (c *camera) screenshot(ctx context.Context, area browser.Box, format string) ([]byte, error) {
	command := browser.Shot{
		Format:      format,
		Quality:     c.Quality,
		Transparent: c.Transparent,
		Zoom:        c.scale() / c.deviceScale(),
		OnTouchRestored: func(ctx context.Context) error {
			_, err := jsTouchIsBack(ctx, c.top)
			return err
		},
	}
	if area != c.page.viewport() || command.Zoom != 1 {
		command.Clip = &area
		command.Beyond = c.isBeyondViewport(area)
	}
	return c.top.Tab().Screenshot(ctx, command)
}

func (c *camera) isBeyondViewport(area browser.Box) bool {
	return !encloses(c.page.viewport().Grow(1), area)
}

// deviceScale is the number of the screen's pixels in a CSS pixel.
func (c *camera) deviceScale() float64 { return max(1, c.top.Tab().Context().Device().Scale) }

// scale is the number of the picture's pixels in a CSS pixel.
func (c *camera) scale() float64 { return cmp.Or(c.Scale, c.deviceScale()) }
