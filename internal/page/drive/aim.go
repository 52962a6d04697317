package drive

import (
	"context"
	"errors"

	"sightline/browser"
	"sightline/snapshot"
)

// intent says what a step needs of its element.
type intent struct {
	enabled bool
	// guard is for a click, which clickGuarded must then make.
	guard bool
}

type aimRequest struct {
	Ref     int  `json:"ref"`
	Enabled bool `json:"enabled"`
	Guard   bool `json:"guard"`
	Force   bool `json:"force"`
}

// aimed is a point at which the mouse reaches an element, in the viewport of the document that gave it.
type aimed struct {
	verdict
	Point    browser.Point `json:"point"`
	Box      browser.Box   `json:"box"`
	Scrolled bool          `json:"scrolled"`
}

type placeInFrame struct {
	Frame string        `json:"frame"`
	Point browser.Point `json:"point"`
	Box   browser.Box   `json:"box"`
}

// hit is what lies at a point. Its Ref is zero if the point is outside the document.
type hit struct {
	Match    snapshot.Element `json:"match"`
	Frame    string           `json:"frame"`
	Disabled bool             `json:"disabled"`
}

var (
	jsAim          = snapshot.Func1[aimRequest, aimed]("aim.aim")
	jsThroughFrame = snapshot.Func1[placeInFrame, aimed]("aim.throughFrame")
	jsElementAt    = snapshot.Func1[browser.Point, hit]("aim.at")
)

// aim brings an element into view, and returns a point of the tab's viewport at which the mouse reaches it.
func (b *batch) aim(ctx context.Context, e snapshot.Element, need intent) (browser.Point, error) {
	request := aimRequest{Ref: e.Ref, Enabled: need.enabled, Guard: need.guard}
	at, err := b.aimInTab(ctx, e, request)

	// In a frame, it can be in its own viewport and yet out of the tab's, or under a bar of the page around it.
	if _, blocked := errors.AsType[obstacle](err); blocked && !e.Document.IsTop() {
		request.Force = true
		at, err = b.aimInTab(ctx, e, request)
	}
	if err != nil {
		return browser.Point{}, err
	}
	if b.OnAim != nil {
		b.OnAim(at.Box)
	}
	return at.Point, nil
}

func (b *batch) aimInTab(ctx context.Context, e snapshot.Element, request aimRequest) (aimed, error) {
	at, err := ask(ctx, b, e, jsAim, request)
	if err != nil {
		return at, err
	}
	b.paint = b.paint || at.Scrolled
	if err := b.obstacleOf(ctx, e.Document, e, at.verdict); err != nil {
		return at, err
	}

	at, err = b.outward(ctx, e, at)
	if err != nil && request.Guard {
		// No click will come, and a guard that stayed would swallow the next one.
		if _, _, stillGuarded := askAfter(ctx, b, e, jsReleaseGuard, guardRelease{}); stillGuarded != nil {
			return at, stillGuarded
		}
	}
	return at, err
}

// outward maps a point from the element's frame to the tab, checking each frame on the way for a cover.
func (b *batch) outward(ctx context.Context, e snapshot.Element, at aimed) (aimed, error) {
	for inner := e.Document; !inner.IsTop(); {
		outer := inner.Parent()
		if outer == nil {
			return at, obstacle{error: browser.ErrGone}
		}

		var err error
		at, err = jsThroughFrame(
			ctx,
			b.Observer,
			outer,
			placeInFrame{Frame: inner.FrameID(), Point: at.Point, Box: at.Box},
		)
		if err != nil {
			return at, err
		}
		if err := b.obstacleOf(ctx, outer, e, at.verdict); err != nil {
			return at, err
		}
		inner = outer
	}
	return at, nil
}

// elementAt names what lies at a point of the viewport, in whichever frame.
func (b *batch) elementAt(ctx context.Context, point browser.Point) (e snapshot.Element, disabled bool, err error) {
	document, err := b.Tab().Document(ctx)
	if err != nil {
		return e, false, err
	}

	for document != nil {
		placement, _, err := document.Placement(ctx)
		if err != nil {
			return e, false, err
		}
		found, err := jsElementAt(ctx, b.Observer, document, placement.Inverse().Point(point))
		if err != nil {
			return e, false, err
		}
		if found.Match.Ref == 0 {
			break
		}
		e = b.Observer.Adopt(document, found.Match)
		disabled = found.Disabled
		document = document.Child(found.Frame)
	}

	if e.Ref == 0 {
		size := b.Context.Device().Viewport
		return e, false, invalid(
			"the point %g,%g is outside the %dx%d viewport",
			point.X,
			point.Y,
			size.Width,
			size.Height,
		)
	}
	return e, disabled, nil
}
