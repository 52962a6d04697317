package browser

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"sightline/internal/base/fault"
	"sightline/internal/base/netpolicy"
	"sightline/internal/chromium/devtools"
)

const maxTabs = 20

var errClosed = fault.New(fault.NotFound, "the session was closed")

// ContextOptions is how a context's pages see the world.
type ContextOptions struct {
	// Device is the screen and user agent. The zero value is a desktop with DefaultViewport.
	Device Device
	// ColorScheme is "light", "dark" or empty.
	ColorScheme string
	// Locale is a BCP 47 tag.
	Locale string
	// Timezone is an IANA name.
	Timezone string
	// Headers go with each HTTP request to an origin that Navigate was given.
	Headers map[string]string
	// Credentials answer HTTP authentication.
	Credentials *Credentials
	// IgnoreHTTPSErrors accepts any certificate.
	IgnoreHTTPSErrors bool
	// Policy limits where pages may connect.
	Policy netpolicy.Policy
	// Trace records where scripts create elements, at some cost to each page load.
	Trace bool
}

// Context is an isolated set of tabs with their own cookies, storage and cache.
type Context struct {
	opening     sync.Mutex
	hideNextTab atomic.Bool

	browser     *Browser
	id          cdp.BrowserContextID
	proxy       *netpolicy.Proxy
	downloadDir string
	done        chan struct{}
	world       string // the name of the isolated one
	loan        *loan  // nil unless it is borrowed

	state      monitor // guards what follows, and all state of the context's tabs
	options    ContextOptions
	ended      error
	tabs       []*Tab
	lastTab    int
	origins    []string
	opened     []string // the origins that get the headers
	clipboard  string   // as JSON, by type
	copies     int
	mocks      []Mock
	blocked    []string
	notices    []Notice
	downloads  []*Download
	console    ring[*ConsoleEntry]
	requests   ring[*Request]
	messages   ring[Message]
	conditions Conditions
	dialogs    DialogPolicy
}

// NewContext makes an empty context. Close it when done.
func (b *Browser) NewContext(ctx context.Context, options ContextOptions) (*Context, error) {
	if options.Device.Viewport == (Size{}) {
		options.Device.Viewport = DefaultViewport
	}
	options.Policy = b.guarded(options.Policy)
	proxy, err := netpolicy.Listen(options.Policy)
	if err != nil {
		return nil, err
	}
	c := &Context{
		browser:    b,
		proxy:      proxy,
		options:    options,
		done:       make(chan struct{}),
		world:      isolatedWorld,
		conditions: Conditions{ColorScheme: options.ColorScheme},
	}
	if c.id, err = b.createContext(ctx, proxy, options.Policy); err != nil {
		proxy.Close()
		return nil, err
	}
	c.downloadDir = filepath.Join(b.profile.Dir, "downloads", string(c.id))
	b.mu.Lock()
	b.contexts[c.id] = c
	b.mu.Unlock()
	if err := c.Err(); err != nil { // the browser ended before it knew of this context
		c.Close()
		return nil, err
	}
	c.takeDownloads()
	return c, nil
}

// createContext outlasts a caller who gives up, or the context that the browser goes on to make would never be disposed of.
func (b *Browser) createContext(
	ctx context.Context,
	proxy *netpolicy.Proxy,
	policy netpolicy.Policy,
) (cdp.BrowserContextID, error) {
	server, bypass, err := b.route(proxy, policy)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), launchTimeout)
	defer cancel()
	created, err := devtools.Call(ctx, b.conn.Root, target.CreateBrowserContext, target.CreateBrowserContextParams{
		DisposeOnDetach: new(true), ProxyServer: server, ProxyBypassList: bypass,
	})
	return created.BrowserContextID, err
}

// Close discards the context with its tabs, storage and downloads.
func (c *Context) Close() {
	c.end(errClosed)
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	if c.Borrowed() {
		c.browser.Close()
	} else {
		_ = devtools.Do(
			ctx,
			c.browser.conn.Root,
			target.DisposeBrowserContext,
			target.DisposeBrowserContextParams{BrowserContextID: c.id},
		)
	}
	c.browser.mu.Lock()
	delete(c.browser.contexts, c.id)
	c.browser.mu.Unlock()
	c.state.Lock()
	for _, tab := range slices.Clone(c.tabs) {
		tab.release()
	}
	c.state.Unlock()
	c.proxy.Close()
	_ = os.RemoveAll(c.downloadDir)
}

func (c *Context) end(reason error) {
	c.state.Lock()
	defer c.state.Unlock()
	c.endLocked(reason)
}

func (c *Context) endLocked(reason error) {
	if c.ended == nil {
		c.ended = reason
		close(c.done)
	}
}

// Done is closed when the context can no longer be used.
func (c *Context) Done() <-chan struct{} { return c.done }

// Err says why the context can no longer be used, or is nil.
func (c *Context) Err() error {
	if err := c.browser.Err(); err != nil {
		c.end(err)
	}
	return view(&c.state, func() error { return c.ended })
}

