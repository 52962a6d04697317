package settle

import (
	"context"
	"errors"
	"fmt"
	"time"

	"sightline/browser"
	"sightline/internal/base/scrub"
	"sightline/internal/inpage"
)

// workQuery has its times in milliseconds since 1970.
type workQuery struct {
	Since int64 `json:"since"`
	Until int64 `json:"until"`
	Paint bool  `json:"paint"`
}

// loadingSign has no field if the page shows none.
type loadingSign struct {
	// Words are those of a text such as "Loading…".
	Words string `json:"words,omitzero"`
	// Marked is true for a busy region or a progress bar.
	Marked bool `json:"marked,omitzero"`
	// Empty is true for a page that shows nothing, while a script of it waits.
	Empty bool `json:"empty,omitzero"`
}

var (
	jsHasWork     = inpage.Func1[workQuery, bool]("settle.hasWork")
	jsLoadingSign = inpage.Func1[[]int, loadingSign]("loading.sign")
)

// scriptsBusy asks every document at once whether it has work pending.
func (w *waiter) scriptsBusy(ctx context.Context) (bool, error) {
	ctx, cancel := context.WithDeadline(ctx, w.scriptDeadline)
	defer cancel()

	query := workQuery{Since: w.ScriptsSince.UnixMilli(), Until: w.scriptDeadline.UnixMilli(), Paint: w.Paint}
	w.Paint = false
	for _, tab := range w.tabs() {
		if busy, err := tabHasWork(ctx, tab, query); busy || err != nil {
			return busy, err
		}
	}
	return false, nil
}

func tabHasWork(ctx context.Context, tab *browser.Tab, query workQuery) (bool, error) {
	ctx, cancel := tab.UntilLeaving(ctx)
	defer cancel()

	type answer struct {
		busy bool
		err  error
	}
	documents := tab.Documents()
	answers := make(chan answer, len(documents))
	for _, document := range documents {
		go func() {
			busy, err := jsHasWork(ctx, document, query)
			answers <- answer{busy: busy, err: err}
		}()
	}

	// A tab with no document is between two.
	busy := len(documents) == 0
	var failure error
	for range documents {
		got := <-answers
		switch {
		case got.err == nil:
			busy = busy || got.busy
		case errors.Is(got.err, browser.ErrGone), ctx.Err() != nil, tab.Err() != nil:
			busy = true // it is navigating, closing, or too busy to answer
		default:
			failure = got.err
		}
	}
	return busy, failure
}

// lookForSigns finds the first document that shows that it is loading.
func (w *waiter) lookForSigns(ctx context.Context) findings {
	ctx, cancel := context.WithTimeout(ctx, max(time.Until(w.deadline), answerTime))
	defer cancel()
	ctx, stop := w.tab.UntilLeaving(ctx)
	defer stop()

	for _, document := range w.tab.Documents() {
		sign, err := w.signIn(ctx, document)
		switch {
		case errors.Is(err, browser.ErrGone):
			return findings{sign: "a document that is being replaced, or a dialog"}
		case errors.Is(err, context.DeadlineExceeded):
			return findings{failure: fmt.Errorf("%s did not answer", scrub.URL(document.URL()))}
		case err != nil:
			return findings{failure: err}
		case sign != "":
			return findings{sign: sign}
		}
	}
	return findings{}
}

func (w *waiter) signIn(ctx context.Context, document *browser.Document) (string, error) {
	except := []int{}
	for _, element := range w.Except {
		if element.Document == document {
			except = append(except, element.Ref)
		}
	}

	sign, err := jsLoadingSign(ctx, document, except)
	if err != nil || sign == (loadingSign{}) {
		return "", err
	}
	if sign.Empty {
		return "nothing yet", nil
	}
	if !document.IsTop() {
		// A frame that is out of view may say what it likes.
		_, window, err := document.Placement(ctx)
		if err != nil {
			return "", err
		}
		size := w.tab.Context().Device().Viewport
		shown := window.Intersect(browser.Box{Width: float64(size.Width), Height: float64(size.Height)})
		if shown.Width <= 1 || shown.Height <= 1 {
			return "", nil
		}
	}
	if sign.Marked {
		return "a busy region or a progress bar", nil
	}
	return scrub.Quote(scrub.Line(sign.Words, 60)), nil
}
