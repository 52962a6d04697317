package browser

import (
	"context"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"sightline/internal/base/fault"
	"sightline/internal/chromium/devtools"
	"sightline/internal/chromium/netlog"
)

var errTabClosed = fault.New(fault.NotFound, "the tab has closed; list the others with tabs")

// Tab is one page of a context, with its frames and workers.
type Tab struct {
	context *Context
	state   *monitor
	top     *part             // the tab itself
	session *devtools.Session // the top part's
	id      target.ID
	number  int // 0 for a hidden tab
	opened  time.Time

	// Guarded by state.
	parts       []*part // the top one, its cross-site frames and its workers
	frames      map[cdp.FrameID]*frame
	requests    *netlog.Recorder
	load        load
	lastLoaders []cdp.LoaderID
	// restoring is true while the tab is being given its session storage.
	restoring bool
	// refused is set if the browser would not set the tab up.
	refused         error
	closing, closed bool
	crashed         bool

	mouse    mouse
	heldKeys []Chord
	dialog   *Dialog
	chooser  *Element

	personsChooser *Element
	// gestured is when a person last clicked or typed in it.
	gestured time.Time
	viewers  map[*Viewer]bool
}

func newTab(c *Context, s *devtools.Session, id target.ID) *Tab {
	t := &Tab{
		context: c,
		state:   &c.state,
		session: s,
		id:      id,
		opened:  time.Now(),
		frames:  map[cdp.FrameID]*frame{},
		load:    load{url: blankPage},
		viewers: map[*Viewer]bool{},
	}
	t.requests = netlog.NewRecorder(&c.network, t.state, loggedTab{t})
	t.top = t.addPart(s, topFrame)
	t.frame(cdp.FrameID(id))
	return t
}

func (t *Tab) isHidden() bool { return t.number == 0 }

// release forgets a tab that has closed. It is called with the lock held.
func (t *Tab) release() {
	t.closed = true
	for _, p := range slices.Clone(t.parts) {
		t.dropPart(p)
	}
	t.context.tabs = slices.DeleteFunc(t.context.tabs, func(other *Tab) bool { return other == t })
}

// unusable is called with the lock held.
func (t *Tab) unusable() error {
	switch {
	case t.context.ended != nil:
		return t.context.ended
	case t.closed:
		return errTabClosed
	case t.refused != nil:
		return t.refused
	case t.crashed:
		return errPageCrashed
	}
	return nil
}

// await waits for a condition on the tab's state, or for the tab's end. The condition runs with the lock held.
func (t *Tab) await(ctx context.Context, ready func() bool) error {
	var unusable error
	err := t.state.await(ctx, func() bool {
		unusable = t.unusable()
		return unusable != nil || ready()
	})
	if err != nil {
		return err
	}
	return unusable
}

// Err says why the tab cannot be used now, or is nil. A crashed tab recovers by navigating.
func (t *Tab) Err() error { return view(t.state, t.unusable) }

// Number identifies the tab in its context. Numbers start at 1 and are never used twice.
func (t *Tab) Number() int { return t.number }

// Context is the context that holds the tab.
func (t *Tab) Context() *Context { return t.context }

// Opened is when the tab came to be.
func (t *Tab) Opened() time.Time { return t.opened }

// Closed reports whether the tab is gone for good.
func (t *Tab) Closed() bool { return view(t.state, func() bool { return t.closed }) }

// UnknownTitle is what Title gives if the browser does not say.
const UnknownTitle = "(the title could not be read)"

// Title asks the browser process, so it answers even when the page's script is stuck.
func (t *Tab) Title(ctx context.Context) string {
	params := target.GetTargetInfoParams{TargetID: t.id}
	got, err := devtools.Call(ctx, t.session.Conn.Root, target.GetTargetInfo, params)
	if err != nil {
		return UnknownTitle
	}
	return got.TargetInfo.Title
}

// Activate brings the tab to the front.
func (t *Tab) Activate(ctx context.Context) error {
	return devtools.Do(ctx, t.session.Conn.Root, target.ActivateTarget, target.ActivateTargetParams{TargetID: t.id})
}

// Close closes the tab without asking the page.
func (t *Tab) Close(ctx context.Context) error {
	if err := t.context.owner.permit("close the tab"); err != nil {
		return err
	}
	t.state.Lock()
	t.closing = true
	t.state.Unlock()

	err := devtools.Do(ctx, t.session.Conn.Root, target.CloseTarget, target.CloseTargetParams{TargetID: t.id})
	if err != nil {
		return err
	}
	return t.state.await(ctx, func() bool { return t.closed || t.context.ended != nil })
}
