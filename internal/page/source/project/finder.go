package project

import (
	"cmp"
	"context"
	"net/url"
	"strconv"
	"sync"
	"time"

	"sightline/internal/base/netpolicy"
)

// serverLifetime is how long a running process is taken to still have its port.
const serverLifetime = 30 * time.Second

const maxSightings = 100

// Site says which project an origin belongs to.
type Site struct {
	Origin string
	// Root has an empty Dir when no project is known.
	Root Root
	// Server is the folder that the origin is served from, if that is known.
	Server string
	// Static is true when Sightline itself serves that folder.
	Static bool
	// Certain is false when the root was named, but something else may be answering at the origin.
	Certain bool
}

// Scope names the app whose pages the site shows. For an app on this machine it stays the same on any port.
func (s Site) Scope() string {
	switch {
	case s.Static || s.Root.runs(s.Server):
		return s.Server
	case IsLocal(s.Origin) && s.Root.Dir != "" && s.Root.FoundBy != ByPaths:
		return s.Root.Dir
	}
	return s.Origin
}

// Origin is the scheme, host and port of an address.
func Origin(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host
}

// IsLocal reports an address of this machine, whose port may be another project's tomorrow.
func IsLocal(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && netpolicy.IsLoopbackHost(parsed.Hostname())
}

// Finder finds the projects of one session's pages. It is safe for concurrent use.
type Finder struct {
	// Fixed, when set, is the root of every page.
	Fixed *Root
	Links *Links
	// Static, when set, gives the folder that Sightline serves at an origin as App, and its project as Dir.
	Static func(origin string) (Root, bool)
	// Discover allows a root to be found from processes and paths.
	Discover bool

	mu   sync.Mutex
	seen map[string]sighting
	// tenures lists each origin's servers, oldest first.
	tenures map[string][]tenure
}

// sighting is who served an origin when a page of it was first asked about.
type sighting struct {
	server Server
	// scanned is when the server was looked for, and at when it was last known to be the one.
	scanned, at time.Time
	// late is true when the server is younger than the page, and so may not be the one that sent it.
	late     bool
	fromPath Root
}

// Of gives the project of a page that was loaded at some time.
// It stays the same while that page is open, whoever gets the port.
func (f *Finder) Of(ctx context.Context, address string, loaded time.Time) Site {
	origin := Origin(address)
	f.mu.Lock()
	defer f.mu.Unlock()

	seen := f.seen[origin]
	if seen.at.After(loaded) {
		return f.site(origin, seen)
	}

	if time.Since(seen.scanned) > serverLifetime || !seen.server.isRunning(ctx) {
		seen.server = f.listener(ctx, origin)
		seen.scanned = time.Now()
	}
	seen.at = time.Now()
	seen.late = seen.server.startedAfter(ctx, loaded)
	seen.fromPath = Root{}

	if f.seen == nil || len(f.seen) > maxSightings {
		f.seen = map[string]sighting{}
	}
	f.seen[origin] = seen
	f.noteTenure(origin, seen)
	return f.site(origin, seen)
}

// Now gives the project that would answer a request for an address.
func (f *Finder) Now(ctx context.Context, address string) Site {
	origin := Origin(address)
	return f.site(origin, sighting{server: f.listener(ctx, origin)})
}

// Discovers is false for other machines' pages, which must not be able to point at folders of this one.
func (f *Finder) Discovers(address string) bool { return f.Discover && IsLocal(address) }

// NotePath takes the project of a source file that a page names as the page's, for as long as that page is open.
func (f *Finder) NotePath(address, file string) (Root, bool) {
	if !f.Discovers(address) {
		return Root{}, false
	}
	root, ok := OfPath(file)
	f.mu.Lock()
	defer f.mu.Unlock()
	if seen, known := f.seen[Origin(address)]; ok && known {
		seen.fromPath = root
		f.seen[Origin(address)] = seen
	}
	return root, ok
}

func (f *Finder) static(origin string) (Root, bool) {
	if f.Static == nil {
		return Root{}, false
	}
	return f.Static(origin)
}

func (f *Finder) listener(ctx context.Context, origin string) Server {
	if _, ours := f.static(origin); ours || !f.Discovers(origin) {
		return Server{}
	}
	parsed, err := url.Parse(origin)
	if err != nil {
		return Server{}
	}
	port, err := strconv.Atoi(parsed.Port())
	if err != nil || port == 0 {
		return Server{}
	}

	servers := Servers(ctx, port)
	if len(servers) == 0 {
		return Server{}
	}
	return servers[0]
}

func (f *Finder) site(origin string, seen sighting) Site {
	site := Site{Origin: origin, Server: seen.server.Dir}
	served, static := f.static(origin)
	if static {
		site.Server = served.App
		site.Static = true
	}

	link, linked := f.Links.Find(origin, site.Server)
	switch {
	case f.Fixed != nil:
		site.Root = *f.Fixed
	case linked:
		site.Root = link.Root
	case static && f.Discover && served.Dir != "":
		site.Root = served
	case site.Server != "" && !static:
		site.Root, _ = Around(site.Server, ByProcess)
	}
	site.Root = cmp.Or(site.Root, seen.fromPath)

	// Another machine's name is the project's for good.
	sentByOwnServer := site.Root.runs(site.Server) && !seen.late
	site.Certain = site.Root.Dir != "" && (!IsLocal(origin) || sentByOwnServer)
	return site
}
