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

type wordRequest struct {
	Word string `json:"word"`
}

var (
	jsAccepts    = snapshot.Func1[textFor, bool]("edit.accepts")
	jsTimesShown = snapshot.Func1[wordRequest, int]("edit.timesShown")
	jsBody       = snapshot.Func[snapshot.Element]("edit.body")
)

// formats are examples for the types of input that take only one form of value.
var formats = map[string]string{
	"number":         "a number such as 12.5",
	"range":          "a number",
	"color":          "#rrggbb",
	"date":           "2026-01-31",
	"time":           "13:45",
	"month":          "2026-01",
	"week":           "2026-W05",
	"datetime-local": "2026-01-31T13:45",
}

// Run types, and reads the field back.
func (s *TypeStep) Run(ctx context.Context, b *batch) (StepResult, error) {
	var result StepResult
	var err error
	if s.Target == "" {
		result, err = b.typeAtFocus(ctx, *s.Text)
	} else {
		err = b.onTarget(ctx, s.target(), func(target snapshot.Element) (err error) {
			result, err = s.typeInto(ctx, b, target)
			return err
		})
	}
	if err != nil || !s.Submit {
		return result, err
	}

	b.watchTypedField(ctx)
	result.Text += ", then Enter"
	return result, b.Tab().Press(ctx, key("Enter"))
}

func (s *TypeStep) typeInto(ctx context.Context, b *batch, target snapshot.Element) (StepResult, error) {
	e, before, err := b.prepareField(ctx, target, *s.Text)
	if err != nil {
		return StepResult{}, err
	}

	var remark string
	secret := before.Secret
	switch before.Editor {
	case codeEditor:
		remark, err = b.fillCodeEditor(ctx, e, before, s)
	case terminalEditor:
		remark, err = b.fillTerminal(ctx, e, *s.Text)
	case partsEditor:
		if s.Append {
			return StepResult{}, invalid("%s is made of parts, and takes its whole value; leave out append", e)
		}
		remark, err = b.fillParts(ctx, e, *s.Text)
	case sliderEditor:
		remark, err = b.slide(ctx, e, *s.Text)
	default:
		var after field
		after, remark, err = b.fill(ctx, e, before, s)
		secret = secret || after.Secret // a card number shows itself only when it is whole
	}
	b.noteTyped(e)

	result := done("type", target, remark)
	result.secret = secret
	return result, final(err)
}

// textControl finds what takes the text that is typed at a target, in the target's own frame if it is one.
func (b *batch) textControl(ctx context.Context, target snapshot.Element) (snapshot.Element, field, error) {
	e, f, err := b.control(ctx, target, "text")
	if err != nil || f.Frame == "" {
		return e, f, err
	}

	inner := e.Document.Child(f.Frame)
	if inner == nil {
		return e, f, obstacle{error: fault.New(fault.NotActionable, "%s has not loaded", target)}
	}
	body, err := jsBody(ctx, b.Observer, inner)
	if err != nil {
		return e, f, err
	}
	target.Document = inner
	return b.textControl(ctx, withRef(target, body.Ref))
}

// prepareField makes every check that can refuse a text before the field is touched.
func (b *batch) prepareField(
	ctx context.Context,
	target snapshot.Element,
	text string,
) (snapshot.Element, field, error) {
	e, f, err := b.textControl(ctx, target)
	switch {
	case err != nil:
		return e, f, err
	case e.Ref == 0:
		const advice = "%s does not take text; use click, select or check on it, or name the field itself"
		return e, f, fault.New(fault.NotActionable, advice, target)
	case f.Readonly:
		return e, f, b.obstacleOf(ctx, e.Document, e, verdict{Problem: "readonly"})
	case f.Secret:
		b.Observer.NoteSecret(text)
	}

	if err := b.checkFormat(ctx, e, f, text); err != nil {
		return e, f, err
	}
	// A field may lie under its own placeholder or decoration, so one that has the focus needs no clear view.
	if !f.HasFocus {
		_, err = b.aim(ctx, e, intent{enabled: true})
	}
	return e, f, err
}

