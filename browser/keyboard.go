package browser

import (
	"context"

	"github.com/chromedp/cdproto/input"

	"sightline/internal/chromium/devtools"
	"sightline/internal/chromium/keyboard"
)

// heldModifiers is called with the lock held.
func (t *Tab) heldModifiers() Modifiers {
	var held Modifiers
	for _, chord := range t.heldKeys {
		held |= chord.Modifiers()
	}
	return held
}

// sendKeys sends events together, and waits for all.
func (t *Tab) sendKeys(ctx context.Context, events ...keyboard.Event) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	batch := devtools.NewBatch(t.session)
	for _, event := range events {
		devtools.Add(batch, input.DispatchKeyEvent, event)
	}
	return t.delivered(batch.Wait(ctx))
}

// Press presses and releases a chord on whatever has the focus.
func (t *Tab) Press(ctx context.Context, chord Chord) error {
	held := view(t.state, t.heldModifiers)
	return t.sendKeys(ctx, chord.Press(held)...)
}

// HoldKey presses a key until Release. A modifier then applies to all other input.
func (t *Tab) HoldKey(ctx context.Context, chord Chord) error {
	held := view(t.state, t.heldModifiers)
	if err := t.sendKeys(ctx, chord.Down(held|chord.Modifiers())); err != nil {
		devtools.Send(t.session, input.DispatchKeyEvent, chord.Up(held))
		return err
	}
	t.state.Lock()
	defer t.state.Unlock()
	t.heldKeys = append(t.heldKeys, chord)
	return nil
}

// releaseKeys lets go of the held keys, the last one first.
func (t *Tab) releaseKeys(ctx context.Context) (wereHeld bool, err error) {
	var events []keyboard.Event
	t.state.Lock()
	for len(t.heldKeys) > 0 {
		last := len(t.heldKeys) - 1
		chord := t.heldKeys[last]
		t.heldKeys = t.heldKeys[:last]
		events = append(events, chord.Up(t.heldModifiers()))
	}
	t.state.Unlock()

	if len(events) == 0 {
		return false, nil
	}
	return true, t.sendKeys(ctx, events...)
}

// Type presses a key for each character.
func (t *Tab) Type(ctx context.Context, text string) error {
	for _, r := range text {
		if err := t.typeCharacter(ctx, r); err != nil {
			return err
		}
	}
	return nil
}

func (t *Tab) typeCharacter(ctx context.Context, r rune) error {
	switch {
	case keyboard.NeedsInputMethod(r):
		return t.compose(ctx, string(r))
	case keyboard.HasKey(r):
		return t.Press(ctx, keyboard.ForCharacter(r))
	default:
		return t.Insert(ctx, string(r))
	}
}

// compose enters a character as an input method does, with its composition events.
func (t *Tab) compose(ctx context.Context, text string) error {
	if err := t.sendKeys(ctx, keyboard.Process.Down(0)); err != nil {
		return err
	}
	composition := input.ImeSetCompositionParams{Text: text, SelectionStart: 1, SelectionEnd: 1}
	if err := devtools.Do(ctx, t.session, input.ImeSetComposition, composition); err != nil {
		return t.delivered(err)
	}
	if err := t.Insert(ctx, text); err != nil {
		return err
	}
	return t.sendKeys(ctx, keyboard.Process.Up(0))
}

// Insert enters text at once, as an input method does, with no key events.
func (t *Tab) Insert(ctx context.Context, text string) error {
	return t.delivered(devtools.Do(ctx, t.session, input.InsertText, input.InsertTextParams{Text: text}))
}
