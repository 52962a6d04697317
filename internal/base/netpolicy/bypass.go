package netpolicy

import (
	"errors"
	"net"
	"strconv"
	"strings"
)

// BypassList states the policy for a browser that cannot reach a Proxy: in Chromium's proxy bypass rules, the hosts
// that it may connect to directly. Such rules see names and literal addresses, and never what a name resolves to.
func (p Policy) BypassList() (string, error) {
	// This rule takes loopback and link-local addresses out of those before it.
	const butLocal = "<-loopback>"
	if len(p.Hosts) == 0 && p.PublicOnly {
		return "", errors.New(
			"the browser at --cdp-url is on another network, where Sightline cannot keep pages from private addresses; " +
				"name the hosts with --allow-hosts, or leave that to the browser's network with --allow-private",
		)
	}
	if len(p.Hosts) == 0 {
		return "*;" + butLocal, nil
	}
	rules := []string{butLocal}
	for _, h := range p.Hosts {
		if !h.subdomains && p.CheckName(h.host, h.port) != nil {
			continue
		}
		rule := strings.TrimSuffix(net.JoinHostPort(h.host, strconv.Itoa(h.port)), ":0")
		if h.subdomains {
			rule = "*." + rule
		}
		rules = append(rules, rule)
	}
	return strings.Join(rules, ";"), nil
}
