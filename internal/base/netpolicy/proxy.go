package netpolicy

import (
	"context"
	"errors"
	"io"
	"net"
	"strconv"
	"sync"
	"time"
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
	admitted map[string]bool
}

// Listen starts a proxy on a free loopback port.
func Listen(policy Policy) (*Proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	p := &Proxy{
		policy:   policy,
		listener: listener,
		stop:     stop,
		failures: map[string]error{},
		admitted: map[string]bool{},
	}
	p.running.Go(func() { p.accept(ctx) })
	return p, nil
}

func (p *Proxy) accept(ctx context.Context) {
	for {
		conn, err := p.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			time.Sleep(10 * time.Millisecond) // out of descriptors, most likely
			continue
		}
		p.running.Go(func() { p.serve(ctx, conn) })
	}
}

// URL is the value for Chromium's proxy setting.
func (p *Proxy) URL() string { return "socks5://" + p.listener.Addr().String() }

// Admit exempts one host:port from the policy: a server that the session itself started.
func (p *Proxy) Admit(hostPort string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.admitted[hostPort] = true
}

// Revoke undoes Admit.
func (p *Proxy) Revoke(hostPort string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.admitted, hostPort)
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

// policyFor is the one that holds for a destination.
func (p *Proxy) policyFor(host string, port int) Policy {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.admitted[destination(host, port)] {
		return Policy{}
	}
	return p.policy
}

// CheckURL is Policy.CheckURL, with the admitted servers allowed.
func (p *Proxy) CheckURL(address string) error {
	host, port, err := hostAndPort(address)
	if err != nil {
		return err
	}
	return p.policyFor(host, port).CheckURL(address)
}

// Dial connects as the context's pages would.
func (p *Proxy) Dial(ctx context.Context, host string, port int) (net.Conn, error) {
	conn, err := p.policyFor(host, port).Dial(ctx, host, port)

	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.failures) >= rememberedFailures {
		clear(p.failures)
	}
	p.failures[destination(host, port)] = err
	return conn, err
}

// serve carries one connection. Whatever goes wrong with it closes it, and the browser then reports that.
func (p *Proxy) serve(ctx context.Context, client net.Conn) {
	defer client.Close()
	stopWatching := context.AfterFunc(ctx, func() { _ = client.Close() })
	defer stopWatching()

	_ = client.SetDeadline(time.Now().Add(2 * dialTimeout))
	host, port, err := handshake(client)
	if err != nil {
		return
	}
	server, err := p.Dial(ctx, host, port)
	if err != nil {
		_ = writeReply(client, replyFailure)
		return
	}
	defer server.Close()
	if err := writeReply(client, replyOK); err != nil {
		return
	}
	_ = client.SetDeadline(time.Time{})

	p.running.Go(func() {
		_, _ = io.Copy(server, client)
		_ = server.Close()
	})
	_, _ = io.Copy(client, server)
}
