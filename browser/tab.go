package browser

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/security"
	"github.com/chromedp/cdproto/target"

	"sightline/internal/base/fault"
	"sightline/internal/chromium/devtools"
	"sightline/internal/inpage"
)

const isolatedWorld = "sightline"

var errTabClosed = fault.New(fault.NotFound, "the tab has closed; list the others with tabs")

// Tab is one page of a context, with its frames and workers.
type Tab struct {
	context *Context
	state   *monitor
	session *devtools.Session
	id      target.ID
	number  int
	opened  time.Time
	// emulated waits for the browser's verdict on the locale and time zone.
	emulated func(context.Context) error

	// Guarded by state.
	sessions []*devtools.Session // the tab's own, then those of cross-site frames
	workers  []*devtools.Session
	// standaloneWorkers are the service and shared workers among them, whose requests the tab's own session does not see.
	standaloneWorkers []*devtools.Session
	// restoring is true while the tab is being given its session storage.
	restoring      bool
	frames         map[cdp.FrameID]*frame
	inFlight       map[network.RequestID]*Request
	inspections    map[*devtools.Session]*inspection
	load           load
	lastLoaders    []cdp.LoaderID
	mouse          mouse
	chooser        *Element
	personsChooser *Element
	// gestured is when a person last clicked or typed in it.
	gestured         time.Time
	dialog           *Dialog
	viewers          map[*Viewer]bool
	closing, crashed bool
	closed           bool
}

func newTab(c *Context, s *devtools.Session, info *target.Info) *Tab {
	t := &Tab{
		context: c, state: &c.state, session: s, id: info.TargetID, opened: time.Now(),
		frames: map[cdp.FrameID]*frame{}, inFlight: map[network.RequestID]*Request{},
		inspections: map[*devtools.Session]*inspection{}, viewers: map[*Viewer]bool{},
	}
	t.load.url = "about:blank"
	t.frame(cdp.FrameID(t.id))
	return t
}

var (
	// Both run before any script of the page, the isolated one first so that it hears the other.
	watchScript = sync.OnceValue(func() string {
		return "globalThis." + inpage.Registry + " ??= {};" + inpage.Load("watch", map[string]bool{})
	})
	trackScript = sync.OnceValue(func() string { return inpage.Private("scrolling") + ";" + ownScriptMark })
	// This one is left out of a person's own tab.
	ownedTabScript = sync.OnceValue(
		func() string { return inpage.Private("flood") + ";" + inpage.Private("picker") + ";" + ownScriptMark },
	)
)

// ownScriptMark names our code in stack traces, so that it can be told from the page's.
const (
	ownScriptURL  = "sightline://page"
	ownScriptMark = "\n//# sourceURL=" + ownScriptURL
)

// setUp prepares the session of the tab or of a cross-site frame, then lets it run. Nothing here waits.
func (t *Tab) setUp(s *devtools.Session) {
	t.sessions = append(t.sessions, s)
	t.listenToFrames(s)
	t.listenToLoads(s)
	t.listenToDialogs(s)
	t.listenToInput(s)
	devtools.On(s, t.state, inspector.TargetCrashed, func(*inspector.EventTargetCrashed) { t.onCrashed(s) })
	devtools.Send(s, page.Enable, page.EnableParams{})
	go t.catchUp(devtools.Begin(s, page.GetFrameTree, cdp.Empty{}))
	if !t.context.Borrowed() {
		interceptFileChoosers(s, true)
		t.keepClipboard(s)
		devtools.Send(
			s,
			page.AddScriptToEvaluateOnNewDocument,
			page.AddScriptToEvaluateOnNewDocumentParams{Source: ownedTabScript()},
		)
	}
	devtools.Send(s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source: watchScript(), WorldName: t.context.world, RunImmediately: new(true),
	})
	devtools.Send(
		s,
		page.AddScriptToEvaluateOnNewDocument,
		page.AddScriptToEvaluateOnNewDocumentParams{Source: trackScript(), RunImmediately: new(true)},
	)
	t.configure(s)
	t.observe(s)
}

// configure is the part of the set-up that depends on the context's options. Each only adds to the zero value's.
func (t *Tab) configure(s *devtools.Session) {
	if t.context.options.IgnoreHTTPSErrors {
		devtools.Send(s, security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: true})
	}
	if t.context.options.Trace {
		t.trace(s)
	}
	t.emulate(s)
	t.intercept(s)
}

