package drive

import (
	"context"

	"sightline/snapshot"
)

// focused is what has the keyboard's focus. Its Ref is zero if only the page has it.
type focused struct {
	Match     snapshot.Element `json:"match"`
	Frame     string           `json:"frame"`
	TakesText bool             `json:"takesText"`
}

var jsAtFocus = snapshot.Func[focused]("edit.atFocus")

// focusedElement looks through frames.
func (b *batch) focusedElement(ctx context.Context) (e snapshot.Element, takesText bool, err error) {
	document, err := b.Tab().Document(ctx)
	if err != nil {
		return e, false, err
	}

	for document != nil {
		found, err := jsAtFocus(ctx, b.Observer, document)
		if err != nil {
			return e, false, err
		}
		e = b.Observer.Adopt(document, found.Match)
		takesText = found.TakesText
		document = document.Child(found.Frame)
	}
	return e, takesText, nil
}

// typeAtFocus sends keys, and replaces nothing. Its reply names what had the focus.
func (b *batch) typeAtFocus(ctx context.Context, text string) (StepResult, error) {
	e, takesText, err := b.focusedElement(ctx)
	if err != nil {
		return StepResult{}, err
	}

	result := StepResult{Text: "type at the focus, which is on no field"}
	var before field
	if e.Ref != 0 {
		result.Text = "type at the focus, on " + e.Label()
		before, _, err = b.readBack(ctx, e)
		if err != nil {
			return result, err
		}
	}
	if before.Secret {
		b.Observer.NoteSecret(text)
		result.secret = true
		result.element = &e
	}

	b.unsettled = true
	switch {
	case before.Editor == codeEditor:
		_, err = ask(ctx, b, e, jsPaste, textFor{Ref: e.Ref, Text: text})
	case takesText && before.Editor != terminalEditor:
		err = typeKeys(ctx, b.Tab(), text)
	default:
		err = b.Tab().Type(ctx, lineEndsAsEnter.Replace(text))
	}
	canReadBack := takesText && before.Editor != terminalEditor && text != ""
	if err != nil || !canReadBack {
		return result, final(err)
	}

	after, read, err := b.readUntil(ctx, e, func(now field) bool { return now.Value != before.Value })
	if read && after.Value == before.Value {
		result.Text += ": its value is as before"
	}
	return result, final(err)
}
