package source

import (
	"context"
	"strings"

	"sightline/browser"
	"sightline/internal/base/incomplete"
	"sightline/internal/page/source/markup"
	"sightline/internal/page/source/project"
)

// Resolver answers for the pages of one session. Calls must not overlap, except those to Site and Projects.
type Resolver struct {
	Projects project.Finder

	maps    boundedCache[loadedMap]
	files   boundedCache[*file]
	scripts boundedCache[string]
	indexed fileIndex
}

// Site returns the project of a page that a tab shows.
func (r *Resolver) Site(ctx context.Context, tab *browser.Tab, address string) project.Site {
	if fetched, isCached := tab.CachedSince(); isCached {
		return r.Projects.OfCached(ctx, address, fetched, tab.Loaded())
	}
	return r.Projects.Of(ctx, address, tab.Loaded())
}

// query is the state of one question about a page. The subjects of one question share what its pointers and maps hold.
type query struct {
	*Resolver
	claimsSeen
	ctx     context.Context //nolint:containedctx // a query lives for one call
	tab     *browser.Tab
	address string
	root    project.Root
	// route is the path of the tab's address now.
	route string

	// opened spares reading a file again for each frame of a stack.
	opened map[openedKey]*file
	// unfetched holds the maps that this question has waited for in vain.
	unfetched map[string]bool
	// digest is what the whole page shows, once that has been needed.
	digest *markup.Page
	unread *incomplete.List
}

// claimsSeen is what is learned about one subject from claims that do not hold.
type claimsSeen struct {
	// named is the first project file that a claim pointed at.
	named *file
	// outside is set when a claim pointed out of the project.
	outside bool
	// unusable is set when a map could not be read or believed.
	unusable bool
}

func (r *Resolver) ask(ctx context.Context, tab *browser.Tab, address string) *query {
	// A frame with no address of its own belongs to its page.
	if !strings.HasPrefix(address, "http") {
		address = tab.Location().URL
	}
	return &query{
		Resolver:  r,
		ctx:       ctx,
		tab:       tab,
		address:   address,
		root:      r.Site(ctx, tab, address).Root,
		route:     pathOf(tab.Location().URL, ""),
		opened:    map[openedKey]*file{},
		unfetched: map[string]bool{},
		digest:    &markup.Page{},
		unread:    &incomplete.List{},
	}
}

// could reports whether something was read. If not, the answer goes on without it, and Incomplete says so.
func (q *query) could(what string, err error) bool {
	if err != nil {
		q.unread.Add("%s could not be read, so a source line may be missing or less exact: %v", what, err)
	}
	return err == nil
}

// Incomplete names what the browser failed to tell, so far.
func (q *query) Incomplete() incomplete.List { return *q.unread }

// LocateStack returns the innermost place of a stack that is in the project.
func (r *Resolver) LocateStack(ctx context.Context, tab *browser.Tab, stack []browser.CallSite) (Site, bool) {
	at, ok := r.ask(ctx, tab, "").innermost(stack)
	if !ok {
		return Site{}, false
	}
	return at.site(), true
}

func (q *query) innermost(stack []browser.CallSite) (place, bool) {
	for _, frame := range stack {
		if at, ok := q.original(frame); ok {
			return at, true
		}
	}
	return place{}, false
}

// maxCachedBytes bounds each of a Resolver's caches.
const maxCachedBytes = 32 << 20

// boundedCache starts afresh when it is full. The zero value is ready.
type boundedCache[V any] struct {
	values map[string]V
	bytes  int
}

func (c *boundedCache[V]) put(key string, value V, bytes int) {
	if c.values == nil || c.bytes+bytes > maxCachedBytes {
		*c = boundedCache[V]{values: map[string]V{}}
	}
	c.values[key] = value
	c.bytes += len(key) + bytes
}
