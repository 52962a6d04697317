// Package state reaches a state of an app: an address, a size, a login and some steps.
package state

import (
	"context"
	"strings"
	"time"

	"sightline/internal/page/drive"
	"sightline/internal/session"
)

// State is written as in a check file.
type State struct {
	session.Options
	// Route is the query and the fragment with which a FilePath is opened.
	Route string `json:"-"`
	// Steps lead on from the page as it loads. One that is Optional may fail.
	Steps []drive.Step `json:"steps,omitzero"`
}

// RouteOf is an address's query and fragment.
func RouteOf(address string) string {
	if start := strings.IndexAny(address, "?#"); start >= 0 {
		return address[start:]
	}
	return ""
}

// Mode says how a fresh session is used.
type Mode struct {
	// WithholdWrites lets no write leave the browser. See browser.Context.WithholdWrites.
	WithholdWrites bool
	// OpeningTime, when set, bounds the wait for a session, apart from the work in it.
	OpeningTime time.Duration
}

// Work is done in a fresh session, which is closed when it returns.
type Work func(context.Context, *Visit) error

// Reach brings a fresh session to a state, and does some work there.
func Reach(ctx context.Context, sessions *session.Table, wanted State, mode Mode, work Work) error {
	return Open(ctx, sessions, wanted, mode, func(ctx context.Context, visit *Visit) error {
		if err := visit.Arrive(ctx); err != nil {
			return err
		}
		return work(ctx, visit)
	})
}

// Open is Reach for work that has something to do first, or that goes the way itself.
// The session has the state's size and login, and its page is still blank.
func Open(ctx context.Context, sessions *session.Table, wanted State, mode Mode, work Work) error {
	fresh, err := newSession(ctx, sessions, wanted.Options, mode.OpeningTime)
	if err != nil {
		return err
	}
	defer sessions.Remove(fresh)

	return fresh.Do(ctx, func(ctx context.Context, turn *session.Turn) error {
		if mode.WithholdWrites {
			if err := turn.Context().WithholdWrites(ctx); err != nil {
				return err
			}
		}
		return work(ctx, In(turn, wanted))
	})
}

func newSession(
	ctx context.Context,
	sessions *session.Table,
	options session.Options,
	limit time.Duration,
) (*session.Session, error) {
	if limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, limit)
		defer cancel()
	}
	return sessions.Scratch(ctx, options)
}
