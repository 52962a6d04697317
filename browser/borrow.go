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
	"sightline/internal/base/netpolicy"
	"sightline/internal/chromium/devtools"
)

const borrowTimeout = 10 * time.Second

var (
	errDialogWaits = fault.New(fault.Conflict, "the page shows a dialog, which waits for the person in their browser")
	errTabTaken    = fault.New(
		fault.Crashed,
		"the person has closed the tab, and this session was lost with it; attach to another",
	)
)

// loan is the state of a context that stands for one tab of a person's own browser. The context's lock guards it.
type loan struct {
	// natural is the size that the window gives the page.
	natural Size
	resized bool
}

func errNotOurs(what string) error {
	return fault.New(
		fault.Forbidden,
		"this session is a tab of a person's own browser, so it cannot %s; use a session of its own",
		what,
	)
}

// Borrowed reports a context that Borrow made.
func (c *Context) Borrowed() bool { return c.loan != nil }

// Borrow makes one tab the only one of a Context, as it stands: it is not reloaded, resized or brought to the front.
// Its dialogs, downloads, file choosers and popups stay the person's. Closing the Context closes p and leaves the tab open.
// The policy holds for Navigate and Dial, and cannot hold for the page's own requests.
func (p *Personal) Borrow(ctx context.Context, id string, policy netpolicy.Policy) (*Tab, error) {
	ctx, cancel := context.WithTimeout(ctx, borrowTimeout)
	defer cancel()
	b := p.browser
	policy = b.guarded(policy)
	proxy, err := netpolicy.Listen(policy)
	if err != nil {
		return nil, err
	}
	// The world of an earlier loan lives as long as its document, so each has a name of its own.
	c := &Context{
		browser: b,
		proxy:   proxy,
		options: ContextOptions{Policy: policy},
		done:    make(chan struct{}),
		loan:    &loan{},
		world:   isolatedWorld + "-" + rand.Text(),
	}
	b.mu.Lock()
	b.contexts[c.id] = c
	b.mu.Unlock()
	tab, err := c.borrow(ctx, target.ID(id))
	if err != nil {
		c.Close()
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fault.New(
			fault.Timeout,
			"the tab does not answer; it may be asleep or show a dialog, so bring it to the front and try again",
		)
	}
	return tab, err
}

func (c *Context) borrow(ctx context.Context, id target.ID) (*Tab, error) {
	conn := c.browser.conn
	attached, err := devtools.Call(
		ctx,
		conn.Root,
		target.AttachToTarget,
		target.AttachToTargetParams{TargetID: id, Flatten: new(true)},
	)
	if err != nil {
		return nil, fault.New(fault.NotFound, "the tab cannot be attached to (%v); list the tabs again", err)
	}
	tab := c.adopt(conn.Attach(attached.SessionID), &target.Info{TargetID: id})
	devtools.On(
		tab.session,
		tab.state,
		page.JavascriptDialogClosed,
		func(*page.EventJavascriptDialogClosed) { tab.dialog = nil },
	)
	devtools.On(tab.session, tab.state, page.FrameResized, func(*page.EventFrameResized) {
		go func() { _ = tab.measure(context.Background()) }() // it ends with the session
	})
	if err := tab.await(ctx, func() bool { return tab.load.loader != "" }); err != nil {
		return nil, err
	}
	return tab, tab.measure(ctx)
}

// recall notes the frames that a borrowed tab had loaded before anyone listened.
func (t *Tab) recall(tree *page.FrameTree) {
	f := t.frame(tree.Frame.ID)
	f.adoptedBy(tree.Frame.ParentID)
	if f.url == "" {
		f.url = tree.Frame.URL
	}
	if t.isMain(f.id) && t.load.loader == "" {
		t.load.url, t.load.loader, t.load.since, t.load.parsed = f.url+tree.Frame.URLFragment, tree.Frame.LoaderID, time.Now(), true
	}
	for _, child := range tree.ChildFrames {
		t.recall(child)
	}
}

// measure follows the person's window, screen and zoom.
func (t *Tab) measure(ctx context.Context) error {
	d, err := t.Document(ctx)
	if err != nil {
		return err
	}
	got, err := devtools.Call(ctx, t.session, runtime.Evaluate, runtime.EvaluateParams{
		Expression:      "({viewport: {width: innerWidth, height: innerHeight}, scale: devicePixelRatio})",
		UniqueContextID: view(t.state, func() string { return d.isolated.unique }), ReturnByValue: new(true),
	})
	var device Device
	if err == nil {
		err = jsonv2.Unmarshal(got.Result.Value, &device)
	}
	t.state.Lock()
	defer t.state.Unlock()
	if c := t.context; err == nil && !c.loan.resized {
		c.options.Device, c.loan.natural = device, device.Viewport
	}
	return err
}

// resizeBorrowed hands the size back to the window when that is the size which is asked for.
func (t *Tab) resizeBorrowed(ctx context.Context, size Size) error {
	c := t.context
	t.state.Lock()
	natural := size == c.loan.natural
	c.loan.resized = !natural
	t.state.Unlock()
	if natural {
		return devtools.Do(ctx, t.session, emulation.ClearDeviceMetricsOverride, cdp.Empty{})
	}
	return devtools.Do(ctx, t.session, emulation.SetDeviceMetricsOverride, metrics(c.Device()))
}
