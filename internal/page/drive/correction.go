package drive

import (
	"context"
	"fmt"
	"time"

	"sightline/internal/inpage"
	"sightline/snapshot"
)

// A page may correct what was typed only when the field loses the focus, as by clamping a number. That comes with a
// later step, which may send the form and leave the page at once. So the page is asked before that step, and answers
// during it.

// editingEnd is how the editing of a field has ended, if it has.
type editingEnd struct {
	Left      bool `json:"left"`
	Corrected bool `json:"corrected"`
	// Typed and Holds are the values before and after a correction. Both are empty for a secret.
	Typed string `json:"typed"`
	Holds string `json:"holds"`
}

var (
	jsEditingEnd  = inpage.Func1[int, editingEnd]("correction.ending")
	jsStopWaiting = inpage.Func[inpage.Nothing]("correction.stopWaiting")
)

// correctionWatch is a question about a field that the page has yet to answer.
type correctionWatch struct {
	field  snapshot.Element
	cancel context.CancelFunc
	// answered is closed once end and err are set.
	answered chan struct{}
	end      editingEnd
	err      error
}

// noteTyped marks the field that a step has just typed in.
func (b *batch) noteTyped(field snapshot.Element) { b.typedField = &field }

// watchTypedField asks about the field that was last typed in, if that may still be corrected.
// Call it before input that may end the editing.
func (b *batch) watchTypedField(ctx context.Context) {
	field := b.typedField
	b.typedField = nil
	if field == nil || field.Document.Gone() {
		return
	}

	ctx, cancel := context.WithCancel(ctx)
	watch := &correctionWatch{field: *field, cancel: cancel, answered: make(chan struct{})}
	b.watches = append(b.watches, watch)
	go func() {
		defer close(watch.answered)
		watch.end, watch.err = jsEditingEnd(ctx, field.Document, field.Ref)
	}()
}

// endWatches ends the watches of a step, and keeps what they saw for the reply.
func (b *batch) endWatches(ctx context.Context) {
	for _, watch := range b.watches {
		watch.finish(ctx)
		hasFocus := watch.err == nil && !watch.end.Left
		switch {
		case watch.end.Corrected:
			b.corrections = append(b.corrections, watch.describe())
		case hasFocus && b.typedField == nil:
			b.typedField = &watch.field
		case watch.err != nil && !watch.wasCutOff():
			b.incomplete.Add("could not tell whether %s kept what was typed", watch.field.Label())
		}
	}
	b.watches = nil
}

// finish has the page answer now, and returns when the question has ended.
func (w *correctionWatch) finish(ctx context.Context) {
	const answerTime = 2 * time.Second
	ctx, cancel := context.WithTimeout(ctx, answerTime)
	defer cancel()
	ctx, stop := w.field.Document.Tab().UntilLeaving(ctx)
	defer stop()

	// The question may not have reached the page yet, and so the request to answer it is repeated.
	for !w.isAnswered() {
		if _, err := jsStopWaiting(ctx, w.field.Document); err != nil {
			// An answer that the page sent before it left is only a moment away.
			w.awaitAnswer(context.WithoutCancel(ctx), 50*time.Millisecond)
			break
		}
		w.awaitAnswer(ctx, pollInterval)
	}
	w.cancel()
	<-w.answered
}

func (w *correctionWatch) isAnswered() bool {
	select {
	case <-w.answered:
		return true
	default:
		return false
	}
}

func (w *correctionWatch) awaitAnswer(ctx context.Context, limit time.Duration) {
	timer := time.NewTimer(limit)
	defer timer.Stop()
	select {
	case <-w.answered:
	case <-timer.C:
	case <-ctx.Done():
	}
}

// wasCutOff reports a page that has left, or shows a dialog, before its field lost the focus.
func (w *correctionWatch) wasCutOff() bool {
	tab := w.field.Document.Tab()
	return w.field.Document.Gone() || tab.Closed() || tab.Location().Leaving || tab.Dialog() != nil
}

func (w *correctionWatch) describe() string {
	if w.end.Typed == w.end.Holds {
		return "the page changed what was typed in " + w.field.Label()
	}
	return fmt.Sprintf(
		"%s holds %s, not the %s that was typed: the page corrected it",
		w.field.Label(),
		quote(w.end.Holds, 200),
		quote(w.end.Typed, 200),
	)
}
