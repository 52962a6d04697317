package browser

import (
	"context"

	"github.com/chromedp/cdproto/input"

	"sightline/internal/chromium/devtools"
)

// Tap touches the screen and lets go.
func (t *Tab) Tap(ctx context.Context, at Point) error {
	if err := t.TouchStart(ctx, at); err != nil {
		return err
	}
	return t.TouchEnd(ctx)
}

// TouchStart puts a finger on the screen, until TouchEnd or TouchCancel.
func (t *Tab) TouchStart(ctx context.Context, at Point) error { return t.touch(ctx, "touchStart", at) }

// TouchMove slides the finger. Chromium keeps the first few pixels of a move from the page, as a phone does.
func (t *Tab) TouchMove(ctx context.Context, to Point) error { return t.touch(ctx, "touchMove", to) }

// TouchEnd lifts the finger.
func (t *Tab) TouchEnd(ctx context.Context) error { return t.touch(ctx, "touchEnd") }

// TouchCancel ends the touch with no tap and no drop.
func (t *Tab) TouchCancel(ctx context.Context) error { return t.touch(ctx, "touchCancel") }

func (t *Tab) touch(ctx context.Context, kind input.DispatchTouchEventType, fingers ...Point) error {
	event := input.DispatchTouchEventParams{Type: kind, TouchPoints: []*input.TouchPoint{}}
	for _, finger := range fingers {
		event.TouchPoints = append(event.TouchPoints, &input.TouchPoint{X: finger.X, Y: finger.Y})
	}
	return t.delivered(devtools.Do(ctx, t.session, input.DispatchTouchEvent, event))
}
