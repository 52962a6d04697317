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

// verdict is the part that every in-page check gives: what stands in the way, if anything does.
type verdict struct {
	snapshot.Receipt
	Problem string `json:"problem"`
	Cover   *struct {
		snapshot.Element
		Hook string `json:"hook"`
	} `json:"cover"`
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
		return obstacle{error: b.intercepted(ctx, e, b.Observer.Adopt(d, v.Cover.Element), v.Cover.Hook)}
	case v.Problem == "":
		return nil
	case v.Problem == "gone":
		return obstacle{error: fault.New(fault.StaleRef, "%s left the page; take a snapshot and use a ref from it", e)}
	}
	return obstacle{fault.New(fault.NotActionable, "%s %s", e, problems[v.Problem]), v.Problem == "moving"}
}

func (b *batch) intercepted(ctx context.Context, e, cover snapshot.Element, hook string) error {
	const maxLines = 20
	name, tree := cover.Label(), ""
	if hook != "" {
		name += " (" + scrub.Quote(scrub.Untrusted(hook, 60)) + ")"
	}
	if taken, err := b.Observer.Take(
		ctx,
		b.Tab(),
		snapshot.Options{Scope: &cover, Lines: 200},
	); err == nil &&
		len(taken.Lines) > 0 {
		// In a long cover, the controls are what can dismiss it.
		if len(taken.Lines) > maxLines {
			taken, _ = taken.Find("[ref=")
		}
		tree = ":\n  " + strings.Join(taken.Lines[:min(len(taken.Lines), maxLines)], "\n  ")
	}
	return fault.New(fault.Intercepted, "%s is covered by %s; dismiss that first%s", e, name, tree)
}

// ask runs an in-page function on an element. A document that has gone is an obstacle like any other.
func (b *batch) ask(
	ctx context.Context,
	e snapshot.Element,
	result snapshot.Result,
	function string,
	args snapshot.Args,
) error {
	if args == nil {
		args = snapshot.Args{}
	}
	args["ref"] = e.Ref
	err := b.Observer.Call(ctx, e.Document, result, function, args)
	if errors.Is(err, browser.ErrGone) {
		return obstacle{error: err}
	}
	return err
}

// askAfter is ask for a read-back. It reports false if the step has made the page leave, so that there is nothing to read.
func (b *batch) askAfter(
	ctx context.Context,
	e snapshot.Element,
	result snapshot.Result,
	function string,
	args snapshot.Args,
) (bool, error) {
	tab := e.Document.Tab()
	ctx, cancel := tab.UntilLeaving(ctx)
	defer cancel()
	err := b.ask(ctx, e, result, function, args)
	if errors.Is(err, browser.ErrGone) || tab.Closed() {
		return false, nil
	}
	return err == nil, err
}

type aimed struct {
	verdict
	Point    browser.Point `json:"point"`
	Box      browser.Box   `json:"box"`
	Scrolled bool          `json:"scrolled"`
}

// intent says what a step needs of its element.
type intent struct{ enabled, guard bool }

// aim brings an element into view, and returns a point of the tab's viewport at which the mouse reaches it.
func (b *batch) aim(ctx context.Context, e snapshot.Element, need intent) (browser.Point, error) {
	var err error
	// In a frame, the element can be in its own viewport and yet out of the tab's, or under a bar of the page around it.
	for _, force := range []bool{false, true} {
		var at aimed
		if err = b.ask(
			ctx,
			e,
			&at,
			"aim.aim",
			snapshot.Args{"enabled": need.enabled, "guard": need.guard, "force": force},
		); err != nil {
			return at.Point, err
		}
		b.paint = b.paint || at.Scrolled
		if err = b.obstacleOf(ctx, e.Document, e, at.verdict); err != nil {
			return at.Point, err
		}
		if at, err = b.outward(ctx, e, at); err == nil {
			if b.OnAim != nil {
				b.OnAim(at.Box)
			}
			return at.Point, nil
		}
		_ = b.ask(ctx, e, &verdict{}, "aim.release", nil)
	}
	return browser.Point{}, err
}

// outward maps a point from the element's frame to the tab, checking each frame on the way for a cover.
func (b *batch) outward(ctx context.Context, e snapshot.Element, at aimed) (aimed, error) {
	for d := e.Document; !d.IsTop(); d = d.Parent() {
		parent := d.Parent()
		if parent == nil {
			return at, obstacle{error: browser.ErrGone}
		}
		var through aimed
		if err := b.Observer.Call(
			ctx,
			parent,
			&through,
			"aim.throughFrame",
			snapshot.Args{"frame": d.FrameID(), "point": at.Point, "box": at.Box},
		); err != nil {
			return at, err
		}
		if err := b.obstacleOf(ctx, parent, e, through.verdict); err != nil {
			return at, err
		}
		at = through
	}
	return at, nil
}

// elementAt names what lies at a point of the viewport, in whichever frame.
func (b *batch) elementAt(ctx context.Context, point browser.Point) (e snapshot.Element, disabled bool, err error) {
	d, err := b.Tab().Document(ctx)
	for d != nil && err == nil {
		var placement browser.Placement
		var found struct {
			snapshot.Receipt
			Match    snapshot.Element `json:"match"`
			Frame    string           `json:"frame"`
			Disabled bool             `json:"disabled"`
		}
		if placement, _, err = d.Placement(ctx); err == nil {
			err = b.Observer.Call(ctx, d, &found, "aim.at", snapshot.Args{"point": placement.Inverse().Point(point)})
		}
		if err == nil && found.Match.Ref == 0 && d.IsTop() {
			size := b.Context.Device().Viewport
			return e, false, invalid(
				"the point %g,%g is outside the %dx%d viewport",
				point.X,
				point.Y,
				size.Width,
				size.Height,
			)
		} else if found.Match.Ref != 0 {
			e, disabled = b.Observer.Adopt(d, found.Match), found.Disabled
		}
		d = d.Child(found.Frame)
	}
	return e, disabled, err
}
