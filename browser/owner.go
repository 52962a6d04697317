package browser

import (
	"context"
	"strings"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/cdproto/webauthn"

	"sightline/internal/base/fault"
	"sightline/internal/chromium/device"
	"sightline/internal/chromium/devtools"
)

// owner is whose a context's tabs are: ours, or a person's who has lent one. It holds all that differs between the two.
type owner interface {
	// permit refuses what only a tab's owner may do, named as in "open tabs".
	permit(deed string) error
	// usesProxy reports whether the pages' connections go through the context's proxy.
	usesProxy() bool
	// resize gives a tab the context's viewport.
	resize(ctx context.Context, t *Tab) error
	// makeWay clears what would keep a tab from navigating, or says why it may not.
	makeWay(ctx context.Context, t *Tab) error
	// stopLoad ends a navigation of the page's own that has had no answer, and reports whether it may.
	stopLoad(t *Tab) bool
	// dialogError explains a dialog that has been left open.
	dialogError(*Dialog) error
	// catchFileChoosers keeps a tab's file choosers off the screen, at least until release is called.
	catchFileChoosers(ctx context.Context, t *Tab) (release func(), err error)
	// dispose gives the context up in the browser.
	dispose(*Context)

	// The rest are called with the context's lock held.

	// setUp adds the owner's part to the set-up of a tab or of a cross-site frame.
	setUp(t *Tab, setUp *devtools.Batch)
	// setScreen adds the command that gives a tab the device's screen, if it is to have one.
	setScreen(t *Tab, setUp *devtools.Batch)
	// followsServiceWorkers reports whether service workers may be held at their start.
	followsServiceWorkers() bool
	// catchUp notes the frames that a session had before it reported events.
	catchUp(t *Tab, tree *page.FrameTree)
	// answersDialogs reports whether a dialog may be dismissed without the person's word.
	answersDialogs() bool
	// tabClosed hears that a tab has gone.
	tabClosed(t *Tab)
}

// ourselves is the owner of the contexts that NewContext makes.
type ourselves struct{}

func (ourselves) permit(string) error         { return nil }
func (ourselves) usesProxy() bool             { return true }
func (ourselves) followsServiceWorkers() bool { return true }
func (ourselves) answersDialogs() bool        { return true }

func (ourselves) resize(ctx context.Context, t *Tab) error {
	screen := t.context.Device()
	t.fitWindow(ctx, screen.Viewport)
	return devtools.Do(ctx, t.session, emulation.SetDeviceMetricsOverride, device.Metrics(screen))
}

func (ourselves) makeWay(ctx context.Context, t *Tab) error { return t.unstick(ctx) }

func (ourselves) stopLoad(t *Tab) bool {
	t.Stop()
	return true
}

func (ourselves) dialogError(dialog *Dialog) error {
	const format = "the page shows a %s dialog, which waits for the person in the workbench"
	return fault.New(fault.Conflict, format, dialog.Type)
}

// Our tabs catch them from their set-up on.
func (ourselves) catchFileChoosers(context.Context, *Tab) (func(), error) { return func() {}, nil }

// dispose tries twice, since a context that stays keeps its pages running. The connection's end disposes of it too.
func (ourselves) dispose(c *Context) {
	params := target.DisposeBrowserContextParams{BrowserContextID: c.id}
	for range 2 {
		ctx, cancel := forCleanUp(context.Background())
		err := devtools.Do(ctx, c.browser.conn.Root, target.DisposeBrowserContext, params)
		cancel()
		if !devtools.IsRefusal(err) {
			return
		}
	}
}

func (ourselves) setUp(t *Tab, setUp *devtools.Batch) {
	devtools.Add(setUp, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true})
	t.keepClipboard(setUp)
	addScript(setUp, ownTabScript())

	// The browser's passkey prompt takes all input from the page, and with no window nobody could close it.
	if !t.context.browser.headed {
		devtools.AddChecked(setUp, webauthn.Enable, webauthn.EnableParams{EnableUI: new(false)}, unlessUnknown)
	}
}

func (ourselves) setScreen(t *Tab, setUp *devtools.Batch) {
	devtools.Add(setUp, emulation.SetDeviceMetricsOverride, device.Metrics(t.context.options.Device))
}

// A popup or a frame may have its first document by the time that its session is set up.
func (ourselves) catchUp(t *Tab, tree *page.FrameTree) {
	unreported := strings.HasPrefix(tree.Frame.URL, "http") && t.frame(tree.Frame.ID).url == ""
	if !unreported {
		return
	}
	t.onCommitted(tree.Frame)
	if t.isMain(tree.Frame.ID) {
		t.load.parsed = true
	}
}

func (ourselves) tabClosed(t *Tab) {
	if !t.closing {
		t.context.notify(Notice{Kind: TabClosed, Tab: t})
	}
}
