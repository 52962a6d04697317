package browser

import (
	"errors"
	"net"
	"net/url"
	"strconv"
	"strings"
	"syscall"

	"sightline/internal/base/fault"
	"sightline/internal/base/netpolicy"
	"sightline/internal/base/scrub"
	"sightline/internal/chromium"
)

const generalAdvice = "check the address and the server"

// cause is why a request failed.
type cause struct {
	reason string
	// advice is the next thing to try.
	advice string
	// forbidden is true if the policy refused the request, and there is nothing to try.
	forbidden bool
}

// The keys are the starts of Chromium's error codes.
var adviceByNetError = map[string]string{
	"net::ERR_CERT_":                    "its certificate is not trusted: open the session with ignore_https_errors if that is expected",
	"net::ERR_SSL_":                     "the server may not speak https: try http://",
	"net::ERR_UNSAFE_PORT":              "browsers refuse that port: serve on another",
	"net::ERR_INVALID_AUTH_CREDENTIALS": "it asks for a password: open the session with http_credentials",
	"net::ERR_MISSING_AUTH_CREDENTIALS": "it asks for a password: open the session with http_credentials",
	"net::ERR_TOO_MANY_REDIRECTS":       "it redirects in a circle",
}

// causeOf explains a failed request.
// For a failed connection Chromium only knows that the proxy refused, and the proxy knows why.
func (c *Context) causeOf(address, netError string) cause {
	failedAtSOCKS := strings.HasPrefix(netError, "net::ERR_SOCKS_")
	failedAtProxy := failedAtSOCKS || strings.HasPrefix(netError, "net::ERR_PROXY_")
	if c.browser.remote && failedAtProxy {
		reason := "the browser at --cdp-url is on another network, and reaches its own loopback only if --allow-hosts names it"
		if err := c.policy.CheckURL(address); err != nil {
			reason = err.Error()
		}
		return cause{reason: reason, forbidden: true}
	}
	if failedAtSOCKS {
		return causeOfDial(c.dialFailure(address))
	}

	for code, advice := range adviceByNetError {
		if strings.HasPrefix(netError, code) {
			return cause{reason: netError, advice: advice}
		}
	}
	return cause{reason: netError, advice: generalAdvice}
}

// dialFailure is why the proxy last failed to reach an address's server, or nil if it does not know.
func (c *Context) dialFailure(address string) error {
	parsed, err := url.Parse(address)
	if err != nil {
		return nil //nolint:nilerr // nothing was dialled
	}
	port, err := strconv.Atoi(chromium.PortOf(parsed))
	if err != nil {
		return nil //nolint:nilerr // nothing was dialled
	}
	return c.proxy.Failure(parsed.Hostname(), port)
}

func causeOfDial(failure error) cause {
	if refusal, ok := errors.AsType[*netpolicy.Refusal](failure); ok {
		return cause{reason: refusal.Reason, forbidden: true}
	}
	if upstream, ok := errors.AsType[*netpolicy.UpstreamError](failure); ok {
		return cause{reason: upstream.Reason, advice: "check --proxy or HTTPS_PROXY, or name the host in NO_PROXY"}
	}
	if _, ok := errors.AsType[*net.DNSError](failure); ok {
		return cause{reason: "name not resolved", advice: "check the spelling of the host"}
	}

	const refusedOnWindows = syscall.Errno(10061) // WSAECONNREFUSED
	if errors.Is(failure, syscall.ECONNREFUSED) || errors.Is(failure, refusedOnWindows) {
		return cause{reason: "connection refused", advice: "nothing listens there: start the server, or check the port"}
	}
	if dial, ok := errors.AsType[*net.OpError](failure); ok {
		return cause{reason: strings.TrimPrefix(dial.Err.Error(), "connect: "), advice: generalAdvice}
	}
	return cause{reason: "connection failed", advice: generalAdvice}
}

// loadFailure is the error of a top-level navigation.
func (c *Context) loadFailure(address, netError string) error {
	why := c.causeOf(address, netError)
	if why.forbidden {
		return errNotOpened(address, why.reason)
	}
	return fault.New(fault.LoadFailed, "%s did not load (%s); %s", scrub.Address(address), why.reason, why.advice)
}

func errNotOpened(address, reason string) error {
	return fault.New(fault.Forbidden, "%s was not opened: %s", scrub.Address(address), reason)
}

func errNoAnswer(address string) error {
	const format = "%s did not answer in time, so the load was stopped and the tab stays where it was; check that the server responds"
	return fault.New(fault.Timeout, format, scrub.Address(address))
}
