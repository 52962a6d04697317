package browser

import (
	"context"

	"sightline/internal/base/geometry"
	"sightline/internal/chromium/console"
	"sightline/internal/chromium/device"
	"sightline/internal/chromium/devtools"
	"sightline/internal/chromium/inspect"
	"sightline/internal/chromium/keyboard"
	"sightline/internal/chromium/netlog"
)

// These types belong to the packages below this one. They are named here because this package's methods use them.
type (
	// Point is a position in CSS pixels.
	Point = geometry.Point
	// Size is a width and height in CSS pixels.
	Size = geometry.Size
	// Box is a rectangle in CSS pixels.
	Box = geometry.Box
	// Placement maps a frame's coordinates to those of the tab's viewport.
	Placement = geometry.Placement

	// Device is a screen, its means of input, and a user agent.
	Device = device.Device
	// Chord is a key with the modifiers that are held for it.
	Chord = keyboard.Chord
	// Modifiers is a set of held keys.
	Modifiers = keyboard.Modifiers

	// ConsoleEntry is a console message, an uncaught exception, or a complaint of the browser itself.
	ConsoleEntry = console.Entry
	// Request is one entry of a context's network log.
	Request = netlog.Request
	// Exchange is one request, whole.
	Exchange = netlog.Exchange
	// Header is one line of a request's or a response's head.
	Header = netlog.Header
	// Message is one message of a WebSocket or an event stream.
	Message = netlog.Message
	// Timing is where a request's time went.
	Timing = netlog.Timing

	// Script is a handle to one script that a page has run.
	Script = inspect.Script
	// ScriptInfo is what the debugger knows of a script.
	ScriptInfo = inspect.ScriptInfo
	// CallSite is a place in a served script.
	CallSite = inspect.CallSite
)

// The modifier keys.
const (
	Alt     = keyboard.Alt
	Control = keyboard.Control
	Meta    = keyboard.Meta
	Shift   = keyboard.Shift
)

// LookupDevice finds a device by the name that Playwright gives it, such as "iPhone 15", in any letter case.
func LookupDevice(name string) (Device, error) { return device.Lookup(name) }

// ParseChord reads a key such as "Enter", "a" or "Control+Shift+k".
func ParseChord(text string) (Chord, error) { return keyboard.ParseChord(text) }

// ParseModifiers reads names such as "Shift" or "Ctrl".
func ParseModifiers(names []string) (Modifiers, error) { return keyboard.ParseModifiers(names) }

// WithReplyLimit sets how many bytes the browser may answer to each command that is sent with the context.
func WithReplyLimit(ctx context.Context, bytes int) context.Context {
	return devtools.WithReplyLimit(ctx, bytes)
}
