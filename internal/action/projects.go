package action

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"slices"

	"sightline/internal/base/fault"
	"sightline/internal/base/weburl"
	"sightline/internal/notes/agent"
	"sightline/internal/notes/annotation"
	"sightline/internal/page/source/project"
)

// projectAt says which project serves an address now. An open session may know more, from its options or its picks.
func (s *Service) projectAt(ctx context.Context, address string) project.Site {
	now := s.Sessions.ProjectNow(ctx, address)
	for _, open := range s.Sessions.List() {
		if project.Origin(open.URL()) != now.Origin {
			continue
		}
		if known := open.Project(ctx, address); known.Server == now.Server {
			now.Root = known.Root
		}
	}
	return now
}

// linkRoot names the root of a site, and returns the site as it then is.
func (s *Service) linkRoot(ctx context.Context, address, dir, by string) (project.Site, error) {
	site := s.Sessions.ProjectNow(ctx, address)
	root, err := s.Sessions.NamedRoot(dir, by)
	if err != nil {
		return site, err
	}
	link := project.Link{Origin: site.Origin, Server: site.Server, Root: root}
	replaced, added := s.links.Add(link)
	if !added {
		return site, nil
	}
	site.Root = root
	if err := s.notes.ReplaceLinks(ctx, replaced, link); err != nil {
		return site, err
	}
	return site, s.notes.Adopt(ctx, site)
}

// unlinkRoot lets a site's project be found by itself again.
func (s *Service) unlinkRoot(ctx context.Context, site project.Site) error {
	if err := s.notes.ReplaceLinks(ctx, s.links.Remove(site.Origin, site.Server)); err != nil {
		return err
	}
	return s.notes.Adopt(ctx, s.Sessions.ProjectNow(ctx, site.Origin))
}

// otherProject names what serves a note's address now, if that is known not to be the note's project.
func (s *Service) otherProject(ctx context.Context, a *annotation.Annotation) string {
	if a.Revisit.FilePath != "" || !project.IsLocal(a.URL) {
		return ""
	}
	return describeOtherProject(a, s.Sessions.ProjectNow(ctx, a.URL))
}

func describeOtherProject(a *annotation.Annotation, now project.Site) string {
	if a.Revisit.Server != "" {
		isOwn := now.Server == a.Revisit.Server || project.Holds(a.ProjectRoot, now.Server)
		if now.Server == "" || isOwn {
			return ""
		}
		return fmt.Sprintf("%s is now served from %s, which is another project than the note's", now.Origin, now.Server)
	}

	bothKnown := a.ProjectRoot != "" && now.Root.Dir != ""
	if !bothKnown || project.Overlap(now.Root.Dir, a.ProjectRoot) {
		return ""
	}
	return fmt.Sprintf("%s now belongs to %s, which is another project than the note's", now.Origin, now.Root.Dir)
}

// doubt says why an agent must not run by itself on a note, or gives "".
func (s *Service) doubt(ctx context.Context, a *annotation.Annotation) string {
	if other := s.otherProject(ctx, a); other != "" {
		return other
	}
	if !a.Revisit.Certain {
		return fmt.Sprintf("nothing shows that this page comes from %s: its server does not run in that folder, "+
			"and what was picked has no line there", a.ProjectRoot)
	}

	hadOwnServer := a.Revisit.FilePath == "" && a.Revisit.Server != ""
	if hadOwnServer && s.Sessions.ProjectNow(ctx, a.URL).Server == "" {
		origin := project.Origin(a.URL)
		return "the project's server no longer answers at " + origin + "; start it, and reply to run this note"
	}
	return ""
}

type siteInfo struct {
	Origin      string `json:"origin"`
	Project     string `json:"project,omitzero"`
	ProjectRoot string `json:"project_root,omitzero"`
	RootFoundBy string `json:"root_found_by,omitzero"`
	// Automatic is the agent that answers the project's notes, or "off".
	Automatic string `json:"automatic"`
	// Agents are those that are installed, and that the service may run.
	Agents []string `json:"agents"`
}

func (i siteInfo) Text() string {
	root := cmp.Or(i.ProjectRoot, "unknown")
	foundBy := cmp.Or(i.RootFoundBy, "not found")
	return fmt.Sprintf("%s: project %s (%s), automatic mode %s", i.Origin, root, foundBy, i.Automatic)
}

