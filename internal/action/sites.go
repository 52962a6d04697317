package action

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"sightline/internal/agent"
	"sightline/internal/annotation"
	"sightline/internal/demo"
	"sightline/internal/drive"
	"sightline/internal/fault"
	"sightline/internal/scrub"
	"sightline/internal/session"
	"sightline/internal/source"
	"sightline/internal/source/project"
)

func siteActions() []Action {
	return []Action{
		define("pages", "GET /v1/pages", "List the pages that have notes or are open", (*Service).pages),
		define("link_page", "POST /v1/pages", "Get a page's id, and tie its site to a project's folder", (*Service).linkPage),
		define("site", "GET /v1/site", "Show a site's project root and automatic mode", (*Service).site),
		define("set_site", "PATCH /v1/site", "Set a site's project root or automatic mode, as the person", (*Service).setSite),
		define("servers", "GET /v1/servers", "List the dev servers on the service's machine", (*Service).servers),
		define("demo", "POST /v1/demo", "Start the demo app, and give its address", func(s *Service, _ context.Context, _ Call, _ nothing) (address, error) {
			started, err := s.demoURL()
			return address{started}, err
		}),
	}
}

type address struct {
	URL string `json:"url" jsonschema:"Any address of the site."`
}

func (a address) Text() string { return a.URL }

// The demo's files are copied into the data folder, so that picks name real lines and an agent can edit them.
func (s *Service) startDemo() (string, error) {
	dir, err := demo.Install(filepath.Join(s.Settings.DataDir, "demo"))
	if err != nil {
		return "", fault.New(fault.StorageFailed, "the demo cannot be copied to the data folder: %v", err)
	}
	site, err := session.ServeFolder(dir)
	if err != nil {
		return "", err
	}
	s.mu.Lock()
	s.demoSite = site
	s.mu.Unlock()
	if s.Sessions.Admit(site.Host); s.Settings.AllowRoots {
		s.links.Set("http://"+site.Host, project.Root{Dir: dir, App: dir, FoundBy: project.ByFile})
	}
	return site.URL(""), nil
}

// pageID reads a page's id, its address, or the session that shows it.
func (s *Service) pageID(given string) (string, error) {
	if open, err := s.Sessions.Find(given); err == nil {
		return annotation.PageID(open.URL()), nil
	} else if given == "" || strings.HasPrefix(given, "page-") && len(given) == len(annotation.PageID("")) {
		return given, nil
	} else if full, err := drive.Address(given, ""); err == nil && strings.ContainsAny(given, ":./") {
		return annotation.PageID(full), nil
	}
	return "", fault.New(fault.NotFound, "there is no page %s; list the pages to see their ids", scrub.Quote(scrub.Clip(given, 80)))
}

type pageList struct {
	Pages []annotation.Page `json:"pages"`
}

func pageLine(p annotation.Page) string {
	return fmt.Sprintf("sessionId %s · %s · %d open of %d notes · project %s", p.ID, p.URL, p.Open, p.Total, cmp.Or(scrub.Flatten(p.ProjectRoot), "unknown"))
}

func (l pageList) Text() string { return linesOr("no page has notes or is open", l.Pages, pageLine) }

func (s *Service) pages(ctx context.Context, _ Call, _ nothing) (pageList, error) {
	pages, err := s.notes.Pages(ctx)
	for _, open := range s.Sessions.List() {
		id := annotation.PageID(open.URL())
		if strings.HasPrefix(open.URL(), "http") && !slices.ContainsFunc(pages, func(p annotation.Page) bool { return p.ID == id }) {
			pages = append(pages, annotation.Page{ID: id, URL: scrub.URL(open.URL())})
		}
	}
	for i, p := range pages {
		if root, ok := s.links.Get(source.Origin(p.URL)); ok {
			pages[i].ProjectRoot = root.Dir
		}
	}
	return pageList{pages}, err
}

type linkRequest struct {
	URL         string `json:"url" jsonschema:"The page's address."`
	ProjectRoot string `json:"project_root,omitzero" jsonschema:"The absolute path of the folder that holds its source."`
}

type linked struct{ annotation.Page }

func (l linked) Text() string { return pageLine(l.Page) }

func (s *Service) linkPage(ctx context.Context, _ Call, in linkRequest) (linked, error) {
	full, err := drive.Address(in.URL, "")
	if err == nil && in.ProjectRoot != "" {
		err = s.linkRoot(ctx, source.Origin(full), in.ProjectRoot, project.ByAgent)
	}
	if err != nil {
		return linked{}, err
	}
	page := annotation.Page{ID: annotation.PageID(full), URL: scrub.URL(full)}
	known, err := s.notes.Pages(ctx)
	if i := slices.IndexFunc(known, func(p annotation.Page) bool { return p.ID == page.ID }); i >= 0 {
		page = known[i]
	}
	if root, ok := s.links.Get(source.Origin(full)); ok {
		page.ProjectRoot = root.Dir
	}
	return linked{page}, err
}

