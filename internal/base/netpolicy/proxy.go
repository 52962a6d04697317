package netpolicy

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"net/netip"
	"strconv"
	"sync"
	"time"
)

// The parts of SOCKS5 (RFC 1928) that Chromium speaks.
const (
	socksVersion   = 5
	commandConnect = 1
	addressIPv4    = 1
	addressName    = 3
	addressIPv6    = 4
	replyOK        = 0
	replyFailure   = 1
)

const rememberedFailures = 256

// Proxy is a loopback SOCKS5 proxy through which one browser context makes every connection.
// Redirects, popups, workers and WebSockets have no other way out, so none needs a check of its own.
type Proxy struct {
	policy   Policy
	listener net.Listener
	stop     context.CancelFunc
	running  sync.WaitGroup

	mu       sync.Mutex
	failures map[string]error
	own      map[string]bool
}

// Listen starts a proxy on a free loopback port.
func Listen(policy Policy) (*Proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	p := &Proxy{policy: policy, listener: listener, stop: stop, failures: map[string]error{}, own: map[string]bool{}}
	p.running.Go(func() {
		for {
			conn, err := listener.Accept()
			if errors.Is(err, net.ErrClosed) {
				return
			} else if err != nil {
				time.Sleep(10 * time.Millisecond) // out of descriptors, most likely
				continue
			}
			p.running.Go(func() { p.serve(ctx, conn) })
		}
	})
	return p, nil
}

// URL is the value for Chromium's proxy setting.
func (p *Proxy) URL() string { return "socks5://" + p.listener.Addr().String() }

// Admit exempts one host:port from the policy: a server that the session itself started.
func (p *Proxy) Admit(hostPort string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.own[hostPort] = true
}

// Revoke undoes Admit.
func (p *Proxy) Revoke(hostPort string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.own, hostPort)
}

// Failure says why the last connection to a destination failed. Chromium knows only that the proxy said no.
func (p *Proxy) Failure(host string, port int) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.failures[destination(host, port)]
}

// Close ends every connection.
func (p *Proxy) Close() {
	p.stop()
	_ = p.listener.Close()
	p.running.Wait()
}

func destination(host string, port int) string {
	return net.JoinHostPort(canonical(host), strconv.Itoa(port))
}

// Dial connects as the context's pages would.
func (p *Proxy) Dial(ctx context.Context, host string, port int) (net.Conn, error) {
	key, policy := destination(host, port), p.policy
	p.mu.Lock()
	if p.own[key] {
		policy = Policy{}
	}
	p.mu.Unlock()
	conn, err := policy.Dial(ctx, host, port)
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.failures) >= rememberedFailures {
		clear(p.failures)
	}
	p.failures[key] = err
	return conn, err
}

func (p *Proxy) serve(ctx context.Context, client net.Conn) {
	defer client.Close()
	defer context.AfterFunc(ctx, func() { _ = client.Close() })()
	_ = client.SetDeadline(time.Now().Add(2 * dialTimeout))
	host, port, err := handshake(client)
	if err != nil {
		return
	}
	reply := []byte{socksVersion, replyOK, 0, addressIPv4, 0, 0, 0, 0, 0, 0}
	server, err := p.Dial(ctx, host, port)
	if err != nil {
		reply[1] = replyFailure
		_, _ = client.Write(reply)
		return
	}
	defer server.Close()
	if _, err := client.Write(reply); err != nil {
		return
	}
	_ = client.SetDeadline(time.Time{})
	p.running.Go(func() {
		_, _ = io.Copy(server, client)
		_ = server.Close()
	})
	_, _ = io.Copy(client, server)
}

func handshake(conn io.ReadWriter) (host string, port int, err error) {
	read := func(n byte) []byte {
		buffer := make([]byte, n)
		if err == nil {
			_, err = io.ReadFull(conn, buffer)
		}
		return buffer
	}
	read(read(2)[1]) // the offered methods, of which "none" is always one
	if err == nil {
		_, err = conn.Write([]byte{socksVersion, 0})
	}
	request := read(4)
	switch request[3] {
	case addressIPv4:
		host = netip.AddrFrom4([4]byte(read(4))).String()
	case addressIPv6:
		host = netip.AddrFrom16([16]byte(read(16))).String()
	case addressName:
		host = string(read(read(1)[0]))
	}
	port = int(binary.BigEndian.Uint16(read(2)))
	if err == nil && (request[0] != socksVersion || request[1] != commandConnect || host == "") {
		err = errors.New("not a SOCKS5 connect request")
	}
	return host, port, err
}
