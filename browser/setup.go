package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/security"
	"github.com/chromedp/cdproto/target"

	"sightline/internal/base/fault"
	"sightline/internal/chromium/devtools"
	"sightline/internal/chromium/inspect"
	"sightline/internal/inpage"
)

const (
	isolatedWorldName = "sightline"
	// ownScriptMark names our code in stack traces, so that it can be told from the page's.
	ownScriptMark = "\n//# sourceURL=" + inspect.OwnScriptURL
)

// These run before any script of the page, the isolated one first so that it hears the others.
var (
	watchScript = sync.OnceValue(func() string {
		return "globalThis." + inpage.Registry + " ??= {};" + inpage.Load("watch", map[string]bool{})
	})
	trackScript = sync.OnceValue(func() string { return inpage.Private("scrolling") + ";" + ownScriptMark })
	// This one is left out of a person's own tab.
	ownTabScript = sync.OnceValue(func() string {
		return inpage.Private("flood") + ";" + inpage.Private("picker") + ";" + ownScriptMark
	})
)

// addScript runs a script in the page's own world, in each document to come.
func addScript(batch *devtools.Batch, source string) {
	params := page.AddScriptToEvaluateOnNewDocumentParams{Source: source}
	devtools.Add(batch, page.AddScriptToEvaluateOnNewDocument, params)
}

// addScriptNow also runs it in the documents that there are. The page's own world has no name.
func addScriptNow(batch *devtools.Batch, world, source string) {
	params := page.AddScriptToEvaluateOnNewDocumentParams{Source: source, WorldName: world, RunImmediately: new(true)}
	devtools.Add(batch, page.AddScriptToEvaluateOnNewDocument, params)
}

// setUpFrame prepares the session of the tab or of a cross-site frame, then lets it run.
// It is called with the lock held, and waits for nothing.
func (t *Tab) setUpFrame(p *part) {
	s := p.session
	t.listenToFrames(p)
	t.listenToLoads(p)
	t.listenToDialogs(s)
	t.listenToInput(s)
	devtools.On(s, t.state, inspector.TargetCrashed, func(*inspector.EventTargetCrashed) { t.onCrashed(p) })

	setUp := t.beginChange(p)
	devtools.Add(setUp.batch, page.Enable, page.EnableParams{})
	devtools.AddThen(setUp.batch, page.GetFrameTree, cdp.Empty{}, func(got page.GetFrameTreeResult) {
		t.state.Lock()
		defer t.state.Unlock()
		t.context.owner.catchUp(t, got.FrameTree)
	})
	t.context.owner.setUp(t, setUp.batch)
	addScriptNow(setUp.batch, t.context.world, watchScript())
	addScriptNow(setUp.batch, "", trackScript())
	t.configure(setUp)
	t.finishSetUp(setUp)
}

// configure is the part of a frame's set-up that depends on the context's options. Each only adds to the zero value's.
func (t *Tab) configure(setUp change) {
	options := t.context.options
	if options.IgnoreHTTPSErrors {
		ignore := security.SetIgnoreCertificateErrorsParams{Ignore: true}
		devtools.Add(setUp.batch, security.SetIgnoreCertificateErrors, ignore)
	}
	if options.Trace {
		traceCreation(setUp.batch)
	}
	t.emulate(setUp)
	t.intercept(setUp)
}

// setUpWorker is setUpFrame for a worker.
func (t *Tab) setUpWorker(s *devtools.Session, kind partKind) {
	setUp := t.beginChange(t.addPart(s, kind))
	if kind == standaloneWorker {
		t.setUserAgent(setUp)
		t.intercept(setUp)
		// A service worker that starts again keeps its session, and waits as a new one does.
		devtools.On(s, t.state, inspector.TargetReloadedAfterCrash, func(*inspector.EventTargetReloadedAfterCrash) {
			devtools.Insist(s, runtime.RunIfWaitingForDebugger, cdp.Empty{})
		})
	}
	t.finishSetUp(setUp)
}

