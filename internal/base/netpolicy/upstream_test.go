package netpolicy

import "testing"

func TestWhichHostsGoRoundTheProxy(t *testing.T) {
	upstream, err := NewUpstream("proxy.test:3128", "", "inner.test,10.0.0.0/8")
	if err != nil {
		t.Fatal(err)
	}
	for address, want := range map[string]bool{"a.test:443": true, "app.inner.test:443": false, "10.1.2.3:443": false, "app.localhost:443": false} {
		if got := upstream.via("https", address) != nil; got != want || upstream.via("http", address) != nil {
			t.Errorf("%s is proxied: %v", address, got)
		}
	}
	if _, err := NewUpstream("ftp://proxy.test", "", ""); err == nil {
		t.Error("an ftp proxy is accepted")
	}
}
