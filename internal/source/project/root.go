// Package project finds the folder that holds an app's source, and reads files in it and nowhere else.
package project

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/shirou/gopsutil/v4/net"
	"github.com/shirou/gopsutil/v4/process"

	"sightline/internal/fault"
)

// The ways in which a root is found, from the most binding to the least.
const (
	ByPerson  = "person"
	ByAgent   = "agent"
	ByFile    = "served-file"
	ByProcess = "listening-process"
	ByPaths   = "source-paths"
)

// Root is a project's folder, and how it was found.
type Root struct {
	Dir     string `json:"dir"`
	FoundBy string `json:"found_by"`
	// App is the folder inside Dir that the page's own paths start from.
	App string `json:"-"`
}

// Named checks a folder that a person or an agent names as a root.
func Named(dir, by string) (Root, error) {
	resolved, err := filepath.EvalSymlinks(dir)
	if info, statErr := os.Stat(resolved); err != nil || statErr != nil || !info.IsDir() || !filepath.IsAbs(dir) {
		return Root{}, fault.New(fault.Invalid, "the project root must be the absolute path of a folder on the service's machine")
	}
	if tooWide(resolved) {
		return Root{}, fault.New(fault.Invalid, "the home folder and those above it cannot be a project root; name the project's own folder")
	}
	return Root{Dir: resolved, FoundBy: by, App: resolved}, nil
}

// tooWide reports the home folder, those above it, and the file system's root.
func tooWide(dir string) bool {
	home, err := os.UserHomeDir()
	if resolved, linkErr := filepath.EvalSymlinks(home); linkErr == nil {
		home = resolved
	}
	return dir == filepath.Dir(dir) || err == nil && Holds(dir, home)
}

// Holds reports whether path is dir or lies in it.
func Holds(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// Around makes a root of an app's folder, widened to the repository that holds it.
func Around(app, by string) (Root, bool) {
	root, err := Named(app, by)
	if repository := above(root.Dir, ".git", ".hg", ".jj"); err == nil && repository != "" {
		root.Dir = repository
	}
	return root, err == nil
}

func above(dir string, markers ...string) string {
	for ; !tooWide(dir); dir = filepath.Dir(dir) {
		for _, marker := range markers {
			if _, err := os.Lstat(filepath.Join(dir, marker)); err == nil {
				return dir
			}
		}
	}
	return ""
}

var manifests = []string{"package.json", "deno.json", "go.mod", "Cargo.toml", "pyproject.toml", "Gemfile", "composer.json"}

// OfPath finds the project of a source file that a page names, if a manifest lies above that.
func OfPath(file string) (Root, bool) {
	if info, err := os.Stat(file); err != nil || !filepath.IsAbs(file) || !info.Mode().IsRegular() || strings.Contains(file, "node_modules") {
		return Root{}, false
	}
	app := above(filepath.Dir(filepath.Clean(file)), manifests...)
	if app == "" {
		return Root{}, false
	}
	return Around(app, ByPaths)
}

// Server is a process of this machine that listens on a port.
type Server struct {
	Port    int    `json:"port"`
	Program string `json:"program"`
	Dir     string `json:"dir"`
}

// These forward a port, so their folder says nothing of the app behind it.
var forwarder = regexp.MustCompile(`(?i)^(docker|com\.docker|containerd|podman|rootless|conmon|pasta|slirp|gvproxy|vpnkit|orbstack|lima|qemu|wslrelay|` +
	`nginx|caddy|traefik|haproxy|envoy|httpd|apache|ssh|socat|kubectl|ngrok|cloudflared|code|sightline)`)

// Servers lists the listeners that could be an app under development. A port of 0 means all.
func Servers(ctx context.Context, port int) []Server {
	connections, _ := net.ConnectionsWithoutUidsWithContext(ctx, "tcp")
	var servers []Server
	for _, c := range connections {
		listed := slices.ContainsFunc(servers, func(s Server) bool { return s.Port == int(c.Laddr.Port) })
		if c.Status != "LISTEN" || c.Pid == 0 || int(c.Pid) == os.Getpid() || listed || port != 0 && int(c.Laddr.Port) != port {
			continue
		}
		owner := &process.Process{Pid: c.Pid}
		name, _ := owner.NameWithContext(ctx)
		if dir, err := owner.CwdWithContext(ctx); err == nil && !forwarder.MatchString(name) && !tooWide(dir) {
			servers = append(servers, Server{int(c.Laddr.Port), name, dir})
		}
	}
	slices.SortFunc(servers, func(a, b Server) int { return a.Port - b.Port })
	return servers
}

// Links holds the roots that people and agents have named for sites. The zero value is ready, and safe for concurrent use.
type Links struct {
	mu    sync.Mutex
	roots map[string]Root
}

// Set names the root of an origin. An agent cannot overrule a person. It returns the root that holds.
func (l *Links) Set(origin string, root Root) Root {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.roots == nil {
		l.roots = map[string]Root{}
	}
	if l.roots[origin].FoundBy != ByPerson || root.FoundBy == ByPerson {
		l.roots[origin] = root
	}
	return l.roots[origin]
}

// Get returns the root of an origin, if one was named.
func (l *Links) Get(origin string) (Root, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	root, ok := l.roots[origin]
	return root, ok
}

var runtimes = regexp.MustCompile(`(?i)^(node|bun|deno|next|vite|ng |esbuild|python|ruby|puma|php|java|dotnet|hugo|beam|MainThread)`)

// IsDevelopment guesses from the program and its folder. The port is never called, since it may not speak HTTP.
func (s Server) IsDevelopment() bool {
	return runtimes.MatchString(s.Program) || above(s.Dir, manifests...) != ""
}
