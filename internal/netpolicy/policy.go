// Package netpolicy decides where a driven page may connect, and enforces that where the connection is made.
package netpolicy

import (
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
)

// Policy is a pure function of a destination. The zero value refuses only link-local and unroutable addresses.
type Policy struct {
	// Hosts, when not empty, are the only hosts allowed.
	Hosts []Pattern
	// PublicOnly refuses loopback and private addresses, unless Hosts names them.
	PublicOnly bool
	// Service is where Sightline itself listens. No page may connect to it.
	Service netip.AddrPort
	// Local lists this machine's addresses, on each of which a service bound to all interfaces answers.
	Local []netip.Addr
}

// Pattern is one entry of an allow list.
type Pattern struct {
	host       string
	subdomains bool
	port       int // 0 is any port
}

// ParseHosts reads a comma-separated list of hosts, each with an optional "*." prefix and port.
func ParseHosts(list string) ([]Pattern, error) {
	var patterns []Pattern
	for entry := range strings.SplitSeq(list, ",") {
		if entry = strings.TrimSpace(entry); entry == "" {
			continue
		}
		pattern, err := parsePattern(entry)
		if err != nil {
			return nil, err
		}
		patterns = append(patterns, pattern)
	}
	return patterns, nil
}

func parsePattern(entry string) (Pattern, error) {
	bad := fmt.Errorf("%q is not a host: write example.com, *.example.com or localhost:3000", entry)
	var pattern Pattern
	host := entry
	if name, port, err := net.SplitHostPort(entry); err == nil {
		host = name
		if pattern.port, err = strconv.Atoi(port); err != nil || pattern.port < 1 || pattern.port > 65535 {
			return pattern, bad
		}
	}
	host, pattern.subdomains = strings.CutPrefix(host, "*.")
	pattern.host = canonical(host)
	if _, err := netip.ParseAddr(pattern.host); err != nil && (pattern.host == "" || strings.ContainsAny(pattern.host, "*/:@ ")) {
		return pattern, bad
	}
	return pattern, nil
}

func canonical(host string) string {
	host = strings.TrimSuffix(strings.ToLower(strings.Trim(host, "[]")), ".")
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.Unmap().String()
	}
	if ascii, err := idna.ToASCII(host); err == nil {
		return ascii
	}
	return host
}

// Matches reports whether the pattern covers a host and port.
func (p Pattern) Matches(host string, port int) bool {
	if p.port != 0 && p.port != port {
		return false
	}
	if p.subdomains {
		return strings.HasSuffix(canonical(host), "."+p.host)
	}
	return canonical(host) == p.host
}

// Refusal is the policy's answer to a destination that it does not allow.
type Refusal struct{ Reason string }

func (r *Refusal) Error() string { return r.Reason }

// CheckName judges a destination before its name is resolved, so that a refused name is never looked up.
func (p Policy) CheckName(host string, port int) error {
	if len(p.Hosts) > 0 && !slices.ContainsFunc(p.Hosts, func(h Pattern) bool { return h.Matches(host, port) }) {
		return &Refusal{net.JoinHostPort(host, strconv.Itoa(port)) + " is not in --allow-hosts"}
	}
	if ip, err := netip.ParseAddr(canonical(host)); err == nil {
		return p.CheckAddress(host, netip.AddrPortFrom(ip, uint16(port)))
	}
	return nil
}

var (
	carrierNAT = netip.MustParsePrefix("100.64.0.0/10")
	thisHost   = netip.MustParsePrefix("0.0.0.0/8")
	nat64      = netip.MustParsePrefix("64:ff9b::/96")
	// Cloud metadata services that lie outside the link-local ranges.
	metadata = []netip.Addr{netip.MustParseAddr("fd00:ec2::254"), netip.MustParseAddr("100.100.100.200")}
)

// CheckAddress judges the address that host resolved to, which is the one that will be dialled.
func (p Policy) CheckAddress(host string, to netip.AddrPort) error {
	ip := to.Addr().Unmap().WithZone("")
	if nat64.Contains(ip) {
		ip = netip.AddrFrom4([4]byte(ip.AsSlice()[12:]))
	}
	loopback := ip.IsLoopback() || ip.IsUnspecified() || thisHost.Contains(ip)
	switch {
	case ip.IsLinkLocalUnicast() || ip.IsMulticast() || slices.Contains(metadata, ip):
		return &Refusal{host + " is a link-local, multicast or metadata address, which no page may reach"}
	case p.isService(ip, to.Port(), loopback):
		return &Refusal{"that address is Sightline's own service, which no page may reach"}
	case p.PublicOnly && (loopback || ip.IsPrivate() || carrierNAT.Contains(ip)) && !p.names(host, ip, int(to.Port())):
		return &Refusal{host + " is a private address; allow it with --allow-private, or name it in --allow-hosts"}
	}
	return nil
}

func (p Policy) isService(ip netip.Addr, port uint16, loopback bool) bool {
	if !p.Service.IsValid() || port != p.Service.Port() {
		return false
	}
	return loopback || ip == p.Service.Addr().Unmap() || slices.Contains(p.Local, ip)
}

// names reports an exact entry. A wildcard does not count: whoever owns one subdomain could point it inward.
func (p Policy) names(host string, ip netip.Addr, port int) bool {
	return slices.ContainsFunc(p.Hosts, func(h Pattern) bool {
		return !h.subdomains && (h.Matches(host, port) || h.Matches(ip.String(), port))
	})
}

// IsLoopbackHost reports a name or literal that always means this machine.
func IsLoopbackHost(host string) bool {
	host = canonical(host)
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsLoopback() || ip.IsUnspecified()
	}
	return host == "localhost" || strings.HasSuffix(host, ".localhost")
}
