package source

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"sightline/internal/inpage"
	"sightline/internal/page/source/markup"
	"sightline/internal/page/source/project"
)

// How much a tag must have in its favour, on the scale of markup.Search.
const (
	// weakEvidence serves where it is known that a server wrote the element.
	weakEvidence    = 1
	strongEvidence  = 14
	tellingEvidence = 5
	pageEvidence    = 3
)

var jsPage = inpage.Func1[int, markup.Page]("shape.page")

var (
	templateName = regexp.MustCompile(
		`\.(?:html?|erb|rhtml|ejs|eta|jinja2?|j2|njk|nunjucks|twig|liquid|` +
			`hbs|handlebars|mustache|php|phtml|tmpl|tpl|gohtml|gotmpl|h?eex|tera)$`,
	)
	// These are rendered on a server too, before or in place of the browser.
	serverRendered = regexp.MustCompile(templateName.String() + `|\.(?:vue|svelte|astro|[jt]sx)$`)
	reactName      = regexp.MustCompile(`\.(?:[jt]sx|js)$`)
	astroName      = regexp.MustCompile(`\.astro$`)
)

func isTemplateName(name string) bool { return templateName.MatchString(name) }

// isTemplate reports an HTML file that a server fills in.
func (s *Subject) isTemplate(f *file) bool {
	return s.root.FoundBy != project.ByFile && markup.HasDirectives(f.text)
}

// fromServer finds an element that a server wrote: in the page's own file, or else in the project's templates.
func (s *Subject) fromServer() (Location, bool) {
	// A frame with no address, as from srcdoc, was not parsed from its page's file.
	if !strings.HasPrefix(s.Element.Document.URL(), "http") {
		return Location{}, false
	}

	static, ok := s.inStaticHTML()
	isCertain := static.Confidence == Exact && s.hints.Framework != "astro"
	if ok && (isCertain || s.root.FoundBy == project.ByFile) {
		return static, true
	}
	if found, ok := s.searchIn(s.projectFiles(s.templateKinds()), weakEvidence); ok {
		return found, true
	}
	return static, ok
}

// templateKinds selects the files that may have made an element which no framework claims.
func (s *Subject) templateKinds() *regexp.Regexp {
	switch s.hints.Framework {
	case "astro":
		return astroName // an island's component has nothing to do with the markup around it
	case "react":
		return reactName
	}
	return serverRendered
}

// searchIn scores the element against every tag of some files.
func (s *Subject) searchIn(files []*file, least int) (Location, bool) {
	if len(files) == 0 {
		return Location{}, false
	}

	parent := s.chain[min(1, len(s.chain)-1)]
	searched := make([]markup.File, len(files))
	for i, f := range files {
		searched[i] = markup.File{Name: f.name, Bonus: s.routeBonus(f), Tags: f.searchTags(s.shape().Tag, parent.Tag)}
	}

	var best leaders[place]
	for _, c := range markup.Search(searched, s.chain, s.page()) {
		// A tag that says little of itself is in every project many times. It needs the page's word for its file.
		saysLittle := c.Local < tellingEvidence || len(s.chain) <= 2
		needsPagesWord := saysLittle && len(files) > 2
		if min(c.Local, c.Total) < least || needsPagesWord && c.Total < c.Local+pageEvidence {
			continue
		}
		best.offer(files[c.File].placeAt(c.Tag.Start), c.Total)
	}
	if best.values == nil {
		return Location{}, false
	}

	found := locatedAt(best.values, viaMatch)
	if isTemplateName(found.File) {
		found.Via = viaTemplate
	}
	found.Component = componentAround(best.values[0])
	return found, true
}

// searchTags gives no tags for a template that holds neither the element nor its parent, which spares scanning it.
func (f *file) searchTags(name, parent string) []*markup.Tag {
	if !strings.Contains(f.text, "<"+name) && !strings.Contains(f.text, "<"+parent) && isTemplateName(f.name) {
		return nil
	}
	return f.writtenTags()
}

// page is read once for a question, and only if it is needed.
func (s *Subject) page() markup.Page {
	if s.digest.IDs == nil {
		digest, err := jsPage(s.ctx, s.Element.Document, s.Element.Ref)
		if s.could("the rest of the page", err) {
			*s.digest = digest
		}
	}
	return *s.digest
}

// inStaticHTML handles an element that the parser made, by finding it in the tree of the page's file.
func (s *Subject) inStaticHTML() (Location, bool) {
	for _, f := range s.servedFiles(s.address) {
		if !strings.Contains(f.name, ".htm") || s.isTemplate(f) {
			continue
		}
		best, fit := s.bestOfBatch(f.tree(), s.chain, nil)
		if len(best) == 0 || s.sharesOnlyOutline(fit) {
			continue
		}
		// A file that only has the page's name must also have its content.
		if s.liesElsewhere(f) && s.page().Shows(f.tree(), best[0]) < -2 {
			continue
		}

		found := locatedAt(f.placesOf(best), viaHTML)
		fitsFully := len(best) == 1 && fit.Placed && fit.Conflicts == 0
		if fitsFully && s.Element.Document.Traced() {
			found.Confidence = Exact
		}
		return found, true
	}
	return Location{}, false
}

// sharesOnlyOutline tells a page of a server's own making from a file's page that a script has changed a little.
func (s *Subject) sharesOnlyOutline(fit markup.Fit) bool {
	const evidencePerConflict = 6
	if fit.Conflicts == 0 || fit.Conflicts == 1 && fit.Placed {
		return false
	}
	return fit.Evidence < evidencePerConflict*fit.Conflicts+len(s.chain)
}

// liesElsewhere reports a file whose folder is neither served as it is, nor part of the page's address.
func (s *Subject) liesElsewhere(f *file) bool {
	folder := path.Dir(s.root.InApp(f.name))
	return folder != "." && folder != "public" && !strings.Contains(s.route, folder)
}

// provesProject asks of a tag in plain HTML that the page shows more of its file, since many pages have a tag like it.
func (s *Subject) provesProject() bool {
	if s.Location.Confidence != Exact && s.Location.Confidence != Matched {
		return false
	}
	if !slices.Contains([]string{viaHTML, viaTemplate, viaMatch}, s.Location.Via) {
		return s.Location.Confidence == Exact
	}
	if s.root.FoundBy == project.ByFile {
		return true
	}
	trail := s.trail()
	return len(trail) > 0 && s.page().Shows(trail[0].writtenTags(), trail[0].tag) > 0
}
