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

// gestureReach is how long after a person's click or key a dialog, a file chooser or a read of the clipboard
// counts as theirs.
const gestureReach = time.Second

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

// OnlyMoves reports a gesture that presses nothing.
func (g Gesture) OnlyMoves() bool { return g.Type == "mousemove" || g.Type == "wheel" }

func (g Gesture) mouseEvent(kind input.DispatchMouseEventType) input.DispatchMouseEventParams {
	return input.DispatchMouseEventParams{
		Type:       kind,
		X:          g.At.X,
		Y:          g.At.Y,
		Button:     input.MouseButton(g.Button),
		Buttons:    g.Buttons,
		ClickCount: g.Count,
		Modifiers:  int64(g.Modifiers),
	}
}

func (g Gesture) keyEvent() input.DispatchKeyEventParams {
	event := input.DispatchKeyEventParams{
		Type:                  "keyUp",
		Key:                   g.Key,
		Code:                  g.Code,
		WindowsVirtualKeyCode: g.KeyCode,
		Modifiers:             int64(g.Modifiers),
	}
	if g.Type == "keydown" {
		event.Type = "keyDown"
		event.Text = g.Text
		event.Commands = keyboard.EditingCommands(g.Key, g.Modifiers)
	}
	return event
}

// Forward passes a gesture to the page. Unless it only moves, Forward waits until the page has handled it, has opened
// a dialog, or has begun to leave.
func (v *Viewer) Forward(ctx context.Context, g Gesture) error {
	t := v.tab
	ctx, cancel := t.UntilLeaving(ctx)
	defer cancel()
	if !g.OnlyMoves() {
		v.noteGesture()
	}

	// Begin sends even if ctx has ended, so that a page that is leaving still gets the release of a button.
	var err error
	switch g.Type {
	case "mousemove":
		devtools.Send(t.session, input.DispatchMouseEvent, g.mouseEvent("mouseMoved"))
	case "wheel":
		devtools.Send(t.session, dispatchWheel, wheelEvent(g.At, g.Delta, g.Modifiers))
	case "mousedown":
		_, err = devtools.Begin(t.session, input.DispatchMouseEvent, g.mouseEvent("mousePressed"))(ctx)
	case "mouseup":
		_, err = devtools.Begin(t.session, input.DispatchMouseEvent, g.mouseEvent("mouseReleased"))(ctx)
	case "keydown", "keyup":
		_, err = devtools.Begin(t.session, input.DispatchKeyEvent, g.keyEvent())(ctx)
	case "text":
		err = t.Insert(ctx, g.Text)
	}
	return err
}

func (v *Viewer) noteGesture() {
	v.tab.state.Lock()
	defer v.tab.state.Unlock()
	v.gestured = time.Now()
	v.tab.gestured = v.gestured
}

// byPerson reports whether what happens now follows from a person's gesture. It is called with the lock held.
func (t *Tab) byPerson() bool { return time.Since(t.gestured) < gestureReach }

// gesturingViewer is the view in which a person has just clicked or typed, or nil. It is called with the lock held.
func (t *Tab) gesturingViewer() *Viewer {
	if !t.byPerson() {
		return nil
	}
	for viewer := range t.viewers {
		if viewer.gestured.Equal(t.gestured) {
			return viewer
		}
	}
	return nil
}

// PersonsChooser returns the file input whose chooser a person has opened, or nil. Each opening gives a new pointer.
func (t *Tab) PersonsChooser() *Element {
	return view(t.state, func() *Element { return t.personsChooser })
}

// TakePersonsChooser is PersonsChooser for the caller that answers it.
func (t *Tab) TakePersonsChooser() *Element {
	t.state.Lock()
	defer t.state.Unlock()
	input := t.personsChooser
	t.personsChooser = nil
	return input
}

// Stop ends the loading of the tab's page.
func (t *Tab) Stop() { devtools.Send(t.session, page.StopLoading, cdp.Empty{}) }
