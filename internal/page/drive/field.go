package drive

import (
	"context"
	"errors"

	"sightline/internal/base/scrub"
	"sightline/snapshot"
)

// field is the state of a control, as the page reports it before and after a step.
type field struct {
	verdict
	Ref       int      `json:"ref"`
	Tag       string   `json:"tag"`
	Role      string   `json:"role"`
	Type      string   `json:"type"`
	Value     string   `json:"value"`
	RawValues []string `json:"rawValues"`
	Text      string   `json:"text"`
	Secret    bool     `json:"secret"`
	// Checked is "true", "false", "mixed", or empty.
	Checked  string `json:"checked"`
	Disabled bool   `json:"disabled"`
	Readonly bool   `json:"readonly"`
	// Direct marks a picker, whose value is set and not typed.
	Direct bool `json:"direct"`
	Rich   bool `json:"rich"`
	// Editor names the way of typing that it needs, and is empty for the usual one.
	Editor string `json:"editor"`
	// Frame is set for a frame, whose own document has the control.
	Frame    string `json:"frame"`
	Multiple bool   `json:"multiple"`
	HasFocus bool   `json:"hasFocus"`
}

// The values of field.Editor.
const (
	codeEditor     = "code"
	terminalEditor = "terminal"
	partsEditor    = "parts"
	sliderEditor   = "slider"
)

// withRef is another element of the same document, which messages call as they do e.
func withRef(e snapshot.Element, ref int) snapshot.Element {
	e.Ref = ref
	return e
}

type controlRequest struct {
	Ref    int    `json:"ref"`
	Family string `json:"family"`
}

var (
	jsControl   = snapshot.Func1[controlRequest, field]("edit.control")
	jsReadField = snapshot.Func1[onElement, field]("edit.read")
)

// control finds the control of a family that a target stands for. Its Ref is zero if there is none.
func (b *batch) control(ctx context.Context, e snapshot.Element, family string) (snapshot.Element, field, error) {
	f, err := ask(ctx, b, e, jsControl, controlRequest{Ref: e.Ref, Family: family})
	if err != nil {
		return e, f, err
	}
	if f.Disabled {
		f.Problem = "disabled"
	}
	err = b.obstacleOf(ctx, e.Document, e, f.verdict)
	return withRef(e, f.Ref), f, err
}

// readBack reads a control after a step. If the step re-rendered it, the one that took its place is read.
// It reports false if there is nothing left to read.
func (b *batch) readBack(ctx context.Context, e snapshot.Element) (field, bool, error) {
	f, read, err := askAfter(ctx, b, e, jsReadField, onElement{Ref: e.Ref})
	return f, read && f.Problem == "", err
}

// readUntil reads a control back until it is as wanted, or the page has no more work pending that could make it so.
func (b *batch) readUntil(ctx context.Context, e snapshot.Element, wanted func(field) bool) (field, bool, error) {
	f, read, err := b.readBack(ctx, e)
	if read && !wanted(f) {
		b.settle(ctx)
		return b.readBack(ctx, e)
	}
	return f, read, err
}

// shown is a field's value as a reply may give it.
func (b *batch) shown(f field) string {
	if f.Secret && f.Value != "" {
		return scrub.Hidden
	}
	return b.quote(f.Value, 200)
}

// final strips what would make onTarget try again, from the error of a step that has already acted.
func final(err error) error {
	if blocked, ok := errors.AsType[obstacle](err); ok {
		return blocked.error
	}
	return err
}
