package project

import (
	"context"
	"time"
)

// maxTenures is how many of an origin's servers are remembered.
const maxTenures = 20

// tenure is a server that had an origin, and when it was last seen to.
type tenure struct {
	server Server
	until  time.Time
}

// noteTenure is called with the lock held.
func (f *Finder) noteTenure(origin string, seen sighting) {
	if f.tenures == nil || len(f.tenures) > maxSightings {
		f.tenures = map[string][]tenure{}
	}

	known := f.tenures[origin]
	if last := len(known) - 1; last >= 0 && known[last].server == seen.server {
		known = known[:last]
	}
	known = append(known, tenure{server: seen.server, until: seen.at})
	f.tenures[origin] = known[max(0, len(known)-maxTenures):]
}

// OfCached is Of for a page that the browser fetched earlier, and has loaded from its cache.
// Another project may have got the port in between.
func (f *Finder) OfCached(ctx context.Context, address string, fetched, loaded time.Time) Site {
	present := f.Of(ctx, address, loaded)

	f.mu.Lock()
	defer f.mu.Unlock()
	for _, earlier := range f.tenures[present.Origin] {
		if earlier.until.Before(fetched) {
			continue
		}
		if earlier.server.startedAfter(ctx, fetched) {
			return f.site(present.Origin, sighting{}) // whoever sent it was never seen
		}
		if earlier.server.Dir == present.Server {
			return present
		}
		return f.site(present.Origin, sighting{server: earlier.server})
	}
	return present
}
