package browser

import (
	"context"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"sightline/internal/chromium/console"
	"sightline/internal/chromium/netlog"
)

const maxFailedResources = 20

// startLogs is called with the lock held.
func (t *Tab) startLogs(setUp change) {
	messages := &console.Recorder{
		Log:             &t.context.console,
		Lock:            t.state,
		Inspector:       setUp.part.inspector,
		Tab:             t.number,
		ExplainNetError: loggedTab{t}.ExplainNetError,
		OnError:         t.onConsoleError,
	}
	messages.Start(setUp.batch)
	t.requests.Start(setUp.batch, setUp.part.inspector)
}

func (t *Tab) onConsoleError(entry ConsoleEntry) {
	kind := ErrorLogged
	if entry.Uncaught {
		kind = ExceptionThrown
	}
	t.context.notify(Notice{Kind: kind, Tab: t, Exception: entry})
}

// Console returns the newest entries of the console, and the number of all that were ever logged.
func (c *Context) Console() (entries []ConsoleEntry, total int) {
	c.state.Lock()
	defer c.state.Unlock()
	return c.console.Entries()
}

// Requests returns the newest entries of the network log, and the number of all that were ever made.
func (c *Context) Requests() (entries []Request, total int) {
	c.state.Lock()
	defer c.state.Unlock()
	return c.network.Requests()
}

// Exchange gives one request of the log. With bodies, it also asks the browser for those.
func (c *Context) Exchange(ctx context.Context, seq int, bodies bool) (Exchange, error) {
	c.state.Lock()
	exchange, err := c.network.Exchange(seq)
	c.state.Unlock()
	if err == nil && bodies {
		exchange.FetchBodies(ctx)
	}
	return exchange, err
}

// Unanswered lists the tab's requests that began at or after since and are worth waiting for, oldest first.
// Streams, beacons and long polls are not, nor is a request that only renews one that was open before.
func (t *Tab) Unanswered(since time.Time) []Request {
	return view(t.state, func() []Request { return t.requests.Unanswered(since) })
}

// FailedResources lists the stylesheets, scripts and images of the document that did not load, each once.
func (d *Document) FailedResources() []Request {
	return view(d.tab.state, func() []Request { return slices.Clone(d.failed) })
}

// loggedTab is a tab as the network log sees it. Its methods are called with the lock held.
type loggedTab struct{ *Tab }

func (t loggedTab) Unlogged() bool                 { return t.offline() }
func (t loggedTab) IsTopFrame(id cdp.FrameID) bool { return t.isMain(id) }
func (t loggedTab) IsNavigating() bool             { return t.load.pending != nil }

func (t loggedTab) ExplainNetError(address, netError string) string {
	return t.context.causeOf(address, netError).reason
}

// navigationOf returns the navigation that a request carries, or nil. Such a request has its loader's id.
func (t loggedTab) navigationOf(id network.RequestID) *navigation {
	if pending := t.load.pending; pending != nil && string(pending.loader) == string(id) {
		return pending
	}
	return nil
}

func (t loggedTab) RequestSent(id network.RequestID, address string) {
	if pending := t.navigationOf(id); pending != nil {
		pending.url = address
	}
}

func (t loggedTab) RequestAnswered(id network.RequestID, status int) {
	if pending := t.navigationOf(id); pending != nil {
		pending.status = status
	}
}

func (t loggedTab) RequestLost(id network.RequestID, netError string) {
	pending := t.navigationOf(id)
	switch {
	case pending == nil:
	case netError == netlog.Aborted:
		t.abandonNavigation()
	case pending.status < 400: // an error status with no body is still an answer
		pending.failure = t.context.loadFailure(pending.url, netError)
	}
}

// A WebSocket cannot be paused, so the check that a request waits for runs beside it.
func (t loggedTab) SocketOpening() {
	if t.context.needsNetworkGate() {
		t.context.browser.afterNetworkCheck(func(error) {})
	}
}

func (t loggedTab) ReportFailure(request Request, frameID cdp.FrameID) {
	t.context.notify(Notice{Kind: RequestFailed, Tab: t.Tab, Request: request})

	f := t.frames[frameID]
	isResource := request.Type == "stylesheet" || request.Type == "script" || request.Type == "image"
	if !isResource || f == nil || f.document == nil {
		return
	}
	d := f.document
	isKnown := slices.ContainsFunc(d.failed, func(known Request) bool { return known.URL == request.URL })
	if !isKnown && len(d.failed) < maxFailedResources {
		d.failed = append(d.failed, request)
	}
}
