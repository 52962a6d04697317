package browser

import (
	"context"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/input"

	"sightline/internal/chromium/devtools"
)

// modifier is the bit of the chord's own key, if that is a modifier.
func (c Chord) modifier() Modifiers {
	bit, _ := ParseModifiers([]string{strings.ToLower(c.key.Key)})
	return bit
}

// heldModifiers is called with the lock held.
func (t *Tab) heldModifiers() (held Modifiers) {
	for _, chord := range t.mouse.keys {
		held |= chord.held | chord.modifier()
	}
	return held
}

// HoldKey presses a key until Release. A modifier then applies to all other input.
func (t *Tab) HoldKey(ctx context.Context, chord Chord) error {
	t.state.Lock()
	t.mouse.keys = append(t.mouse.keys, chord)
	held := t.heldModifiers()
	t.state.Unlock()
	return t.delivered(devtools.Do(ctx, t.session, input.DispatchKeyEvent, keyDown(chord.key, held)))
}

// HoldButton presses a mouse button at a point until Release. Hover then drags.
func (t *Tab) HoldButton(ctx context.Context, at Point, button string) error {
	if err := t.Hover(ctx, at, 0); err != nil {
		return err
	}
	t.state.Lock()
	t.mouse.button = button
	t.state.Unlock()
	return t.mouseEvent(ctx, input.DispatchMouseEventParams{
		Type:       "mousePressed",
		X:          at.X,
		Y:          at.Y,
		Button:     input.MouseButton(button),
		Buttons:    buttonBits[button],
		ClickCount: 1,
		Force:      0.5,
	})
}

// Release lets go of the held button, and then of the held keys. It reports whether there were any.
func (t *Tab) Release(ctx context.Context) (held bool, err error) {
	t.state.Lock()
	state := t.mouse
	t.mouse.button = ""
	t.state.Unlock()
	if state.button != "" {
		err = t.mouseEvent(ctx, input.DispatchMouseEventParams{
			Type: "mouseReleased", X: state.at.X, Y: state.at.Y, Button: input.MouseButton(state.button), ClickCount: 1,
		})
	}
	for i, chord := range slices.Backward(state.keys) {
		t.state.Lock()
		t.mouse.keys = state.keys[:i]
		still := t.heldModifiers()
		t.state.Unlock()
		if err == nil {
			err = t.delivered(devtools.Do(ctx, t.session, input.DispatchKeyEvent, keyEvent("keyUp", chord.key, still)))
		}
	}
	return state.button != "" || len(state.keys) > 0, err
}
