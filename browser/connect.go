package browser

import (
	"context"
	"net/url"
	"strconv"
	"strings"

	"sightline/internal/base/fault"
	"sightline/internal/base/netpolicy"
	"sightline/internal/base/scrub"
	"sightline/internal/chromium"
)

// connect joins a browser that is running already. Close leaves it running.
func connect(ctx context.Context, address string) (*Browser, error) {
	endpoint, err := url.Parse(address)
	if err != nil || endpoint.Host == "" {
		const message = "a browser's address looks like http://127.0.0.1:9222 or wss://example.com/path"
		return nil, fault.New(fault.Invalid, message)
	}
	transport, err := chromium.Dial(ctx, endpoint)
	if err != nil {
		return nil, errNoBrowserAt(endpoint, err)
	}
	b, err := handshake(ctx, transport)
	if fault.Is(err, fault.NoBrowser) { // it did answer, and is too old
		return nil, err
	}
	if err != nil {
		return nil, errNoBrowserAt(endpoint, err)
	}
	b.endpoint = endpoint
	return b, nil
}

func errNoBrowserAt(endpoint *url.URL, cause error) error {
	const format = "no browser answers at %s (%s); check that it runs with remote debugging on"
	return fault.New(fault.NoBrowser, format, endpoint.Host, scrub.Line(cause.Error(), 300))
}

// share joins a running browser, to make contexts of our own in it.
func share(ctx context.Context, address string) (*Browser, error) {
	b, err := connect(ctx, address)
	if err != nil {
		return nil, err
	}
	if err := b.prepareSharing(ctx); err != nil {
		b.Close()
		const format = "the browser at %s cannot open an isolated page: %v"
		return nil, fault.New(fault.NoBrowser, format, b.endpoint.Host, err)
	}
	go b.supervise()
	return b, nil
}

func (b *Browser) prepareSharing(ctx context.Context) error {
	if err := b.listen(ctx); err != nil {
		return err
	}
	profile, err := chromium.NewProfile() // for downloads
	if err != nil {
		return err
	}
	b.profile = profile
	b.remote, err = b.missesProxy(ctx)
	return err
}

// missesProxy finds out by trial, since a loopback address may be a tunnel and a host name may be this machine.
// The proxy refuses the page, so nothing is looked up or dialled.
func (b *Browser) missesProxy(ctx context.Context) (bool, error) {
	nowhere, err := AllowHosts("nowhere.invalid")
	if err != nil {
		return false, err
	}
	c, err := b.NewContext(ctx, ContextOptions{Policy: nowhere})
	if err != nil {
		return false, err
	}
	defer c.Close()
	tab, err := c.NewTab(ctx)
	if err != nil {
		return false, err
	}

	_, err = tab.Navigate(ctx, "http://probe.invalid/")
	if !fault.Is(err, fault.Forbidden) && !fault.Is(err, fault.LoadFailed) {
		return false, err
	}
	reachedProxy := c.proxy.Failure("probe.invalid", 80) != nil
	return !reachedProxy, nil
}

// Remote reports a browser that cannot reach this machine's loopback. It has no downloads and no admitted servers,
// and it keeps to a policy by host names alone.
func (b *Browser) Remote() bool { return b.remote }

// withoutDebuggingPort keeps pages from the browser's own port, which would give them every session.
func (b *Browser) withoutDebuggingPort(policy Policy) (Policy, error) {
	if b.endpoint == nil {
		return policy, nil
	}
	port, err := strconv.Atoi(chromium.PortOf(b.endpoint))
	if err != nil {
		return policy, err
	}
	return policy.Without(b.endpoint.Hostname(), port), nil
}

// route is a context's proxy setting, and the hosts that go round it.
// A remote browser sends whatever is refused to a dead end, which holds for workers and WebSockets too.
func (b *Browser) route(proxy *netpolicy.Proxy, policy Policy) (server, bypass string, err error) {
	const notEvenLoopback = "<-loopback>"
	if b.process != nil {
		return strings.Replace(proxy.URL(), "127.0.0.1", b.process.ProxyHost, 1), notEvenLoopback, nil
	}
	if !b.remote {
		return proxy.URL(), notEvenLoopback, nil
	}
	bypass, err = policy.BypassList()
	if err != nil {
		return "", "", fault.New(fault.Forbidden, "%v", err)
	}
	return chromium.DeadProxy, bypass, nil
}
