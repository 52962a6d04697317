package action

import (
	"context"
	"fmt"
	"net/http"
	"path/filepath"

	"sightline/internal/action/demo"
	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/page/source/project"
	"sightline/internal/session/localsite"
)

func siteActions() []Action {
	return []Action{
		define(Action{
			Name:    "pages",
			Method:  http.MethodGet,
			Path:    "/v1/pages",
			Summary: "List the pages that have notes or are open",
		}, (*Service).pages),

		define(Action{
			Name:    "link_page",
			Method:  http.MethodPost,
			Path:    "/v1/pages",
			Summary: "Get a page's id, and tie its site to a project's folder",
		}, (*Service).linkPage),

		define(Action{
			Name:    "site",
			Method:  http.MethodGet,
			Path:    "/v1/site",
			Summary: "Show which project serves a site, and its automatic mode",
		}, (*Service).site),

		define(Action{
			Name:    "set_site",
			Method:  http.MethodPatch,
			Path:    "/v1/site",
			Summary: "Set a site's project root or automatic mode, as the person",
		}, (*Service).setSite),

		define(Action{
			Name:    "servers",
			Method:  http.MethodGet,
			Path:    "/v1/servers",
			Summary: "List the dev servers on the service's machine",
		}, (*Service).servers),

		define(Action{
			Name:    "demo",
			Method:  http.MethodPost,
			Path:    "/v1/demo",
			Summary: "Start the demo app, and give its address",
		}, func(s *Service, _ context.Context, _ Call, _ nothing) (address, error) {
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
	site, err := localsite.ServeFolder(dir)
	if err != nil {
		return "", err
	}
	s.mu.Lock()
	s.demoSite = site
	s.mu.Unlock()
	s.Sessions.Admit(site, dir)
	return site.URL(""), nil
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
	return linesOr(
		"no dev server was found",
		l.Servers,
		func(d devServer) string { return d.URL + " " + d.Program + " in " + d.Project },
	)
}

func (s *Service) servers(ctx context.Context, _ Call, _ nothing) (list serverList, _ error) {
	if !s.Settings.AllowRoots || !s.Settings.AllowPrivate {
		return list, nil
	}
	for _, server := range project.Servers(ctx, 0) {
		if server.IsDevelopment() {
			list.Servers = append(
				list.Servers,
				devServer{
					fmt.Sprintf("http://localhost:%d", server.Port),
					scrub.Line(server.Program, 40),
					scrub.Line(filepath.Base(server.Dir), 60),
				},
			)
		}
	}
	return list, nil
}
