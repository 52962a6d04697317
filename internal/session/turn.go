package session

import (
	"context"
	"errors"

	"sightline/internal/base/fault"
	"sightline/internal/base/incomplete"
	"sightline/internal/base/scrub"
	"sightline/internal/page/audit"
	"sightline/internal/page/compare"
	"sightline/internal/page/drive"
	"sightline/pick"
)

// Turn is a session while one call has it to itself. It must not be kept after the Work that was given it returns.
type Turn struct {
	*Session
	Driver  *drive.Driver
	Picker  *pick.Picker
	Auditor *audit.Auditor
	Memory  *compare.Memory
	// Asked is the whole address that Load last sent the tab to. The tab may have been sent on from there.
	Asked string
}

// Work is what a call does in its turn. Its context ends if the session closes.
type Work func(context.Context, *Turn) error

// Do runs work when no other call is using the session.
func (s *Session) Do(ctx context.Context, work Work) error {
	return s.enter(ctx, nil, work)
}

// Look is Do for work that changes nothing in the page. It may also run while another call only waits.
func (s *Session) Look(ctx context.Context, work Work) error {
	return s.enter(ctx, s.guests, work)
}

// FinishWrites waits a few seconds for the answers to what the last input has sent, which closing would cancel.
// It names the requests that get none. It needs no turn.
func (s *Session) FinishWrites(ctx context.Context) (incomplete.List, error) {
	return s.driver.FinishWrites(ctx)
}

// enter waits for the turn or, unless asGuest is nil, for the call that has the turn to lend it.
func (s *Session) enter(ctx context.Context, asGuest chan<- func(), work Work) error {
	scrub.Involve(ctx, s.Secrets())
	doneUsing := s.use()
	defer doneUsing()

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stopWatching := context.AfterFunc(s.life, func() { cancel(context.Cause(s.life)) })
	defer stopWatching()

	left := make(chan struct{})
	defer close(left)
	waitUntilLeft := func() { <-left }

	select {
	case s.taken <- struct{}{}:
		defer func() { <-s.taken }()
		s.driver.Guests = s.guests
		defer func() { s.driver.Guests = nil }()
	case asGuest <- waitUntilLeft:
	case <-ctx.Done():
		return whyNoTurn(ctx)
	}
	return s.run(ctx, work)
}

func whyNoTurn(ctx context.Context) error {
	cause := context.Cause(ctx)
	if errors.Is(cause, context.DeadlineExceeded) {
		return fault.New(
			fault.Timeout,
			"another call had the session all that time, and this one did not run; try again, or close the session",
		)
	}
	return cause
}

func (s *Session) run(ctx context.Context, work Work) error {
	if err := s.Err(); err != nil {
		return err
	}
	defer s.table.pool.RestockWhenIdle()

	turn := &Turn{Session: s, Driver: s.driver, Picker: s.picker, Auditor: s.auditor, Memory: &s.memory}
	err := work(ctx, turn)
	if err != nil && s.life.Err() != nil {
		return context.Cause(s.life)
	}

	// The work may have taken a crash for a closed tab, or for a page that did not change.
	lost := s.Context().Err()
	if fault.Is(lost, fault.Crashed) && !fault.Is(err, fault.Crashed) {
		return lost
	}
	return err
}
