package config

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"sightline/internal/base/fault"
)

// ExpectHeader carries a client's Expectation.
const ExpectHeader = "Sightline-Settings"

// binding are the settings that say which browser runs and what it may reach. They are fixed when a service starts,
// and a command that gives one must not be served as if it had taken hold.
func (s *Settings) binding() map[string]string {
	hosts := strings.FieldsFunc(strings.ToLower(s.AllowHosts), func(r rune) bool { return r == ',' || r == ' ' })
	slices.Sort(hosts)
	return map[string]string{
		"cdp-url":       s.CDPURL,
		"headed":        strconv.FormatBool(s.Headed),
		"allow-hosts":   strings.Join(hosts, ","),
		"allow-private": strconv.FormatBool(s.AllowPrivate),
		"allow-files":   strconv.FormatBool(s.AllowFiles),
		"allow-roots":   strconv.FormatBool(s.AllowRoots),
	}
}

// A digest, because --cdp-url may hold a key.
func digest(value string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(value))) }

// Expectation lists those of the binding settings that were given.
func (s *Settings) Expectation(flags *pflag.FlagSet) string {
	var given []string
	for name, value := range s.binding() {
		if flags.Changed(name) {
			given = append(given, name+"="+digest(value))
		}
	}
	slices.Sort(given)
	return strings.Join(given, ",")
}

// Meets checks a service's settings against a client's Expectation.
func (s *Settings) Meets(expectation string) error {
	if expectation == "" {
		return nil
	}
	for pair := range strings.SplitSeq(expectation, ",") {
		name, theirs, _ := strings.Cut(pair, "=")
		if ours, known := s.binding()[name]; known && digest(ours) != theirs {
			return fault.New(
				fault.Conflict,
				"the service that is running was started with another --%s, and a command cannot change that; "+
					"end it with `sightline stop`, or start a second with --listen",
				name,
			)
		}
	}
	return nil
}
