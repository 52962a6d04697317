package session

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"sightline/internal/base/fault"
)

const (
	// How long a full service holds a request, in case a session closes.
	queueTime = 2 * time.Second
	// More waiters than this for each slot could not all be served in that time.
	waitersPerSlot = 8
)

// slots bounds the sessions that hold a part of the browser. Waiters are served in order.
type slots struct {
	held      chan struct{}
	waiting   atomic.Int64
	closeOnce sync.Once
}

func newSlots(most int) *slots { return &slots{held: make(chan struct{}, most)} }

func (s *slots) take(ctx context.Context) error {
	defer s.waiting.Add(-1)
	if s.waiting.Add(1) <= int64(waitersPerSlot*cap(s.held)) {
		select {
		case s.held <- struct{}{}:
			return nil
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(queueTime):
		}
	}
	return fault.New(
		fault.Busy,
		"all %d sessions are in use; close one, try again shortly, or raise --max-sessions",
		cap(s.held),
	)
}

func (s *slots) give() { <-s.held }

// close waits until every slot has been given up, and keeps them all.
func (s *slots) close() {
	s.closeOnce.Do(func() {
		for range cap(s.held) {
			s.held <- struct{}{}
		}
	})
}
