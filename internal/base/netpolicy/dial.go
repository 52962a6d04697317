package netpolicy

import (
	"context"
	"net"
	"net/netip"
	"strconv"
	"syscall"
	"time"
)

const dialTimeout = 15 * time.Second

// Dial connects to a destination that the policy allows. The check runs on the socket's own address,
// so a name cannot resolve one way for the check and another way for the connection.
func (p Policy) Dial(ctx context.Context, host string, port int) (net.Conn, error) {
	if err := p.CheckName(host, port); err != nil {
		return nil, err
	}
	address := net.JoinHostPort(host, strconv.Itoa(port))
	proxiesSecure := p.Upstream.via("https", address) != nil
	proxiesPlain := port != 443 && p.Upstream.via("http", address) != nil
	if proxiesSecure || proxiesPlain {
		return p.dialThrough(ctx, host, port)
	}
	return p.dialDirect(ctx, host, port)
}

func (p Policy) dialDirect(ctx context.Context, host string, port int) (net.Conn, error) {
	dialer := net.Dialer{Timeout: dialTimeout, Control: func(_, address string, _ syscall.RawConn) error {
		to, err := netip.ParseAddrPort(address)
		if err != nil {
			return err
		}
		return p.CheckAddress(host, to)
	}}
	if isLiteral(host) || !IsLoopbackHost(host) {
		return dialer.DialContext(ctx, "tcp", net.JoinHostPort(host, strconv.Itoa(port)))
	}
	// Browsers never ask DNS about *.localhost, and dev servers listen on either family.
	conn, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		if conn, errV6 := dialer.DialContext(ctx, "tcp", net.JoinHostPort("::1", strconv.Itoa(port))); errV6 == nil {
			return conn, nil
		}
	}
	return conn, err
}
