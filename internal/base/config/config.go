// Package config holds the settings. Each is a flag and a SIGHTLINE_ variable, and the flag wins.
package config

import (
	"cmp"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"
	"golang.org/x/net/http/httpproxy"

	"sightline/internal/base/fault"
	"sightline/internal/base/netpolicy"
)

// Version is set by the linker in a release build.
var Version = "0.1.0"

// Settings configure the service and its clients.
type Settings struct {
	Listen, DataDir, Server string

	Browser, CDPURL   string
	Headed, NoSandbox bool
	// Eager starts the browser ahead of the first session. It has no flag: serve sets it.
	Eager bool

	Proxy, NoProxy string
	// PlainProxy is for http. It has no flag: it is Proxy, unless the environment names another.
	PlainProxy string

	AllowHosts, PublicHosts                                           string
	AllowFiles, AllowPrivate, AllowRoots, AllowAutomatic, AllowAttach bool

	MaxSessions                int
	IdleTimeout, ActionTimeout time.Duration
	RenewAfter                 time.Duration
	RenewAfterSessions         int
	NodeName, LogLevel         string

	ClaudePath, CodexPath, CursorPath string
	QuietTime                         time.Duration

	Vision Vision
}

// Defaults returns the settings of a service that was given none.
func Defaults() Settings {
	var s Settings
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	s.Bind(flags)
	s.allowLocally(flags)
	return s
}

// Variable is the environment variable of a flag.
func Variable(flag string) string {
	return "SIGHTLINE_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

var nodeName = regexp.MustCompile(`^[a-zA-Z0-9][a-zA-Z0-9-]{0,62}$`)

// Complete fills in what no flag gave from the environment, and checks the result.
func (s *Settings) Complete(flags *pflag.FlagSet) error {
	if err := readEnvironment(flags); err != nil {
		return err
	}
	s.allowLocally(flags)
	s.takeMachinesProxy()
	if err := cmp.Or(s.checkService(), s.completeBrowser(), s.Vision.check()); err != nil {
		return err
	}

	var err error
	s.DataDir, err = filepath.Abs(cmp.Or(s.DataDir, stateFolder()))
	return err
}

func readEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		value := os.Getenv(Variable(flag.Name))
		if value == "" || flag.Changed || err != nil {
			return
		}
		if flags.Set(flag.Name, value) != nil {
			err = fault.New(fault.Invalid, "%s=%q is not a %s", Variable(flag.Name), value, flag.Value.Type())
		}
	})
	return err
}

func (s *Settings) takeMachinesProxy() {
	machine := httpproxy.FromEnvironment()
	s.NoProxy = cmp.Or(s.NoProxy, machine.NoProxy)
	if s.Proxy == "" {
		s.Proxy = machine.HTTPSProxy
		s.PlainProxy = machine.HTTPProxy
	}
}

func (s *Settings) checkService() error {
	if _, _, err := net.SplitHostPort(s.Listen); err != nil {
		return fault.New(fault.Invalid, "--listen must be a host and port such as 127.0.0.1:4870, not %q", s.Listen)
	}
	if _, err := netpolicy.ParseHosts(s.AllowHosts + "," + s.PublicHosts); err != nil {
		return fault.New(fault.Invalid, "in --allow-hosts or --public-hosts, %v", err)
	}

	if s.MaxSessions < 1 || s.ActionTimeout <= 0 || s.IdleTimeout < 0 {
		return fault.New(fault.Invalid, "--max-sessions, --action-timeout and --idle-timeout must be positive")
	}
	if s.RenewAfter < 0 || s.RenewAfterSessions < 0 {
		return fault.New(fault.Invalid, "--renew-after and --renew-after-sessions must be positive, or 0 for never")
	}
	if !slices.Contains([]string{"", "debug", "info", "warn", "error"}, s.LogLevel) {
		return fault.New(fault.Invalid, "--log-level must be debug, info, warn or error, not %q", s.LogLevel)
	}
	if !nodeName.MatchString(s.NodeName) {
		return fault.New(fault.Invalid, "--node-name must be letters, digits and hyphens")
	}
	return nil
}

