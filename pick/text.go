package pick

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sightline/browser"
	"sightline/internal/base/scrub"
	"sightline/internal/page/source"
	"sightline/internal/page/source/project"
)

const (
	maxListed = 40
	// A pick of more elements than this gives only the place of each.
	maxDetailed  = 2
	maxRules     = 8
	maxAncestors = 4
	maxUses      = 3
)

var rootDescriptions = map[string]string{
	project.ByPerson:  "the project root that the person set",
	project.ByAgent:   "the project root that an agent linked",
	project.ByFile:    "the served folder, or its repository",
	project.ByProcess: "the dev server's folder, or its repository",
	project.ByPaths:   "the project that the page's source paths lie in",
}

// Text is the pick as an agent reads it. No text of the page can begin a line.
func (p *Pick) Text() string {
	head := "picked " + p.Kind + " at " + describeBox(p.Box)
	if p.RootFoundBy != "" {
		head += "; paths are relative to " + rootDescriptions[p.RootFoundBy]
	}

	w := writer{withRefs: true, lines: []string{head, scrub.UntrustedHeading}}
	w.pick(p)
	w.add(p.PageLine())
	return p.Incomplete.After(strings.Join(w.lines, "\n"))
}

// LinesWithoutRefs describes what was picked to a reader who comes later, when refs may mean other elements.
func (p *Pick) LinesWithoutRefs() []string {
	var w writer
	w.pick(p)
	return w.lines
}

// PageLine gives the page's address and size.
func (p *Pick) PageLine() string {
	return fmt.Sprintf("page: %s %dx%d", p.URL, p.Viewport.Width, p.Viewport.Height)
}

// writer gathers the lines that describe a pick.
type writer struct {
	withRefs bool
	lines    []string
}

func (w *writer) add(line string) { w.lines = append(w.lines, line) }

// fact adds an indented line about an element, unless there is nothing to say.
func (w *writer) fact(name, value string) {
	if value != "" {
		w.add("  " + name + ": " + value)
	}
}

func (w *writer) pick(p *Pick) {
	if p.ImageOnly {
		w.add("image only: " + p.Reason)
	}
	if p.SelectedText != "" {
		w.add("selected text: " + scrub.Quote(p.SelectedText))
	}

	crossed := 0
	for _, e := range p.Elements {
		isChosen := e.Relation == "" || p.Kind == KindMulti
		isWorthALine := e.Text != "" || e.Name != "" || e.Source != nil
		switch {
		case isChosen:
			w.place(e)
			if len(p.Elements) <= maxDetailed {
				w.details(e)
			}
		case isWorthALine:
			crossed++
			if crossed <= maxListed {
				w.inRegion(e)
			}
		}
	}

	if p.Kind == KindMulti && len(p.Elements) == 2 {
		w.difference(p.Elements[0], p.Elements[1])
	}
	if p.Truncated || crossed > maxListed {
		w.add("(more elements are left out)")
	}
}

func (w *writer) label(e Element) string {
	label := "<" + e.Tag + ">"
	if e.Role != "generic" && e.Role != e.Tag {
		label += " " + e.Role
	}
	if words := cmp.Or(e.Name, e.Text); words != "" {
		label += " " + scrub.Quote(scrub.Clip(words, 120))
	}
	if w.withRefs {
		label += " [ref=" + e.Ref + "]"
	}
	return label
}

func (w *writer) inRegion(e Element) {
	line := e.Relation + ": " + w.label(e)
	if e.ColumnHeader != "" && e.RowNumber != 0 {
		line += fmt.Sprintf(" column %s row %d", scrub.Quote(e.ColumnHeader), e.RowNumber)
	}
	line += " at " + describeBox(e.Box)
	if e.Source != nil && e.Source.File != "" {
		line += " " + e.Source.Lead().String()
	}
	w.add(line)
}

