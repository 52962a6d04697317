package shot

import (
	"context"
	"errors"
	"time"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/inpage"
)

// frameTimeout bounds the work in one frame, so that one stuck advertisement cannot hold up the picture.
const frameTimeout = 5 * time.Second

// restyling is what a caller wants changed in a document for its picture.
type restyling struct {
	CSS         string `json:"css"`
	HideConsent bool   `json:"hideConsent"`
	// Hidden are refs.
	Hidden []int `json:"hidden"`
}

func (r restyling) isEmpty() bool { return r.CSS == "" && !r.HideConsent && len(r.Hidden) == 0 }

var (
	jsRestyle       = inpage.Func1[restyling, inpage.Nothing]("steady.restyle")
	jsHoldSteady    = inpage.Func[inpage.Nothing]("steady.hold")
	jsReleaseSteady = inpage.Func[inpage.Nothing]("steady.release")
)

// holdStill adds the caller's styles, hides what is to be hidden and stops what moves, in every frame.
func (c *camera) holdStill(ctx context.Context) error {
	toHide := newTargetSet("hidden target", c.Hide)
	hidden, err := toHide.match(ctx, c.observer, c.top.Tab())
	if err != nil {
		return err
	}
	c.hidden = hidden
	c.notes = append(c.notes, toHide.notes()...)

	for _, d := range c.top.Tab().Documents() {
		changes := restyling{CSS: c.CSS, HideConsent: c.HideConsent, Hidden: refsIn(d, hidden)}
		if changes.isEmpty() && !c.Steady {
			continue
		}
		c.undoLater(d, jsReleaseSteady)
		err := inDocument(ctx, d, func(ctx context.Context) error { return c.holdDocument(ctx, d, changes) })
		if errors.Is(err, errFrameBusy) && len(changes.Hidden) == 0 {
			c.incomplete.Add("a frame did not answer, so it may still have been moving or loading")
			continue
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *camera) holdDocument(ctx context.Context, d *browser.Document, changes restyling) error {
	if !changes.isEmpty() {
		if _, err := jsRestyle(ctx, d, changes); err != nil {
			return err
		}
	}
	if c.Steady {
		return stopMotion(ctx, d)
	}
	return nil
}

// stopMotion may be repeated, for what has begun to move since.
func stopMotion(ctx context.Context, d *browser.Document) error {
	if _, err := jsHoldSteady(ctx, d); err != nil {
		return err
	}
	return freezeImages(ctx, d)
}

var errFrameBusy = fault.New(
	fault.Timeout,
	"a frame does not answer, so what is to be masked or hidden in it cannot be found, and no picture was taken",
)

// inDocument runs work. A frame that takes too long gives errFrameBusy, and one that has gone gives no error.
func inDocument(ctx context.Context, d *browser.Document, work func(context.Context) error) error {
	if d.IsTop() {
		return work(ctx)
	}
	bounded, cancel := context.WithTimeout(ctx, frameTimeout)
	defer cancel()

	err := work(bounded)
	switch {
	case err == nil, ctx.Err() != nil:
		return err
	case d.Gone(), errors.Is(err, browser.ErrGone):
		return nil
	case bounded.Err() != nil:
		return errFrameBusy
	}
	return err
}
