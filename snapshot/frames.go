package snapshot

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/incomplete"
	"sightline/internal/base/poll"
	"sightline/internal/base/scrub"
)

const (
	// A frame that takes longer is reported as unread, so that one stuck advertisement cannot hide the page.
	frameTimeout = 3 * time.Second
	// A frame is between two documents only for a moment.
	frameSwapTimeout = 300 * time.Millisecond
	retryInterval    = 5 * time.Millisecond
)

// ErrIncomplete is in the error of a question that has no answer, because a part of the page could not be read.
var ErrIncomplete = errors.New("a part of the page could not be read")

var errNoDocument = errors.New("it has not loaded")

// incompleteError is both a fault with a message and an ErrIncomplete.
type incompleteError struct{ fault *fault.Error }

func (e incompleteError) Error() string   { return e.fault.Error() }
func (e incompleteError) Unwrap() []error { return []error{e.fault, ErrIncomplete} }

func errIncomplete(question string, missing incomplete.List) error {
	return incompleteError{fault.New(fault.Timeout, "cannot tell %s: %s", question, strings.Join(missing, "; "))}
}

// OnTop runs look on the tab's top document, and again if a navigation replaces that meanwhile.
func OnTop[T any](ctx context.Context, tab *browser.Tab, look func(*browser.Document) (T, error)) (T, error) {
	for {
		d, err := tab.Document(ctx)
		if err != nil {
			var none T
			return none, err
		}
		result, err := look(d)
		if !errors.Is(err, browser.ErrGone) || ctx.Err() != nil {
			return result, err
		}
		if err := poll.Sleep(ctx, retryInterval); err != nil {
			return result, err
		}
	}
}

// frame is an iframe that a document shows.
type frame struct {
	// ID is empty if the browser has not said which frame the element holds.
	ID string `json:"id"`
	// Label is its title or its address.
	Label string `json:"label"`
	// Deferred is true for a frame that loads only once the page is scrolled near it. It is known to show nothing.
	Deferred bool `json:"deferred"`
}

// inFrame runs look on a frame's document, and reports whether it did. A failure adds a sentence to missing.
func inFrame[T any](
	ctx context.Context,
	parent *browser.Document,
	f frame,
	missing *incomplete.List,
	look func(context.Context, *browser.Document) (T, error),
) (T, bool) {
	var result T
	if f.Deferred {
		return result, false
	}
	ctx, cancel := context.WithTimeout(ctx, frameTimeout)
	defer cancel()

	var failure error
	_, err := poll.For(ctx, frameSwapTimeout, retryInterval, func() (bool, error) {
		child := parent.Child(f.ID)
		if child == nil {
			failure = errNoDocument
			return f.ID == "", nil
		}
		result, failure = look(ctx, child)
		return !errors.Is(failure, browser.ErrGone), nil
	})
	if failure == nil && err == nil {
		return result, true
	}

	reason := fmt.Sprint(failure)
	if ctx.Err() != nil {
		reason = "it did not answer in time"
	}
	label := scrub.Quote(scrub.Line(f.Label, 100))
	missing.Add("the frame %s could not be read: %s", label, scrub.Line(reason, 200))
	return result, false
}
