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
	minEvidence          = 1
	minEvidenceInLibrary = 4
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

	// A development build names the file of each of the app's own elements.
	// So this one is a library's, and any match would be chance.
	namesFiles := s.hints.Framework != "" && s.hints.Framework != "solid" && !s.hints.Production
	if namesFiles && !s.unusable {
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
	}
	if external := templateURL.FindStringSubmatch(own.text); external != nil {
		if template := s.openNamed(path.Join(path.Dir(own.name), external[1])); template != nil {
			return []*file{own, template}
		}
	}
	return []*file{own}
}

// matchIn wants some least evidence of a tag. With 0, the files are known to hold the element.
func (s *Subject) matchIn(files []*file, least int) (Location, bool) {
	var tags []*markup.Tag
	owners := map[*markup.Tag]*file{}
	for _, f := range files {
		for _, tag := range f.tags() {
			if tag.Name == s.shape().Tag && (least == 0 || s.explainsClasses(f, tag)) {
				tags = append(tags, tag)
				owners[tag] = f
			}
		}
	}

	best, fit := markup.Best(tags, s.chain)
	if len(best) == 0 || fit.Conflicts > 0 || fit.Evidence < least {
		return Location{}, false
	}

	var places []place
	for _, tag := range best {
		places = append(places, owners[tag].placeAt(tag.Start))
	}
	found := locatedAt(places, viaMatch)
	found.Component = componentAround(places[0])
	return found, true
}

var (
	givesClasses   = regexp.MustCompile(`(?i)class|\.\.\.|v-bind=|css=|routerLink`)
	frameworkClass = regexp.MustCompile(`^(?:svelte|ng|jsx)-`)
)

// explainsClasses keeps a library's element, which nearly always has classes, from matching a bare tag of the app.
func (s *Subject) explainsClasses(f *file, tag *markup.Tag) bool {
	getsClassesUnasked := tag.IsTemplateRoot() || strings.Contains(tag.Name, "-")
	if getsClassesUnasked || givesClasses.MatchString(tag.Opening(f.text)) {
		return true
	}
	isWritten := func(class string) bool { return !frameworkClass.MatchString(class) }
	return !slices.ContainsFunc(s.shape().Classes, isWritten)
}

// locatedAt reports the places that fit best: one is a match, and several are a tie.
func locatedAt(best []place, via string) Location {
	found := Location{Site: best[0].site(), Via: via, Confidence: Matched}
	if len(best) == 1 {
		return found
	}

	found.Confidence = Ambiguous
	for _, at := range best[:min(len(best), maxCandidates)] {
		found.Candidates = append(found.Candidates, at.site())
	}
	return found
}

func (f *file) placesOf(tags []*markup.Tag) []place {
	var places []place
	for _, tag := range tags {
		places = append(places, f.placeAt(tag.Start))
	}
	return places
}

// mappedFiles are the project's files with markup that the maps of the page's scripts name.
func (s *Subject) mappedFiles() []*file {
	scripts, err := s.Element.Document.Scripts(s.ctx)
	if !s.could("the page's scripts", err) {
		return nil
	}

	var files []*file
	for _, script := range scripts[:min(len(scripts), maxSearchedScripts)] {
		if info, ok := s.appScript(script); ok {
			files = s.appendMappedFiles(files, s.mapOfScript(info))
		}
	}
	return files
}

func (q *query) appendMappedFiles(files []*file, m loadedMap) []*file {
	if m.Map == nil {
		return files
	}
	for _, source := range m.Sources() {
		if len(files) == maxMappedFiles || q.ctx.Err() != nil {
			break
		}
		name := pathOf(source.Name, m.base)
		if !holdsMarkup.MatchString(name) {
			continue
		}
		if f, fresh := q.open(name, source.Content); fresh && !slices.Contains(files, f) {
			files = append(files, f)
		}
	}
	return files
}
