package drive

import (
	"context"
	"strings"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/snapshot"
)

const typeAction = "type"

func init() {
	register(Kind{
		Name:       typeAction,
		Summary:    "Replace the value of a field or an editor",
		Fields:     strings.Fields("target text within append submit"),
		Needed:     2,
		Arguments:  "target text",
		EntersText: true,
		run:        (*batch).typeText,
	})
}

type typeFields struct {
	Append bool `json:"append,omitzero" jsonschema:"Add to the field's value instead of replacing it."`
	Submit bool `json:"submit,omitzero" jsonschema:"Press Enter after typing."`
}

var formats = map[string]string{
	"number": "a number such as 12.5", "range": "a number", "color": "#rrggbb", "date": "2026-01-31", "time": "13:45",
	"month": "2026-01", "week": "2026-W05", "datetime-local": "2026-01-31T13:45",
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
