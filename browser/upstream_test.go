package browser_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"

	"sightline/internal/base/netpolicy"
	"sightline/internal/e2e/testkit"
)

// The proxy answers every request itself, and every tunnel ends at a server of the test's.
func TestConnectionsGoThroughTheNetworksProxyUnderThePolicy(t *testing.T) {
	secure := httptest.NewTLSServer(
		http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "tunnelled") }),
	)
	defer secure.Close()
	var asked atomic.Int32
	proxy := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked.Add(1)
		if r.Header.Get("Proxy-Authorization") != "Basic YTpi" {
			w.WriteHeader(http.StatusProxyAuthRequired)
		} else if r.Method != http.MethodConnect {
			fmt.Fprint(w, "forwarded ", r.RequestURI)
		} else if far, err := net.Dial("tcp", secure.Listener.Addr().String()); err == nil {
			defer far.Close()
			near, _, _ := http.NewResponseController(w).Hijack()
			defer near.Close()
			fmt.Fprint(near, "HTTP/1.1 200 OK\r\n\r\n")
			go func() { _, _ = io.Copy(near, far) }()
			_, _ = io.Copy(far, near)
		}
	}))
	get := func(via, address string, publicOnly bool) string {
		upstream, _ := netpolicy.NewUpstream(via, via, "")
		upstream.Lookup = func(_ context.Context, _, host string) ([]netip.Addr, error) {
			return []netip.Addr{
				netip.MustParseAddr(map[string]string{"example.com": "93.184.216.34", "inner.test": "10.0.0.1"}[host]),
			}, nil
		}
		policy := netpolicy.Policy{Upstream: upstream, PublicOnly: publicOnly}
		transport := secure.Client().Transport.(*http.Transport).Clone()
		transport.DisableKeepAlives = true
		transport.DialContext = func(ctx context.Context, _, address string) (net.Conn, error) {
			var port int
			host, digits, _ := net.SplitHostPort(address)
			_, _ = fmt.Sscan(digits, &port)
			return policy.Dial(ctx, host, port)
		}
		response, err := (&http.Client{Transport: transport}).Get(address)
		if err != nil {
			return err.Error()
		}
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		return string(body)
	}
	signedIn := strings.Replace(proxy, "//", "//a:b@", 1)
	local, _ := countingSite(t)
	for _, c := range []struct {
		via, address, want string
		publicOnly, asks   bool
	}{
		{signedIn, "https://example.com/", "tunnelled", true, true},
		{signedIn, "https://example.com:8443/", "tunnelled", true, true},
		{signedIn, "http://example.com/a?b", "forwarded http://example.com/a?b", true, true},
		{signedIn, "http://inner.test/", "forwarded", false, true},
		{signedIn, "http://inner.test/", "private", true, false},
		{signedIn, local, "Hello", false, false},
		{proxy, "https://example.com/", "status 407", true, true},
		{testkit.FreeAddress(t), "http://example.com/", "cannot be reached", true, false},
	} {
		asked.Store(0)
		if got := get(c.via, c.address, c.publicOnly); !strings.Contains(got, c.want) || asked.Load() > 0 != c.asks {
			t.Errorf("%s gives %q after %d requests to the proxy", c.address, got, asked.Load())
		}
	}
}
