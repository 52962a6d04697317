package source

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"sightline/browser"
	"sightline/internal/page/source/markup"
)

const (
	maxSearchedScripts = 200
	maxMappedFiles     = 300
	maxCandidates      = 8
	// A bare tag with nothing around it would match too much of a whole project.
	minEvidence, minEvidenceInLibrary = 1, 4
)

var (
	templateURL = regexp.MustCompile(`templateUrl:\s*["']([^"']+)["']`)
	holdsMarkup = regexp.MustCompile(`\.([cm]?[jt]sx?|vue|svelte|html)$`)
)

// byMatching scores the element against the tags of its component's file, or else of every file that the page's maps name.
func (s *Subject) byMatching(stack []browser.CallSite) (Location, bool) {
	if files := s.componentFiles(); files != nil && !s.hints.Production {
		if found, ok := s.matchInOwn(files); ok || s.hints.Framework != "" {
			return found, ok
		}
	}
	// A development build names the file of each of the app's own elements, so this one is a library's, and any match would be chance.
	if s.hints.Framework != "" && s.hints.Framework != "solid" && !s.hints.Production && !s.unusable {
		return Location{}, false
	}
	// What a library made by itself, as a chart, needs more than a plain tag in common with the app's markup.
	least := minEvidence
	if s.hints.Framework == "" && len(stack) > 0 && isLibrary(stack[0].Script.URL) {
		least = minEvidenceInLibrary
	}
	return s.matchIn(s.mappedFiles(), least)
}

// matchInOwn takes a second look, with siblings and the rest of the page, where the first finds no single tag.
func (s *Subject) matchInOwn(files []*file) (Location, bool) {
	if s.hints.Foreign { // inserted HTML is not written in the file, unlike a part that the compiler made static
		return s.searchIn(files, strongEvidence)
	}
	found, ok := s.matchIn(files, 0)
	if !ok || found.Confidence == Ambiguous {
		if better, ok := s.searchIn(files, weakEvidence); ok {
			return better, true
		}
	}
	return found, ok
}

// componentFiles are the component's file, and its template if that is a file of its own.
func (s *Subject) componentFiles() []*file {
	own := s.componentFile()
	if own == nil {
		return nil
	} else if external := templateURL.FindStringSubmatch(own.text); external != nil {
		if template, _ := s.open(path.Join(path.Dir(own.name), external[1]), nil); template != nil {
			return []*file{own, template}
		}
	}
	return []*file{own}
}

func (s *Subject) matchIn(files []*file, least int) (Location, bool) {
	var tags []*markup.Tag
	owners := map[*markup.Tag]*file{}
	for _, f := range files {
		for _, tag := range f.tags() {
			if tag.Name == s.chain[0].Tag && (least == 0 || s.explainsClasses(f, tag)) {
				tags, owners[tag] = append(tags, tag), f
			}
		}
	}
	best, fit := markup.Best(tags, s.chain)
	if len(best) == 0 || fit.Conflicts > 0 || fit.Evidence < least {
		return Location{}, false
	}
	found := located(best, func(tag *markup.Tag) *file { return owners[tag] }, "match")
	found.Component = componentAround(place{owners[best[0]], best[0].Start})
	return found, true
}

var (
	givesClasses   = regexp.MustCompile(`(?i)class|\.\.\.|v-bind=|css=|routerLink`)
	frameworkClass = regexp.MustCompile(`^(?:svelte|ng|jsx)-`)
)

// explainsClasses keeps a library's element, which nearly always has classes, from matching a bare tag of the app.
func (s *Subject) explainsClasses(f *file, tag *markup.Tag) bool {
	inherits := tag.Parent != nil && tag.Parent.Name == "template" && tag.Parent.Parent == nil ||
		strings.Contains(tag.Name, "-")
	return inherits || givesClasses.MatchString(f.text[tag.Start:tag.End]) ||
		!slices.ContainsFunc(s.chain[0].Classes, func(class string) bool { return !frameworkClass.MatchString(class) })
}

// located reports the best-fitting tags: one is a match, and several are a tie.
func located(best []*markup.Tag, owner func(*markup.Tag) *file, via string) Location {
	found := Location{Site: place{owner(best[0]), best[0].Start}.site(), Via: via, Confidence: Matched}
	if len(best) > 1 {
		found.Confidence = Ambiguous
		for _, tag := range best[:min(len(best), maxCandidates)] {
			found.Candidates = append(found.Candidates, place{owner(tag), tag.Start}.site())
		}
	}
	return found
}

func (s *Subject) mappedFiles() []*file {
	scripts, _ := s.element.Document.Scripts(s.ctx)
	var files []*file
	for _, script := range scripts[:min(len(scripts), maxSearchedScripts)] {
		info, err := script.Info(s.ctx)
		if err != nil || isLibrary(info.URL) {
			continue
		}
		m := s.loadMap(info.Hash+info.URL, info.MapURL, info.URL)
		if m.Map == nil {
			continue
		}
		for _, source := range m.Sources() {
			if name := pathOf(
				source.Name,
				m.base,
			); holdsMarkup.MatchString(name) && len(files) < maxMappedFiles &&
				s.ctx.Err() == nil {
				if f, fresh := s.open(name, source.Content); fresh && !slices.Contains(files, f) {
					files = append(files, f)
				}
			}
		}
	}
	return files
}
