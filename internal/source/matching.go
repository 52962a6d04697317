package source

import (
	"path"
	"regexp"
	"slices"

	"sightline/internal/source/markup"
)

const (
	mostSearchedScripts = 200
	mostSearchedFiles   = 300
	mostCandidates      = 8
	// A bare tag with nothing around it would match too much of a whole project.
	leastEvidence = 2
)

var (
	templateURL = regexp.MustCompile(`templateUrl:\s*["']([^"']+)["']`)
	holdsMarkup = regexp.MustCompile(`\.([cm]?[jt]sx?|vue|svelte|html)$`)
)

// byMatching scores the element against the tags of its component's file, or else of every file that the page's maps name.
func (s *Subject) byMatching() (Location, bool) {
	if own := s.componentFile(); own != nil && !s.hints.Production {
		files := []*file{own}
		if external := templateURL.FindStringSubmatch(own.text); external != nil {
			if template, _ := s.open(path.Join(path.Dir(own.name), external[1]), nil); template != nil {
				files = append(files, template)
			}
		}
		if found, ok := s.matchIn(files, 0); ok || s.hints.Framework != "" {
			return found, ok
		}
	}
	return s.matchIn(s.mappedFiles(), leastEvidence)
}

func (s *Subject) matchIn(files []*file, least int) (Location, bool) {
	var tags []*markup.Tag
	owners := map[*markup.Tag]*file{}
	for _, f := range files {
		for _, tag := range f.tags() {
			if tag.Name == s.chain[0].Tag {
				tags, owners[tag] = append(tags, tag), f
			}
		}
	}
	best, fit := markup.Best(tags, s.chain)
	if len(best) == 0 || fit.Conflicts > 0 || fit.Evidence < least && len(tags) > 1 {
		return Location{}, false
	}
	found := located(best, func(tag *markup.Tag) *file { return owners[tag] }, "match")
	found.Component = componentAround(place{owners[best[0]], best[0].Start})
	return found, true
}

// located reports the best-fitting tags: one is a match, and several are a tie.
func located(best []*markup.Tag, owner func(*markup.Tag) *file, via string) Location {
	found := Location{Site: place{owner(best[0]), best[0].Start}.site(), Via: via, Confidence: Matched}
	if len(best) > 1 {
		found.Confidence = Ambiguous
		for _, tag := range best[:min(len(best), mostCandidates)] {
			found.Candidates = append(found.Candidates, place{owner(tag), tag.Start}.site())
		}
	}
	return found
}

func (s *Subject) mappedFiles() []*file {
	scripts, _ := s.element.Document.Scripts(s.ctx)
	var files []*file
	for _, script := range scripts[:min(len(scripts), mostSearchedScripts)] {
		info, err := script.Info(s.ctx)
		if err != nil || isLibrary(info.URL) {
			continue
		}
		m := s.loadMap(info.Hash+info.URL, info.MapURL, info.URL)
		if m.Map == nil {
			continue
		}
		for _, source := range m.Sources() {
			if name := pathOf(source.Name, m.base); holdsMarkup.MatchString(name) && len(files) < mostSearchedFiles && s.ctx.Err() == nil {
				if f, fresh := s.open(name, source.Content); fresh && !slices.Contains(files, f) {
					files = append(files, f)
				}
			}
		}
	}
	return files
}
