package netpolicy

import (
	"net/netip"
	"testing"

	"pgregory.net/rapid"
)

// These tests dial nothing either.

func TestAnAddressIsJudgedTheSameInEverySpelling(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		first := rapid.SampledFrom([][2]byte{{169, 254}, {10, 1}, {127, 0}, {192, 168}, {100, 64}, {224, 0}, {198, 18}, {203, 0}}).
			Draw(t, "network")
		v4 := [4]byte{first[0], first[1], rapid.Byte().Draw(t, "third"), rapid.Byte().Draw(t, "fourth")}
		policy := Policy{PublicOnly: rapid.Bool().Draw(t, "public only")}
		allowed := first != [2]byte{169, 254} && first[0] != 224 && (!policy.PublicOnly || first[0] == 203)
		for prefix, at := range map[string]int{"::ffff:0:0": 12, "64:ff9b::": 12, "::": 12, "2002::": 2} {
			v6 := netip.MustParseAddr(prefix).As16()
			copy(v6[at:], v4[:])
			for _, ip := range []netip.Addr{netip.AddrFrom4(v4), netip.AddrFrom16(v6)} {
				if err := policy.CheckAddress("a.test", netip.AddrPortFrom(ip, 80)); (err == nil) != allowed {
					t.Fatalf("%s: %v", ip, err)
				}
			}
		}
	})
}

func TestNoSettingOpensWhatIsAlwaysClosed(t *testing.T) {
	closed := []string{
		"169.254.169.254",
		"[fe80::1]",
		"[fd00:ec2::254]",
		"168.63.129.16",
		"localhost:4870",
		"192.0.2.7:4870",
		"[::]:4870",
		"proxy.test",
		"localhost:9222",
		"[::1]:9222",
	}
	aliases, _ := ParseHosts("proxy.test")
	policy := Policy{
		Service: netip.MustParseAddrPort("0.0.0.0:4870"),
		Local:   []netip.Addr{netip.MustParseAddr("192.0.2.7")},
		Aliases: aliases,
	}.Without(
		"127.0.0.1",
		9222,
	)
	for _, host := range closed {
		policy.Hosts, _ = ParseHosts(host)
		if policy.CheckURL("http://"+host+"/path") == nil {
			t.Errorf("%s is allowed", host)
		}
	}
	policy.Hosts = nil
	for _, host := range []string{"localhost:5173", "proxy.test:3000", "192.0.2.8:4870", "example.com"} {
		if err := policy.CheckURL("https://" + host + "/100%"); err != nil {
			t.Errorf("%s: %v", host, err)
		}
	}
}

func TestBypassList(t *testing.T) {
	hosts, _ := ParseHosts("app.test:3000,*.cdn.test,[::1],169.254.169.254")
	if list, err := (Policy{Hosts: hosts}).BypassList(); list != "<-loopback>;app.test:3000;*.cdn.test;[::1]" ||
		err != nil {
		t.Error(list, err)
	}
	if _, err := (Policy{PublicOnly: true}).BypassList(); err == nil {
		t.Error("a policy that cannot be kept is accepted")
	}
}
