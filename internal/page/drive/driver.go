// Package drive acts on a page as a person would: it checks each step before, reads it back after,
// waits for what the step set off, and says what changed.
package drive

import (
	"context"
	"sync/atomic"
	"time"

	"sightline/browser"
	"sightline/internal/page/logs"
	"sightline/internal/page/recording"
	"sightline/internal/page/source"
	"sightline/internal/page/trace"
	"sightline/snapshot"
)

// StepTimeout bounds one step or load.
const StepTimeout = 15 * time.Second

// Driver drives the tabs of one browser context. Calls must not overlap, except where a method says so.
type Driver struct {
	Context  *browser.Context
	Observer *snapshot.Observer
	Sources  *source.Resolver
	// FileAt, when set, gives the local file that is served at an address, or "".
	FileAt func(address string) string
	// OnAim, when set, is told where in the viewport a step is about to act.
	OnAim func(browser.Box)
	// DownloadURL gives the address at which a download can be fetched.
	DownloadURL func(id string) string
	// Opening heads a recording.
	Opening Opening
	// Journal keeps what has been done, and Tracer what came of it while it is on.
	Journal *recording.Journal
	Tracer  *trace.Tracer
	// Credentials knows what the session's requests have carried.
	Credentials *logs.Credentials

	// Guests, when set, brings other calls that only look. Each is run to its end while this driver only waits.
	Guests <-chan func()
	// ByPerson leaves the dialogs that a step does not mention for the person to answer.
	ByPerson bool

	// lastInput is when the input began whose writes may still be under way, or nil.
	lastInput   atomic.Pointer[time.Time]
	tab         atomic.Pointer[browser.Tab]
	pinned      atomic.Bool
	defaultSize browser.Size
	// seen is the whole page as the caller last knew it, or nil.
	seen *snapshot.Snapshot
	// unread is the text that the last read left a part of, or nil.
	unread *longText
	// typedField is the field that was last typed in, until it is known to have lost the focus.
	typedField *snapshot.Element
	// acted is when the last step began that did more than look.
	acted time.Time
}

// New starts at a tab. Its size now is what a null viewport goes back to.
func New(tab *browser.Tab, sources *source.Resolver) *Driver {
	c := tab.Context()
	d := &Driver{Context: c, Observer: &snapshot.Observer{}, Sources: sources, defaultSize: c.Device().Viewport}
	d.tab.Store(tab)
	d.connectObservers()
	d.rest()
	return d
}

// rest leaves dialogs to a person who is watching. With nobody there, they are dismissed.
func (d *Driver) rest() { d.Context.SetDialogPolicy(browser.DialogPolicy{Ask: true}) }

// Tab is the current tab. When that closes, the newest of the others takes its place.
// It may be called at any time.
func (d *Driver) Tab() *browser.Tab {
	tab := d.tab.Load()
	if tab.Closed() {
		if open := d.Context.Tabs(); len(open) > 0 {
			tab = open[len(open)-1]
			d.tab.Store(tab)
		}
	}
	return tab
}

// Resolve finds the one element that a target means, allowing a moment for it to appear. It is nil for an empty target.
func (d *Driver) Resolve(ctx context.Context, target, within string) (*snapshot.Element, error) {
	if target == "" && within == "" {
		return nil, nil
	}
	parsed, err := snapshot.ParseTarget(target, within)
	if err != nil {
		return nil, err
	}

	var found snapshot.Element
	err = d.newBatch().onTarget(ctx, parsed, func(e snapshot.Element) error {
		found = e
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &found, nil
}
