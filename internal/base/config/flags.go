package config

import (
	"time"

	"github.com/spf13/pflag"
)

// Bind declares every setting on a flag set, with its default.
func (s *Settings) Bind(flags *pflag.FlagSet) {
	s.bindService(flags)
	s.bindBrowser(flags)
	s.bindReach(flags)
	s.bindLimits(flags)
	s.bindAgents(flags)
	s.Vision.bind(flags)
}

func (s *Settings) bindService(flags *pflag.FlagSet) {
	flags.StringVar(&s.Listen, "listen", "127.0.0.1:4870", "Address of the service")
	flags.StringVar(
		&s.DataDir,
		"data-dir",
		"",
		"Folder for the token, notes and log (default: the user's state folder)",
	)
	flags.StringVar(&s.Server, "server", "", "URL of a remote service to use instead of a local one")
}

func (s *Settings) bindBrowser(flags *pflag.FlagSet) {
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
}

func (s *Settings) bindReach(flags *pflag.FlagSet) {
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
}

func (s *Settings) bindLimits(flags *pflag.FlagSet) {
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
}

func (s *Settings) bindAgents(flags *pflag.FlagSet) {
	flags.StringVar(&s.ClaudePath, "claude-path", "claude", "Claude Code's executable, for automatic mode")
	flags.StringVar(&s.CodexPath, "codex-path", "codex", "Codex's executable, for automatic mode")
	flags.StringVar(&s.CursorPath, "cursor-path", "cursor-agent", "Cursor's executable, for automatic mode")
	flags.DurationVar(
		&s.QuietTime,
		"quiet-time",
		5*time.Second,
		"How long automatic mode waits for more notes before a run",
	)
}
