package report

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"sightline/internal/base/scrub"
	"sightline/internal/check"
	"sightline/internal/suite"
)

// filesFolder is where, in a report's folder, the pictures and traces are. Every run empties it.
const filesFolder = "sightline-files"

var notInName = regexp.MustCompile(`[^\pL\pM\pN]+`)

func slug(name string) string {
	short := strings.ToLower(scrub.Clip(name, 40))
	return strings.Trim(notInName.ReplaceAllString(short, "-"), "-")
}

// attempt is one run of a check, with the folder of its files.
type attempt struct {
	suite.Outcome
	Number int
	folder string
}

// attempts lists those of one outcome, in order.
func (r Run) attempts(index int) []attempt {
	last := r.Outcomes[index]
	folder := fmt.Sprintf("%s/%d-%s", filesFolder, index+1, slug(last.Check.Name))

	var all []attempt
	for i, earlier := range last.Earlier {
		all = append(all, attempt{Outcome: earlier, Number: i + 1, folder: fmt.Sprintf("%s/attempt-%d", folder, i+1)})
	}
	return append(all, attempt{Outcome: last, Number: len(all) + 1, folder: folder})
}

// file is one of an attempt's. Its path is relative to the report's folder.
type file struct {
	Caption, Path string
	Data          []byte
}

// Pictures are those of a screenshot that has failed: expected, actual and their difference, as far as there are any.
func (a attempt) Pictures(f *check.Failure) []file {
	comparison := a.Comparison(f)
	if comparison == nil {
		return nil
	}

	var pictures []file
	add := func(suffix, caption string, png []byte) {
		if len(png) > 0 {
			name := a.Check.Steps[*f.Step].Baseline + "-" + suffix + ".png"
			pictures = append(pictures, file{Caption: caption, Path: path.Join(a.folder, name), Data: png})
		}
	}
	add("expected", "Expected", a.Difference(f).Expected)
	add("actual", "Actual", comparison.Actual)
	add("diff", "Difference, in red", comparison.Difference)
	return pictures
}

// TracePath is empty if there is no trace.
func (a attempt) TracePath() string {
	if len(a.Trace) == 0 {
		return ""
	}
	return path.Join(a.folder, "trace.html")
}

func (a attempt) files() []file {
	var files []file
	for _, f := range a.Failures() {
		files = append(files, a.Pictures(f)...)
	}
	if a.TracePath() != "" {
		files = append(files, file{Path: a.TracePath(), Data: a.Trace})
	}
	return files
}

// files gives the pictures and traces of all the failures.
func (r Run) files() []file {
	var files []file
	for i := range r.Outcomes {
		for _, a := range r.attempts(i) {
			files = append(files, a.files()...)
		}
	}
	return files
}
