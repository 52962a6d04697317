package browser

import (
	"context"
	"errors"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"

	"sightline/internal/chromium/devtools"
)

// pressure is what a pointer event reports for a mouse whose button is down.
const pressure = 0.5

var buttonBits = map[string]int64{"left": 1, "right": 2, "middle": 4}

// Click describes a press of a mouse button.
type Click struct {
	// Button is "left", "middle" or "right".
	Button    string
	Count     int
	Modifiers Modifiers
}

// mouse is the state of a tab's mouse.
type mouse struct {
	at      Point
	button  string          // held down until Release
	dragged *input.DragData // set when a press has turned into an HTML drag
}

type mouseEvent = input.DispatchMouseEventParams

func moveTo(at Point, held Modifiers) mouseEvent {
	return mouseEvent{Type: "mouseMoved", X: at.X, Y: at.Y, Modifiers: int64(held)}
}

// pressAt takes in click.Count which press of a double or triple click this is.
func pressAt(at Point, click Click) mouseEvent {
	event := releaseAt(at, click)
	event.Type = "mousePressed"
	event.Buttons = buttonBits[click.Button]
	event.Force = pressure
	return event
}

func releaseAt(at Point, click Click) mouseEvent {
	return mouseEvent{
		Type:       "mouseReleased",
		X:          at.X,
		Y:          at.Y,
		Button:     input.MouseButton(click.Button),
		ClickCount: int64(click.Count),
		Modifiers:  int64(click.Modifiers),
	}
}

func (t *Tab) listenToInput(s *devtools.Session) {
	devtools.On(s, t.state, input.DragIntercepted, func(e *input.EventDragIntercepted) { t.mouse.dragged = e.Data })
	devtools.On(s, t.state, page.FileChooserOpened, t.onFileChooser)
}

// delivered forgives input whose very effect was to close the tab, or to open a dialog that is left open.
func (t *Tab) delivered(err error) error {
	if errors.Is(err, devtools.ErrDetached) || errors.Is(err, errDialogWaits) {
		return nil
	}
	return err
}

// sendMouse sends events together, with the keys and the button that are held, and waits for all.
// A move is acknowledged only at the next frame, but a press behind it flushes it at once.
func (t *Tab) sendMouse(ctx context.Context, events ...mouseEvent) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	batch := devtools.NewBatch(t.session)
	t.state.Lock()
	for _, event := range events {
		t.mouse.at = Point{X: event.X, Y: event.Y}
		event.Modifiers |= int64(t.heldModifiers())
		if button := t.mouse.button; button != "" && event.Type == "mouseMoved" {
			event.Button = input.MouseButton(button)
			event.Buttons = buttonBits[button]
			event.Force = pressure
		}
		devtools.Add(batch, input.DispatchMouseEvent, event)
	}
	t.state.Unlock()
	return t.delivered(batch.Wait(ctx))
}

// Hover moves the mouse.
func (t *Tab) Hover(ctx context.Context, at Point, held Modifiers) error {
	return t.sendMouse(ctx, moveTo(at, held))
}

// Click moves the mouse, presses and releases.
func (t *Tab) Click(ctx context.Context, at Point, click Click) error {
	for n := range max(click.Count, 1) {
		click.Count = n + 1
		down := []mouseEvent{pressAt(at, click)}
		if n == 0 {
			down = []mouseEvent{moveTo(at, click.Modifiers), pressAt(at, click)}
		}
		if err := t.sendMouse(ctx, down...); err != nil {
			t.abandonPress(click.Button)
			return err
		}
		if err := t.sendMouse(ctx, releaseAt(at, click)); err != nil {
			t.abandonPress(click.Button)
			return err
		}
	}
	return nil
}

// abandonPress lets go of a button after a failure, outside the page, where that clicks nothing.
func (t *Tab) abandonPress(button string) {
	devtools.Send(t.session, input.DispatchMouseEvent, releaseAt(Point{X: -1, Y: -1}, Click{Button: button}))
}

// wheelParams is a wheel event. Chromium requires both deltas, and cdproto's type leaves out a zero.
type wheelParams struct {
	Type      string    `json:"type"`
	X         float64   `json:"x"`
	Y         float64   `json:"y"`
	DeltaX    float64   `json:"deltaX"`
	DeltaY    float64   `json:"deltaY"`
	Modifiers Modifiers `json:"modifiers"`
}

var dispatchWheel = cdp.Command[wheelParams, cdp.Empty]{Method: input.DispatchMouseEvent.Method}

func wheelEvent(at, delta Point, held Modifiers) wheelParams {
	return wheelParams{Type: "mouseWheel", X: at.X, Y: at.Y, DeltaX: delta.X, DeltaY: delta.Y, Modifiers: held}
}

// Wheel moves the mouse to a point, and turns the wheel there.
func (t *Tab) Wheel(ctx context.Context, at, delta Point) error {
	if err := t.Hover(ctx, at, 0); err != nil {
		return err
	}
	event := wheelEvent(at, delta, view(t.state, t.heldModifiers))
	return t.delivered(devtools.Do(ctx, t.session, dispatchWheel, event))
}

// HoldButton presses a mouse button at a point until Release. Hover then drags.
func (t *Tab) HoldButton(ctx context.Context, at Point, button string) error {
	if err := t.sendMouse(ctx, moveTo(at, 0), pressAt(at, Click{Button: button, Count: 1})); err != nil {
		t.abandonPress(button)
		return err
	}
	t.state.Lock()
	defer t.state.Unlock()
	t.mouse.button = button
	return nil
}

// takeButton forgets the held button, and returns the mouse as it was.
func (t *Tab) takeButton() mouse {
	t.state.Lock()
	defer t.state.Unlock()
	before := t.mouse
	t.mouse.button = ""
	return before
}

func (t *Tab) releaseButton(ctx context.Context) (wasHeld bool, err error) {
	before := t.takeButton()
	if before.button == "" {
		return false, nil
	}
	return true, t.sendMouse(ctx, releaseAt(before.at, Click{Button: before.button, Count: 1}))
}

// Release lets go of the held button, and then of the held keys. It reports whether there were any.
func (t *Tab) Release(ctx context.Context) (held bool, err error) {
	hadButton, buttonErr := t.releaseButton(ctx)
	hadKeys, keysErr := t.releaseKeys(ctx)
	return hadButton || hadKeys, errors.Join(buttonErr, keysErr)
}
