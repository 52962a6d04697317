package project

import (
	"context"
	"os"
	"regexp"
	"slices"
	"time"

	"github.com/shirou/gopsutil/v4/net"
	"github.com/shirou/gopsutil/v4/process"
)

// Server is a process of this machine that listens on a port.
type Server struct {
	Port    int    `json:"port"`
	Program string `json:"program"`
	Dir     string `json:"dir"`

	pid int32
}

// These forward a port, so their folder says nothing of the app behind it.
var forwarder = regexp.MustCompile(
	`(?i)^(docker|com\.docker|containerd|podman|rootless|conmon|pasta|slirp|gvproxy|vpnkit|orbstack|lima|qemu|wslrelay|` +
		`nginx|caddy|traefik|haproxy|envoy|httpd|apache|ssh|socat|kubectl|ngrok|cloudflared|code|sightline)`,
)

// Servers lists the listeners that could be an app under development. A port of 0 means all.
func Servers(ctx context.Context, port int) []Server {
	// Where the system tells nothing, or only a part, a root can still be named.
	connections, _ := net.ConnectionsWithoutUidsWithContext(ctx, "tcp")

	var servers []Server
	listed := map[int]bool{}
	for _, c := range connections {
		listening := int(c.Laddr.Port)
		isOthersListener := c.Status == "LISTEN" && c.Pid != 0 && int(c.Pid) != os.Getpid()
		isWanted := port == 0 || listening == port
		if !isOthersListener || !isWanted || listed[listening] {
			continue
		}

		owner := &process.Process{Pid: c.Pid}
		name, _ := owner.NameWithContext(ctx)
		dir, err := owner.CwdWithContext(ctx)
		if err == nil && !forwarder.MatchString(name) && !tooWide(dir) {
			listed[listening] = true
			servers = append(servers, Server{Port: listening, Program: name, Dir: dir, pid: c.Pid})
		}
	}

	slices.SortFunc(servers, func(a, b Server) int { return a.Port - b.Port })
	return servers
}

var runtimes = regexp.MustCompile(
	`(?i)^(node|bun|deno|next|vite|ng |esbuild|python|ruby|puma|php|java|dotnet|hugo|beam|MainThread)`,
)

// IsDevelopment guesses from the program and its folder. The port is never called, since it may not speak HTTP.
func (s Server) IsDevelopment() bool {
	return runtimes.MatchString(s.Program) || above(s.Dir, manifests...) != ""
}

// isRunning is much cheaper than looking for a port's listener again.
func (s Server) isRunning(ctx context.Context) bool {
	if s.pid == 0 {
		return false
	}
	dir, err := (&process.Process{Pid: s.pid}).CwdWithContext(ctx)
	return err == nil && dir == s.Dir
}

// startedAfter allows for the system's giving a process's start only to the second.
func (s Server) startedAfter(ctx context.Context, moment time.Time) bool {
	if s.pid == 0 {
		return false
	}
	started, err := (&process.Process{Pid: s.pid}).CreateTimeWithContext(ctx)
	return err == nil && time.UnixMilli(started).After(moment.Add(time.Second))
}