// place says what an element is, and where it lies in the page and in the source.
func (w *writer) place(e Element) {
	w.add("element: " + w.label(e) + " at " + describeBox(e.Box))
	if e.Source != nil {
		if e.Source.EditAt != nil {
			w.fact("edit at", describeSite(*e.Source.EditAt))
		}
		w.fact("source", describeSource(*e.Source))
	}
	w.fact("selector", e.Selector)
}

func (w *writer) details(e Element) {
	w.fact("path", e.Path)
	w.fact("in frame", e.Frame)
	w.fact("state", strings.Join(e.State, ", "))
	w.fact("attributes", describeAttributes(e.Attributes))
	w.fact("computed", declarations(e.Styles))
	if component := e.Component; component != nil {
		w.fact("props of "+component.Name, scrub.Clip(declarations(component.Props), 500))
		w.fact("state of "+component.Name, scrub.Clip(declarations(component.State), 500))
	}
	if e.NearbyText != "" {
		w.fact("nearby text", scrub.Quote(e.NearbyText))
	}

	for _, rule := range firstOf(e.Rules, maxRules) {
		opened := scrub.Clip(rule.Selector+" { "+declarations(rule.Properties), 240)
		w.fact("rule", opened+" }"+describeLine(rule.File, rule.Line))
	}
	for _, handler := range e.Handlers {
		w.add("  on " + handler.Event + ":" + describeLine(handler.File, handler.Line))
	}

	if w.withRefs {
		var ancestors []string
		for _, outer := range firstOf(e.Ancestors, maxAncestors) {
			ancestors = append(ancestors, outer.Tag+" "+outer.Ref)
		}
		w.fact("ancestors, to pick by ref", strings.Join(ancestors, ", "))
	}
}

// difference serves a note such as "make this match that".
func (w *writer) difference(first, second Element) {
	names := slices.Concat(slices.Collect(maps.Keys(first.Styles)), slices.Collect(maps.Keys(second.Styles)))
	slices.Sort(names)
	names = slices.Compact(names)
	names = slices.DeleteFunc(names, func(name string) bool { return first.Styles[name] == second.Styles[name] })
	if len(names) == 0 {
		w.add("the two elements have the same computed styles")
		return
	}

	w.add("computed styles that differ (first | second):")
	for _, name := range names {
		w.fact(name, describeValue(first.Styles[name])+" | "+describeValue(second.Styles[name]))
	}
}

// describeValue allows for the unremarkable values, such as none and 0px, which an element's Styles leave out.
func describeValue(value string) string {
	return cmp.Or(scrub.Clip(value, 80), "(not set)")
}

func describeLine(file string, line int) string {
	if line == 0 {
		return ""
	}
	return fmt.Sprintf(" %s:%d", file, line)
}

func describeSource(at source.Location) string {
	if at.File == "" {
		return "unknown (" + at.Reason + ")"
	}
	text := describeSite(at.Site) + " (" + at.Confidence + ")"
	text += listSites("candidates", at.Candidates)
	text += listSites("used at", firstOf(at.UsedAt, maxUses))
	return text
}

func describeSite(site source.Site) string {
	if site.Component == "" {
		return site.String()
	}
	return site.String() + " in " + site.Component
}

func listSites(label string, sites []source.Site) string {
	if len(sites) == 0 {
		return ""
	}
	var places []string
	for _, site := range sites {
		places = append(places, site.String())
	}
	return "; " + label + " " + strings.Join(places, ", ")
}

func describeBox(box browser.Box) string {
	return fmt.Sprintf("%.0f,%.0f %.0fx%.0f", box.X, box.Y, box.Width, box.Height)
}

func declarations(properties map[string]string) string {
	var list []string
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		list = append(list, name+": "+scrub.Clip(properties[name], 80))
	}
	return strings.Join(list, "; ")
}

func describeAttributes(attributes map[string]string) string {
	var list []string
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		list = append(list, name+"="+scrub.Quote(attributes[name]))
	}
	return strings.Join(list, " ")
}

// firstOf gives up to so many of a list's first items.
func firstOf[T any](list []T, most int) []T {
	return list[:min(len(list), most)]
}
