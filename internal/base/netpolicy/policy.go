// Package netpolicy decides where a driven page may connect, and enforces that where the connection is made.
package netpolicy

import (
	"fmt"
	"net"
	"net/netip"
	"net/url"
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
	// Aliases are the names under which a proxy offers the service. One with no port stands for 80 and 443.
	Aliases []Pattern
	// Upstream, when set, is the proxy through which allowed connections go.
	Upstream *Upstream

	control Pattern // the browser's debugging port
}

// Without also refuses the place at which the browser is controlled.
func (p Policy) Without(host string, port int) Policy {
	p.control = Pattern{host: canonical(host), port: port}
	return p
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
		entry = strings.TrimSpace(entry)
		if entry == "" {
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
	if name, digits, err := net.SplitHostPort(entry); err == nil {
		port, err := strconv.Atoi(digits)
		if err != nil || port < 1 || port > 65535 {
			return Pattern{}, bad
		}
		host = name
		pattern.port = port
	}
	host, pattern.subdomains = strings.CutPrefix(host, "*.")
	pattern.host = canonical(host)

	isName := pattern.host != "" && !strings.ContainsAny(pattern.host, "*/:@ ;<>")
	if !isName && !isLiteral(pattern.host) {
		return Pattern{}, bad
	}
	return pattern, nil
}

// isLiteral reports a host that is written as an IP address.
func isLiteral(host string) bool {
	_, err := netip.ParseAddr(canonical(host))
	return err == nil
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

var (
	errService = &Refusal{"that address is Sightline's own service, which no page may reach"}
	errControl = &Refusal{"that address is the browser's debugging port, which no page may reach"}
)

// CheckURL is all that can be said of a page's address where no Proxy sees the connection. It resolves nothing.
func (p Policy) CheckURL(address string) error {
	host, port, err := hostAndPort(address)
	if err != nil {
		return err
	}
	if err := p.CheckName(host, port); err != nil {
		return err
	}
	if IsLoopbackHost(host) && !isLiteral(host) { // such a name needs no resolving
		return p.CheckAddress(host, netip.AddrPortFrom(netip.IPv6Loopback(), uint16(port)))
	}
	return nil
}

// hostAndPort reads only the authority, which it ends where a browser does. The rest need not be valid.
func hostAndPort(address string) (host string, port int, err error) {
	scheme, authority, _ := strings.Cut(address, "://")
	if end := strings.IndexAny(authority, `/?#\`); end >= 0 {
		authority = authority[:end]
	}
	parsed, err := url.Parse("//" + authority)
	if err != nil {
		return "", 0, &Refusal{"that is not an address"}
	}
	if port, err := strconv.Atoi(parsed.Port()); err == nil {
		return parsed.Hostname(), port, nil
	}
	if scheme == "https" || scheme == "wss" {
		return parsed.Hostname(), 443, nil
	}
	return parsed.Hostname(), 80, nil
}

// CheckName judges a destination before its name is resolved, so that a refused name is never looked up.
func (p Policy) CheckName(host string, port int) error {
	switch {
	case p.isAlias(host, port):
		return errService
	case p.control.port != 0 && p.control.Matches(host, port):
		return errControl
	case len(p.Hosts) > 0 && !p.lists(host, port):
		return &Refusal{net.JoinHostPort(host, strconv.Itoa(port)) + " is not in --allow-hosts"}
	}
	if ip, err := netip.ParseAddr(canonical(host)); err == nil {
		return p.CheckAddress(host, netip.AddrPortFrom(ip, uint16(port)))
	}
	return nil
}

func (p Policy) isAlias(host string, port int) bool {
	isWebPort := port == 80 || port == 443
	return slices.ContainsFunc(p.Aliases, func(alias Pattern) bool {
		return alias.Matches(host, port) && (alias.port != 0 || isWebPort)
	})
}

func (p Policy) lists(host string, port int) bool {
	return slices.ContainsFunc(p.Hosts, func(pattern Pattern) bool { return pattern.Matches(host, port) })
}

// CheckAddress judges the address that host resolved to, which is the one that will be dialled.
func (p Policy) CheckAddress(host string, to netip.AddrPort) error {
	ip := unwrapped(to.Addr())
	port := int(to.Port())
	isHere := isLoopback(ip) || slices.Contains(p.Local, ip)
	onServicePort := p.Service.IsValid() && to.Port() == p.Service.Port()
	onControlPort := port != 0 && p.control.port == port
	isInward := isHere || isPrivate(ip)

	switch {
	case isOffLimits(ip):
		return &Refusal{host + " is a link-local, multicast or metadata address, which no page may reach"}
	case onServicePort && (isHere || ip == p.Service.Addr().Unmap()):
		return errService
	case onControlPort && (isHere || p.control.host == ip.String()):
		return errControl
	case p.PublicOnly && isInward && !p.names(host, ip, port):
		return &Refusal{host + " is a private address; allow it with --allow-private, or name it in --allow-hosts"}
	}
	return nil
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
