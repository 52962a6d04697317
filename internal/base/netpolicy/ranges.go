package netpolicy

import (
	"net/netip"
	"slices"
)

func prefixes(written ...string) (parsed []netip.Prefix) {
	for _, prefix := range written {
		parsed = append(parsed, netip.MustParsePrefix(prefix))
	}
	return parsed
}

var (
	// Cloud metadata services that lie outside the link-local ranges: AWS, Google, Alibaba, Azure and Oracle.
	metadata = prefixes(
		"fd00:ec2::254/128",
		"fd20:ce::254/128",
		"100.100.100.200/32",
		"168.63.129.16/32",
		"192.0.0.192/32",
	)
	// Not routed on the internet, and not covered by netip's IsPrivate.
	reserved = prefixes("100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15", "240.0.0.0/4", "fec0::/10", "64:ff9b:1::/48")
	thisHost = prefixes("0.0.0.0/8")
	// IPv6 addresses that a gateway turns into the IPv4 address within them.
	endsWithIPv4, sixToFour = prefixes("64:ff9b::/96", "::/96"), prefixes("2002::/16")
)

func within(ranges []netip.Prefix, ip netip.Addr) bool {
	return slices.ContainsFunc(ranges, func(r netip.Prefix) bool { return r.Contains(ip) })
}

// unwrapped is the address that a connection would really arrive at.
func unwrapped(ip netip.Addr) netip.Addr {
	ip = ip.Unmap().WithZone("")
	switch {
	case within(endsWithIPv4, ip) && !ip.IsLoopback():
		return netip.AddrFrom4([4]byte(ip.AsSlice()[12:]))
	case within(sixToFour, ip):
		return netip.AddrFrom4([4]byte(ip.AsSlice()[2:]))
	}
	return ip
}

func isLoopback(ip netip.Addr) bool { return ip.IsLoopback() || within(thisHost, ip) }

func isPrivate(ip netip.Addr) bool { return ip.IsPrivate() || within(reserved, ip) }

func isOffLimits(ip netip.Addr) bool {
	return ip.IsLinkLocalUnicast() || ip.IsMulticast() || within(metadata, ip)
}
