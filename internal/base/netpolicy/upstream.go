package netpolicy

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"
	"golang.org/x/net/proxy"
)

const (
	lookupTimeout = 2 * time.Second
	tlsHandshake  = 0x16
)

// Upstream is the proxy of the machine's network.
type Upstream struct {
	choose func(*url.URL) (*url.URL, error)
	// Lookup resolves a name, for the policy alone.
	Lookup func(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// NewUpstream takes the proxies for https and http, and the hosts that go round them as NO_PROXY lists them. With no proxy it is nil.
func NewUpstream(secure, plain, except string) (*Upstream, error) {
	if secure+plain == "" {
		return nil, nil
	}
	for _, written := range []string{secure, plain} {
		if written != "" && !isProxyAddress(written) {
			return nil, errors.New(
				"a proxy must be an http, https or socks5 address, such as http://proxy.example:3128",
			)
		}
	}
	config := httpproxy.Config{HTTPSProxy: secure, HTTPProxy: plain, NoProxy: except}
	return &Upstream{choose: config.ProxyFunc(), Lookup: net.DefaultResolver.LookupNetIP}, nil
}

// proxyPorts has the usual port of each kind of proxy.
var proxyPorts = map[string]string{"http": "80", "https": "443", "socks5": "1080", "socks5h": "1080"}

func isProxyAddress(written string) bool {
	if !strings.Contains(written, "://") {
		written = "http://" + written
	}
	parsed, err := url.Parse(written)
	return err == nil && parsed.Hostname() != "" && proxyPorts[parsed.Scheme] != ""
}

// UpstreamError says that the network's proxy failed or refused.
type UpstreamError struct{ Reason string }

func (e *UpstreamError) Error() string { return e.Reason }

// via is the proxy for a destination, or nil. Loopback never has one.
func (u *Upstream) via(scheme, address string) *url.URL {
	host, _, _ := net.SplitHostPort(address)
	if u == nil || IsLoopbackHost(host) {
		return nil
	}
	chosen, _ := u.choose(&url.URL{Scheme: scheme, Host: address})
	return chosen
}

// checkResolved judges a name by what it resolves to here, since the proxy will resolve it out of sight.
func (p Policy) checkResolved(ctx context.Context, host string, port int) error {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	addresses, err := p.Upstream.Lookup(ctx, "ip", canonical(host))
	if err != nil && p.PublicOnly && len(p.Hosts) == 0 {
		return &Refusal{
			host + " does not resolve here, so it is not known to be public; name it in --allow-hosts, or leave that to the proxy with --allow-private",
		}
	}
	for _, ip := range addresses {
		if err := p.CheckAddress(host, netip.AddrPortFrom(ip.Unmap(), uint16(port))); err != nil {
			return err
		}
	}
	return nil
}

// dialThrough connects by way of the network's proxy. Only the first bytes tell https from http, unless the port does.
func (p Policy) dialThrough(ctx context.Context, host string, port int) (net.Conn, error) {
	if err := p.checkResolved(ctx, host, port); err != nil {
		return nil, err
	}
	address := net.JoinHostPort(host, strconv.Itoa(port))
	secure := p.Upstream.via("https", address)
	plain := p.Upstream.via("http", address)
	if port == 443 {
		return p.tunnel(ctx, secure, host, port)
	}

	// A proxy that is down is found out now, while the page can still be told why.
	probe, err := connect(ctx, cmp.Or(plain, secure))
	if err != nil {
		return nil, err
	}
	_ = probe.Close()
	near, far := net.Pipe()
	go p.relay(context.WithoutCancel(ctx), far, host, port)
	return near, nil
}

func connect(ctx context.Context, via *url.URL) (conn net.Conn, err error) {
	address := net.JoinHostPort(via.Hostname(), cmp.Or(via.Port(), proxyPorts[via.Scheme]))
	dialer := &net.Dialer{Timeout: dialTimeout}
	if via.Scheme == "https" {
		conn, err = (&tls.Dialer{NetDialer: dialer}).DialContext(ctx, "tcp", address)
	} else {
		conn, err = dialer.DialContext(ctx, "tcp", address)
	}
	if err != nil {
		return nil, &UpstreamError{"the proxy at " + address + " cannot be reached"}
	}
	return conn, nil
}

func authorize(request *http.Request, via *url.URL) {
	if via.User == nil {
		return
	}
	password, _ := via.User.Password()
	login := base64.StdEncoding.EncodeToString([]byte(via.User.Username() + ":" + password))
	request.Header.Set("Proxy-Authorization", "Basic "+login)
}

// tunnel gives a connection that carries any bytes. With no proxy it is a direct one.
func (p Policy) tunnel(ctx context.Context, via *url.URL, host string, port int) (net.Conn, error) {
	address := net.JoinHostPort(host, strconv.Itoa(port))
	switch {
	case via == nil:
		return p.dialDirect(ctx, host, port)
	case strings.HasPrefix(via.Scheme, "socks"):
		return tunnelBySOCKS(ctx, via, address)
	default:
		return tunnelByHTTP(ctx, via, address)
	}
}

func tunnelBySOCKS(ctx context.Context, via *url.URL, address string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	dialer, err := proxy.FromURL(via, proxy.Direct)
	if err != nil {
		return nil, err
	}
	conn, err := dialer.(proxy.ContextDialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, &UpstreamError{fmt.Sprintf("the proxy failed: %v", err)}
	}
	return conn, nil
}

func tunnelByHTTP(ctx context.Context, via *url.URL, address string) (net.Conn, error) {
	conn, err := connect(ctx, via)
	if err != nil {
		return nil, err
	}
	status, err := askForTunnel(conn, via, address)
	if err == nil && status/100 == 2 {
		return conn, nil
	}

	_ = conn.Close()
	if err != nil {
		return nil, &UpstreamError{"the proxy at " + via.Host + " gave no answer"}
	}
	return nil, &UpstreamError{fmt.Sprintf("the proxy at %s answered with status %d", via.Host, status)}
}

func askForTunnel(conn net.Conn, via *url.URL, address string) (status int, err error) {
	request := &http.Request{
		Method: http.MethodConnect,
		URL:    &url.URL{Opaque: address},
		Host:   address,
		Header: http.Header{},
	}
	authorize(request, via)
	if err := conn.SetDeadline(time.Now().Add(dialTimeout)); err != nil {
		return 0, err
	}
	if err := request.Write(conn); err != nil {
		return 0, err
	}

	// In HTTP and TLS the client speaks first, so nothing is left in the reader.
	response, err := http.ReadResponse(bufio.NewReader(conn), request) //nolint:bodyclose // the body is the tunnel
	if err != nil {
		return 0, err
	}
	return response.StatusCode, conn.SetDeadline(time.Time{})
}

// relay passes plain HTTP on as requests, since many proxies allow a tunnel only for https. All else goes through a tunnel.
// Whatever goes wrong closes the client's connection, and the browser then reports that.
func (p Policy) relay(ctx context.Context, client net.Conn, host string, port int) {
	defer client.Close()
	address := net.JoinHostPort(host, strconv.Itoa(port))
	reader := bufio.NewReader(client)
	via, asRequests, err := p.Upstream.routeOf(reader, address)
	if err != nil {
		return
	}

	var server net.Conn
	if asRequests {
		server, err = connect(ctx, via)
	} else {
		server, err = p.tunnel(ctx, via, host, port)
	}
	if err != nil {
		return
	}
	defer server.Close()

	go func() {
		_, _ = io.Copy(client, server)
		_ = client.Close()
	}()
	if asRequests {
		forwardRequests(server, reader, via, address)
	} else {
		_, _ = io.Copy(server, reader)
	}
}

// routeOf looks at a client's first bytes, and says which proxy they go to, and whether as requests or through a tunnel.
func (u *Upstream) routeOf(client *bufio.Reader, address string) (via *url.URL, asRequests bool, err error) {
	if _, err := client.Peek(1); err != nil {
		return nil, false, err
	}
	head, err := client.Peek(client.Buffered())
	if err != nil {
		return nil, false, err
	}
	if head[0] == tlsHandshake {
		return u.via("https", address), false, nil
	}

	via = u.via("http", address)
	takesRequests := via != nil && strings.HasPrefix(via.Scheme, "http")
	isWebSocket := strings.Contains(string(head), "\r\nUpgrade: websocket")
	return via, takesRequests && !isWebSocket, nil
}

func forwardRequests(server io.Writer, client *bufio.Reader, via *url.URL, address string) {
	for {
		request, err := http.ReadRequest(client)
		if err != nil {
			return
		}
		// The proxy goes where the request says, which must be where the policy allowed.
		request.URL.Scheme = "http"
		request.URL.Host = address
		request.Host = strings.TrimSuffix(address, ":80")
		authorize(request, via)
		if err := request.WriteProxy(server); err != nil {
			return
		}
	}
}
