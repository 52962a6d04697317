package shot

import (
	"context"
	"errors"
	"slices"
	"time"

	"sightline/browser"
	"sightline/internal/inpage"
)

// restoreGrace is how long the page may still be put back after the caller has given up.
const restoreGrace = 3 * time.Second

// undo takes back one change to a document.
type undo func(context.Context) error

// undoLater notes the in-page function that takes a change back. Call it before the change, which may be cut short.
func (c *camera) undoLater(d *browser.Document, function func(context.Context, inpage.Scope) (inpage.Nothing, error)) {
	c.undoing = append(c.undoing, func(ctx context.Context) error {
		if d.Gone() {
			return nil
		}
		if !d.IsTop() {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, frameTimeout)
			defer cancel()
		}
		_, err := function(ctx, d)
		if errors.Is(err, browser.ErrGone) {
			return nil
		}
		return err
	})
}

// restoreTo takes changes back, the newest first, until only so many are left.
func (c *camera) restoreTo(ctx context.Context, left int) error {
	ctx, cancel := outlast(ctx, restoreGrace)
	defer cancel()

	var errs []error
	for _, takeBack := range slices.Backward(c.undoing[left:]) {
		errs = append(errs, takeBack(ctx))
	}
	c.undoing = c.undoing[:left]
	return errors.Join(errs...)
}

// outlast gives a context that ends some time after its parent does.
func outlast(parent context.Context, by time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(parent))
	stop := context.AfterFunc(parent, func() { time.AfterFunc(by, cancel) })
	return ctx, func() {
		stop()
		cancel()
	}
}
