package session

import (
	"context"

	"sightline/internal/base/fault"
	"sightline/internal/base/weburl"
	"sightline/internal/page/drive"
	"sightline/internal/session/localsite"
)

// htmlSite is the key of the one site that serves a caller's HTML. The other keys are folders.
const htmlSite = ""

// Show opens a page in the current tab, and gives its snapshot.
func (t *Turn) Show(ctx context.Context, page Page) (drive.Page, error) {
	address, err := t.addressOf(page)
	if err != nil {
		return drive.Page{}, err
	}
	if address == "" {
		return t.Driver.Page(ctx)
	}
	return t.Driver.Navigate(ctx, drive.Navigation{URL: address})
}

// Load is Show for a caller that needs no snapshot.
func (t *Turn) Load(ctx context.Context, page Page) error {
	defer t.table.pool.Restock() // not before, when it would slow this page down

	address, err := t.addressOf(page)
	if err != nil || address == "" {
		return err
	}
	t.Asked, err = weburl.Resolve(address, t.Tab().Location().URL)
	if err != nil {
		return err
	}
	return t.Driver.Load(ctx, address)
}

// addressOf serves a file or HTML on loopback, so that every page has an address. That of a blank page is empty.
func (t *Turn) addressOf(page Page) (string, error) {
	if err := page.check(); err != nil {
		return "", err
	}
	if page.FilePath == "" && page.HTML == "" {
		return page.URL, nil
	}
	if t.Context().Browser().Remote() {
		return "", fault.New(
			fault.Forbidden,
			"html and file_path are served on loopback, which the browser at --cdp-url cannot reach; give a url",
		)
	}

	address, err := t.serve(page)
	if err != nil {
		return "", err
	}
	if opening := &t.Driver.Opening; opening.Served == "" {
		opening.FilePath = page.FilePath
		opening.HTML = page.HTML
		opening.Served = address
	}
	return address, nil
}

func (s *Session) serve(page Page) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()

	// A site that starts after closeSites would never be closed.
	if err := context.Cause(s.life); err != nil {
		return "", err
	}
	if page.HTML != "" {
		return s.serveHTML(page.HTML)
	}
	return s.serveFile(page.FilePath)
}

func (s *Session) serveHTML(html string) (string, error) {
	if old := s.sites[htmlSite]; old != nil {
		s.Context().Revoke(old.Host) // another program may get its port
		old.Close()
		delete(s.sites, htmlSite)
	}

	site, err := localsite.ServeHTML(html)
	if err != nil {
		return "", err
	}
	s.sites[htmlSite] = site
	s.Context().Admit(site.Host)
	return site.URL(""), nil
}

func (s *Session) serveFile(path string) (string, error) {
	if !s.table.config.AllowFiles {
		return "", fault.New(
			fault.Forbidden,
			"this service does not open local files; send html instead, or start it with --allow-files",
		)
	}
	folder, name, err := localsite.SplitFile(path)
	if err != nil {
		return "", err
	}
	if site := s.sites[folder]; site != nil {
		return site.URL(name), nil
	}

	site, err := localsite.ServeFolder(folder)
	if err != nil {
		return "", err
	}
	s.sites[folder] = site
	s.Context().Admit(site.Host)
	return site.URL(name), nil
}

func (s *Session) closeSites() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, site := range s.sites {
		site.Close()
	}
}
