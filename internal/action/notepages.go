package action

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/base/weburl"
	"sightline/internal/notes/agent"
	"sightline/internal/notes/annotation"
	"sightline/internal/page/source/project"
)

// Selection chooses notes by their page and their project.
type Selection struct {
	Page    string `json:"page,omitzero" jsonschema:"A page's id or address."`
	Project string `json:"project,omitzero" jsonschema:"A project's name, or the absolute path of a folder in it."`
}

func (s *Service) filterOf(ctx context.Context, in Selection) (annotation.Filter, error) {
	filter, err := s.pageFilter(ctx, in.Page)
	if err != nil {
		return filter, err
	}
	filter.Projects, err = s.projectsNamed(ctx, in.Project)
	return filter, err
}

// projectsNamed gives the roots that a name or a folder means. No name gives nil, which selects all.
func (s *Service) projectsNamed(ctx context.Context, given string) ([]string, error) {
	if given == "" {
		return nil, nil
	}
	roots, err := s.notes.Projects(ctx)
	if err != nil {
		return nil, err
	}

	chosen := []string{}
	for _, root := range roots {
		hasName := strings.EqualFold(project.Name(root), given)
		holdsFolder := filepath.IsAbs(given) && project.Holds(root, agent.RealFolder(given))
		if hasName || holdsFolder {
			chosen = append(chosen, root)
		}
	}
	return chosen, nil
}

// pageFilter reads a page's id, its address, or the session that shows it.
func (s *Service) pageFilter(ctx context.Context, given string) (annotation.Filter, error) {
	if given == "" {
		return annotation.Filter{}, nil
	}
	if open, err := s.Sessions.Find(given); err == nil {
		return annotation.OnPage(open.Project(ctx, open.URL()), open.URL()), nil
	}
	if annotation.IsPageID(given) {
		return annotation.Filter{PageIDs: []string{given}}, nil
	}

	full, err := weburl.Resolve(given, "")
	looksLikeAddress := strings.ContainsAny(given, ":./")
	if err != nil || !looksLikeAddress {
		const missing = "there is no page %s; list the pages to see their ids"
		return annotation.Filter{}, fault.New(fault.NotFound, missing, scrub.Quote(scrub.Clip(given, 80)))
	}
	return s.addressFilter(ctx, full)
}

func (s *Service) addressFilter(ctx context.Context, address string) (annotation.Filter, error) {
	site := s.projectAt(ctx, address)
	filter := annotation.OnPage(site, address)
	if site.Server != "" || site.Root.Dir != "" {
		return filter, nil
	}

	// While no project is known to answer there, the address means the pages that had it.
	known, err := s.notes.Pages(ctx)
	if err != nil {
		return filter, err
	}
	wantedID := annotation.PageID(site, address)
	for _, page := range known {
		if project.Origin(page.URL) == site.Origin && annotation.PageID(site, page.URL) == wantedID {
			filter.PageIDs = append(filter.PageIDs, page.ID)
		}
	}
	return filter, nil
}

type pageList struct {
	Pages []annotation.Page `json:"pages"`
}

func pageLine(p annotation.Page) string {
	root := cmp.Or(scrub.Flatten(p.ProjectRoot), "unknown")
	return fmt.Sprintf("sessionId %s · %s · %d open of %d notes · project %s", p.ID, p.URL, p.Open, p.Total, root)
}

func (l pageList) Text() string { return linesOr("no page has notes or is open", l.Pages, pageLine) }

func pageAt(site project.Site, address string) annotation.Page {
	return annotation.Page{
		ID:          annotation.PageID(site, address),
		URL:         scrub.Route(address),
		ProjectRoot: site.Root.Dir,
		Project:     project.Name(site.Root.Dir),
	}
}

func (s *Service) pages(ctx context.Context, _ Call, _ nothing) (pageList, error) {
	pages, err := s.notes.Pages(ctx)
	if err != nil {
		return pageList{}, err
	}

	for _, open := range s.Sessions.List() {
		address := open.URL()
		if !strings.HasPrefix(address, "http") {
			continue
		}
		shown := pageAt(open.Project(ctx, address), address)
		if !slices.ContainsFunc(pages, func(p annotation.Page) bool { return p.ID == shown.ID }) {
			pages = append(pages, shown)
		}
	}
	return pageList{pages}, nil
}

type linkRequest struct {
	URL         string `json:"url" jsonschema:"The page's address."`
	ProjectRoot string `json:"project_root,omitzero" jsonschema:"The absolute path of the folder that holds its source."`
}

type linked struct{ annotation.Page }

func (l linked) Text() string { return pageLine(l.Page) }

func (s *Service) linkPage(ctx context.Context, _ Call, in linkRequest) (linked, error) {
	full, err := weburl.Resolve(in.URL, "")
	if err != nil {
		return linked{}, err
	}
	if in.ProjectRoot != "" {
		if _, err := s.linkRoot(ctx, full, in.ProjectRoot, project.ByAgent); err != nil {
			return linked{}, err
		}
	}

	known, err := s.notes.Pages(ctx)
	if err != nil {
		return linked{}, err
	}
	page := pageAt(s.projectAt(ctx, full), full)
	if i := slices.IndexFunc(known, func(p annotation.Page) bool { return p.ID == page.ID }); i >= 0 {
		page.Open = known[i].Open
		page.Total = known[i].Total
	}
	return linked{page}, nil
}
