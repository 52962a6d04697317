package browser

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"

	"sightline/internal/chromium/devtools"
	"sightline/internal/chromium/keyboard"
)

// Gesture is one raw event of a person's mouse or keyboard, named as in the DOM.
type Gesture struct {
	// Type is "mousedown", "mouseup", "mousemove", "wheel", "keydown", "keyup" or "text".
	Type      string    `json:"type"`
	At        Point     `json:"at,omitzero"`
	Delta     Point     `json:"delta,omitzero"`
	Button    string    `json:"button,omitzero"`
	Buttons   int64     `json:"buttons,omitzero"`
	Count     int64     `json:"count,omitzero"`
	Modifiers Modifiers `json:"modifiers,omitzero"`
	Key       string    `json:"key,omitzero"`
	Code      string    `json:"code,omitzero"`
	KeyCode   int64     `json:"key_code,omitzero"`
	Text      string    `json:"text,omitzero"`
}

var mouseGestures = map[string]input.DispatchMouseEventType{
	"mousedown": "mousePressed", "mouseup": "mouseReleased", "mousemove": "mouseMoved",
}

// Forward passes a gesture to the page, and waits until it is handled or has opened a dialog.
func (t *Tab) Forward(ctx context.Context, g Gesture) {
	ctx, cancel := t.UntilLeaving(ctx)
	defer cancel()
	if g.Type != "mousemove" && g.Type != "wheel" {
		t.noteGesture()
	}
	switch g.Type {
	case "text":
		_ = t.Insert(ctx, g.Text)
	case "keydown", "keyup":
		event := input.DispatchKeyEventParams{
			Type:                  "keyUp",
			Key:                   g.Key,
			Code:                  g.Code,
			WindowsVirtualKeyCode: g.KeyCode,
			Modifiers:             int64(g.Modifiers),
		}
		if g.Type == "keydown" {
			event.Type, event.Text, event.Commands = "keyDown", g.Text, keyboard.EditingCommands(g.Key, g.Modifiers)
		}
		_, _ = devtools.Begin(t.session, input.DispatchKeyEvent, event)(ctx)
	case "wheel":
		devtools.Send(t.session, dispatchWheel, wheelEvent(g.At, g.Delta, g.Modifiers))
	case "mousedown", "mouseup", "mousemove":
		event := input.DispatchMouseEventParams{
			Type: mouseGestures[g.Type], X: g.At.X, Y: g.At.Y,
			Button: input.MouseButton(g.Button), Buttons: g.Buttons, ClickCount: g.Count, Modifiers: int64(g.Modifiers),
		}
		if g.Type == "mousemove" {
			devtools.Send(t.session, input.DispatchMouseEvent, event)
		} else {
			_, _ = devtools.Begin(t.session, input.DispatchMouseEvent, event)(ctx)
		}
	}
}

// gestureReach is how long after a person's click or key a dialog or a file chooser counts as theirs.
const gestureReach = time.Second

func (t *Tab) noteGesture() {
	t.state.Lock()
	defer t.state.Unlock()
	t.gestured = time.Now()
}

// byPerson is called with the lock held.
func (t *Tab) byPerson() bool { return time.Since(t.gestured) < gestureReach }

// AskedForFiles returns the file input whose chooser a person has opened, or nil. With forget, it is asked for no longer.
func (t *Tab) AskedForFiles(forget bool) *Element {
	t.state.Lock()
	defer t.state.Unlock()
	input := t.personsChooser
	if forget {
		t.personsChooser = nil
	}
	return input
}

// Stop ends the loading of the tab's page.
func (t *Tab) Stop() { devtools.Send(t.session, page.StopLoading, cdp.Empty{}) }
