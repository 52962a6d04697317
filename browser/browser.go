// Package browser runs Chromium and speaks CDP to it: contexts, tabs, documents, input and pictures.
//
// A Browser holds isolated Contexts, a Context holds Tabs, and a Tab shows one Document in each of its frames.
// All are safe for concurrent use. Every method that takes a context.Context returns when that ends.
package browser

import (
	"context"
	"net/url"
	"os"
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
	// A browser that says nothing for this many intervals is stuck.
	heartbeatInterval, maxMissedHeartbeats = 5 * time.Second, 4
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
	closeOnce sync.Once

	mu       sync.Mutex
	contexts map[cdp.BrowserContextID]*Context
}

// Launch starts a browser, or joins the one at options.URL. It lives until Close, not until ctx ends.
func Launch(ctx context.Context, options Options) (*Browser, error) {
	ctx, cancel := context.WithTimeout(ctx, launchTimeout)
	defer cancel()
	if options.URL != "" {
		return share(ctx, options.URL)
	}
	paths, err := findAll(options.Path, options.Headed)
	if err != nil {
		return nil, err
	}
	// Only starting one tells whether it works: Ubuntu, for one, allows a sandbox to Google Chrome and not to a downloaded Chromium.
	var failures []string
	for _, path := range paths {
		b, err := start(ctx, path, options)
		if err == nil {
			return b, nil
		} else if failures = append(failures, err.Error()); ctx.Err() != nil {
			break
		}
	}
	return nil, fault.New(fault.NoBrowser, "%s", strings.Join(failures, "\n"))
}

func start(ctx context.Context, path string, options Options) (*Browser, error) {
	process, transport, err := chromium.Start(
		ctx,
		chromium.Options{Path: path, Headed: options.Headed, Sandboxed: options.Sandboxed()},
	)
	if err != nil {
		return nil, err
	}
	b, err := handshake(ctx, transport)
	if err != nil {
		return nil, process.Failure(err)
	}
	b.process, b.profile, b.endpoint, b.headed = process, process.Profile, process.Endpoint, options.Headed
	b.listen()
	go b.supervise()
	return b, nil
}

func handshake(ctx context.Context, transport *chromium.Transport) (_ *Browser, err error) {
	b := &Browser{conn: devtools.NewConn(transport), contexts: map[cdp.BrowserContextID]*Context{}}
	if b.version, err = devtools.Call(ctx, b.conn.Root, cdpbrowser.GetVersion, cdp.Empty{}); err != nil {
		b.conn.Close(err)
		return nil, err
	}
	return b, nil
}

// listen routes the browser's own events to the context that each concerns.
func (b *Browser) listen() {
	root := b.conn.Root
	devtools.On(root, &b.mu, target.AttachedToTarget, func(e *target.EventAttachedToTarget) {
		s := b.conn.Attach(e.SessionID)
		if c := b.contexts[e.TargetInfo.BrowserContextID]; c != nil && e.TargetInfo.Type == "page" {
			c.adopt(s, e.TargetInfo)
			return
		} else if c != nil && c.adoptSharedWorker(s) {
			return
		}
		devtools.Send(s, runtime.RunIfWaitingForDebugger, cdp.Empty{})
		devtools.Send(root, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: s.ID})
		s.Detach()
	})
	toAll(b, target.DetachedFromTarget, (*Context).onTabClosed)
	toAll(b, cdpbrowser.DownloadWillBegin, (*Context).onDownloadBegan)
	toAll(b, cdpbrowser.DownloadProgress, (*Context).onDownloadProgress)
	devtools.Send(root, target.SetAutoAttach, target.SetAutoAttachParams{
		AutoAttach:             true,
		WaitForDebuggerOnStart: true,
		Flatten:                new(true),
		Filter:                 target.Filter{{Type: "page"}, {Type: "shared_worker"}},
	})
}

// toAll offers an event that does not name its context to each of them.
func toAll[E any](b *Browser, event cdp.Event[E], handle func(*Context, *E)) {
	devtools.On(b.conn.Root, &b.mu, event, func(e *E) {
		for _, c := range b.contexts {
			c.state.Lock()
			handle(c, e)
			c.state.Unlock()
		}
	})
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
	for heard, missed := b.conn.Received(), 0; missed < maxMissedHeartbeats; {
		devtools.Send(b.conn.Root, cdpbrowser.GetVersion, cdp.Empty{})
		go b.findHelpers()
		select {
		case <-b.conn.Done():
			return
		case <-ticker.C:
		}
		missed++
		if b.conn.Received() != heard {
			heard, missed = b.conn.Received(), 0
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
		b.mu.Lock()
		for _, c := range b.contexts {
			c.end(b.Err())
		}
		b.mu.Unlock()
		if b.process != nil {
			b.process.Stop()
		} else if b.profile != nil {
			b.profile.Remove()
		}
	})
}
