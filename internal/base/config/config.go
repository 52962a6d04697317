// Package config holds the settings. Each is a flag and a SIGHTLINE_ variable, and the flag wins.
package config

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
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

// Bind declares every setting on a flag set, with its default.
func (s *Settings) Bind(flags *pflag.FlagSet) {
	flags.StringVar(&s.Listen, "listen", "127.0.0.1:4870", "Address of the service")
	flags.StringVar(
		&s.DataDir,
		"data-dir",
		"",
		"Folder for the token, notes and log (default: the user's state folder)",
	)
	flags.StringVar(&s.Server, "server", "", "URL of a remote service to use instead of a local one")
	flags.StringVar(
		&s.Browser,
		"browser",
		"",
		"Path of Chromium, Chrome, Edge or Brave (default: found on the machine)",
	)
	flags.StringVar(
		&s.CDPURL,
		"cdp-url",
		"",
		"Use the running browser or fleet at this address, such as http://127.0.0.1:9222",
	)
	flags.BoolVar(&s.Headed, "headed", false, "Show the browser's window")
	flags.BoolVar(&s.NoSandbox, "no-sandbox", false, "Turn Chromium's sandbox off, as it always is for root")
	flags.StringVar(
		&s.AllowHosts,
		"allow-hosts",
		"",
		"The only hosts that pages may reach, such as localhost:3000,*.example.com",
	)
	flags.StringVar(
		&s.Proxy,
		"proxy",
		"",
		"The proxy through which pages connect, or none (default: HTTPS_PROXY and HTTP_PROXY)",
	)
	flags.StringVar(
		&s.NoProxy,
		"no-proxy",
		"",
		"Hosts that pages reach without the proxy, as loopback always is (default: NO_PROXY)",
	)
	flags.StringVar(&s.PublicHosts, "public-hosts", "", "Host names under which a proxy offers the service")
	flags.BoolVar(&s.AllowFiles, "allow-files", false, "Allow file_path (default: only when listening on loopback)")
	flags.BoolVar(
		&s.AllowPrivate,
		"allow-private",
		false,
		"Let pages reach private and loopback addresses (default: likewise)",
	)
	flags.BoolVar(&s.AllowRoots, "allow-roots", false, "Read source files in project roots (default: likewise)")
	flags.BoolVar(
		&s.AllowAutomatic,
		"allow-automatic",
		false,
		"Let a person switch automatic mode on (default: likewise)",
	)
	flags.BoolVar(
		&s.AllowAttach,
		"allow-attach",
		false,
		"Let a caller attach to a tab of the user's own browser (default: likewise)",
	)
	flags.IntVar(&s.MaxSessions, "max-sessions", 32, "Most sessions at once")
	flags.DurationVar(
		&s.IdleTimeout,
		"idle-timeout",
		0,
		"Close a session that is idle this long (default: 5m, or 60m if named or watched)",
	)
	flags.DurationVar(&s.ActionTimeout, "action-timeout", 90*time.Second, "Longest time for one call")
	flags.DurationVar(
		&s.RenewAfter,
		"renew-after",
		6*time.Hour,
		"Drain and replace a browser of this age, or never if 0",
	)
	flags.IntVar(
		&s.RenewAfterSessions,
		"renew-after-sessions",
		500,
		"Drain and replace a browser that has had this many sessions, or never if 0",
	)
	flags.StringVar(&s.LogLevel, "log-level", "", "debug, info, warn or error (default: warn on a terminal, else info)")
	flags.StringVar(&s.NodeName, "node-name", "local", "Name of this replica, with which its session ids begin")
	flags.StringVar(&s.ClaudePath, "claude-path", "claude", "Claude Code's executable, for automatic mode")
	flags.StringVar(&s.CodexPath, "codex-path", "codex", "Codex's executable, for automatic mode")
	flags.StringVar(&s.CursorPath, "cursor-path", "cursor-agent", "Cursor's executable, for automatic mode")
	flags.DurationVar(
		&s.QuietTime,
		"quiet-time",
		5*time.Second,
		"How long automatic mode waits for more notes before a run",
	)
	s.Vision.bind(flags)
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
	var err error
	flags.VisitAll(func(flag *pflag.Flag) {
		if value := os.Getenv(Variable(flag.Name)); value != "" && !flag.Changed && err == nil {
			if flags.Set(flag.Name, value) != nil {
				err = fault.New(fault.Invalid, "%s=%q is not a %s", Variable(flag.Name), value, flag.Value.Type())
			}
		}
	})
	if err != nil {
		return err
	}
	s.allowLocally(flags)
	machine := httpproxy.FromEnvironment()
	if s.NoProxy = cmp.Or(s.NoProxy, machine.NoProxy); s.Proxy == "" {
		s.Proxy, s.PlainProxy = machine.HTTPSProxy, machine.HTTPProxy
	}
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
	if err := s.checkBrowser(); err != nil {
		return err
	}
	if err := s.Vision.check(); err != nil {
		return err
	}
	s.DataDir, err = filepath.Abs(cmp.Or(s.DataDir, stateFolder()))
	return err
}