func (b *batch) checkFormat(ctx context.Context, e snapshot.Element, f field, text string) error {
	format, isStrict := formats[f.Type]
	if !isStrict {
		return nil
	}
	accepted, err := ask(ctx, b, e, jsAccepts, textFor{Ref: e.Ref, Text: text})
	if err != nil || accepted {
		return err
	}
	const advice = "%s takes a value like %s, not %s; it still holds %s"
	return fault.New(fault.NotActionable, advice, e, format, quoteLabel(text), b.shown(f))
}

// fill enters the text and reads it back. If the page would not have it, the old value is put back.
func (b *batch) fill(ctx context.Context, e snapshot.Element, before field, s *TypeStep) (field, string, error) {
	wanted := *s.Text
	if s.Append {
		wanted = before.Value + wanted
	}
	echoesBefore, err := b.timesShown(ctx, e, *s.Text)
	if err != nil {
		return before, "", err
	}
	if err := b.enter(ctx, e, before, *s.Text, s.Append); err != nil {
		return before, "", err
	}

	holdsWanted := func(f field) bool {
		return f.Value == wanted || f.Rich && scrub.Flatten(f.Value) == scrub.Flatten(wanted)
	}
	after, read, err := b.readUntil(ctx, e, holdsWanted)
	switch {
	case err != nil:
		return after, "", err
	case !read:
		return after, ": the field then left the page, so its value could not be read back", nil
	case holdsWanted(after):
		return after, "", nil
	}

	if remark := b.describeOtherValue(before, after, wanted); remark != "" {
		return after, remark, nil
	}
	echoes, err := b.timesShown(ctx, e, *s.Text)
	if err != nil {
		return after, "", err
	}
	if after.Value == "" && echoes > echoesBefore {
		return after, ": the page took the text out of the field, and shows it elsewhere", nil
	}
	return after, "", b.putBack(ctx, e, before, after)
}

// describeOtherValue is the remark for a field that made something else of the text, or "" if it refused that.
func (b *batch) describeOtherValue(before, after field, wanted string) string {
	switch {
	case after.Value == "":
		return ""
	case !after.HasFocus && strings.HasPrefix(wanted, after.Value):
		return ": it holds " + b.shown(after) + ", and the page moved the focus on for the rest"
	case after.Value != before.Value:
		return ": it now holds " + b.shown(after) + ", not exactly what was typed"
	case withoutSeparators(after.Value) == withoutSeparators(wanted):
		return ": it holds " + b.shown(after) + ", as before"
	}
	return ""
}

// putBack restores a field that has refused a text, and gives the step's error.
func (b *batch) putBack(ctx context.Context, e snapshot.Element, before, now field) error {
	if now.Value != before.Value {
		if err := b.enter(ctx, e, before, before.Value, false); err != nil {
			return err
		}
		var err error
		now, _, err = b.readBack(ctx, e)
		if err != nil {
			return err
		}
	}
	return fault.New(fault.NotActionable, "%s refused the text, and holds %s", e, b.shown(now))
}

// withoutSeparators leaves out what a mask adds.
func withoutSeparators(text string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(" ()-./:,_", r) {
			return -1
		}
		return r
	}, strings.ToLower(text))
}

// timesShown counts the first word of a text in the page. If typing adds one, an empty field has not refused the text.
func (b *batch) timesShown(ctx context.Context, e snapshot.Element, text string) (int, error) {
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	// A field hands its text on at a separator. Without one, an echo is more likely a complaint.
	if len(words) == 0 || words[0] == text {
		return 0, nil
	}
	times, _, err := askAfter(ctx, b, e, jsTimesShown, wordRequest{Word: words[0]})
	return times, err
}
