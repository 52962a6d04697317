package browser

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"sightline/internal/base/fault"
	"sightline/internal/chromium/device"
	"sightline/internal/chromium/devtools"
)

const borrowTimeout = 10 * time.Second

var (
	errDialogWaits = fault.New(fault.Conflict, "the page shows a dialog, which waits for the person in their browser")
	errTabTaken    = fault.New(
		fault.Crashed,
		"the person has closed the tab, and this session was lost with it; attach to another",
	)
	errTabAsleep = fault.New(
		fault.Timeout,
		"the tab does not answer; it may be asleep or show a dialog, so bring it to the front and try again",
	)
)

// Borrowed reports a context that Borrow made.
func (c *Context) Borrowed() bool {
	_, isPersons := c.owner.(*person)
	return isPersons
}

// Borrow makes one tab the only one of a Context, as it stands: it is not reloaded, resized or brought to the front.
// Its dialogs, downloads, file choosers and popups stay the person's. Closing the Context closes p and leaves the tab open.
// The policy holds for Navigate and Dial, and cannot hold for the page's own requests.
func (p *Personal) Borrow(ctx context.Context, id string, policy Policy) (*Tab, error) {
	ctx, cancel := context.WithTimeout(ctx, borrowTimeout)
	defer cancel()

	lender := &person{}
	c, err := p.browser.newContext(lender, ContextOptions{Policy: policy})
	if err != nil {
		return nil, err
	}
	// The world of an earlier loan lives as long as its document, so each has a name of its own.
	c.world += "-" + rand.Text()
	p.browser.register(c)

	tab, err := lender.lend(ctx, c, target.ID(id))
	if err != nil {
		c.Close()
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, errTabAsleep
	}
	return tab, err
}

// person is the owner of a context that stands for one tab of their own browser. The context's lock guards it.
type person struct {
	// windowSize is the size that their window gives the page.
	windowSize Size
	resized    bool
}

func (p *person) lend(ctx context.Context, c *Context, id target.ID) (*Tab, error) {
	conn := c.browser.conn
	params := target.AttachToTargetParams{TargetID: id, Flatten: new(true)}
	attached, err := devtools.Call(ctx, conn.Root, target.AttachToTarget, params)
	if err != nil {
		return nil, fault.New(fault.NotFound, "the tab cannot be attached to (%v); list the tabs again", err)
	}

	tab := c.adopt(conn.Attach(attached.SessionID), &target.Info{TargetID: id})
	devtools.On(tab.session, tab.state, page.JavascriptDialogClosed, func(*page.EventJavascriptDialogClosed) {
		tab.dialog = nil
	})
	devtools.On(tab.session, tab.state, page.FrameResized, func(*page.EventFrameResized) {
		// This ends with the session. It fails while a dialog shows, and the last size then stands.
		go func() { _ = p.measure(context.Background(), tab) }()
	})
	if err := tab.await(ctx, func() bool { return tab.load.loader != "" }); err != nil {
		return nil, err
	}
	return tab, p.measure(ctx, tab)
}

// measure follows the person's window, screen and zoom.
func (p *person) measure(ctx context.Context, t *Tab) error {
	d, err := t.Document(ctx)
	if err != nil {
		return err
	}
	got, err := devtools.Call(ctx, t.session, runtime.Evaluate, runtime.EvaluateParams{
		Expression:      "({viewport: {width: innerWidth, height: innerHeight}, scale: devicePixelRatio})",
		UniqueContextID: d.isolatedWorld().unique,
		ReturnByValue:   new(true),
	})
	if err != nil {
		return err
	}
	var screen Device
	if err := jsonv2.Unmarshal(got.Result.Value, &screen); err != nil {
		return err
	}

	t.state.Lock()
	defer t.state.Unlock()
	if !p.resized {
		t.context.options.Device = screen
		p.windowSize = screen.Viewport
	}
	return nil
}

func (*person) permit(deed string) error {
	const format = "this session is a tab of a person's own browser, so it cannot %s; use a session of its own"
	return fault.New(fault.Forbidden, format, deed)
}

func (*person) usesProxy() bool                 { return false }
func (*person) followsServiceWorkers() bool     { return false }
func (*person) answersDialogs() bool            { return false }
func (*person) stopLoad(*Tab) bool              { return false }
func (*person) dialogError(*Dialog) error       { return errDialogWaits }
func (*person) setUp(*Tab, *devtools.Batch)     {}
func (*person) setScreen(*Tab, *devtools.Batch) {}
func (*person) tabClosed(t *Tab)                { t.context.endLocked(errTabTaken) }

// Disconnecting makes their browser undo all that was set for the tab.
func (*person) dispose(c *Context) { c.browser.Close() }

// resize hands the size back to the window when that is the size which is asked for.
func (p *person) resize(ctx context.Context, t *Tab) error {
	t.state.Lock()
	screen := t.context.options.Device
	fitsWindow := screen.Viewport == p.windowSize
	p.resized = !fitsWindow
	t.state.Unlock()

	if fitsWindow {
		return devtools.Do(ctx, t.session, emulation.ClearDeviceMetricsOverride, cdp.Empty{})
	}
	return devtools.Do(ctx, t.session, emulation.SetDeviceMetricsOverride, device.Metrics(screen))
}

func (*person) makeWay(_ context.Context, t *Tab) error {
	if t.Dialog() != nil {
		return errDialogWaits
	}
	return nil
}

// At all other times, the choosers are the person's.
func (*person) catchFileChoosers(ctx context.Context, t *Tab) (func(), error) {
	intercept := func(ctx context.Context, enabled bool) error {
		params := page.SetInterceptFileChooserDialogParams{Enabled: enabled}
		return t.inEachFrameSession(ctx, func(batch *devtools.Batch) {
			devtools.Add(batch, page.SetInterceptFileChooserDialog, params)
		})
	}
	release := func() {
		ctx, cancel := forCleanUp(ctx)
		defer cancel()
		if err := intercept(ctx, false); err != nil {
			t.noteUnwatched("the person's file choosers may not open until the session is closed: " + err.Error())
		}
	}
	if err := intercept(ctx, true); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// The tab had loaded all of its frames before anyone listened.
func (p *person) catchUp(t *Tab, tree *page.FrameTree) {
	f := t.frame(tree.Frame.ID)
	f.adoptedBy(tree.Frame.ParentID)
	if f.url == "" {
		f.url = tree.Frame.URL
	}
	if t.isMain(f.id) && t.load.loader == "" {
		t.load.url = f.url + tree.Frame.URLFragment
		t.load.loader = tree.Frame.LoaderID
		t.load.since = time.Now()
		t.load.parsed = true
	}
	for _, child := range tree.ChildFrames {
		p.catchUp(t, child)
	}
}
