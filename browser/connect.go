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
		return nil, fault.New(
			fault.Invalid,
			"a browser's address looks like http://127.0.0.1:9222 or wss://example.com/path",
		)
	}
	transport, err := chromium.Dial(ctx, endpoint)
	if err == nil {
		var b *Browser
		if b, err = handshake(ctx, transport); err == nil {
			b.endpoint = endpoint
			return b, nil
		}
	}
	return nil, fault.New(
		fault.NoBrowser,
		"no browser answers at %s (%s); check that it runs with remote debugging on",
		endpoint.Host,
		scrub.Line(err.Error(), 300),
	)
}

// share joins a running browser, to make contexts of our own in it.
func share(ctx context.Context, address string) (*Browser, error) {
	b, err := connect(ctx, address)
	if err != nil {
		return nil, err
	}
	b.listen()
	if b.profile, err = chromium.NewProfile(); err == nil { // for downloads
		b.remote, err = b.missesProxy(ctx)
	}
	if err != nil {
		b.Close()
		return nil, fault.New(
			fault.NoBrowser,
			"the browser at %s cannot open an isolated page: %v",
			b.endpoint.Host,
			err,
		)
	}
	go b.supervise()
	return b, nil
}

// missesProxy finds out by trial, since a loopback address may be a tunnel and a host name may be this machine.
// The proxy refuses the page, so nothing is looked up or dialled.
func (b *Browser) missesProxy(ctx context.Context) (bool, error) {
	nowhere, _ := netpolicy.ParseHosts("nowhere.invalid")
	c, err := b.NewContext(ctx, ContextOptions{Policy: netpolicy.Policy{Hosts: nowhere}})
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
	return c.proxy.Failure("probe.invalid", 80) == nil, nil
}

// Remote reports a browser that cannot reach this machine's loopback. It has no downloads and no admitted servers,
// and it keeps to a policy by host names alone.
func (b *Browser) Remote() bool { return b.remote }

// guarded keeps pages from the browser's own debugging port, which would give them every session.
func (b *Browser) guarded(policy netpolicy.Policy) netpolicy.Policy {
	if b.endpoint == nil {
		return policy
	}
	port, _ := strconv.Atoi(chromium.PortOf(b.endpoint))
	return policy.Without(b.endpoint.Hostname(), port)
}

// route is a context's proxy setting, and the hosts that go round it.
// A remote browser sends whatever is refused to a dead end, which holds for workers and WebSockets too.
func (b *Browser) route(proxy *netpolicy.Proxy, policy netpolicy.Policy) (server, bypass string, err error) {
	if b.process != nil {
		return strings.Replace(proxy.URL(), "127.0.0.1", b.process.ProxyHost, 1), "<-loopback>", nil
	}
	if !b.remote {
		return proxy.URL(), "<-loopback>", nil
	}
	if bypass, err = policy.BypassList(); err != nil {
		return "", "", fault.New(fault.Forbidden, "%v", err)
	}
	return chromium.DeadProxy, bypass, nil
}