func (s *Settings) checkBrowser() (err error) {
	if strings.ContainsAny(s.Browser, `/\`) { // a service in the background has another working folder
		s.Browser, err = filepath.Abs(s.Browser)
	}
	if s.CDPURL == "" {
		return err
	} else if !strings.Contains(s.CDPURL, "://") {
		s.CDPURL = "http://" + s.CDPURL
	}
	// The address may hold a fleet's key, so it is not repeated.
	if address, err := url.Parse(
		s.CDPURL,
	); err != nil || address.Hostname() == "" ||
		!slices.Contains([]string{"http", "https", "ws", "wss"}, address.Scheme) {
		return fault.New(fault.Invalid, "--cdp-url must look like http://127.0.0.1:9222 or wss://example.com/path")
	} else if s.Headed {
		return fault.New(
			fault.Invalid,
			"--headed is for a browser that Sightline starts, so it cannot go with --cdp-url",
		)
	}
	return nil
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
	if s.Server != "" && !strings.Contains(s.Server, "://") {
		return "http://" + strings.TrimSuffix(s.Server, "/")
	} else if s.Server != "" {
		return strings.TrimSuffix(s.Server, "/")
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

// ExplicitToken is the token that the environment gives, if any. It has no flag, since other users can read flags.
func ExplicitToken() string { return strings.TrimSpace(os.Getenv("SIGHTLINE_TOKEN")) }

// KnownToken returns the token without making one.
func (s *Settings) KnownToken() (string, error) {
	if token := ExplicitToken(); token != "" {
		return token, nil
	}
	stored, err := os.ReadFile(filepath.Join(s.DataDir, "token"))
	if err == nil && strings.TrimSpace(string(stored)) == "" {
		err = errors.New("its token file is empty")
	}
	return strings.TrimSpace(string(stored)), err
}

// Token returns the token, which is made once and kept in the data folder.
func (s *Settings) Token() (string, error) {
	token, err := s.KnownToken()
	if errors.Is(err, fs.ErrNotExist) {
		if err = s.makeToken(); err == nil {
			token, err = s.KnownToken()
		}
	}
	if err != nil {
		return "", fault.New(
			fault.Invalid,
			"the data folder cannot be used (%v); mend it, or choose another with --data-dir",
			err,
		)
	}
	return token, nil
}

// makeToken links a finished file into place, so that of two processes that start at once, both read the same token.
func (s *Settings) makeToken() error {
	if err := os.MkdirAll(s.DataDir, 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(s.DataDir, "token-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.WriteString(rand.Text() + "\n")
	if err = errors.Join(err, draft.Close()); err == nil {
		err = os.Link(draft.Name(), filepath.Join(s.DataDir, "token"))
	}
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	return err
}

// Usage lists the settings as --help does.
func Usage() string {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SortFlags = false
	new(Settings).Bind(flags)
	return flags.FlagUsages()
}

// Variables lists the environment variables that decide which service a command reaches, and how one that it starts is set up.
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
