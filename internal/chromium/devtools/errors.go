package devtools

import (
	"errors"

	"github.com/chromedp/cdproto"

	"sightline/internal/base/fault"
)

var (
	// ErrBrowserStuck ends a connection whose browser takes no commands, or answers none.
	ErrBrowserStuck = fault.New(
		fault.Crashed,
		"the browser stopped answering and was given up, and this session was lost with it; open a new session",
	)
	// ErrBrowserLost ends a connection that the browser has closed.
	ErrBrowserLost = fault.New(fault.Crashed, "the browser ended and this session was lost with it; open a new session")
	// ErrDetached is the error of a command to a tab, frame or worker that has gone.
	ErrDetached = errors.New("the target is gone")
)

// These are JSON-RPC's codes, and the one that Chromium adds for a session that it no longer knows.
const (
	methodNotFound  = -32601
	invalidParams   = -32602
	sessionNotFound = -32001
)

// IsRefusal reports that the browser answered a command with an error.
func IsRefusal(err error) bool {
	_, refused := errors.AsType[*cdproto.Error](err)
	return refused
}

// IsUnknownCommand reports a refusal of a command that the browser, or that kind of target, does not have.
func IsUnknownCommand(err error) bool { return hasCode(err, methodNotFound) }

// IsInvalidParams reports a refusal of a command's values.
func IsInvalidParams(err error) bool { return hasCode(err, invalidParams) }

// IsDetached reports that a command's target has gone.
func IsDetached(err error) bool { return errors.Is(err, ErrDetached) || hasCode(err, sessionNotFound) }

func hasCode(err error, code int64) bool {
	refusal, refused := errors.AsType[*cdproto.Error](err)
	return refused && refusal.Code == code
}
