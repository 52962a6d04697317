package source

import (
	"context"
	"regexp"
	"time"

	"sightline/browser"
	"sightline/internal/page/source/markup"
	"sightline/internal/page/source/project"
)

// A file may be added to a project at any time.
const indexLifetime = 30 * time.Second

// Resolver answers for the pages of one session. Calls must not overlap, except those to Site and Projects.
type Resolver struct {
	Projects project.Finder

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

// Site returns the project of a page that a tab shows.
func (r *Resolver) Site(ctx context.Context, tab *browser.Tab, address string) project.Site {
	return r.Projects.Of(ctx, address, tab.Loaded())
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
	// unfetched holds the maps that this question has waited for in vain.
	unfetched map[string]bool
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
	return &query{
		Resolver:  r,
		ctx:       ctx,
		tab:       tab,
		address:   address,
		root:      r.Site(ctx, tab, address).Root,
		digest:    &markup.Page{},
		opened:    map[openedKey]*file{},
		unfetched: map[string]bool{},
		route:     pathOf(tab.Location().URL, ""),
	}
}

func (q *query) index() *fileIndex {
	if q.indexed.root != q.root || time.Since(q.indexed.at) > indexLifetime {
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
