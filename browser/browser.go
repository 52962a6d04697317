// Package browser runs Chromium and speaks CDP to it: contexts, tabs, documents, input and pictures.
//
// A Browser holds isolated Contexts, a Context holds Tabs, and a Tab shows one Document in each of its frames.
// All are safe for concurrent use. Every method that takes a context.Context returns when that ends.
package browser

import (
	"context"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"sightline/internal/base/fault"
	"sightline/internal/chromium"
	"sightline/internal/chromium/devtools"
)

const (
	launchTimeout = 30 * time.Second
	// cleanUpTimeout bounds what must be undone even though its caller has given up.
	cleanUpTimeout = 5 * time.Second
	// A browser that says nothing for maxMissedHeartbeats intervals is stuck.
	heartbeatInterval   = 5 * time.Second
	maxMissedHeartbeats = 4
)

// Options says which browser to start, and how.
type Options struct {
	// Path names the executable. When empty, those that are installed are tried in turn, from the one that Find returns.
	Path string
	// Headed shows a window.
	Headed bool
	// NoSandbox turns Chromium's sandbox off.
	NoSandbox bool
	// URL, when set, names a running browser to use instead: its HTTP endpoint, or its WebSocket.
	URL string
}

// Sandboxed reports whether pages will run in Chromium's sandbox, which refuses to start as root.
func (o Options) Sandboxed() bool { return !o.NoSandbox && os.Geteuid() != 0 }

// Browser is one running Chromium.
type Browser struct {
	conn      *devtools.Conn
	process   *chromium.Process // nil if it was running already
	profile   *chromium.Profile // nil if it is a person's
	endpoint  *url.URL          // nil if it has no debugging port
	remote    bool
	headed    bool
	version   cdpbrowser.GetVersionResult
	helpers   helpers
	gate      networkGate
	closeOnce sync.Once

	mu       sync.Mutex
	contexts map[cdp.BrowserContextID]*Context
}

// Find returns the path of the browser to try first: the one named, or else the best one installed.
func Find(named string, headed bool) (string, error) {
	paths, err := chromium.Find(named, headed)
	if err != nil {
		return "", err
	}
	return paths[0], nil
}

// Launch starts a browser, or joins the one at options.URL. It lives until Close, not until ctx ends.
// It refuses a browser that is older than Chromium 134.
func Launch(ctx context.Context, options Options) (*Browser, error) {
	ctx, cancel := context.WithTimeout(ctx, launchTimeout)
	defer cancel()
	if options.URL != "" {
		return share(ctx, options.URL)
	}
	paths, err := chromium.Find(options.Path, options.Headed)
	if err != nil {
		return nil, err
	}

	// Only starting one tells whether it works: Ubuntu, for one, allows a sandbox to Google Chrome and not to a
	// downloaded Chromium.
	var failures []string
	for _, path := range paths {
		b, err := start(ctx, path, options)
		if err == nil {
			return b, nil
		}
		failures = append(failures, err.Error())
		if ctx.Err() != nil {
			break
		}
	}
	return nil, fault.New(fault.NoBrowser, "%s", strings.Join(failures, "\n"))
}

func start(ctx context.Context, path string, options Options) (*Browser, error) {
	wanted := chromium.Options{Path: path, Headed: options.Headed, Sandboxed: options.Sandboxed()}
	process, transport, err := chromium.Start(ctx, wanted)
	if err != nil {
		return nil, err
	}
	b, err := handshake(ctx, transport)
	if fault.Is(err, fault.NoBrowser) { // it did start, and is too old
		process.Stop()
		return nil, err
	}
	if err != nil {
		return nil, process.Failure(err)
	}

	b.process = process
	b.profile = process.Profile
	b.endpoint = process.Endpoint
	b.headed = options.Headed
	if err := b.listen(ctx); err != nil {
		b.Close()
		return nil, err
	}
	go b.supervise()
	return b, nil
}

func handshake(ctx context.Context, transport *chromium.Transport) (*Browser, error) {
	conn := devtools.NewConn(transport)
	version, err := devtools.Call(ctx, conn.Root, cdpbrowser.GetVersion, cdp.Empty{})
	if err == nil {
		err = chromium.CheckVersion(version.Product, version.UserAgent)
	}
	if err != nil {
		conn.Close(err)
		return nil, err
	}
	return &Browser{conn: conn, version: version, contexts: map[cdp.BrowserContextID]*Context{}}, nil
}

