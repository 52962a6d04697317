package drive

import (
	"context"
	"strings"

	"sightline/internal/base/fault"
	"sightline/snapshot"
)

var lineEndsAsEnter = strings.NewReplacer("\r\n", "\r", "\n", "\r")

// fillTerminal has nothing to read back, since what a terminal shows is up to the program in it.
func (b *batch) fillTerminal(ctx context.Context, e snapshot.Element, text string) (remark string, err error) {
	b.unsettled = true
	b.paint = true
	if _, err := b.focus(ctx, e, ""); err != nil {
		return "", err
	}
	return ": the keys went to the terminal", b.Tab().Type(ctx, lineEndsAsEnter.Replace(text))
}

// fillCodeEditor gives a code editor exactly a text.
func (b *batch) fillCodeEditor(ctx context.Context, e snapshot.Element, before field, s *TypeStep) (string, error) {
	if err := b.pasteOver(ctx, e, *s.Text, s.Append); err != nil {
		return "", err
	}

	took := func(now field) bool { return editorTook(before.Value, now.Value, *s.Text, s.Append) }
	after, read, err := b.readUntil(ctx, e, took)
	switch {
	case !read || took(after):
		return "", err
	case after.Value != before.Value:
		return ": it now shows " + b.shown(after) + ", not exactly what was typed", nil
	case after.Value != "" && strings.HasSuffix(withoutSpace(*s.Text), withoutSpace(after.Value)):
		return ": the lines in view are as before", nil
	}
	return "", fault.New(
		fault.NotActionable,
		"%s refused the text, and may be read-only; it shows %s",
		e,
		b.shown(after),
	)
}

func (b *batch) pasteOver(ctx context.Context, e snapshot.Element, text string, atEnd bool) error {
	b.unsettled = true
	b.paint = true
	if _, err := b.focus(ctx, e, ""); err != nil {
		return err
	}

	keys := []string{"ControlOrMeta+a"}
	if atEnd {
		keys = append(keys, "ArrowRight")
	} else if text == "" {
		keys = append(keys, "Backspace")
	}
	for _, name := range keys {
		if err := b.Tab().Press(ctx, key(name)); err != nil {
			return err
		}
	}

	if text == "" {
		return nil
	}
	_, err := ask(ctx, b, e, jsPaste, textFor{Ref: e.Ref, Text: text})
	return err
}

// editorTook allows for an editor that draws only the lines around the caret, wraps them, and draws tabs as spaces.
func editorTook(before, after, typed string, appended bool) bool {
	wanted := withoutSpace(typed)
	shown := withoutSpace(after)
	hasChanged := after != before
	showsPart := hasChanged && shown != "" && strings.Contains(wanted, shown)
	if !appended {
		return shown == wanted || showsPart
	}

	showsEnd := hasChanged && strings.HasSuffix(shown, wanted)
	return typed == "" || showsEnd || showsPart
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }
