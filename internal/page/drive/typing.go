package drive

import (
	"context"
	"strings"
	"unicode/utf8"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/snapshot"
)

// Longer text goes in as a paste would, however the page listens.
const maxKeystrokes = 200

var formats = map[string]string{
	"number": "a number such as 12.5", "range": "a number", "color": "#rrggbb", "date": "2026-01-31", "time": "13:45",
	"month": "2026-01", "week": "2026-W05", "datetime-local": "2026-01-31T13:45",
}

func key(name string) browser.Chord {
	chord, _ := browser.ParseChord(name)
	return chord
}

func (b *batch) typeText(ctx context.Context, s Step) (result StepResult, err error) {
	err = b.onTarget(ctx, s.target(), func(target snapshot.Element) error {
		e, before, err := b.prepareField(ctx, target, *s.Text)
		if err != nil {
			return err
		}
		remark, secret, err := b.fill(ctx, e, before, s)
		if err == nil && s.Submit {
			remark += ", then Enter"
			err = b.Tab().Press(ctx, key("Enter"))
		}
		result = done("type", target, remark)
		result.secret = secret
		return final(err)
	})
	return result, err
}

// prepareField makes every check that can refuse a text before the field is touched.
func (b *batch) prepareField(ctx context.Context, target snapshot.Element, text string) (snapshot.Element, field, error) {
	e, f, err := b.control(ctx, target, "text")
	switch {
	case err != nil:
		return e, f, err
	case e.Ref == 0:
		return e, f, fault.New(fault.NotActionable, "%s does not take text; use click, select or check on it, or name the field itself", target)
	case f.Readonly:
		return e, f, b.obstacleOf(ctx, e.Document, e, verdict{Problem: "readonly"})
	case f.Secret:
		b.Observer.NoteSecret(text)
	}
	if format, strict := formats[f.Type]; strict {
		var answer struct {
			snapshot.Receipt
			Accepted bool `json:"accepted"`
		}
		if err := b.ask(ctx, e, &answer, "edit.accepts", snapshot.Args{"text": text}); err != nil {
			return e, f, err
		} else if !answer.Accepted {
			return e, f, fault.New(fault.NotActionable, "%s takes a value like %s, not %s; it still holds %s", e, format, b.quote(text, 80), b.shown(f))
		}
	}
	// A field may lie under its own placeholder or decoration, so one that has the focus needs no clear view.
	if !f.HasFocus {
		_, err = b.aim(ctx, e, intent{enabled: true})
	}
	return e, f, err
}

// fill enters the text and reads it back. If the page would not have it, the old value is put back.
func (b *batch) fill(ctx context.Context, e snapshot.Element, before field, s Step) (remark string, secret bool, err error) {
	wanted := *s.Text
	if s.Append {
		wanted = before.Value + wanted
	}
	if err := b.enter(ctx, e, before, *s.Text, s.Append); err != nil {
		return "", false, err
	}
	same := func(f field) bool {
		return f.Value == wanted || f.Rich && scrub.Flatten(f.Value) == scrub.Flatten(wanted)
	}
	after, read, err := b.readUntil(ctx, e, same)
	secret = before.Secret || after.Secret
	switch {
	case err != nil || read && same(after):
		return "", secret, err
	case !read:
		return ": the field then left the page, so its value could not be read back", secret, nil
	case after.Value != "" && after.Value != before.Value:
		return ": it now holds " + b.shown(after) + ", not exactly what was typed", secret, nil
	case after.Value != "" && alphanumeric(after.Value) == alphanumeric(wanted):
		return ": it holds " + b.shown(after) + ", as before", secret, nil
	}
	if after.Value != before.Value {
		if err := b.enter(ctx, e, before, before.Value, false); err != nil {
			return "", secret, err
		}
		after, _, _ = b.readBack(ctx, e)
	}
	return "", secret, fault.New(fault.NotActionable, "%s refused the text, and holds %s", e, b.shown(after))
}

func alphanumeric(text string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(" ()-./:,_", r) {
			return -1
		}
		return r
	}, strings.ToLower(text))
}

type focusing struct {
	verdict
	HasFocus  bool `json:"hasFocus"`
	HearsKeys bool `json:"hearsKeys"`
}

// focus gives an element the keyboard. selection is "all", "end", or empty to leave the caret.
func (b *batch) focus(ctx context.Context, e snapshot.Element, selection string) (focusing, error) {
	var f focusing
	if err := b.ask(ctx, e, &f, "edit.focus", snapshot.Args{"select": selection}); err != nil {
		return f, err
	}
	if f.Problem == "" && !f.HasFocus {
		return f, fault.New(fault.NotActionable, "%s does not take the keyboard's focus; click it, or name a control inside it", e)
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
		return b.ask(ctx, e, &verdict{}, "edit.setValue", snapshot.Args{"text": text})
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
	// Keys would make an editor indent and close brackets. Elsewhere they matter only if the page listens for them.
	case f.Rich && f.Role == "textbox", !focused.HearsKeys, utf8.RuneCountInString(text) > maxKeystrokes:
		return tab.Insert(ctx, text)
	}
	return tab.Type(ctx, text)
}

func checkPress(s Step) error {
	_, err := browser.ParseChord(s.Key)
	return err
}

func (b *batch) press(ctx context.Context, s Step) (StepResult, error) {
	name := scrub.Flatten(s.Key)
	result := StepResult{Text: "press " + name}
	if s.Target != "" {
		if err := b.onTarget(ctx, s.target(), func(e snapshot.Element) error {
			result = done("press "+name+" on", e, "")
			f, _, err := b.readBack(ctx, e)
			if err == nil && !f.HasFocus && e.Role != "body" {
				if _, err = b.aim(ctx, e, intent{enabled: true}); err == nil {
					_, err = b.focus(ctx, e, "")
				}
			}
			return err
		}); err != nil {
			return result, err
		}
	} else if _, err := b.Tab().Document(ctx); err != nil {
		return result, err
	}
	// Keys that scroll do so at the next frame.
	b.paint = b.paint || strings.Contains("pagedown pageup home end space arrowdown arrowup", strings.ToLower(name))
	return result, b.Tab().Press(ctx, key(s.Key))
}
