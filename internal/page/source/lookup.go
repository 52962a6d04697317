package source

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"sightline/internal/page/source/markup"
)

// This file finds the place to edit by an element's words or its making, where no framework leads there.

// useInProject finds the use of a component that gives a label, in files of the same kind as the element's own.
func (s *Subject) useInProject(own written, label string) (place, bool) {
	if len(label) < 3 || !s.mayShowWhatItIsGiven(own) || !s.mayLackCallSites() {
		return place{}, false
	}

	component := componentAround(own.place())
	firstWord, _, _ := strings.Cut(label, " ")
	var best leaders[place]
	for _, f := range s.projectFiles(componentName) {
		if path.Ext(f.name) != path.Ext(own.name) || s.isOtherPage(f) || !strings.Contains(f.text, firstWord) {
			continue
		}
		for _, tag := range f.tags() {
			at, ok := written{file: f, tag: tag}.gives(label)
			if !ok || isPlainElement(tag) {
				continue
			}
			score := s.page().Shows(f.tags(), tag) + s.routeBonus(f)
			if tag.Name == component {
				score += 10
			}
			best.offer(at, score)
		}
	}

	at, ok := onlyOne(best.values)
	// Outside the page's own file, the same words in a list of data are as likely to be the ones shown.
	if ok && s.routeBonus(at.file) == 0 && s.isInData(label) {
		return place{}, false
	}
	return at, ok
}

func (s *Subject) mayShowWhatItIsGiven(own written) bool {
	if len(own.tag.Texts) > 0 {
		return false
	}
	return len(own.tag.Children) == 0 || s.shape().Text != "" || s.onlyPassesOn(own)
}

// mayLackCallSites is false where a framework gives call sites at all, since those are then complete.
func (s *Subject) mayLackCallSites() bool {
	switch s.hints.Framework {
	case "":
		return false
	case "astro", "svelte":
		return true
	}
	return s.Location.Confidence != Exact
}

func (s *Subject) isInData(label string) bool {
	return slices.ContainsFunc(s.projectFiles(dataName), func(f *file) bool { return quotedIn(f.text, label) != nil })
}

var (
	dataName      = regexp.MustCompile(`\.[cm]?[jt]s$`)
	componentName = regexp.MustCompile(`\.(?:vue|svelte|astro|[jt]sx)$`)
	// The pages of Astro, Next.js and SvelteKit, whose folders are their addresses.
	routeFile  = regexp.MustCompile(`(?:^|/)pages(/.*?)??(?:/index)?\.astro$|(?:^|/)(?:app|routes)(/.*)?/\+?page\.\w+$`)
	routeGroup = regexp.MustCompile(`/\([^/]*\)`)
)

// isPage says whether a file is the page at the current address. known is false unless it is a page with a fixed address.
func (s *Subject) isPage(f *file) (is, known bool) {
	found := routeFile.FindStringSubmatch(f.name)
	if found == nil || strings.ContainsAny(f.name, "[@") {
		return false, false
	}

	route := routeGroup.ReplaceAllString(found[1]+found[2], "")
	here := strings.TrimSuffix(s.route, "/")
	// The app may be served under a base path.
	return route == here || route != "" && strings.HasSuffix(here, route), true
}

func (s *Subject) isOtherPage(f *file) bool {
	is, known := s.isPage(f)
	return known && !is
}

// routeBonus favours a file that is named after the page's address, as views/orders/new is after /orders/new.
func (s *Subject) routeBonus(f *file) int {
	if is, _ := s.isPage(f); is {
		return 10
	}
	segments := strings.Split(s.route, "/")
	stem, _, _ := strings.Cut(path.Base(f.name), ".")
	bonus := 0
	for _, name := range []string{path.Base(path.Dir(f.name)), stem} {
		if slices.Contains(segments, name) {
			bonus += 3
		}
	}
	return bonus
}

var (
	textName    = regexp.MustCompile(`\.(?:mdx?|markdown|rst|vue|svelte|astro|[cm]?[jt]sx?)$`)
	articleName = regexp.MustCompile(`\.(?:mdx?|markdown|rst)$`)
)

// textInProject finds the one place that has the element's own text: a string in code, or a line of an article.
func (s *Subject) textInProject() (place, bool) {
	text := s.shape().Content
	if len(text) < 6 {
		return place{}, false
	}

	opening := plainStart(text)
	var found []place
	for _, f := range s.projectFiles(textName) {
		switch {
		case s.isOtherPage(f):
		case articleName.MatchString(f.name):
			if offset, ok := lineThatStarts(f.text, opening); ok {
				found = append(found, f.placeAt(offset))
			}
		default:
			for _, offset := range quotedIn(f.text, text) {
				found = append(found, f.placeAt(offset))
			}
		}
	}
	return onlyOne(found)
}

const comparedLetters = 40

var linkTarget = regexp.MustCompile(`\]\([^)]*\)|^\s*\d+\. `)

// plainStart is the first letters and digits of a text, which is what Markdown and its rendering have in common.
func plainStart(text string) string {
	var letters []rune
	for _, r := range text {
		if isLetterOrDigit(r) {
			letters = append(letters, r)
		}
		if len(letters) == comparedLetters {
			break
		}
	}
	return string(letters)
}

func lineThatStarts(article, start string) (offset int, found bool) {
	for line := range strings.Lines(article) {
		letters := plainStart(linkTarget.ReplaceAllString(line[:min(len(line), 400)], ""))
		// A paragraph may be wrapped, so its first line can be shorter than what is compared.
		isFirstOfSeveral := len(letters) >= comparedLetters/2 && strings.HasPrefix(start, letters)
		if letters != "" && (letters == start || isFirstOfSeveral) {
			return offset, true
		}
		offset += len(line)
	}
	return 0, false
}

// outputOf finds the expression of a template that wrote the element, as a form's field or a link's helper does.
// It is the one in the ancestor's tag that shares most words with the element.
func (s *Subject) outputOf(ancestor written) (place, bool) {
	outputs := ancestor.tag.Outputs
	if len(outputs) == 1 && len(ancestor.tag.Children) == 0 {
		return ancestor.placeAt(outputs[0].Start), true
	}

	wanted := wordsOf(s.shape())
	var best leaders[place]
	for _, output := range outputs {
		if shared := markup.CountShared(markup.Words(ancestor.text[output.Start:output.End]), wanted); shared > 0 {
			best.offer(ancestor.placeAt(output.Start), shared)
		}
	}
	return onlyOne(best.values)
}

func wordsOf(shape markup.Shape) []string {
	texts := []string{shape.Tag, shape.Content[:min(len(shape.Content), 60)]}
	texts = append(texts, shape.Classes...)
	for _, name := range []string{"id", "name", "for", "href", "type", "title"} {
		texts = append(texts, shape.Attributes[name])
	}
	return markup.Words(strings.Join(texts, " "))
}

var startsApp = regexp.MustCompile(`(?i)mount|render|hydrate|bootstrap`)

// callThatMadeIt finds the app's call into a library that created the element, as for a dialog that a function opens.
func (s *Subject) callThatMadeIt() (place, bool) {
	if s.hints.Production {
		return place{}, false
	}
	stack, err := s.Handle.CreationStack(s.ctx)
	if !s.could("the code that made the element", err) {
		return place{}, false
	}
	at, ok := s.innermost(stack)
	return at, ok && !startsApp.MatchString(at.restOfLine())
}
