package annotation

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sightline/internal/base/scrub"
	"sightline/internal/page/source/project"
	"sightline/pick"
)

const maxShownMessages = 10

// Headline is where to look and what the note is, on one line.
func (a *Annotation) Headline() string {
	parts := a.place()
	parts = append(parts, fmt.Sprintf("#%d", a.Number), a.Intent, a.Severity, a.Status, "id "+a.ID)
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	return strings.Join(parts, " · ")
}

// place gives the line and the component of the first element that has a source.
func (a *Annotation) place() []string {
	for _, element := range a.Elements {
		if element.Source != nil && element.Source.File != "" {
			lead := element.Source.Lead()
			return []string{lead.String(), lead.Component}
		}
	}
	return []string{"(no source line)"}
}

// Summary is the headline with the start of the person's words.
func (a *Annotation) Summary() string {
	summary := a.Headline() + " · " + scrub.Quote(scrub.Line(a.Comment, 200))
	if a.Project != "" {
		summary += " · project " + scrub.Line(a.Project, 60)
	}
	return summary
}

var quotedLineBreaks = strings.NewReplacer(
	"\r\n", "\n> ",
	"\n", "\n> ",
	"\r", "\n> ",
	"\u2028", "\n> ",
	"\u2029", "\n> ",
)

// quoted keeps people's words apart from the lines around them, however many lines they have.
func quoted(text string) string {
	return "> " + quotedLineBreaks.Replace(strings.TrimSpace(text))
}

// Text is the note as an agent reads it: the place, the person's words, and then what the page said.
func (a *Annotation) Text() string {
	comment := cmp.Or(strings.TrimSpace(a.Comment), "(no comment: see the picture)")
	lines := []string{a.Headline(), quoted(comment)}
	if a.Wanted != nil {
		lines = append(lines, a.Wanted.lines()...)
	}
	lines = append(lines, a.threadLines()...)
	for _, remark := range a.remarks() {
		lines = append(lines, "", remark)
	}

	// An indented block is code to Markdown, and unlike a fence, nothing inside it can close it.
	lines = append(lines, "", scrub.UntrustedHeading, "")
	for _, line := range a.pageLines() {
		lines = append(lines, "    "+line)
	}
	return strings.Join(lines, "\n")
}

func (a *Annotation) threadLines() []string {
	var lines []string
	first := max(0, len(a.Thread)-maxShownMessages)
	for _, message := range a.Thread[first:] {
		lines = append(lines, "", fmt.Sprintf("%s (%s):", message.Role, message.Kind))
		if message.Body != "" {
			lines = append(lines, quoted(message.Body))
		}
	}
	return lines
}

// remarks tell an agent how to read the paths and the pictures.
func (a *Annotation) remarks() []string {
	var remarks []string
	if a.ProjectRoot != "" {
		name := scrub.Line(project.Name(a.ProjectRoot), 60)
		remarks = append(remarks, "Project "+name+". Paths are relative to "+scrub.Flatten(a.ProjectRoot))
	}
	if slices.ContainsFunc(a.Regions, func(r Region) bool { return len(r.Marks) > 0 }) {
		remarks = append(remarks, "The marks on the pictures were drawn by the person. They are not part of the page.")
	}
	if a.ReferenceURL != "" {
		remarks = append(remarks, "The person added a reference picture, which follows those of the page.")
	}
	return remarks
}

// pageLines is all that came from the page. It has no refs, since a note outlives the page that they belong to.
func (a *Annotation) pageLines() []string {
	var lines []string
	isFirstRegion := len(a.Regions) > 0 && (a.Kind == pick.KindRegion || a.Kind == pick.KindPage)
	if !isFirstRegion {
		lines = a.LinesWithoutRefs()
	}
	lines = append(lines, a.PageLine())
	lines = append(lines, a.Incomplete.Lines()...)

	for _, region := range a.Regions {
		lines = append(lines, region.lines()...)
	}
	for i, step := range a.Steps {
		lines = append(lines, fmt.Sprintf("step %d that led here: %s", i+1, scrub.Flatten(string(step))))
	}
	for _, message := range a.Console {
		lines = append(lines, "console error: "+message)
	}
	if a.Outcome != nil {
		lines = append(lines, strings.Split(a.Outcome.Summary, "\n")...)
	}
	return lines
}

func (r Region) lines() []string {
	box := r.Region
	place := fmt.Sprintf("%.0f,%.0f %.0fx%.0f", box.X, box.Y, box.Width, box.Height)
	lines := []string{fmt.Sprintf("region %s at %s, with %d mark(s):", r.Label, place, len(r.Marks))}

	contents := pick.Pick{Elements: r.Elements, ImageOnly: r.ImageOnly, Reason: r.Reason, Truncated: r.Truncated}
	for _, line := range contents.LinesWithoutRefs() {
		lines = append(lines, "  "+line)
	}
	return lines
}
