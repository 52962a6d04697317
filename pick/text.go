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

const maxListed = 40

var roots = map[string]string{
	project.ByPerson:  "the project root that the person set",
	project.ByAgent:   "the project root that an agent linked",
	project.ByFile:    "the served folder, or its repository",
	project.ByProcess: "the dev server's folder, or its repository",
	project.ByPaths:   "the project that the page's source paths lie in",
}

// Text is the pick as an agent reads it.
func (p *Pick) Text() string {
	head := "picked " + p.Kind + " at " + describeBox(p.Box)
	if p.RootFoundBy != "" {
		head += "; paths are relative to " + roots[p.RootFoundBy]
	}
	return strings.Join(slices.Concat([]string{head, scrub.UntrustedHeading}, p.Lines()), "\n")
}

// Lines describes what was picked. No text of the page can begin a line.
func (p *Pick) Lines() []string {
	var lines []string
	if p.ImageOnly {
		lines = append(lines, "image only: "+p.Reason)
	}
	if p.SelectedText != "" {
		lines = append(lines, "selected text: "+scrub.Quote(p.SelectedText))
	}
	listed := 0
	for _, e := range p.Elements {
		if e.Relation == "" || p.Kind == "multi" {
			lines = append(lines, e.lines(len(p.Elements) == 1)...)
		} else if e.Text != "" || e.Name != "" || e.Source != nil {
			listed++
			if listed <= maxListed {
				lines = append(lines, e.regionLine())
			}
		}
	}
	if p.Truncated || listed > maxListed {
		lines = append(lines, "(more elements are left out)")
	}
	return append(lines, "page: "+p.URL+fmt.Sprintf(" %dx%d", p.Viewport.Width, p.Viewport.Height))
}

func (e Element) label() string {
	label := "<" + e.Tag + ">"
	if e.Role != "generic" && e.Role != e.Tag {
		label += " " + e.Role
	}
	if words := cmp.Or(e.Name, e.Text); words != "" {
		label += " " + scrub.Quote(scrub.Clip(words, 120))
	}
	return label + " [ref=" + e.Ref + "]"
}

func (e Element) regionLine() string {
	line := e.Relation + ": " + e.label()
	if e.ColumnHeader != "" && e.RowNumber != 0 {
		line += fmt.Sprintf(" column %s row %d", scrub.Quote(e.ColumnHeader), e.RowNumber)
	}
	line += " at " + describeBox(e.Box)
	if e.Source != nil && e.Source.File != "" {
		line += " " + e.Source.Lead().String()
	}
	return line
}

func (e Element) lines(whole bool) []string {
	lines := []string{"element: " + e.label() + " at " + describeBox(e.Box)}
	if e.Source != nil && e.Source.EditAt != nil {
		lines = append(lines, "  edit at: "+describeSite(*e.Source.EditAt))
	}
	if e.Source != nil {
		lines = append(lines, "  source: "+describeSource(*e.Source))
	}
	lines = append(lines, "  selector: "+e.Selector)
	if !whole {
		return lines
	}
	lines = append(lines, "  path: "+e.Path)
	if e.Frame != "" {
		lines = append(lines, "  in frame: "+e.Frame)
	}
	for _, fact := range [][2]string{
		{"state", strings.Join(e.State, ", ")},
		{"attributes", describeAttributes(e.Attributes)},
		{"computed", declarations(e.Styles)},
	} {
		if fact[1] != "" {
			lines = append(lines, "  "+fact[0]+": "+fact[1])
		}
	}
	if c := e.Component; c != nil && len(c.Props) > 0 {
		lines = append(lines, "  props of "+c.Name+": "+scrub.Clip(declarations(c.Props), 500))
	}
	if c := e.Component; c != nil && len(c.State) > 0 {
		lines = append(lines, "  state of "+c.Name+": "+scrub.Clip(declarations(c.State), 500))
	}
	if e.NearbyText != "" {
		lines = append(lines, "  nearby text: "+scrub.Quote(e.NearbyText))
	}
	for _, rule := range e.Rules[:min(len(e.Rules), 8)] {
		lines = append(
			lines,
			"  rule: "+scrub.Clip(
				rule.Selector+" { "+declarations(rule.Properties),
				240,
			)+" }"+place(
				rule.File,
				rule.Line,
			),
		)
	}
	for _, handler := range e.Handlers {
		lines = append(lines, "  on "+handler.Event+":"+place(handler.File, handler.Line))
	}
	var ancestors []string
	for _, outer := range e.Ancestors[:min(len(e.Ancestors), 4)] {
		ancestors = append(ancestors, outer.Tag+" "+outer.Ref)
	}
	if len(ancestors) > 0 {
		lines = append(lines, "  ancestors, to pick by ref: "+strings.Join(ancestors, ", "))
	}
	return lines
}

func place(file string, line int) string {
	if line == 0 {
		return ""
	}
	return fmt.Sprintf(" %s:%d", file, line)
}

func describeSource(at source.Location) string {
	if at.File == "" {
		return "unknown (" + at.Reason + ")"
	}
	return describeSite(at.Site) + " (" + at.Confidence + ")" +
		listSites("candidates", at.Candidates) + listSites("used at", at.UsedAt[:min(len(at.UsedAt), 3)])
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