// Admit lets the context's pages reach one host:port whatever the policy says.
func (c *Context) Admit(hostPort string) { c.proxy.Admit(hostPort) }

// Browser is the browser that holds the context.
func (c *Context) Browser() *Browser { return c.browser }

// Revoke undoes Admit.
func (c *Context) Revoke(hostPort string) { c.proxy.Revoke(hostPort) }

// Dial connects as the context's pages would, under the same policy.
func (c *Context) Dial(ctx context.Context, host string, port int) (net.Conn, error) {
	return c.proxy.Dial(ctx, host, port)
}

// Tabs lists the open tabs, oldest first.
func (c *Context) Tabs() []*Tab {
	return view(&c.state, func() []*Tab {
		return slices.DeleteFunc(slices.Clone(c.tabs), func(t *Tab) bool { return t.number == 0 })
	})
}

// NewTab opens a blank tab.
func (c *Context) NewTab(ctx context.Context) (*Tab, error) {
	if c.Borrowed() {
		return nil, errNotOurs("open tabs")
	} else if len(c.Tabs()) >= maxTabs {
		return nil, fault.New(fault.Conflict, "a session holds at most %d tabs; close one first", maxTabs)
	}
	return c.openTab(ctx, false)
}

// openTab leaves no tab behind if it fails, even when the caller gives up before the browser has answered.
// A hidden tab is for internal use, and stays unlisted.
func (c *Context) openTab(ctx context.Context, hidden bool) (_ *Tab, err error) {
	// The browser announces a tab before it gives the id, so tabs are made one at a time.
	c.opening.Lock()
	defer c.opening.Unlock()
	c.hideNextTab.Store(hidden)
	defer c.hideNextTab.Store(false)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	lasting, cancel := context.WithTimeout(context.WithoutCancel(ctx), launchTimeout)
	defer cancel()
	root := c.browser.conn.Root
	created, err := devtools.Call(
		lasting,
		root,
		target.CreateTarget,
		target.CreateTargetParams{URL: "about:blank", BrowserContextID: c.id},
	)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			c.discard(created.TargetID)
		}
	}()
	var tab *Tab
	var ended error
	err = c.state.await(ctx, func() bool {
		if i := slices.IndexFunc(c.tabs, func(t *Tab) bool { return t.id == created.TargetID }); i >= 0 {
			tab = c.tabs[i]
		}
		ended = c.ended
		return tab != nil || ended != nil
	})
	if err != nil {
		return nil, err
	} else if ended != nil {
		return nil, ended
	}
	// A navigation that overtakes the set-up would go unreported.
	if _, err := tab.Document(ctx); err != nil {
		return nil, err
	}
	if !c.browser.hasHelpers() { // they start with the first page
		c.browser.findHelpers()
	}
	return tab, tab.emulated(ctx)
}

// discard closes a tab without waiting, and without a notice.
func (c *Context) discard(id target.ID) {
	c.state.Lock()
	for _, tab := range c.tabs {
		tab.closing = tab.closing || tab.id == id
	}
	c.state.Unlock()
	devtools.Send(c.browser.conn.Root, target.CloseTarget, target.CloseTargetParams{TargetID: id})
}

// adopt sets up a tab that is paused before its first script.
func (c *Context) adopt(s *devtools.Session, info *target.Info) *Tab {
	c.state.Lock()
	defer c.state.Unlock()
	tab := newTab(c, s, info)
	if info.OpenerID != "" || !c.hideNextTab.Swap(false) {
		c.lastTab++
		tab.number = c.lastTab
	}
	c.tabs = append(c.tabs, tab)
	tab.setUp(s)
	if info.OpenerID == "" {
		return tab
	}
	if len(c.tabs) > maxTabs {
		devtools.Send(c.browser.conn.Root, target.CloseTarget, target.CloseTargetParams{TargetID: tab.id})
	}
	c.notify(Notice{Kind: TabOpened, Tab: tab})
	return tab
}

// adoptSharedWorker gives a worker to the oldest tab, since the browser does not say which one started it.
func (c *Context) adoptSharedWorker(s *devtools.Session) bool {
	c.state.Lock()
	defer c.state.Unlock()
	i := slices.IndexFunc(c.tabs, func(t *Tab) bool { return t.number != 0 })
	if i >= 0 {
		c.tabs[i].adoptWorker(s, "shared_worker")
	}
	return i >= 0
}

func (c *Context) onTabClosed(e *target.EventDetachedFromTarget) {
	for _, t := range c.tabs {
		if i := slices.IndexFunc(
			t.standaloneWorkers,
			func(s *devtools.Session) bool { return s.ID == e.SessionID },
		); i >= 0 {
			t.dropSession(t.standaloneWorkers[i])
		}
	}
	if i := slices.IndexFunc(c.tabs, func(t *Tab) bool { return t.session.ID == e.SessionID }); i >= 0 {
		tab := c.tabs[i]
		if c.Borrowed() {
			c.endLocked(errTabTaken)
		} else if !tab.closing {
			c.notify(Notice{Kind: TabClosed, Tab: tab})
		}
		tab.release()
	}
}