func (s *Service) agentPaths() map[string]string {
	return map[string]string{
		"claude": s.Settings.ClaudePath,
		"codex":  s.Settings.CodexPath,
		"cursor": s.Settings.CursorPath,
	}
}

// runnableAgents lists the agents that are installed, if the service may run any.
func (s *Service) runnableAgents() []string {
	if !s.Settings.AllowAutomatic {
		return nil
	}
	var names []string
	for _, name := range agent.Names {
		if _, err := exec.LookPath(s.agentPaths()[name]); err == nil {
			names = append(names, name)
		}
	}
	return names
}

func (s *Service) site(ctx context.Context, _ Call, in address) (siteInfo, error) {
	full, err := weburl.Resolve(in.URL, "")
	if err != nil {
		return siteInfo{}, err
	}
	site := s.projectAt(ctx, full)
	consent, err := s.notes.Consent(ctx, site.Root.Dir, full)
	if err != nil {
		return siteInfo{}, err
	}

	return siteInfo{
		Origin:      site.Origin,
		Project:     project.Name(site.Root.Dir),
		ProjectRoot: site.Root.Dir,
		RootFoundBy: site.Root.FoundBy,
		Automatic:   cmp.Or(consent.Agent, automaticOff),
		Agents:      s.runnableAgents(),
	}, nil
}

type siteChange struct {
	URL         string  `json:"url" jsonschema:"Any address of the site."`
	ProjectRoot *string `json:"project_root,omitzero" jsonschema:"The absolute path of the folder that holds its source. Empty forgets the folder that was named."`
	Automatic   string  `json:"automatic,omitzero" jsonschema:"claude, codex, cursor or off. It is for the site's project, not for its port."`
	ShownRoot   string  `json:"shown_root,omitzero" jsonschema:"The root that the person was shown. If the site has another by now, nothing changes."`
}

const automaticOff = "off"

// agentName is the agent that the change switches on, or "".
func (c siteChange) agentName() string {
	if c.Automatic == automaticOff {
		return ""
	}
	return c.Automatic
}

func (s *Service) setSite(ctx context.Context, call Call, in siteChange) (siteInfo, error) {
	full, err := weburl.Resolve(in.URL, "")
	if err != nil {
		return siteInfo{}, err
	}
	site := s.projectAt(ctx, full)
	if err := s.checkSiteChange(in, site); err != nil {
		return siteInfo{}, err
	}

	if in.ProjectRoot != nil {
		site, err = s.setRoot(ctx, full, site, *in.ProjectRoot)
		if err != nil {
			return siteInfo{}, err
		}
	}
	if in.agentName() != "" && site.Root.Dir == "" {
		return siteInfo{}, fault.New(fault.Invalid, "automatic mode needs the project root; set that first")
	}
	if in.Automatic != "" {
		consent := annotation.Consent{Project: site.Root.Dir, Site: annotation.ConsentSite(full), Agent: in.agentName()}
		if err := s.notes.SaveConsent(ctx, consent); err != nil {
			return siteInfo{}, err
		}
	}
	return s.site(ctx, call, address{full})
}

func (s *Service) checkSiteChange(in siteChange, site project.Site) error {
	if name := in.agentName(); name != "" {
		if !slices.Contains(agent.Names, name) {
			return fault.New(fault.Invalid, "automatic must be claude, codex, cursor or off")
		}
		if !s.Settings.AllowAutomatic {
			return fault.New(fault.Forbidden, "this service runs no agents; start it with --allow-automatic")
		}
	}
	if in.ShownRoot != "" && in.ShownRoot != site.Root.Dir {
		const outdated = "%s is no longer served by %s, so nothing was saved; look at the settings again"
		return fault.New(fault.Conflict, outdated, site.Origin, in.ShownRoot)
	}
	return nil
}

// setRoot names a site's root for the person, or with no folder forgets it. It returns the site as it then is.
func (s *Service) setRoot(ctx context.Context, address string, site project.Site, dir string) (project.Site, error) {
	if dir != "" {
		return s.linkRoot(ctx, address, dir, project.ByPerson)
	}
	if err := s.unlinkRoot(ctx, site); err != nil {
		return site, err
	}
	return s.projectAt(ctx, address), nil
}
