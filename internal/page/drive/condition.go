package drive

import (
	"context"
	"time"

	"sightline/internal/base/poll"
	"sightline/internal/page/expect"
	"sightline/snapshot"
)

const (
	// A batch is one call, and must answer in time. A check may wait longer.
	maxBatchWaitMS = 15_000
	maxWaitMS      = 600_000

	minLookInterval = 15 * time.Millisecond
)

func validateTimeout(timeoutMS *int) error {
	if timeoutMS != nil && (*timeoutMS < 0 || *timeoutMS > maxWaitMS) {
		return invalid("timeout_ms must be from 0 to %d", maxWaitMS)
	}
	return nil
}

func durationOr(timeoutMS *int, usual time.Duration) time.Duration {
	if timeoutMS == nil {
		return usual
	}
	return time.Duration(*timeoutMS) * time.Millisecond
}

func conditionOf(locator Locator, fields expect.Fields) expect.Condition {
	condition := expect.Condition{Fields: fields, Exact: locator.Exact}
	if locator.Target != "" {
		condition.Target = new(locator.target())
	}
	return condition
}

// awaitCondition looks until a condition holds or its time is up, and then says what was still not so.
func (b *batch) awaitCondition(
	ctx context.Context,
	condition expect.Condition,
	limit time.Duration,
) (waitedMS int64, unmet string, err error) {
	start := time.Now()
	deadline := start.Add(limit)
	for {
		began := time.Now()
		unmet, err := expect.Unmet(ctx, b.expectationPage(), condition)
		if err != nil {
			return 0, "", err
		}
		if unmet == "" || time.Now().After(deadline) {
			return time.Since(start).Milliseconds(), unmet, nil
		}

		// A large page gets as much time for itself as the look took.
		interval := max(minLookInterval, time.Since(began))
		b.admitGuest()
		if err := poll.Sleep(ctx, min(interval, time.Until(deadline))); err != nil {
			return 0, "", err
		}
	}
}

func (b *batch) expectationPage() expect.Page {
	readField := func(ctx context.Context, e snapshot.Element) (*expect.Field, error) {
		f, read, err := b.readBack(ctx, e)
		if !read {
			return nil, err
		}
		return &expect.Field{Value: f.Value, OptionValues: f.RawValues, Checked: f.Checked, Secret: f.Secret}, nil
	}
	return expect.Page{Tab: b.Tab(), Observer: b.Observer, Finder: b.Finder(), ActedAt: b.acted, ReadField: readField}
}
