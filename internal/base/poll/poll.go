// Package poll asks again and again, for what sends no event. To wait for a page, use page/settle.
package poll

import (
	"context"
	"time"
)

// Sleep waits for a time, or returns the cause of the context's end if that comes first.
func Sleep(ctx context.Context, duration time.Duration) error {
	timer := time.NewTimer(duration)
	defer timer.Stop()
	select {
	case <-timer.C:
		return context.Cause(ctx)
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Until calls done at once, and then after each interval, until it reports true or fails, or the context ends.
func Until(ctx context.Context, interval time.Duration, done func() (bool, error)) error {
	for {
		if isDone, err := done(); isDone || err != nil {
			return err
		}
		if err := Sleep(ctx, interval); err != nil {
			return err
		}
	}
}

// For is Until with a limit, whose passing is no error. It reports whether done was true in time.
// The last call begins after the limit, so a slow machine never gives up on an answer that is out of date.
func For(ctx context.Context, limit, interval time.Duration, done func() (bool, error)) (bool, error) {
	deadline := time.Now().Add(limit)
	for {
		isLast := !time.Now().Before(deadline)
		isDone, err := done()
		if err != nil {
			return false, err
		}
		if isDone || isLast {
			return isDone, nil
		}
		if err := Sleep(ctx, min(interval, time.Until(deadline))); err != nil {
			return false, err
		}
	}
}
