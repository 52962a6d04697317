package source

import (
	"context"
	"net/url"
	"regexp"
	"strconv"
	"time"

	"sightline/browser"
	"sightline/internal/netpolicy"
	"sightline/internal/source/markup"
	"sightline/internal/source/project"
)

// A server may be restarted from another folder, and a file may be added.
const rootLifetime = 30 * time.Second

// Resolver answers for the pages of one session. Calls must not overlap.
type Resolver struct {
	// Fixed, when set, is the root of every page.
	Fixed *project.Root
	// Links are the roots that were named for sites, and Served those of the folders that Sightline serves itself.
	Links, Served *project.Links
	// Discover allows a root to be found from processes and paths.
	Discover bool

	found     map[string]discovery
	maps      mapCache
	files     map[string]*file
	fileBytes int
	scripts   map[string]string
	indexed   fileIndex
}

// fileIndex lists the files of a project.
type fileIndex struct {
	root   project.Root
	at     time.Time
	files  []string
	has    map[string]bool
	byKind map[*regexp.Regexp][]string
}

type discovery struct {
	root project.Root
	at   time.Time
}

// Origin is the key under which a site's root is kept.
func Origin(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host
}

// Root returns the project of a page. Its Dir is empty when none is known.
func (r *Resolver) Root(ctx context.Context, address string) project.Root {
	origin := Origin(address)
	if r.Fixed != nil {
		return *r.Fixed
	}
	for _, named := range []*project.Links{r.Links, r.Served} {
		if root, ok := named.Get(origin); ok {
			return root
		}
	}
	known, ok := r.found[origin]
	if !r.discovers(origin) || ok && (time.Since(known.at) < rootLifetime || known.root.FoundBy == project.ByPaths) {
		return known.root
	}
	known = discovery{at: time.Now()}
	parsed, _ := url.Parse(origin)
	if port, _ := strconv.Atoi(parsed.Port()); port != 0 {
		for _, server := range project.Servers(ctx, port) {
			known.root, _ = project.Around(server.Dir, project.ByProcess)
		}
	}
	r.remember(origin, known)
	return known.root
}

// discovers is false for other machines' pages, which must not be able to point at folders of this one.
func (r *Resolver) discovers(origin string) bool {
	parsed, err := url.Parse(origin)
	return r.Discover && err == nil && netpolicy.IsLoopbackHost(parsed.Hostname())
}

func (r *Resolver) remember(origin string, known discovery) {
	if r.found == nil {
		r.found = map[string]discovery{}
	}
	r.found[origin] = known
}

// query is the state of one question about a page.
type query struct {
	*Resolver
	ctx     context.Context //nolint:containedctx // a query lives for one call
	tab     *browser.Tab
	address string
	root    project.Root
	// opened spares reading a file again for each frame of a stack.
	opened map[openedKey]*file
	// route is the path of the tab's address now.
	route string
	// digest is what the whole page shows. An element and its ancestors share it.
	digest *markup.Page
	// named is the first project file that a claim pointed at, even if the claim then failed.
	named *file
	// outside is set when a claim pointed out of the project, and unusable when a map could not be read or believed.
	outside, unusable bool
}

func (r *Resolver) ask(ctx context.Context, tab *browser.Tab, address string) *query {
	if address == "" || address[0] != 'h' { // a frame with no address of its own belongs to its page
		address = tab.Location().URL
	}
	return &query{Resolver: r, ctx: ctx, tab: tab, address: address, root: r.Root(ctx, address), digest: &markup.Page{}, opened: map[openedKey]*file{}, route: pathOf(tab.Location().URL, "")}
}

func (q *query) index() *fileIndex {
	if q.indexed.root != q.root || time.Since(q.indexed.at) > rootLifetime {
		q.indexed = fileIndex{q.root, time.Now(), q.root.Index(), map[string]bool{}, map[*regexp.Regexp][]string{}}
		for _, name := range q.indexed.files {
			q.indexed.has[name] = true
		}
	}
	return &q.indexed
}

// LocateStack returns the innermost place of a stack that is in the project.
func (r *Resolver) LocateStack(ctx context.Context, tab *browser.Tab, stack []browser.CallSite) (Site, bool) {
	if at, ok := r.ask(ctx, tab, "").innermost(stack); ok {
		return at.site(), true
	}
	return Site{}, false
}

func (q *query) innermost(stack []browser.CallSite) (place, bool) {
	for _, frame := range stack {
		if at, ok := q.original(frame); ok {
			return at, true
		}
	}
	return place{}, false
}