// observe is the part of the set-up that workers share with frames.
func (t *Tab) observe(s *devtools.Session) {
	t.listenToConsole(s)
	t.listenToNetwork(s)
	devtools.On(s, t.state, target.AttachedToTarget, func(e *target.EventAttachedToTarget) {
		child := s.Conn.Attach(e.SessionID)
		if e.TargetInfo.Type == "iframe" {
			t.frame(cdp.FrameID(e.TargetInfo.TargetID)).adoptedBy(e.TargetInfo.ParentFrameID)
			t.setUp(child)
		} else {
			t.adoptWorker(child, e.TargetInfo.Type)
		}
	})
	devtools.On(s, t.state, target.DetachedFromTarget, func(e *target.EventDetachedFromTarget) {
		for _, child := range slices.Concat(t.sessions, t.workers) {
			if child.ID == e.SessionID {
				t.dropSession(child)
			}
		}
	})
	filter := target.Filter{{Type: "iframe"}, {Type: "worker"}}
	if s == t.session && t.number != 0 && !t.context.Borrowed() {
		filter = append(filter, target.Filter{{Type: "service_worker"}}...)
	}
	devtools.Send(
		s,
		target.SetAutoAttach,
		target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: filter},
	)
	devtools.Send(s, runtime.RunIfWaitingForDebugger, cdp.Empty{})
}

func (t *Tab) adoptWorker(s *devtools.Session, kind string) {
	t.workers = append(t.workers, s)
	defer t.throttle(s, Conditions{})
	if kind != "worker" {
		t.standaloneWorkers = append(t.standaloneWorkers, s)
		t.setUserAgent(s)
		t.intercept(s)
		// A service worker that starts again keeps its session, and waits as a new one does.
		devtools.On(s, t.state, inspector.TargetReloadedAfterCrash, func(*inspector.EventTargetReloadedAfterCrash) {
			devtools.Send(s, runtime.RunIfWaitingForDebugger, cdp.Empty{})
		})
	}
	t.observe(s)
}

func (t *Tab) dropSession(s *devtools.Session) {
	same := func(other *devtools.Session) bool { return other == s }
	t.sessions, t.workers = slices.DeleteFunc(t.sessions, same), slices.DeleteFunc(t.workers, same)
	if slices.Contains(t.standaloneWorkers, s) { // it may outlive the tab, and must not wait for it
		devtools.Send(s.Conn.Root, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: s.ID})
		t.standaloneWorkers = slices.DeleteFunc(t.standaloneWorkers, same)
	}
	delete(t.inspections, s)
	t.dropDocuments(s)
	t.abandonRequests(func(r *Request) bool { return r.session == s })
	s.Detach()
}

func (t *Tab) onCrashed(s *devtools.Session) {
	t.dropDocuments(s)
	if s == t.session {
		t.crashed, t.load.pending = true, nil
		s.Abort(errPageCrashed)
	} else {
		s.Abort(ErrGone)
	}
}

func (t *Tab) release() {
	t.closed = true
	for _, s := range slices.Concat(t.sessions, t.workers) {
		t.dropSession(s)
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
	case t.crashed:
		return errPageCrashed
	}
	return nil
}

// await waits for a condition on the tab's state, or for the tab's end.
func (t *Tab) await(ctx context.Context, ready func() bool) error {
	var unusable error
	if err := t.state.await(ctx, func() bool {
		unusable = t.unusable()
		return unusable != nil || ready()
	}); err != nil {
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

// Title asks the browser process, so it answers even when the page's script is stuck.
func (t *Tab) Title(ctx context.Context) string {
	got, err := devtools.Call(
		ctx,
		t.session.Conn.Root,
		target.GetTargetInfo,
		target.GetTargetInfoParams{TargetID: t.id},
	)
	if err != nil {
		return ""
	}
	return got.TargetInfo.Title
}

// Activate brings the tab to the front.
func (t *Tab) Activate(ctx context.Context) error {
	return devtools.Do(ctx, t.session.Conn.Root, target.ActivateTarget, target.ActivateTargetParams{TargetID: t.id})
}

// Close closes the tab without asking the page.
func (t *Tab) Close(ctx context.Context) error {
	if t.context.Borrowed() {
		return errNotOurs("close the tab")
	}
	t.state.Lock()
	t.closing = true
	t.state.Unlock()
	if err := devtools.Do(
		ctx,
		t.session.Conn.Root,
		target.CloseTarget,
		target.CloseTargetParams{TargetID: t.id},
	); err != nil {
		return err
	}
	return t.state.await(ctx, func() bool { return t.closed || t.context.ended != nil })
}