// listen routes the browser's own events to the context that each concerns.
func (b *Browser) listen(ctx context.Context) error {
	devtools.On(b.conn.Root, &b.mu, target.AttachedToTarget, b.onAttached)
	offerToContexts(b, target.DetachedFromTarget, (*Context).onDetached)
	offerToContexts(b, cdpbrowser.DownloadWillBegin, (*Context).onDownloadBegan)
	offerToContexts(b, cdpbrowser.DownloadProgress, (*Context).onDownloadProgress)
	return devtools.Do(ctx, b.conn.Root, target.SetAutoAttach, autoAttach("page", "shared_worker"))
}

// autoAttach holds each new target of some types before its first script, until it has been set up.
func autoAttach(types ...string) target.SetAutoAttachParams {
	params := target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true)}
	for _, kind := range types {
		params.Filter = append(params.Filter, target.Filter{{Type: kind}}...)
	}
	return params
}

func (b *Browser) onAttached(e *target.EventAttachedToTarget) {
	s := b.conn.Attach(e.SessionID)
	if c := b.contexts[e.TargetInfo.BrowserContextID]; c != nil {
		if e.TargetInfo.Type == "page" {
			c.adopt(s, e.TargetInfo)
			return
		}
		if c.adoptSharedWorker(s) {
			return
		}
	}

	// It is someone else's.
	devtools.Send(s, runtime.RunIfWaitingForDebugger, cdp.Empty{})
	devtools.Send(b.conn.Root, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: s.ID})
	s.Detach()
}

// offerToContexts passes an event that does not name its context to each of them.
func offerToContexts[E any](b *Browser, event cdp.Event[E], handle func(*Context, *E)) {
	devtools.On(b.conn.Root, &b.mu, event, func(e *E) {
		for _, c := range b.contexts {
			c.state.Lock()
			handle(c, e)
			c.state.Unlock()
		}
	})
}

func (b *Browser) register(c *Context) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.contexts[c.id] = c
}

func (b *Browser) unregister(c *Context) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.contexts, c.id)
}

func (b *Browser) allContexts() []*Context {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Collect(maps.Values(b.contexts))
}

// Version is the browser's product and version, such as "HeadlessChrome/156.0.8078.73".
func (b *Browser) Version() string { return b.version.Product }

// Path is that of the program that was started, or "" if none was.
func (b *Browser) Path() string {
	if b.process == nil {
		return ""
	}
	return b.process.Path()
}

// PID is the id of the process that was started, which also leads its process group on Unix. It is 0 if none was.
func (b *Browser) PID() int {
	if b.process == nil {
		return 0
	}
	return b.process.PID()
}

// Done is closed when the browser has ended, for whatever reason.
func (b *Browser) Done() <-chan struct{} { return b.conn.Done() }

// Err says why the browser has ended, or is nil. After Close it is ErrClosed.
func (b *Browser) Err() error {
	b.checkHelpers()
	return b.conn.Err()
}

// Ping returns when the browser's own process has answered.
func (b *Browser) Ping(ctx context.Context) error {
	return devtools.Do(ctx, b.conn.Root, cdpbrowser.GetVersion, cdp.Empty{})
}

// supervise clears up after a browser that has died, and ends one that has stopped answering.
// It counts silent intervals, not time, so that a laptop's sleep is one miss at most.
func (b *Browser) supervise() {
	defer b.Close()
	ticker := time.NewTicker(heartbeatInterval)
	defer ticker.Stop()

	missed := 0
	for missed < maxMissedHeartbeats {
		before := b.conn.Received()
		devtools.Send(b.conn.Root, cdpbrowser.GetVersion, cdp.Empty{})
		go b.recheckNetwork()
		select {
		case <-b.conn.Done():
			return
		case <-ticker.C:
		}

		missed++
		if b.conn.Received() != before {
			missed = 0
		}
		b.checkHelpers()
	}
	b.conn.Close(devtools.ErrBrowserStuck)
}

// Close ends a browser that Launch started and removes its profile, or leaves one that it joined.
// Calls that are under way fail as crashed.
func (b *Browser) Close() {
	b.closeOnce.Do(func() {
		b.conn.Close(ErrClosed)
		b.releaseHelpers()
		for _, c := range b.allContexts() {
			c.end(b.conn.Err())
		}
		if b.process != nil {
			b.process.Stop()
		} else if b.profile != nil {
			b.profile.Remove()
		}
	})
}

// forCleanUp returns a context that outlasts a caller who has given up, for a bounded time.
func forCleanUp(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), cleanUpTimeout)
}
