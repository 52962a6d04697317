package browser

import (
	"cmp"
	"context"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"sightline/internal/base/fault"
	"sightline/internal/base/netpolicy"
	"sightline/internal/chromium/console"
	"sightline/internal/chromium/devtools"
	"sightline/internal/chromium/netlog"
)

var errContextClosed = fault.New(fault.NotFound, "the session was closed")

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
	Policy Policy
	// Trace records where scripts create elements, at some cost to each page load.
	Trace bool
}

// Context is an isolated set of tabs with their own cookies, storage and cache.
type Context struct {
	browser     *Browser
	owner       owner
	id          cdp.BrowserContextID
	policy      Policy // that of the options, which never changes
	proxy       *netpolicy.Proxy
	downloadDir string
	done        chan struct{}
	world       string     // the name of the isolated one
	opening     sync.Mutex // held while a tab is being made

	state       monitor // guards what follows, and all state of the context's tabs
	options     ContextOptions
	ended       error
	tabs        []*Tab
	lastTab     int
	hideNextTab bool
	// visited are the origins that any frame has shown, and opened those that Navigate was given.
	visited, opened []string
	// conditions hold now, and openingConditions held when the session began.
	conditions, openingConditions Conditions

	clipboard string // as JSON, by type
	copies    int
	mocks     []Mock
	writes    withholding
	blocked   []string
	dialogs   DialogPolicy
	notices   []Notice
	downloads []*Download
	console   console.Log
	network   netlog.Log
}

// NewContext makes an empty context. Close it when done.
func (b *Browser) NewContext(ctx context.Context, options ContextOptions) (*Context, error) {
	c, err := b.newContext(ourselves{}, options)
	if err != nil {
		return nil, err
	}
	if err := c.create(ctx); err != nil {
		c.proxy.Close()
		return nil, err
	}
	c.downloadDir = filepath.Join(b.profile.Dir, "downloads", string(c.id))
	b.register(c)

	// This also fails if the browser ended before it knew of the context.
	if err := c.takeDownloads(ctx); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// newContext makes our side of a context, with its proxy.
func (b *Browser) newContext(owner owner, options ContextOptions) (*Context, error) {
	policy, err := b.withoutDebuggingPort(options.Policy)
	if err != nil {
		return nil, err
	}
	proxy, err := netpolicy.Listen(policy)
	if err != nil {
		return nil, err
	}
	c := &Context{
		browser: b,
		owner:   owner,
		policy:  policy,
		proxy:   proxy,
		done:    make(chan struct{}),
		world:   isolatedWorldName,
	}
	c.setOptions(options)
	return c, nil
}

// setOptions is called with the lock held, once others know of the context.
func (c *Context) setOptions(options ContextOptions) {
	options.Device.Viewport = cmp.Or(options.Device.Viewport, DefaultViewport)
	c.options = options
	c.conditions.ColorScheme = options.ColorScheme
	c.openingConditions = c.conditions
}

// create outlasts a caller who gives up, or the context that the browser goes on to make would never be disposed of.
func (c *Context) create(ctx context.Context) error {
	server, bypass, err := c.browser.route(c.proxy, c.policy)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), launchTimeout)
	defer cancel()
	params := target.CreateBrowserContextParams{
		DisposeOnDetach: new(true),
		ProxyServer:     server,
		ProxyBypassList: bypass,
	}
	created, err := devtools.Call(ctx, c.browser.conn.Root, target.CreateBrowserContext, params)
	c.id = created.BrowserContextID
	return err
}

// Close discards the context with its tabs, storage and downloads.
func (c *Context) Close() {
	c.end(errContextClosed)
	c.owner.dispose(c)
	c.browser.unregister(c)

	c.state.Lock()
	for _, tab := range slices.Clone(c.tabs) {
		tab.release()
	}
	c.state.Unlock()

	c.proxy.Close()
	_ = os.RemoveAll(c.downloadDir) // what stays goes with the browser's profile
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

// Changed gives a channel that is closed at the next event in the context, such as an answer or a navigation.
func (c *Context) Changed() <-chan struct{} { return view(&c.state, c.state.nextChange) }

// Done is closed when the context can no longer be used.
func (c *Context) Done() <-chan struct{} { return c.done }

// Err says why the context can no longer be used, or is nil.
func (c *Context) Err() error {
	if err := c.browser.Err(); err != nil {
		c.end(err)
	}
	return view(&c.state, func() error { return c.ended })
}

// Browser is the browser that holds the context.
func (c *Context) Browser() *Browser { return c.browser }

// Admit lets the context's pages reach one host:port whatever the policy says.
func (c *Context) Admit(hostPort string) { c.proxy.Admit(hostPort) }

// Revoke undoes Admit.
func (c *Context) Revoke(hostPort string) { c.proxy.Revoke(hostPort) }

// Dial connects as the context's pages would, under the same policy.
func (c *Context) Dial(ctx context.Context, host string, port int) (net.Conn, error) {
	return c.proxy.Dial(ctx, host, port)
}
