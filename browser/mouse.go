package browser

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"

	"sightline/internal/chromium/devtools"
)

// Modifiers is a set of held keys.
type Modifiers int64

// The bits are CDP's.
const (
	Alt Modifiers = 1 << iota
	Control
	Meta
	Shift
)

// Click describes a press of a mouse button.
type Click struct {
	// Button is "left", "middle" or "right".
	Button    string
	Count     int
	Modifiers Modifiers
}

var buttonBits = map[string]int64{"left": 1, "right": 2, "middle": 4}

type mouse struct {
	dragged *input.DragData // set when a press has turned into an HTML drag
	// at is where the mouse is. button and keys are held down until Release.
	at     Point
	button string
	keys   []Chord
}

func (t *Tab) listenToInput(s *devtools.Session) {
	devtools.On(s, t.state, input.DragIntercepted, func(e *input.EventDragIntercepted) { t.mouse.dragged = e.Data })
	devtools.On(s, t.state, page.FileChooserOpened, func(e *page.EventFileChooserOpened) {
		if f := t.frames[e.FrameID]; f != nil && f.document.usable() && e.BackendNodeID != 0 {
			t.chooser = &Element{f.document, e.BackendNodeID}
			if t.byPerson() {
				t.personsChooser = t.chooser
			}
		}
	})
}

// delivered forgives input whose very effect was to close the tab, or to open a dialog that is left open.
func (t *Tab) delivered(err error) error {
	if errors.Is(err, devtools.ErrDetached) || errors.Is(err, errDialogWaits) {
		return nil
	}
	return err
}

func (t *Tab) mouseEvent(ctx context.Context, event input.DispatchMouseEventParams) error {
	t.state.Lock()
	t.mouse.at = Point{event.X, event.Y}
	event.Modifiers |= int64(t.heldModifiers())
	if button := t.mouse.button; button != "" && event.Type == "mouseMoved" {
		event.Button, event.Buttons, event.Force = input.MouseButton(button), buttonBits[button], 0.5
	}
	t.state.Unlock()
	return t.delivered(devtools.Do(ctx, t.session, input.DispatchMouseEvent, event))
}

// Hover moves the mouse.
func (t *Tab) Hover(ctx context.Context, at Point, held Modifiers) error {
	return t.mouseEvent(
		ctx,
		input.DispatchMouseEventParams{Type: "mouseMoved", X: at.X, Y: at.Y, Modifiers: int64(held)},
	)
}

// Click moves the mouse, presses and releases.
func (t *Tab) Click(ctx context.Context, at Point, click Click) error {
	event := input.DispatchMouseEventParams{Type: "mouseMoved", X: at.X, Y: at.Y, Modifiers: int64(click.Modifiers)}
	// A move is acknowledged only at the next frame, but the press behind it flushes it at once.
	devtools.Send(t.session, input.DispatchMouseEvent, event)
	event.Button = input.MouseButton(click.Button)
	for n := range max(click.Count, 1) {
		event.Type, event.ClickCount, event.Buttons, event.Force = "mousePressed", int64(
			n+1,
		), buttonBits[click.Button], 0.5
		if err := t.mouseEvent(ctx, event); err != nil {
			return err
		}
		event.Type, event.Buttons, event.Force = "mouseReleased", 0, 0
		if err := t.mouseEvent(ctx, event); err != nil {
			return err
		}
	}
	return nil
}

// Chromium requires both deltas of a wheel event, and cdproto's type leaves out a zero.
var dispatchWheel = cdp.Command[map[string]any, cdp.Empty]{Method: input.DispatchMouseEvent.Method}

func wheelEvent(at, delta Point, held Modifiers) map[string]any {
	return map[string]any{
		"type":      "mouseWheel",
		"x":         at.X,
		"y":         at.Y,
		"deltaX":    delta.X,
		"deltaY":    delta.Y,
		"modifiers": held,
	}
}

// Wheel moves the mouse to a point, and turns the wheel there.
func (t *Tab) Wheel(ctx context.Context, at, delta Point) error {
	if err := t.Hover(ctx, at, 0); err != nil {
		return err
	}
	return t.delivered(
		devtools.Do(ctx, t.session, dispatchWheel, wheelEvent(at, delta, view(t.state, t.heldModifiers))),
	)
}

// Drag presses at from, moves in steps to the point that aim gives once the drag has begun, and releases.
// It serves pointer-driven widgets and HTML drag and drop alike.
func (t *Tab) Drag(ctx context.Context, from Point, aim func() (Point, error)) error {
	const steps, nudge = 10, 6
	t.state.Lock()
	t.mouse.dragged = nil
	t.state.Unlock()
	devtools.Send(t.session, input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: true})
	defer devtools.Send(t.session, input.SetInterceptDrags, input.SetInterceptDragsParams{})
	devtools.Send(
		t.session,
		input.DispatchMouseEvent,
		input.DispatchMouseEventParams{Type: "mouseMoved", X: from.X, Y: from.Y},
	)
	held := input.DispatchMouseEventParams{
		Type:       "mousePressed",
		X:          from.X,
		Y:          from.Y,
		Button:     "left",
		Buttons:    1,
		ClickCount: 1,
		Force:      0.5,
	}
	if err := t.mouseEvent(ctx, held); err != nil {
		return err
	}
	entered := false
	dragData := func() *input.DragData { return view(t.state, func() *input.DragData { return t.mouse.dragged }) }
	move := func(to Point) error {
		held.Type, held.X, held.Y, held.ClickCount = "mouseMoved", to.X, to.Y, 0
		data := dragData()
		if data == nil {
			return t.mouseEvent(ctx, held)
		}
		event := input.DispatchDragEventParams{Type: "dragOver", X: to.X, Y: to.Y, Data: data}
		if !entered {
			event.Type, entered = "dragEnter", true
		}
		return devtools.Do(ctx, t.session, input.DispatchDragEvent, event)
	}
	// Both kinds of drag begin only after the pointer has moved a little.
	err := move(Point{from.X + nudge, from.Y + nudge})
	to := from
	if err == nil {
		to, err = aim()
	}
	for i := 1; i <= steps+2 && err == nil; i++ {
		part := min(float64(i)/steps, 1)
		err = move(Point{from.X + (to.X-from.X)*part, from.Y + (to.Y-from.Y)*part})
	}
	if data := dragData(); data != nil {
		end := input.DispatchDragEventParams{Type: "drop", X: to.X, Y: to.Y, Data: data}
		if err != nil {
			end.Type = "dragCancel"
		}
		return errors.Join(err, devtools.Do(ctx, t.session, input.DispatchDragEvent, end))
	}
	held.Type, held.Buttons, held.ClickCount, held.Force = "mouseReleased", 0, 1, 0
	return errors.Join(err, t.mouseEvent(ctx, held))
}

func interceptFileChoosers(s *devtools.Session, enabled bool) {
	devtools.Send(s, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: enabled})
}

// FileChooser runs open, and returns the file input whose chooser that brought up, or nil if none came.
func (t *Tab) FileChooser(ctx context.Context, open func() error) (*Element, error) {
	t.state.Lock()
	t.chooser = nil
	sessions := slices.Clone(t.sessions)
	t.state.Unlock()
	if t.context.Borrowed() { // at other times, they are the person's
		for _, s := range sessions {
			interceptFileChoosers(s, true)
			defer interceptFileChoosers(s, false)
		}
	}
	if err := open(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	var chooser *Element
	_ = t.await(ctx, func() bool { chooser = t.chooser; return chooser != nil })
	return chooser, nil
}
