package source

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"sightline/internal/page/source/markup"
)

// This file finds the place to edit by an element's words or its making, where no framework leads there.

// useInProject finds the use of a component that gives a label, in files of the same kind as the element's own.
func (s *Subject) useInProject(own written, label string) (place, bool) {
	if len(label) < 3 || len(own.tag.Texts) > 0 ||
		len(own.tag.Children) > 0 && s.chain[0].Text == "" && !s.onlyPassesOn(own) {
		return place{}, false
	}
	// Call sites are complete where a framework gives them at all.
	if s.Location.Confidence == Exact && s.hints.Framework != "astro" && s.hints.Framework != "svelte" ||
		s.hints.Framework == "" {
		return place{}, false
	}
	firstWord, _, _ := strings.Cut(label, " ")
	var best []place
	bestScore := 0
	for _, f := range s.projectFiles(componentName) {
		if path.Ext(f.name) != path.Ext(own.name) || s.isOtherPage(f) || !strings.Contains(f.text, firstWord) {
			continue
		}
		for _, tag := range f.tags() {
			at, ok := written{f, tag}.gives(label)
			if !ok || isPlainElement(tag) {
				continue
			}
			score := s.page().Shows(f.tags(), tag) + s.routeBonus(f)
			if tag.Name == componentAround(own.place()) {
				score += 10
			}
			if best == nil || score > bestScore {
				best, bestScore = []place{at}, score
			} else if score == bestScore {
				best = append(best, at)
			}
		}
	}
	at, ok := onlyOne(best)
	// Outside the page's own file, the same words in a list of data are as likely to be the ones shown.
	if ok && s.routeBonus(at.file) == 0 &&
		slices.ContainsFunc(s.projectFiles(dataName), func(f *file) bool { return quotedIn(f.text, label) != nil }) {
		return place{}, false
	}
	return at, ok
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
	route, here := routeGroup.ReplaceAllString(found[1]+found[2], ""), strings.TrimSuffix(s.route, "/")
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

// textInProject finds the one place that has the element's own text: a string in code, or the start of a line of an article.
func (s *Subject) textInProject() (place, bool) {
	text := s.chain[0].Content
	if len(text) < 6 {
		return place{}, false
	}
	opening := plainStart(text)
	var found []place
	for _, f := range s.projectFiles(textName) {
		if s.isOtherPage(f) {
			continue
		}
		if !articleName.MatchString(f.name) {
			for _, offset := range quotedIn(f.text, text) {
				found = append(found, place{f, offset})
			}
		} else if offset, ok := lineThatStarts(f.text, opening); ok {
			found = append(found, place{f, offset})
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
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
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
		if letters != "" && letters == start || len(letters) >= comparedLetters/2 && strings.HasPrefix(start, letters) {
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
		return place{ancestor.file, outputs[0][0]}, true
	}
	shape := s.chain[0]
	said := []string{shape.Tag, shape.Content[:min(len(shape.Content), 60)], strings.Join(shape.Classes, " ")}
	for _, name := range []string{"id", "name", "for", "href", "type", "title"} {
		said = append(said, shape.Attributes[name])
	}
	wanted := markup.Words(strings.Join(said, " "))
	var best []place
	bestScore := 1
	for _, output := range outputs {
		words := markup.Words(ancestor.text[output[0]:output[1]])
		score := len(slices.DeleteFunc(words, func(word string) bool { return !slices.Contains(wanted, word) }))
		if score > bestScore {
			best, bestScore = nil, score
		}
		if score == bestScore {
			best = append(best, place{ancestor.file, output[0]})
		}
	}
	return onlyOne(best)
}

var startsApp = regexp.MustCompile(`(?i)mount|render|hydrate|bootstrap`)

// callThatMadeIt finds the app's call into a library that created the element, as for a dialog that a function opens.
func (s *Subject) callThatMadeIt() (place, bool) {
	stack, _ := s.handle.CreationStack(s.ctx)
	at, ok := s.innermost(stack)
	if !ok || s.hints.Production {
		return place{}, false
	}
	line, _, _ := strings.Cut(at.text[at.offset:], "\n")
	return at, !startsApp.MatchString(line)
}
