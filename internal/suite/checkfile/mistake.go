package checkfile

import (
	"fmt"
	"regexp"
	"strings"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
)

const maxMistakes = 20

// Mistake is something wrong in a check file.
type Mistake struct {
	File    string
	Line    int
	Message string
}

func (m Mistake) Error() string { return fmt.Sprintf("%s:%d: %s", m.File, m.Line, m.Message) }

// Mistakes are all that were found before a run.
type Mistakes []Mistake

func (all Mistakes) Error() string {
	var lines []string
	for _, m := range all {
		lines = append(lines, m.Error())
	}
	return strings.Join(lines, "\n")
}

// place is a line of a file.
type place struct {
	file string
	line int
}

// places say where each part of a check is written, by its dotted path, such as steps.2.target. "" is the check itself.
type places map[string]place

func (p places) has(path string) bool { return p[path].line > 0 }

func (p place) mistake(format string, args ...any) Mistake {
	return Mistake{File: p.file, Line: p.line, Message: fmt.Sprintf(format, args...)}
}

func (s *source) mistake(line int, format string, args ...any) Mistake {
	return place{file: s.path, line: line}.mistake(format, args...)
}

// mistakeIn is about one of the check's own fields, which may have come from a flag.
func (c *Check) mistakeIn(field, format string, args ...any) Mistake {
	if c.places.has(field) {
		return c.places[field].mistake(format, args...)
	}
	return place{file: c.File, line: c.Line}.mistake(format, args...)
}

func quote(text string) string { return scrub.Quote(scrub.Clip(text, 60)) }

var fieldName = regexp.MustCompile(`[a-z_]+`)

// Blame places an error on the line of its step, or of the check.
// If the message mentions a field that is written there, that field's line is the more helpful one.
func (c *Check) Blame(err error) Mistake {
	failure := fault.From(err)
	at := place{file: c.File, line: c.Line}
	fields := c.Input
	prefix := ""
	if step, found := c.stepOf(failure); found {
		at = c.places[step.path]
		fields = step.fields
		prefix = step.path + "."
	}

	message := strings.TrimPrefix(failure.Message, prefix)
	for _, name := range fieldName.FindAllString(message, -1) {
		if name == "address" {
			name = "url"
		}
		if c.places.has(prefix + name) {
			at.line = c.places[prefix+name].line
			return at.mistake("%s%s", message, hint(name, fields[name]))
		}
	}
	return at.mistake("%s", message)
}

// stepOf finds the step that an error is about: by the path that an error of decoding begins with, or by its number.
func (c *Check) stepOf(failure *fault.Error) (step writtenStep, found bool) {
	steps := stepsOf(c.Input)
	for _, step := range steps {
		if strings.HasPrefix(failure.Message, step.path+".") {
			return step, true
		}
	}
	if failure.Step != nil && *failure.Step < len(steps) {
		return steps[*failure.Step], true
	}
	return writtenStep{}, false
}
