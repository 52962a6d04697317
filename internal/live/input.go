package live

import (
	"context"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/browser"
	"sightline/internal/page/recording"
)

// lateLook is when, after a gesture, the page is asked once more for a picker that a script has opened.
const lateLook = 300 * time.Millisecond

// message is one thing that the person did. One of its fields is set.
type message struct {
	Gesture   *browser.Gesture `json:"gesture"`
	Dialog    *dialogAnswer    `json:"dialog"`
	Clipboard *clipboardAnswer `json:"clipboard"`
	// Stop ends the loading of the page.
	Stop bool `json:"stop"`

	// Option answers a select.
	Option *int `json:"option"`
	// Value answers a picker, or a list of suggestions.
	Value *string `json:"value"`
	// Refresh asks whether the options of the select have changed.
	Refresh bool `json:"refresh"`
	// LeaveField is Tab, pressed in the stand-in of a dropdown.
	LeaveField *tabKey `json:"leave_field"`
}

type dialogAnswer struct {
	Accept bool   `json:"accept"`
	Text   string `json:"text"`
}

type clipboardAnswer struct {
	// Content has texts by media type. With none given, the page gets what it copied itself.
	Content map[string]string `json:"content"`
}

type tabKey struct {
	Backward bool `json:"backward"`
}

// input passes what the person does to the page, in order, and has it recorded.
//
// Nothing that fails here is reported. It fails when the page navigates, closes, opens a dialog or is stuck,
// and the person sees each of those in the view.
type input struct {
	*view
	recorder recording.LiveRecorder
	// pressedIn is the document that got the last press of a button or a key, or nil.
	pressedIn *browser.Document
	offer     offer
}

func newInput(v *view) *input { return &input{view: v, recorder: v.session.LiveRecorder()} }

func (in *input) run(ctx context.Context) {
	messages := make(chan message)
	go in.receive(ctx, messages)

	var lookAgain <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-lookAgain:
			in.withPage(ctx, in.offerOpenedDropdown)
		case m := <-messages:
			in.handle(ctx, m)
			if m.Gesture != nil && !m.Gesture.OnlyMoves() {
				lookAgain = time.After(lateLook)
			}
		}
	}
}

// receive ends the view when the link breaks. It skips messages that it cannot read.
func (in *input) receive(ctx context.Context, messages chan<- message) {
	defer in.end()
	for {
		raw, err := in.link.Receive(ctx)
		if err != nil {
			return
		}
		var m message
		if json.Unmarshal(raw, &m, jsontext.AllowInvalidUTF8(true)) != nil {
			continue
		}
		select {
		case messages <- m:
		case <-ctx.Done():
			return
		}
	}
}

func (in *input) tab() *browser.Tab { return in.viewer.Load().Tab() }

func (in *input) handle(ctx context.Context, m message) {
	switch {
	case m.Dialog != nil:
		in.answerDialog(*m.Dialog)
	case m.Stop:
		in.tab().Stop()
	case m.Clipboard != nil:
		_ = in.viewer.Load().GiveClipboard(m.Clipboard.Content)
	case m.Gesture != nil:
		in.pass(ctx, *m.Gesture)
	case m.Option != nil:
		in.withPage(ctx, func(ctx context.Context) error { return in.chooseOption(ctx, *m.Option) })
	case m.Value != nil:
		in.withPage(ctx, func(ctx context.Context) error { return in.fillField(ctx, *m.Value) })
	case m.Refresh:
		in.withPage(ctx, in.refreshOffer)
	case m.LeaveField != nil:
		in.withPage(ctx, func(ctx context.Context) error { return in.leaveField(ctx, *m.LeaveField) })
	}
}

// withPage runs work that asks the page, unless a dialog has stopped that. Its context ends if the page leaves.
func (in *input) withPage(ctx context.Context, work func(context.Context) error) {
	tab := in.tab()
	if tab.Dialog() != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, pageTimeout)
	defer cancel()
	ctx, stop := tab.UntilLeaving(ctx)
	defer stop()
	_ = work(ctx)
}

func (in *input) answerDialog(answer dialogAnswer) {
	tab := in.tab()
	if dialog := tab.Dialog(); dialog != nil && answer.Accept {
		in.recorder.Accepted(*dialog, answer.Text)
	}
	tab.AnswerDialog(answer.Accept, answer.Text)
	in.answeredDialog.Store(true)
}

func (in *input) pass(ctx context.Context, g browser.Gesture) {
	viewer := in.viewer.Load()
	if viewer.Tab().Dialog() != nil {
		return
	}
	if g.Type != "mousemove" {
		in.gestured.Store(new(time.Now()))
	}

	isForPage := true
	in.withPage(ctx, func(ctx context.Context) error {
		kind, err := in.prepareDropdown(ctx, g)
		// A dropdown is recorded by what is chosen in it. Its key is held back, since that would open the browser's own.
		opensDropdown := kind == selectKind || kind == pickerKind
		isForPage = !opensDropdown || !opensByKey(g)
		isRecorded := isForPage && (!opensDropdown || g.Type != "mousedown")

		// What the person has typed must be known as a secret before the page can repeat it or leave.
		if g.Type == "mousedown" || g.Key == "Enter" {
			in.session.Observer().CollectSecrets(ctx, viewer.Tab())
		}
		if isRecorded {
			in.recorder.Before(ctx, g)
		}
		return err
	})

	// This has a time of its own, so that a page that was slow to answer the questions above still gets the gesture.
	if isForPage {
		in.withPage(ctx, func(ctx context.Context) error { return viewer.Forward(ctx, g) })
	}
	if g.OnlyMoves() {
		return
	}
	in.withPage(ctx, func(ctx context.Context) error {
		err := in.offerOpenedDropdown(ctx)
		in.recorder.After(ctx)
		return err
	})
}
