package browser

import (
	"context"

	"github.com/chromedp/cdproto/input"

	"sightline/internal/chromium/devtools"
)

// Tap touches the screen and lets go.
func (t *Tab) Tap(ctx context.Context, at Point) error {
	err := t.TouchStart(ctx, at)
	if err == nil {
		err = t.TouchEnd(ctx)
	}
	if err != nil {
		t.abandonTouch()
	}
	return err
}

// TouchStart puts a finger on the screen, until TouchEnd or TouchCancel.
func (t *Tab) TouchStart(ctx context.Context, at Point) error { return t.touch(ctx, "touchStart", at) }

// TouchMove slides the finger. Chromium keeps the first few pixels of a move from the page, as a phone does.
func (t *Tab) TouchMove(ctx context.Context, to Point) error { return t.touch(ctx, "touchMove", to) }

// TouchEnd lifts the finger.
func (t *Tab) TouchEnd(ctx context.Context) error { return t.touch(ctx, "touchEnd") }

// TouchCancel ends the touch with no tap and no drop.
func (t *Tab) TouchCancel(ctx context.Context) error { return t.touch(ctx, "touchCancel") }

// abandonTouch is TouchCancel for a caller that has failed, and may have no time left.
func (t *Tab) abandonTouch() {
	event := input.DispatchTouchEventParams{Type: "touchCancel", TouchPoints: []*input.TouchPoint{}}
	devtools.Send(t.session, input.DispatchTouchEvent, event)
}

func (t *Tab) touch(ctx context.Context, kind input.DispatchTouchEventType, fingers ...Point) error {
	event := input.DispatchTouchEventParams{Type: kind, TouchPoints: []*input.TouchPoint{}}
	for _, finger := range fingers {
		event.TouchPoints = append(event.TouchPoints, &input.TouchPoint{X: finger.X, Y: finger.Y})
	}
	return t.delivered(devtools.Do(ctx, t.session, input.DispatchTouchEvent, event))
}
