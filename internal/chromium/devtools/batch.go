package devtools

import (
	"context"
	"fmt"

	"github.com/chromedp/cdproto/cdp"
)

// Batch sends commands to a session without waiting for each, and then tells whether all of them worked.
// It costs one round trip, however many there are. It is not safe for concurrent use.
type Batch struct {
	Session *Session
	replies []func(context.Context) error
}

// NewBatch returns an empty batch.
func NewBatch(s *Session) *Batch { return &Batch{Session: s} }

// Add sends a command now, and does not wait, so handlers may use it.
func Add[P, R any](b *Batch, command cdp.Command[P, R], params P) {
	AddChecked(b, command, params, func(err error) error { return err })
}

// AddChecked is Add for a command with refusals that are harmless, or that need explaining.
// check is given the command's error, if it has one, and returns the one that counts.
func AddChecked[P, R any](b *Batch, command cdp.Command[P, R], params P, check func(error) error) {
	reply := Begin(b.Session, command, params)
	b.replies = append(b.replies, func(ctx context.Context) error {
		if _, err := reply(ctx); err != nil {
			return named(command.Method, check(err))
		}
		return nil
	})
}

// AddThen is Add for a command whose result is of use. Wait calls use, if the command worked.
func AddThen[P, R any](b *Batch, command cdp.Command[P, R], params P, use func(R)) {
	reply := Begin(b.Session, command, params)
	b.replies = append(b.replies, func(ctx context.Context) error {
		result, err := reply(ctx)
		if err == nil {
			use(result)
		}
		return named(command.Method, err)
	})
}

// Fail makes Wait report a command that could not even be made.
func (b *Batch) Fail(err error) {
	b.replies = append(b.replies, func(context.Context) error { return err })
}

func named(method string, err error) error {
	if IsRefusal(err) {
		return fmt.Errorf("the browser refused %s: %w", method, err)
	}
	return err
}

// Wait returns when every command has been answered, with the first error.
func (b *Batch) Wait(ctx context.Context) error {
	var first error
	for _, reply := range b.replies {
		if err := reply(ctx); first == nil {
			first = err
		}
	}
	b.replies = nil
	return first
}