func (s *Service) linkRoot(ctx context.Context, origin, dir, by string) error {
	root, err := s.Sessions.NamedRoot(dir, by)
	if err != nil {
		return err
	}
	site, err := s.notes.Site(ctx, origin)
	if err != nil {
		return err
	}
	root = s.links.Set(origin, root)
	site.Root, site.RootBy = root.Dir, root.FoundBy
	return cmp.Or(s.notes.SaveSite(ctx, site), s.notes.Adopt(ctx, origin, root.Dir))
}

type siteInfo struct {
	Origin      string `json:"origin"`
	ProjectRoot string `json:"project_root,omitzero"`
	RootFoundBy string `json:"root_found_by,omitzero"`
	// Automatic is the agent that answers the site's notes, or "off".
	Automatic string `json:"automatic"`
	// Agents are those that are installed, and that the service may run.
	Agents []string `json:"agents"`
}

func (i siteInfo) Text() string {
	return fmt.Sprintf("%s: project %s (%s), automatic mode %s", i.Origin, cmp.Or(i.ProjectRoot, "unknown"), cmp.Or(i.RootFoundBy, "not found"), i.Automatic)
}

func (s *Service) agentPaths() map[string]string {
	return map[string]string{"claude": s.Settings.ClaudePath, "codex": s.Settings.CodexPath, "cursor": s.Settings.CursorPath}
}

func (s *Service) site(ctx context.Context, _ Call, in address) (siteInfo, error) {
	full, err := drive.Address(in.URL, "")
	if err != nil {
		return siteInfo{}, err
	}
	origin := source.Origin(full)
	root := (&source.Resolver{Links: &s.links, Served: &project.Links{}, Discover: s.Settings.AllowRoots}).Root(ctx, full)
	for _, open := range s.Sessions.List() {
		if source.Origin(open.URL()) == origin { // it may know more, from its options or its picks
			_ = open.Do(ctx, func(ctx context.Context) error {
				root = open.Driver.Sources.Root(ctx, full)
				return nil
			})
		}
	}
	site, err := s.notes.Site(ctx, origin)
	info := siteInfo{Origin: origin, ProjectRoot: root.Dir, RootFoundBy: root.FoundBy, Automatic: cmp.Or(site.Agent, "off")}
	for _, name := range agent.Names {
		if _, err := exec.LookPath(s.agentPaths()[name]); err == nil && s.Settings.AllowAutomatic {
			info.Agents = append(info.Agents, name)
		}
	}
	return info, err
}

type siteChange struct {
	URL         string `json:"url" jsonschema:"Any address of the site."`
	ProjectRoot string `json:"project_root,omitzero" jsonschema:"The absolute path of the folder that holds its source."`
	Automatic   string `json:"automatic,omitzero" jsonschema:"claude, codex, cursor or off."`
}

func (s *Service) setSite(ctx context.Context, call Call, in siteChange) (siteInfo, error) {
	info, err := s.site(ctx, call, address{in.URL})
	switch on := in.Automatic != "" && in.Automatic != "off"; {
	case err != nil:
	case on && !slices.Contains(agent.Names, in.Automatic):
		err = fault.New(fault.Invalid, "automatic must be claude, codex, cursor or off")
	case on && !s.Settings.AllowAutomatic:
		err = fault.New(fault.Forbidden, "this service runs no agents; start it with --allow-automatic")
	case on && cmp.Or(in.ProjectRoot, info.ProjectRoot) == "":
		err = fault.New(fault.Invalid, "automatic mode needs the project root; set that first")
	case on || in.ProjectRoot != "":
		// The person agrees to runs in this folder, so nothing may change it behind their back.
		err = s.linkRoot(ctx, info.Origin, cmp.Or(in.ProjectRoot, info.ProjectRoot), project.ByPerson)
	}
	if err == nil && in.Automatic != "" {
		var site annotation.Site
		if site, err = s.notes.Site(ctx, info.Origin); err == nil {
			site.Agent = strings.TrimPrefix(in.Automatic, "off")
			err = s.notes.SaveSite(ctx, site)
		}
	}
	if err != nil {
		return info, err
	}
	return s.site(ctx, call, address{in.URL})
}

type devServer struct {
	URL     string `json:"url"`
	Program string `json:"program"`
	// Project is the name of the folder that it runs in.
	Project string `json:"project"`
}

type serverList struct {
	Servers []devServer `json:"servers"`
}

func (l serverList) Text() string {
	return linesOr("no dev server was found", l.Servers, func(d devServer) string { return d.URL + " " + d.Program + " in " + d.Project })
}

func (s *Service) servers(ctx context.Context, _ Call, _ nothing) (list serverList, _ error) {
	if !s.Settings.AllowRoots || !s.Settings.AllowPrivate {
		return list, nil
	}
	for _, server := range project.Servers(ctx, 0) {
		if server.IsDevelopment() {
			list.Servers = append(list.Servers, devServer{fmt.Sprintf("http://localhost:%d", server.Port), scrub.Line(server.Program, 40), scrub.Line(filepath.Base(server.Dir), 60)})
		}
	}
	return list, nil
}
