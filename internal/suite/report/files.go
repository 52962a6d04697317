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

// FilesFolder is where, in a report's folder, the pictures and traces are. Every run empties it.
const FilesFolder = "sightline-files"

var notInName = regexp.MustCompile(`[^\pL\pM\pN]+`)

func slug(name string) string {
	return strings.Trim(notInName.ReplaceAllString(strings.ToLower(scrub.Clip(name, 40)), "-"), "-")
}

// attempt is one run of a check, with the folder of its files.
type attempt struct {
	suite.Outcome
	Number int
	folder string
}

// attempts lists those of one outcome, in order.
func (r Run) attempts(index int) (all []attempt) {
	last := r.Outcomes[index]
	folder := fmt.Sprintf("%s/%d-%s", FilesFolder, index+1, slug(last.Check.Name))
	for i, o := range last.Earlier {
		all = append(all, attempt{o, i + 1, fmt.Sprintf("%s/attempt-%d", folder, i+1)})
	}
	return append(all, attempt{last, len(all) + 1, folder})
}

// file is one of an attempt's. Its path is relative to the report's folder.
type file struct {
	Kind, Path string
	Data       []byte
}

// Pictures are those of a screenshot that has failed: expected, actual and diff, as far as there are any.
func (a attempt) Pictures(f *check.Failure) (files []file) {
	c := a.Comparison(f)
	if c == nil {
		return nil
	}
	for _, picture := range []file{{Kind: "expected", Data: a.Expected[*f.Step]}, {Kind: "actual", Data: c.Actual}, {Kind: "diff", Data: c.Difference}} {
		if len(picture.Data) > 0 {
			picture.Path = path.Join(a.folder, a.Check.Steps[*f.Step].Baseline+"-"+picture.Kind+".png")
			files = append(files, picture)
		}
	}
	return files
}

// TracePath is empty if there is no trace.
func (a attempt) TracePath() string {
	if len(a.Trace) == 0 {
		return ""
	}
	return path.Join(a.folder, "trace.html")
}

func (a attempt) files() (files []file) {
	for _, f := range a.Failures() {
		files = append(files, a.Pictures(f)...)
	}
	if a.TracePath() != "" {
		files = append(files, file{"trace", a.TracePath(), a.Trace})
	}
	return files
}

// Files gives the pictures and traces of the failures, by their paths in the report's folder.
func (r Run) Files() map[string][]byte {
	all := map[string][]byte{}
	for i := range r.Outcomes {
		for _, a := range r.attempts(i) {
			for _, f := range a.files() {
				all[f.Path] = f.Data
			}
		}
	}
	return all
}
