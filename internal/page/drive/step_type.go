package drive

import (
	"context"
	"strings"
	"unicode"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/snapshot"
)

func init() {
	register[TypeStep](Kind{
		Name:       "type",
		Summary:    "Replace the value of a field or an editor, or type at the focus",
		Arguments:  "target? text",
		EntersText: true,
	})
}

// TypeStep replaces the value of a field, or types at the focus.
type TypeStep struct {
	Locator
	Text   *string `json:"text,omitzero" jsonschema:"The text to type."`
	Append bool    `json:"append,omitzero" jsonschema:"Add to the field's value instead of replacing it."`
	Submit bool    `json:"submit,omitzero" jsonschema:"Press Enter after typing."`
}

// Validate checks the fields.
func (s *TypeStep) Validate() error {
	if s.Text == nil {
		return invalid("type needs text")
	}
	return nil
}

type acceptance struct {
	Accepted bool `json:"accepted"`
}

type wordsRequest struct {
	Words string `json:"words"`
}

type wordsShown struct {
	Times int `json:"times"`
}

type focused struct {
	Match     snapshot.Element `json:"match"`
	Frame     string           `json:"frame"`
	TakesText bool             `json:"takesText"`
}

var (
	jsAccepts    = snapshot.Func1[textFor, acceptance]("edit.accepts")
	jsTimesShown = snapshot.Func1[wordsRequest, wordsShown]("edit.timesShown")
	jsAtFocus    = snapshot.Func[focused]("edit.atFocus")
)

var formats = map[string]string{
	"number": "a number such as 12.5", "range": "a number", "color": "#rrggbb", "date": "2026-01-31", "time": "13:45",
	"month": "2026-01", "week": "2026-W05", "datetime-local": "2026-01-31T13:45",
}

// Run types, and reads the field back.
func (s *TypeStep) Run(ctx context.Context, b *batch) (result StepResult, err error) {
	if s.Target == "" {
		return b.typeAtFocus(ctx, s)
	}
	err = b.onTarget(ctx, s.target(), func(target snapshot.Element) error {
		e, before, err := b.prepareField(ctx, target, *s.Text)
		if err != nil {
			return err
		}
		var remark string
		var secret bool
		if before.Editor != "" {
			remark, err = b.fillEditor(ctx, e, before, s)
		} else {
			remark, secret, err = b.fill(ctx, e, before, s)
		}
		b.noteTyped(e)
		if err == nil && s.Submit {
			b.watchTypedField(ctx)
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
func (b *batch) prepareField(
	ctx context.Context,
	target snapshot.Element,
	text string,
) (snapshot.Element, field, error) {
	e, f, err := b.control(ctx, target, "text")
	switch {
	case err != nil:
		return e, f, err
	case e.Ref == 0:
		return e, f, fault.New(
			fault.NotActionable,
			"%s does not take text; use click, select or check on it, or name the field itself",
			target,
		)
	case f.Readonly:
		return e, f, b.obstacleOf(ctx, e.Document, e, verdict{Problem: "readonly"})
	case f.Secret:
		b.Observer.NoteSecret(text)
	}
	if format, strict := formats[f.Type]; strict {
		if answer, err := ask(ctx, b, e, jsAccepts, textFor{Ref: e.Ref, Text: text}); err != nil {
			return e, f, err
		} else if !answer.Accepted {
			return e, f, fault.New(
				fault.NotActionable,
				"%s takes a value like %s, not %s; it still holds %s",
				e,
				format,
				b.quote(text, 80),
				b.shown(f),
			)
		}
	}
	// A field may lie under its own placeholder or decoration, so one that has the focus needs no clear view.
	if !f.HasFocus {
		_, err = b.aim(ctx, e, intent{enabled: true})
	}
	return e, f, err
}

// fill enters the text and reads it back. If the page would not have it, the old value is put back.
func (b *batch) fill(
	ctx context.Context,
	e snapshot.Element,
	before field,
	s *TypeStep,
) (remark string, secret bool, err error) {
	wanted := *s.Text
	if s.Append {
		wanted = before.Value + wanted
	}
	shownBefore := b.timesShown(ctx, e, *s.Text)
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
	case after.Value != "" && !after.HasFocus && strings.HasPrefix(wanted, after.Value):
		return ": it holds " + b.shown(after) + ", and the page moved the focus on for the rest", secret, nil
	case after.Value != "" && after.Value != before.Value:
		return ": it now holds " + b.shown(after) + ", not exactly what was typed", secret, nil
	case after.Value != "" && alphanumeric(after.Value) == alphanumeric(wanted):
		return ": it holds " + b.shown(after) + ", as before", secret, nil
	case after.Value == "" && b.timesShown(ctx, e, *s.Text) > shownBefore:
		return ": the page took the text out of the field, and shows it elsewhere", secret, nil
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

// timesShown counts the first word of a text in the page. If typing adds one, an empty field has not refused the text.
func (b *batch) timesShown(ctx context.Context, e snapshot.Element, text string) int {
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	// A field hands its text on at a separator. Without one, an echo is more likely a complaint.
	if len(words) == 0 || words[0] == text {
		return 0
	}
	shown, _, _ := askAfter(ctx, b, e, jsTimesShown, wordsRequest{Words: words[0]})
	return shown.Times
}

// typeAtFocus sends keys, and replaces nothing. Its reply names what had the focus.
func (b *batch) typeAtFocus(ctx context.Context, s *TypeStep) (StepResult, error) {
	e, takesText, err := b.focusedElement(ctx)
	if err != nil {
		return StepResult{}, err
	}
	result := StepResult{Text: "type at the focus, which is on no field"}
	var before field
	if e.Ref != 0 {
		result.Text = "type at the focus, on " + e.Label()
		if before, _, err = b.readBack(ctx, e); err != nil {
			return result, err
		}
	}
	if before.Secret {
		b.Observer.NoteSecret(*s.Text)
		result.secret, result.element = true, &e
	}
	b.unsettled = true
	switch {
	case before.Editor == "code":
		_, err = ask(ctx, b, e, jsPaste, textFor{Ref: e.Ref, Text: *s.Text})
	case takesText && before.Editor == "":
		err = typeKeys(ctx, b.Tab(), *s.Text)
	default:
		err = b.Tab().Type(ctx, asKeys(*s.Text))
	}
	if err == nil && takesText && before.Editor != "terminal" && *s.Text != "" {
		after, read, _ := b.readUntil(ctx, e, func(now field) bool { return now.Value != before.Value })
		if read && after.Value == before.Value {
			result.Text += ": its value is as before"
		}
	}
	if err == nil && s.Submit {
		result.Text += ", then Enter"
		err = b.Tab().Press(ctx, key("Enter"))
	}
	return result, final(err)
}

// focusedElement looks through frames. Its Ref is zero if only the page has the focus.
func (b *batch) focusedElement(ctx context.Context) (e snapshot.Element, takesText bool, err error) {
	d, err := b.Tab().Document(ctx)
	for d != nil && err == nil {
		var found focused
		found, err = jsAtFocus(ctx, b.Observer, d)
		e, takesText = b.Observer.Adopt(d, found.Match), found.TakesText
		d = d.Child(found.Frame)
	}
	return e, takesText, err
}
