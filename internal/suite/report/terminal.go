package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sightline/internal/base/scrub"
	"sightline/internal/suite"
	"sightline/internal/suite/checkfile"
)

// A CI runner obeys a line of output that begins with :: or holds ##[, and a page can write both.
var noCommands = strings.NewReplacer("##[", "## [", "##vso[", "## vso[", "##teamcity[", "## teamcity[")

// Inert returns text whose lines neither a CI runner nor a terminal will take for commands.
func Inert(text, indent string) string {
	var lines []string
	for line := range strings.SplitSeq(noCommands.Replace(text), "\n") {
		depth := len(line) - len(strings.TrimLeft(line, " "))
		line = scrub.Flatten(line)
		if strings.HasPrefix(line, "::") {
			line = ": " + line[1:]
		}
		lines = append(lines, indent+strings.Repeat(" ", depth)+line)
	}
	return strings.Join(lines, "\n")
}

// The labels are as wide as the indent of the details under them.
var labels = map[string]string{
	"pass":  "pass  ",
	"fail":  "FAIL  ",
	"error": "ERROR ",
	"flaky": "FLAKY ",
	"skip":  "skip  ",
}

const detailIndent = "      "

// Lines tells a terminal how one check ended.
func Lines(o suite.Outcome) string {
	remark := cmp.Or(o.Skipped, seconds(o.DurationMS)+" s")
	heading := fmt.Sprintf("%s (%s, %s)", o.Check.Name, filepath.ToSlash(o.Check.File), remark)

	var details []string
	for _, path := range o.Updated {
		details = append(details, "wrote "+path)
	}
	for i, earlier := range o.Earlier {
		details = append(details, fmt.Sprintf("attempt %d failed at %s", i+1, causes(earlier)[0]))
	}

	text := Inert(heading, labels[state(o)])
	for _, detail := range slices.Concat(details, causes(o), warnings(o)) {
		text += "\n" + Inert(detail, detailIndent)
	}
	return text
}

var (
	annotationText     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	annotationProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// Annotations are the workflow commands that mark the lines of failures and warnings in GitHub.
func Annotations(o suite.Outcome, workspace string) []string {
	var commands []string
	title := annotationProperty.Replace(noCommands.Replace(o.Check.Name))
	add := func(level string, step *int, text string) {
		file, line := o.Place(step)
		file = annotationProperty.Replace(inWorkspace(file, workspace))
		text = annotationText.Replace(Inert(text, ""))
		commands = append(commands, fmt.Sprintf("::%s file=%s,line=%d,title=%s::%s", level, file, line, title, text))
	}

	for _, f := range o.Failures() {
		add("error", f.Step, cause(o, f))
	}
	if o.Flaky() {
		first := o.Earlier[0]
		add("warning", first.Failure.Step, "flaky: "+cause(first, first.Failure))
	}
	for _, w := range o.Warnings {
		add("warning", w.Step, w.Message)
	}
	return commands
}

// inWorkspace gives a path from the repository's root, where that is known.
func inWorkspace(file, workspace string) string {
	if inside, err := filepath.Rel(workspace, checkfile.Absolute(file)); err == nil {
		file = inside
	}
	return filepath.ToSlash(file)
}
