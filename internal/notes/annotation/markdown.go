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

// Headline is where to look and what the note is, on one line.
func (a *Annotation) Headline() string {
	place, component := "(no source line)", ""
	if i := slices.IndexFunc(
		a.Elements,
		func(e pick.Element) bool { return e.Source != nil && e.Source.File != "" },
	); i >= 0 {
		lead := a.Elements[i].Source.Lead()
		place, component = lead.String(), lead.Component
	}
	parts := []string{place, component, fmt.Sprintf("#%d", a.Number), a.Intent, a.Severity, a.Status, "id " + a.ID}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

// Summary is the headline with the start of the person's words.
func (a *Annotation) Summary() string {
	summary := a.Headline() + " · " + scrub.Quote(scrub.Line(a.Comment, 200))
	if a.Project != "" {
		summary += " · project " + scrub.Line(a.Project, 60)
	}
	return summary
}

// quoted keeps people's words apart from the lines around them, however many lines they have.
func quoted(text string) string {
	return "> " + strings.NewReplacer("\r\n", "\n> ", "\n", "\n> ", "\r", "\n> ", "\u2028", "\n> ", "\u2029", "\n> ").
		Replace(strings.TrimSpace(text))
}

// Text is the note as an agent reads it: the place, the person's words, and then what the page said.
func (a *Annotation) Text() string {
	lines := []string{a.Headline(), quoted(cmp.Or(strings.TrimSpace(a.Comment), "(no comment: see the picture)"))}
	if a.Wanted != nil {
		lines = append(lines, a.Wanted.lines()...)
	}
	for _, message := range a.Thread[max(0, len(a.Thread)-10):] {
		lines = append(lines, "", fmt.Sprintf("%s (%s):", message.Role, message.Kind))
		if message.Body != "" {
			lines = append(lines, quoted(message.Body))
		}
	}
	if a.ProjectRoot != "" {
		lines = append(
			lines,
			"",
			"Project "+scrub.Line(
				project.Name(a.ProjectRoot),
				60,
			)+". Paths are relative to "+scrub.Flatten(
				a.ProjectRoot,
			),
		)
	}
	if slices.ContainsFunc(a.Regions, func(r Region) bool { return len(r.Marks) > 0 }) {
		lines = append(lines, "", "The marks on the pictures were drawn by the person. They are not part of the page.")
	}
	if a.ReferenceURL != "" {
		lines = append(lines, "", "The person added a reference picture, which follows those of the page.")
	}
	data := a.Lines()
	if len(a.Regions) > 0 && (a.Kind == "region" || a.Kind == "page") {
		data = data[len(data)-1:] // the first region's lines follow under its letter
	}
	for _, region := range a.Regions {
		box := region.Region
		data = append(
			data,
			fmt.Sprintf(
				"region %s at %.0f,%.0f %.0fx%.0f, with %d mark(s):",
				region.Label,
				box.X,
				box.Y,
				box.Width,
				box.Height,
				len(region.Marks),
			),
		)
		inner := (&pick.Pick{Elements: region.Elements, ImageOnly: region.ImageOnly, Reason: region.Reason, Truncated: region.Truncated}).Lines()
		for _, line := range inner[:len(inner)-1] {
			data = append(data, "  "+line)
		}
	}
	for n, step := range a.Steps {
		data = append(data, fmt.Sprintf("step %d that led here: %s", n+1, scrub.Flatten(string(step))))
	}
	for _, message := range a.Console {
		data = append(data, "console error: "+message)
	}
	if a.Outcome != nil {
		data = append(data, strings.Split(a.Outcome.Summary, "\n")...)
	}
	// An indented block is code to Markdown, and unlike a fence, nothing inside it can close it.
	return strings.Join(append(lines, "", scrub.UntrustedHeading, ""), "\n") + "\n    " + strings.Join(data, "\n    ")
}
