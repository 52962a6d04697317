package browser

import "sightline/internal/base/netpolicy"

// Policy says where a context's pages may connect. The zero value refuses only link-local and unroutable addresses.
type Policy = netpolicy.Policy

// AllowHosts returns a policy that refuses every host but those of a list, such as "localhost:3000,*.example.com".
func AllowHosts(list string) (Policy, error) {
	hosts, err := netpolicy.ParseHosts(list)
	return Policy{Hosts: hosts}, err
}