// finishSetUp is the part of the set-up that workers share with frames.
func (t *Tab) finishSetUp(setUp change) {
	p := setUp.part
	t.startLogs(setUp)
	devtools.On(p.session, t.state, runtime.BindingCalled, func(e *runtime.EventBindingCalled) { t.onBinding(p, e) })
	t.withholdMessages(setUp)
	if !p.isFrame() {
		t.throttle(setUp, Conditions{})
	}

	devtools.On(p.session, t.state, target.AttachedToTarget, t.onChildAttached)
	devtools.On(p.session, t.state, target.DetachedFromTarget, func(e *target.EventDetachedFromTarget) {
		t.dropSession(e.SessionID)
	})
	children := []string{"iframe", "worker"}
	if p.kind == topFrame && !t.isHidden() && t.context.owner.followsServiceWorkers() {
		children = append(children, "service_worker")
	}
	devtools.Add(setUp.batch, target.SetAutoAttach, autoAttach(children...))

	devtools.Insist(p.session, runtime.RunIfWaitingForDebugger, cdp.Empty{})
	go t.confirmSetUp(setUp)
}

// onBinding hears the functions through which the scripts of js/own call us.
func (t *Tab) onBinding(p *part, e *runtime.EventBindingCalled) {
	switch e.Name {
	case clipboardBinding:
		t.onClipboard(p.session, e)
	case withheldBinding:
		t.context.onWithheldInPage(e.Payload)
	}
}

func (t *Tab) onChildAttached(e *target.EventAttachedToTarget) {
	child := t.session.Conn.Attach(e.SessionID)
	switch e.TargetInfo.Type {
	case "iframe":
		f := t.frame(cdp.FrameID(e.TargetInfo.TargetID))
		f.adoptedBy(e.TargetInfo.ParentFrameID)
		f.host = t.addPart(child, crossSiteFrame)
		t.setUpFrame(f.host)
	case "worker":
		t.setUpWorker(child, dedicatedWorker)
	default:
		t.setUpWorker(child, standaloneWorker)
	}
}

// confirmSetUp waits for the browser's answers. A part that was set up by halves would miss errors, or go round the
// mocks, so it must not pass for one that works.
func (t *Tab) confirmSetUp(setUp change) {
	err := setUp.wait(context.Background()) // it ends with the session

	t.state.Lock()
	defer t.state.Unlock()
	p := setUp.part
	p.settingUp = false
	interrupted := errors.Is(err, errDialogWaits) // the commands still run, once the person has answered
	if err == nil || interrupted || t.session.Conn.Err() != nil {
		return
	}

	switch p.kind {
	case topFrame:
		t.refused = errTabRefused(err)
	case crossSiteFrame:
		p.refused = fault.New(fault.Conflict, "a frame could not be set up (%v); reload the page", err)
		t.keepRefusedFrame(p)
		t.context.notify(Notice{Kind: Unwatched, Tab: t, Problem: p.refused.Error()})
	default:
		problem := fmt.Sprintf("a worker could not be set up (%v), so its requests and errors may be missed", err)
		t.context.notify(Notice{Kind: Unwatched, Tab: t, Problem: problem})
	}
}

func errTabRefused(cause error) error {
	if fault.Is(cause, fault.Invalid) {
		return cause
	}
	return fault.New(fault.Crashed, "the tab could not be set up (%v); open another", cause)
}

// Configure sets the options of a context that was made ahead of need, with none but its Policy, and has loaded nothing yet.
func (c *Context) Configure(ctx context.Context, options ContextOptions) error {
	c.state.Lock()
	c.setOptions(options)
	tabs := slices.Clone(c.tabs)
	var changes []change
	for _, t := range tabs {
		change := t.beginChange(t.top)
		t.configure(change)
		awaitRenderer(change.batch)
		changes = append(changes, change)
	}
	c.state.Unlock()

	err := waitForAll(ctx, changes)
	for _, t := range tabs {
		t.fitWindow(ctx, c.Device().Viewport)
		err = cmp.Or(t.Err(), err)
	}
	return cmp.Or(c.Err(), err)
}

// awaitRenderer adds a command whose answer shows that the renderer lives, and that it has taken in all before.
func awaitRenderer(batch *devtools.Batch) {
	devtools.Add(batch, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"})
}
