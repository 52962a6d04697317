package browser

import "sightline/internal/base/fault"

// Error is the error of every Sightline package that has a code. Its message names the cause and the next thing to do.
type Error = fault.Error

// Code is one of the error codes of the HTTP API, such as "not_found" or "timeout". docs/driving.md lists them.
type Code = fault.Code

// CodeOf returns the code of an error from any Sightline package. It is empty for nil.
func CodeOf(err error) Code {
	if err == nil {
		return ""
	}
	return fault.From(err).Code
}

// ErrClosed is the error of a browser that Close has ended.
var ErrClosed = fault.New(fault.Crashed, "the browser was closed and this session was lost with it; open a new session")

var errPageCrashed = fault.New(fault.Crashed, "the page's renderer crashed; navigate or reload to go on")
