package netpolicy

import (
	"bytes"
	"io"
	"net/netip"
	"testing"
)

// These tests dial nothing: the policy is a pure function.

func TestNames(t *testing.T) {
	hosts, err := ParseHosts("localhost:3000, *.Example.com,[::1],bücher.test")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		host    string
		port    int
		allowed bool
	}{
		{"localhost", 3000, true},
		{"localhost", 3001, false},
		{"a.b.example.com.", 1, true},
		{"example.com", 80, false},
		{"badexample.com", 80, false},
		{"::1", 9, true},
		{"xn--bcher-kva.test", 443, true},
	} {
		if err := (Policy{Hosts: hosts}).CheckName(c.host, c.port); (err == nil) != c.allowed {
			t.Errorf("%s:%d: %v", c.host, c.port, err)
		}
	}
	for _, bad := range []string{"http://a.test", "a.test:0", "*", "a*.test"} {
		if _, err := ParseHosts(bad); err == nil {
			t.Errorf("%q is accepted", bad)
		}
	}
}

func TestAddresses(t *testing.T) {
	named, _ := ParseHosts("named.test,*.wild.test")
	local, public := Policy{Service: netip.MustParseAddrPort("127.0.0.1:4870")}, Policy{PublicOnly: true, Hosts: named}
	for _, c := range []struct {
		policy   Policy
		host, to string
		allowed  bool
	}{
		{local, "a", "127.0.0.1:5173", true},
		{local, "a", "127.0.0.1:4870", false},
		{local, "a", "[::ffff:127.0.0.2]:4870", false},
		{local, "a", "0.0.0.0:4870", false},
		{local, "a", "169.254.0.1:80", false},
		{local, "a", "[fe80::1]:80", false},
		{local, "a", "[64:ff9b::a9fe:1]:80", false},
		{local, "a", "10.0.0.1:80", true},
		{public, "a.wild.test", "10.0.0.1:80", false},
		{public, "a.wild.test", "[::1]:80", false},
		{public, "a.wild.test", "192.0.2.1:80", true},
		{public, "named.test", "10.0.0.1:80", true},
	} {
		if err := c.policy.CheckAddress(c.host, netip.MustParseAddrPort(c.to)); (err == nil) != c.allowed {
			t.Errorf("%s at %s: %v", c.host, c.to, err)
		}
	}
}

func FuzzHandshake(f *testing.F) {
	f.Add([]byte("\x05\x01\x00\x05\x01\x00\x03\x01a\x00\x50"))
	f.Add([]byte("GET / HTTP/1.1\r\n"))
	f.Fuzz(func(t *testing.T, sent []byte) {
		if host, _, err := handshake(struct {
			io.Reader
			io.Writer
		}{bytes.NewReader(sent), io.Discard}); err == nil && host == "" {
			t.Fatal("a request with no host is accepted")
		}
	})
}
