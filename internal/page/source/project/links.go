package project

import (
	"slices"
	"sync"
)

// Link is a root that a person or an agent has named for a site.
type Link struct {
	Origin string
	// Server is the folder that the site was served from at the time, or empty if that was not known.
	// Developers run one project after another on a port, so a link holds only for that server.
	Server string
	Root   Root
}

func (l Link) appliesTo(origin, server string) bool {
	if l.Origin == origin && l.Server == server {
		return true
	}
	// The project's own server is the same on any port.
	return l.Root.runs(server) && (l.Origin == origin || l.Server == server)
}

// Links holds the named roots. The zero value is ready, and safe for concurrent use.
type Links struct {
	mu    sync.Mutex
	links []Link
}

// Add puts a link in the place of those for the same site, and returns those.
// An agent cannot overrule a person, and then added is false.
func (l *Links) Add(link Link) (replaced []Link, added bool) {
	known, isKnown := l.Find(link.Origin, link.Server)
	if isKnown && known.Root.FoundBy == ByPerson && link.Root.FoundBy != ByPerson {
		return nil, false
	}

	replaced = l.Remove(link.Origin, link.Server)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.links = append(l.links, link)
	return replaced, true
}

// Remove forgets the links for a site, and returns them.
func (l *Links) Remove(origin, server string) (removed []Link) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.links = slices.DeleteFunc(l.links, func(link Link) bool {
		if link.appliesTo(origin, server) {
			removed = append(removed, link)
			return true
		}
		return false
	})
	return removed
}

// Find returns the newest link for an origin that is served from a folder.
func (l *Links) Find(origin, server string) (Link, bool) {
	if l == nil {
		return Link{}, false
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, link := range slices.Backward(l.links) {
		if link.appliesTo(origin, server) {
			return link, true
		}
	}
	return Link{}, false
}