func (s *Settings) completeBrowser() error {
	// A service in the background has another working folder.
	if strings.ContainsAny(s.Browser, `/\`) {
		absolute, err := filepath.Abs(s.Browser)
		if err != nil {
			return err
		}
		s.Browser = absolute
	}
	if s.CDPURL == "" {
		return nil
	}

	s.CDPURL = withScheme(s.CDPURL)
	// The address may hold a fleet's key, so it is not repeated.
	address, err := url.Parse(s.CDPURL)
	if err != nil || address.Hostname() == "" ||
		!slices.Contains([]string{"http", "https", "ws", "wss"}, address.Scheme) {
		return fault.New(fault.Invalid, "--cdp-url must look like http://127.0.0.1:9222 or wss://example.com/path")
	}
	if s.Headed {
		return fault.New(
			fault.Invalid,
			"--headed is for a browser that Sightline starts, so it cannot go with --cdp-url",
		)
	}
	return nil
}

func withScheme(address string) string {
	if strings.Contains(address, "://") {
		return address
	}
	return "http://" + address
}

func (s *Settings) allowLocally(flags *pflag.FlagSet) {
	for name, allowed := range map[string]*bool{
		"allow-files": &s.AllowFiles, "allow-private": &s.AllowPrivate, "allow-roots": &s.AllowRoots,
		"allow-automatic": &s.AllowAutomatic, "allow-attach": &s.AllowAttach,
	} {
		if !flags.Changed(name) {
			*allowed = s.Local()
		}
	}
}

// Local reports a service that only this machine can reach.
func (s *Settings) Local() bool {
	host, _, _ := net.SplitHostPort(s.Listen)
	return netpolicy.IsLoopbackHost(host) && !net.ParseIP(host).IsUnspecified()
}

// URL is where a client finds the service.
func (s *Settings) URL() string {
	if s.Server != "" {
		return withScheme(strings.TrimSuffix(s.Server, "/"))
	}

	host, port, _ := net.SplitHostPort(s.Listen)
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	return "http://" + net.JoinHostPort(host, port)
}

func stateFolder() string {
	home, _ := os.UserHomeDir()
	switch {
	case filepath.IsAbs(os.Getenv("XDG_STATE_HOME")):
		return filepath.Join(os.Getenv("XDG_STATE_HOME"), "sightline")
	case runtime.GOOS == "darwin":
		return filepath.Join(home, "Library", "Application Support", "sightline")
	case runtime.GOOS == "windows":
		return filepath.Join(cmp.Or(os.Getenv("LocalAppData"), home), "sightline")
	}
	return filepath.Join(home, ".local", "state", "sightline")
}

// Usage lists the settings as --help does.
func Usage() string {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SortFlags = false
	new(Settings).Bind(flags)
	return flags.FlagUsages()
}

// Variables lists the environment variables that decide which service a command reaches,
// and how one that it starts is set up.
func Variables() []string {
	names := []string{
		"SIGHTLINE_TOKEN",
		"SIGHTLINE_SESSION",
		"SIGHTLINE_VISION_KEY",
		"XDG_STATE_HOME",
		"XDG_CACHE_HOME",
		"DISPLAY",
		"WAYLAND_DISPLAY",
		"XDG_RUNTIME_DIR",
		"XAUTHORITY",
	}
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	new(Settings).Bind(flags)
	flags.VisitAll(func(flag *pflag.Flag) { names = append(names, Variable(flag.Name)) })
	return names
}

// Upstream is the proxy that the settings name, or nil.
func (s Settings) Upstream() (*netpolicy.Upstream, error) {
	if s.Proxy == "none" {
		return nil, nil
	}
	upstream, err := netpolicy.NewUpstream(s.Proxy, cmp.Or(s.PlainProxy, s.Proxy), s.NoProxy)
	if err != nil {
		return nil, fault.New(fault.Invalid, "in --proxy, HTTPS_PROXY or HTTP_PROXY, %v", err)
	}
	return upstream, nil
}
