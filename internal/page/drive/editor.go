package drive

import (
	"context"
	"strings"

	"sightline/internal/base/fault"
	"sightline/snapshot"
)

// asKeys makes each line end a press of Enter.
func asKeys(text string) string { return strings.NewReplacer("\r\n", "\r", "\n", "\r").Replace(text) }

// fillEditor gives a code editor exactly a text, or types into a terminal.
func (b *batch) fillEditor(
	ctx context.Context,
	e snapshot.Element,
	before field,
	s *TypeStep,
) (remark string, err error) {
	b.unsettled, b.paint = true, true
	if _, err := b.focus(ctx, e, ""); err != nil {
		return "", err
	}
	tab, text := b.Tab(), *s.Text
	// What a terminal shows is up to the program in it, so there is nothing to read back.
	if before.Editor == "terminal" {
		return ": the keys went to the terminal", tab.Type(ctx, asKeys(text))
	}
	keys := []string{"ControlOrMeta+a"}
	if s.Append {
		keys = append(keys, "ArrowRight")
	} else if text == "" {
		keys = append(keys, "Backspace")
	}
	for _, name := range keys {
		if err := tab.Press(ctx, key(name)); err != nil {
			return "", err
		}
	}
	if text != "" {
		if _, err := ask(ctx, b, e, jsPaste, textFor{Ref: e.Ref, Text: text}); err != nil {
			return "", err
		}
	}
	// An editor draws only the lines around the caret, wraps them, and draws tabs as spaces.
	wanted := withoutSpace(text)
	took := func(now field) bool {
		shown := withoutSpace(now.Value)
		if s.Append {
			return now.Value != before.Value &&
				(strings.HasSuffix(shown, wanted) || shown != "" && strings.Contains(wanted, shown)) ||
				text == ""
		}
		return shown == wanted || shown != "" && strings.Contains(wanted, shown) && now.Value != before.Value
	}
	after, read, err := b.readUntil(ctx, e, took)
	switch {
	case !read || took(after):
		return "", err
	case after.Value != before.Value:
		return ": it now shows " + b.shown(after) + ", not exactly what was typed", nil
	case after.Value != "" && strings.HasSuffix(wanted, withoutSpace(after.Value)):
		return ": the lines in view are as before", nil
	}
	return "", fault.New(
		fault.NotActionable,
		"%s refused the text, and may be read-only; it shows %s",
		e,
		b.shown(after),
	)
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }
