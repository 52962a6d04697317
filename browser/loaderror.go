package browser

import (
	"errors"
	"net"
	"net/url"
	"strconv"
	"strings"

	"sightline/internal/base/fault"
	"sightline/internal/base/netpolicy"
	"sightline/internal/base/scrub"
)

const aborted = "net::ERR_ABORTED"

// cause explains a failed request. For a failed connection Chromium only knows that the proxy refused, and the proxy knows why.
func (c *Context) cause(address, netError string) (reason string, refused bool) {
	if c.browser.remote && (strings.Contains(netError, "PROXY") || strings.Contains(netError, "SOCKS")) {
		if err := c.options.Policy.CheckURL(address); err != nil {
			return err.Error(), true
		}
		return "the browser at --cdp-url is on another network, and reaches its own loopback only if --allow-hosts names it", true
	}
	parsed, err := url.Parse(address)
	if err != nil || !strings.Contains(netError, "SOCKS") {
		return netError, false
	}
	port, err := strconv.Atoi(parsed.Port())
	if err != nil {
		port = 80
		if parsed.Scheme == "https" || parsed.Scheme == "wss" {
			port = 443
		}
	}
	failure := c.proxy.Failure(parsed.Hostname(), port)
	if refusal, ok := errors.AsType[*netpolicy.Refusal](failure); ok {
		return refusal.Reason, true
	}
	if upstream, ok := errors.AsType[*netpolicy.UpstreamError](failure); ok {
		return upstream.Reason, false
	}
	if _, ok := errors.AsType[*net.DNSError](failure); ok {
		return "name not resolved", false
	}
	if dial, ok := errors.AsType[*net.OpError](failure); ok {
		return strings.TrimPrefix(dial.Err.Error(), "connect: "), false
	}
	return "connection failed", false
}

// loadFailure is the error of a top-level navigation, with the next thing to try.
func (c *Context) loadFailure(address, netError string) error {
	reason, refused := c.cause(address, netError)
	if refused {
		return fault.New(fault.Forbidden, "%s was not opened: %s", scrub.Address(address), reason)
	}
	advice := "check the address and the server"
	for _, known := range [][2]string{
		{"the proxy", "check --proxy or HTTPS_PROXY, or name the host in NO_PROXY"},
		{"refused", "nothing listens there: start the server, or check the port"},
		{"not resolved", "check the spelling of the host"},
		{"ERR_CERT_", "its certificate is not trusted: open the session with ignore_https_errors if that is expected"},
		{"ERR_SSL_", "the server may not speak https: try http://"},
		{"ERR_UNSAFE_PORT", "browsers refuse that port: serve on another"},
		{"AUTH_CREDENTIALS", "it asks for a password: open the session with http_credentials"},
		{"TOO_MANY_REDIRECTS", "it redirects in a circle"},
	} {
		if strings.Contains(reason, known[0]) {
			advice = known[1]
		}
	}
	return fault.New(fault.LoadFailed, "%s did not load (%s); %s", scrub.Address(address), reason, advice)
}
