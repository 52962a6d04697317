package session

import (
	"context"
	"net/url"
	"path/filepath"

	"sightline/internal/page/source/project"
)

// Project says which project the page at an address belongs to, as the session's tab loaded it. It may be called at any time.
func (s *Session) Project(ctx context.Context, address string) project.Site {
	return s.driver.Sources.Site(ctx, s.driver.Tab(), address)
}

// FileAt is the file that Sightline itself serves at an address, or "".
func (s *Session) FileAt(address string) string {
	served, isOurs := s.staticRoot(project.Origin(address))
	parsed, err := url.Parse(address)
	if err != nil || !isOurs {
		return ""
	}
	inFolder := filepath.Clean("/" + parsed.Path) // so that no ".." leads out of it
	return filepath.Join(served.App, inFolder)
}

func (s *Session) staticRoot(origin string) (project.Root, bool) {
	if root, ok := s.ownStaticRoot(origin); ok {
		return root, true
	}
	return s.table.staticRoot(origin)
}

func (s *Session) ownStaticRoot(origin string) (project.Root, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for dir, site := range s.sites {
		if "http://"+site.Host == origin && dir != "" {
			root, _ := project.Around(dir, project.ByFile) // the home folder is served, but is no project
			root.App = dir
			return root, true
		}
	}
	return project.Root{}, false
}

// staticRoot looks among the folders that the service, or any listed session, serves.
func (t *Table) staticRoot(origin string) (project.Root, bool) {
	t.mu.Lock()
	dir, ok := t.own[origin]
	t.mu.Unlock()
	if ok {
		return project.Root{Dir: dir, App: dir, FoundBy: project.ByFile}, true
	}
	for _, s := range t.List() {
		if root, ok := s.ownStaticRoot(origin); ok {
			return root, true
		}
	}
	return project.Root{}, false
}

// ProjectNow says which project would answer a request for an address.
func (t *Table) ProjectNow(ctx context.Context, address string) project.Site {
	finder := project.Finder{Links: t.config.Links, Static: t.staticRoot, Discover: t.config.AllowRoots}
	return finder.Now(ctx, address)
}
