// Package fault holds the error codes of the public interface.
package fault

import (
	"context"
	"errors"
	"fmt"
	"net/http"
)

// Code names a kind of failure that a caller can act on.
type Code string

// The codes of the public interface.
const (
	Invalid           Code = "invalid"
	TooLarge          Code = "too_large"
	Unauthorized      Code = "unauthorized"
	Forbidden         Code = "forbidden"
	NotFound          Code = "not_found"
	StaleRef          Code = "stale_ref"
	StaleCapture      Code = "stale_capture"
	Ambiguous         Code = "ambiguous"
	Intercepted       Code = "intercepted"
	NotActionable     Code = "not_actionable"
	WaitTimeout       Code = "wait_timeout"
	ExpectationFailed Code = "expectation_failed"
	ScriptError       Code = "script_error"
	Conflict          Code = "conflict"
	LoadFailed        Code = "load_failed"
	Crashed           Code = "crashed"
	Timeout           Code = "timeout"
	Busy              Code = "busy"
	NoBrowser         Code = "no_browser"
	Unreachable       Code = "unreachable"
	StorageFailed     Code = "storage_failed"
	Internal          Code = "internal"
)

var outcomes = map[Code]struct{ status, exit int }{
	Invalid:           {http.StatusBadRequest, 2},
	TooLarge:          {http.StatusRequestEntityTooLarge, 2},
	Unauthorized:      {http.StatusUnauthorized, 2},
	Forbidden:         {http.StatusForbidden, 2},
	NotFound:          {http.StatusNotFound, 1},
	StaleRef:          {http.StatusConflict, 1},
	StaleCapture:      {http.StatusConflict, 1},
	Ambiguous:         {http.StatusConflict, 1},
	Intercepted:       {http.StatusConflict, 1},
	NotActionable:     {http.StatusConflict, 1},
	WaitTimeout:       {http.StatusConflict, 1},
	ExpectationFailed: {http.StatusConflict, 1},
	ScriptError:       {http.StatusConflict, 1},
	Conflict:          {http.StatusConflict, 1},
	LoadFailed:        {http.StatusBadGateway, 1},
	Crashed:           {http.StatusBadGateway, 1},
	Timeout:           {http.StatusGatewayTimeout, 1},
	Busy:              {http.StatusTooManyRequests, 3},
	NoBrowser:         {http.StatusServiceUnavailable, 3},
	Unreachable:       {http.StatusServiceUnavailable, 3},
	StorageFailed:     {http.StatusInsufficientStorage, 1},
	Internal:          {http.StatusInternalServerError, 1},
}

// Status is the HTTP status of the code.
func (c Code) Status() int { return outcomes[c.known()].status }

// Exit is the exit code of the CLI.
func (c Code) Exit() int { return outcomes[c.known()].exit }

func (c Code) known() Code {
	if _, ok := outcomes[c]; ok {
		return c
	}
	return Internal
}

// Error is a failure with a code. Its message names the cause and the next thing to do.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	Step    *int   `json:"step,omitzero" jsonschema:"The step that failed, from 0."`
	// Progress, when set, is what a batch did before it failed.
	Progress Progress `json:"-"`
}

// Progress is the result of the part of a call that did run.
type Progress interface{ Text() string }

// New makes an error with a formatted message.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Message }

// Text is the form that people and agents read.
func (e *Error) Text() string {
	text := fmt.Sprintf("error %s: %s", e.Code, e.Message)
	if e.Step != nil {
		text = fmt.Sprintf("error %s at step %d: %s", e.Code, *e.Step, e.Message)
	}
	if e.Progress != nil && e.Progress.Text() != "" {
		text += "\n" + e.Progress.Text()
	}
	return text
}

// AtStep returns a copy that names a step of a batch.
func (e *Error) AtStep(step int) *Error {
	return &Error{Code: e.Code, Message: e.Message, Step: &step}
}

// From gives any error a code.
func From(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return New(
			Timeout,
			"the page did not answer in time; if its script is stuck, navigate away or close the session",
		)
	case errors.Is(err, context.Canceled):
		return New(Conflict, "the call was cancelled before it finished")
	}
	return New(Internal, "%v", err)
}

// Is reports whether err has the code.
func Is(err error, code Code) bool { return err != nil && From(err).Code == code }
