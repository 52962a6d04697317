// Package faults tests what Sightline says when the browser fails it.
//
// A proxy stands between the service and a real Chromium. For each action of the catalogue and each kind of step, it
// refuses each CDP command in turn, and also holds its reply back until the call's time is up. The reply must then be
// the right one, an error, or marked incomplete, and nothing may be left behind.
//
// By default it runs a fixed sample. `make faults` runs everything.
package faults
