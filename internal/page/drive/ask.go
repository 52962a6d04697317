package drive

import (
	"context"
	"errors"
	"strings"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/snapshot"
)

// pageFunc is an in-page function that snapshot.Func1 has declared.
type pageFunc[Request, Result any] = func(context.Context, *snapshot.Observer, *browser.Document, Request) (Result, error)

// onElement is the request of a function that needs only an element.
type onElement struct {
	Ref int `json:"ref"`
}

// ask runs an in-page function in an element's document. A document that has gone is an obstacle like any other.
func ask[Request, Result any](
	ctx context.Context,
	b *batch,
	e snapshot.Element,
	function pageFunc[Request, Result],
	request Request,
) (Result, error) {
	result, err := function(ctx, b.Observer, e.Document, request)
	if errors.Is(err, browser.ErrGone) {
		return result, obstacle{error: err}
	}
	return result, err
}

// askAfter is ask for a read-back. It reports false if there is no result: with an error, or because the step has
// made the page leave, so that there is nothing to read.
func askAfter[Request, Result any](
	ctx context.Context,
	b *batch,
	e snapshot.Element,
	function pageFunc[Request, Result],
	request Request,
) (result Result, read bool, err error) {
	tab := e.Document.Tab()
	ctx, cancel := tab.UntilLeaving(ctx)
	defer cancel()

	result, err = function(ctx, b.Observer, e.Document, request)
	if errors.Is(err, browser.ErrGone) || tab.Closed() {
		return result, false, nil
	}
	return result, err == nil, err
}

// verdict is the part that every in-page check gives: what stands in the way, if anything does.
type verdict struct {
	// Problem is "gone", "covered", or a key of problems.
	Problem string `json:"problem"`
	Cover   *cover `json:"cover"`
	// Passing marks a cover that is in the middle of an animation.
	Passing bool `json:"passing"`
}

// cover is what lies over an element.
type cover struct {
	snapshot.Element
	// Hook is its id or first class, as a selector.
	Hook string `json:"hook"`
}

var problems = map[string]string{
	"hidden":      "is not visible; open or reveal what holds it first",
	"disabled":    "is disabled; something else on the page must enable it first",
	"readonly":    "is read-only, so its value was left alone",
	"moving":      "does not stop moving",
	"outside":     "lies outside the viewport, and no scrolling brings it in",
	"inert":       "is in an inert part of the page; close what has taken the page over",
	"inherited":   "is painted over the modal, but does not take the mouse: it has inherited pointer-events: none from the page behind",
	"unclickable": "does not take the mouse (pointer-events: none, or clipped by what holds it)",
}

// obstacleOf turns a verdict on an element, made in document d, into an error.
func (b *batch) obstacleOf(ctx context.Context, d *browser.Document, e snapshot.Element, v verdict) error {
	switch {
	case v.Cover != nil:
		return obstacle{error: b.intercepted(ctx, d, e, *v.Cover), moving: v.Passing}
	case v.Problem == "":
		return nil
	case v.Problem == "hidden" && e.HoverOn != "":
		return obstacle{error: fault.New(fault.NotActionable, "%s shows only on hover; hover %s first", e, e.HoverOn)}
	case v.Problem == "gone":
		return obstacle{error: fault.New(fault.StaleRef, "%s left the page; take a snapshot and use a ref from it", e)}
	}
	return obstacle{
		error:  fault.New(fault.NotActionable, "%s %s", e, problems[v.Problem]),
		moving: v.Problem == "moving",
	}
}

func (b *batch) intercepted(ctx context.Context, d *browser.Document, e snapshot.Element, c cover) error {
	covering := b.Observer.Adopt(d, c.Element)
	name := covering.Label()
	if c.Hook != "" {
		name += " (" + scrub.Quote(scrub.Untrusted(c.Hook, 60)) + ")"
	}

	var contents string
	if lines := b.linesOfCover(ctx, covering); len(lines) > 0 {
		contents = ":\n  " + strings.Join(lines, "\n  ")
	}
	return fault.New(fault.Intercepted, "%s is covered by %s; dismiss that first%s", e, name, contents)
}

// linesOfCover is a short snapshot of it. It is only a help, and so is empty if it cannot be taken.
func (b *batch) linesOfCover(ctx context.Context, covering snapshot.Element) []string {
	const maxLines = 20
	taken, err := b.Observer.Take(ctx, b.Tab(), snapshot.Options{Scope: &covering, Lines: 200})
	if err != nil {
		return nil
	}
	// In a long cover, the controls are what can dismiss it.
	if len(taken.Lines) > maxLines {
		taken, _ = taken.Find("[ref=")
	}
	return taken.Lines[:min(len(taken.Lines), maxLines)]
}
