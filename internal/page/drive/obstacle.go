package drive

import (
	"context"
	"errors"
	"time"

	"sightline/internal/base/fault"
	"sightline/internal/base/poll"
	"sightline/snapshot"
)

const (
	// A step waits so long for an obstacle to go by itself, and so long while there is a sign that it will.
	obstacleTimeout     = 500 * time.Millisecond
	busyObstacleTimeout = 5 * time.Second
	obstacleInterval    = 25 * time.Millisecond
	// On a slow machine one try can outlast obstacleTimeout, and the page has then had no time to go on.
	minObstacleTries = 4
)

// obstacle is a failure that may pass, and that came before the step did anything. Only those are retried.
type obstacle struct {
	error
	// moving marks one that is known to be passing.
	moving bool
}

func (o obstacle) Unwrap() error { return o.error }

// onTarget finds a target and runs act on it, again and again while there is an obstacle and reason to wait.
func (b *batch) onTarget(ctx context.Context, target snapshot.Target, act func(snapshot.Element) error) error {
	lastChance := time.Now().Add(busyObstacleTimeout)
	stillSince, stillTries := time.Now(), 0
	for {
		began := time.Now()
		err := b.tryTarget(ctx, target, act, lastChance)
		blocked, mayPass := errors.AsType[obstacle](err)
		if !mayPass {
			return err
		}

		// Only a try that began after the page had been still for a while may be the last. One that began earlier
		// saw the page as it was then, however idle that is by now.
		stillTries++
		hasWaited := began.Sub(stillSince) > obstacleTimeout && stillTries >= minObstacleTries
		if began.After(lastChance) {
			return blocked.error
		}
		if blocked.moving || b.stillWorking(ctx, lastChance) {
			stillSince, stillTries = time.Now(), 0
		} else if hasWaited {
			return blocked.error
		}

		b.admitGuest()
		if poll.Sleep(ctx, obstacleInterval) != nil {
			return blocked.error
		}
	}
}

// tryTarget is one try. A target that cannot be found yet is an obstacle too.
func (b *batch) tryTarget(
	ctx context.Context,
	target snapshot.Target,
	act func(snapshot.Element) error,
	lastChance time.Time,
) error {
	element, err := b.Observer.Resolve(ctx, b.Tab(), target)
	if err == nil {
		return act(element)
	}
	isMissing := fault.Is(err, fault.NotFound) || errors.Is(err, snapshot.ErrIncomplete)
	if isMissing && b.Tab().Err() == nil {
		return obstacle{error: err}
	}

	// While a page draws itself anew, it may hold an element twice, or not at all.
	mayBeRedrawing := fault.Is(err, fault.Ambiguous) || fault.Is(err, fault.StaleRef)
	if mayBeRedrawing && b.stillWorking(ctx, lastChance) {
		return obstacle{error: err, moving: true}
	}
	return err
}
