package drive

import (
	"context"
	"unicode/utf8"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/snapshot"
)

// A longer text goes in at once.
const maxKeystrokes = 500

func key(name string) browser.Chord {
	chord, _ := browser.ParseChord(name)
	return chord
}

type focusing struct {
	verdict
	HasFocus  bool `json:"hasFocus"`
	HearsKeys bool `json:"hearsKeys"`
}

type focusRequest struct {
	Ref    int    `json:"ref"`
	Select string `json:"select"`
}

// textFor is a text for an element.
type textFor struct {
	Ref  int    `json:"ref"`
	Text string `json:"text"`
}

var (
	jsFocus    = snapshot.Func1[focusRequest, focusing]("edit.focus")
	jsSetValue = snapshot.Func1[textFor, verdict]("edit.setValue")
	jsPaste    = snapshot.Func1[textFor, verdict]("edit.paste")
)

// focus gives an element the keyboard. selection is "all", "end", or empty to leave the caret.
func (b *batch) focus(ctx context.Context, e snapshot.Element, selection string) (focusing, error) {
	f, err := ask(ctx, b, e, jsFocus, focusRequest{Ref: e.Ref, Select: selection})
	if err != nil {
		return f, err
	}
	if f.Problem == "" && !f.HasFocus {
		return f, fault.New(
			fault.NotActionable,
			"%s does not take the keyboard's focus; click it, or name a control inside it",
			e,
		)
	}
	return f, b.obstacleOf(ctx, e.Document, e, f.verdict)
}

func (b *batch) enter(ctx context.Context, e snapshot.Element, f field, text string, atEnd bool) error {
	b.unsettled = true
	selection := "all"
	if atEnd {
		selection = "end"
	}
	if f.Direct {
		selection = ""
	}
	focused, err := b.focus(ctx, e, selection)
	if err != nil {
		return err
	}
	tab := b.Tab()
	if f.Direct {
		_, err := ask(ctx, b, e, jsSetValue, textFor{Ref: e.Ref, Text: text})
		return err
	}
	// A code editor draws only the lines in view, so only its own command selects them all.
	if f.Rich && f.Role == "textbox" && !atEnd {
		if err := tab.Press(ctx, key("ControlOrMeta+a")); err != nil {
			return err
		}
	}
	switch {
	case text == "" && (atEnd || f.Value == ""):
		return nil
	case text == "":
		return tab.Press(ctx, key("Backspace"))
	// Keys would make an editor indent and close brackets, or turn signs into formatting.
	case f.Rich && f.Role == "textbox":
		return insertThenShift(ctx, tab, text)
	case !focused.HearsKeys:
		return tab.Insert(ctx, text)
	}
	return typeKeys(ctx, tab, text)
}

// typeKeys types wherever the focus is, and goes.
func typeKeys(ctx context.Context, tab *browser.Tab, text string) error {
	if utf8.RuneCountInString(text) > maxKeystrokes {
		return insertThenShift(ctx, tab, text)
	}
	return tab.Type(ctx, text)
}

// insertThenShift ends with a key that changes nothing, so that a page which listens for keys sees the whole value.
func insertThenShift(ctx context.Context, tab *browser.Tab, text string) error {
	if err := tab.Insert(ctx, text); err != nil {
		return err
	}
	return tab.Press(ctx, key("Shift"))
}
