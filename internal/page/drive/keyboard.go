package drive

import (
	"context"
	"regexp"
	"unicode/utf8"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/snapshot"
)

// A longer text goes in at once.
const maxKeystrokes = 500

// key is for a name that is known to be valid.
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

// enter replaces the value of a field, or adds to its end.
func (b *batch) enter(ctx context.Context, e snapshot.Element, f field, text string, atEnd bool) error {
	b.unsettled = true
	if f.Direct {
		return b.setValue(ctx, e, text)
	}

	selection := "all"
	if atEnd {
		selection = "end"
	}
	focused, err := b.focus(ctx, e, selection)
	if err != nil {
		return err
	}

	// An editor keeps a selection of its own, and may draw only the lines in view.
	tab := b.Tab()
	isEditor := f.Rich && f.Role != "combobox"
	if isEditor && !atEnd {
		if err := tab.Press(ctx, key("ControlOrMeta+a")); err != nil {
			return err
		}
	}

	switch {
	case text == "" && (atEnd || f.Value == ""):
		return nil
	case text == "":
		return tab.Press(ctx, key("Backspace"))
	case isEditor:
		return typeInEditor(ctx, tab, text)
	case !focused.HearsKeys:
		return tab.Insert(ctx, text)
	}
	return typeKeys(ctx, tab, text)
}

func (b *batch) setValue(ctx context.Context, e snapshot.Element, text string) error {
	if _, err := b.focus(ctx, e, ""); err != nil {
		return err
	}
	set, err := ask(ctx, b, e, jsSetValue, textFor{Ref: e.Ref, Text: text})
	if err != nil {
		return err
	}
	return b.obstacleOf(ctx, e.Document, e, set)
}

var (
	// reformatted finds what an editor may turn into a list, a heading, emphasis, a closing bracket or a finer sign.
	reformatted = regexp.MustCompile(`^\s*(?:[-+>#]+|\d+[.)])\s|--|\.\.\.|->|<-|\d[/x]\d|[*_~=^"'(){}\[\]<\n\t` + "`]")
	// trigger finds a last word that may open a menu of people, tags, commands or emoji.
	trigger = regexp.MustCompile(`(?:^|\s)([@#/:+$][\pL\pN._-]*)$`)
)

// splitForEditor says which end of a text a rich editor gets as keys. Its menus open only at keys,
// but keys also set off its shortcuts for formatting, which would change the text.
func splitForEditor(text string) (inserted, keys string) {
	if !reformatted.MatchString(text) && utf8.RuneCountInString(text) <= maxKeystrokes {
		return "", text
	}
	if found := trigger.FindStringSubmatch(text); found != nil {
		keys = found[1]
	}
	return text[:len(text)-len(keys)], keys
}

func typeInEditor(ctx context.Context, tab *browser.Tab, text string) error {
	inserted, keys := splitForEditor(text)
	if inserted != "" {
		if err := insertThenShift(ctx, tab, inserted); err != nil {
			return err
		}
	}
	return typeKeys(ctx, tab, keys)
}

func (b *batch) pressTimes(ctx context.Context, chord browser.Chord, times int) error {
	for range times {
		if err := b.Tab().Press(ctx, chord); err != nil {
			return err
		}
	}
	return nil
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
