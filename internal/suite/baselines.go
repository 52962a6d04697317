package suite

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/base/userfile"
	"sightline/internal/check"
	"sightline/internal/suite/checkfile"
)

// readBaselines gives a check's pictures and their renderings, by the names under which the check asks for them.
func readBaselines(c *checkfile.Check) (map[string][]byte, error) {
	baselines := map[string][]byte{}
	for _, name := range c.Baselines() {
		path := c.BaselinePath(name)
		files := map[string]string{name: path, name + check.RenderingSuffix: renderingPath(path)}
		for key, file := range files {
			data, err := os.ReadFile(file)
			if errors.Is(err, fs.ErrNotExist) {
				continue
			}
			if err != nil {
				return nil, fault.New(fault.StorageFailed, "a baseline cannot be read: %v", err)
			}
			baselines[key] = data
		}
	}
	return baselines, nil
}

// approvedOf names the check's screenshots that are approved.
func (r Runner) approvedOf(c *checkfile.Check) []string {
	return slices.DeleteFunc(c.Baselines(), func(name string) bool {
		return !slices.Contains(r.Approved, c.BaselinePath(name))
	})
}

// noteDifferences gives each screenshot that has failed its baseline, and the command that approves it.
func (r Runner) noteDifferences(o *Outcome, baselines map[string][]byte) {
	o.Differences = map[int]Difference{}
	for _, failure := range o.Failures() {
		if o.Comparison(failure) == nil {
			continue
		}
		// The name is the file's own, never what a service has sent back.
		name := o.Check.Steps[*failure.Step].Baseline
		words := []string{"sightline", "check", filepath.ToSlash(o.Check.File)}
		words = append(words, r.RunFlags...)
		words = append(words, "--approve", filepath.ToSlash(o.Check.BaselinePath(name)))
		o.Differences[*failure.Step] = Difference{
			Expected: baselines[name],
			Approve:  scrub.Hider(o.Check.Secrets)(commandLine(words)),
		}
	}
}

// keepBaselines writes the approved pictures, unless the check has failed for more than other pictures.
func (r Runner) keepBaselines(o *Outcome) error {
	isSound := len(o.Differences) == len(o.Failures())
	for i := range o.Results {
		step := &o.Results[i]
		name := o.Check.Steps[i].Baseline
		path := o.Check.BaselinePath(name)
		isApproved := r.Update || slices.Contains(r.Approved, path)
		if !step.Differs() || !isApproved {
			continue
		}
		if !isSound {
			step.Text = "screenshot " + scrub.Quote(name) + " was not saved, since the check failed"
			continue
		}

		if err := writeBaseline(path, step.Comparison); err != nil {
			return fault.New(fault.StorageFailed, "the baseline %v", err)
		}
		o.Updated = append(o.Updated, path)
		step.Comparison.Actual = nil
		step.Comparison.Rendering = nil
	}
	return nil
}

func renderingPath(baseline string) string {
	return strings.TrimSuffix(baseline, ".png") + check.RenderingSuffix
}

// writeBaseline keeps the old rendering for as long as the old picture is there, and no longer.
func writeBaseline(path string, c *check.Comparison) error {
	if err := userfile.Write(path, c.Actual); err != nil {
		return err
	}
	if err := os.Remove(renderingPath(path)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if c.Rendering == nil {
		return nil
	}
	return userfile.Write(renderingPath(path), c.Rendering)
}

var plainWord = regexp.MustCompile(`^[\pL\pM\pN_./:,=+-]+$`)

// commandLine quotes words for a shell. It prefers double quotes, which Windows knows too.
func commandLine(words []string) string {
	var quoted []string
	for _, word := range words {
		switch {
		case plainWord.MatchString(word):
			quoted = append(quoted, word)
		case !strings.ContainsAny(word, "\"$`\\!"):
			quoted = append(quoted, `"`+word+`"`)
		default:
			quoted = append(quoted, "'"+strings.ReplaceAll(word, "'", `'\''`)+"'")
		}
	}
	return strings.Join(quoted, " ")
}

// Owners finds the baseline that each name stands for, and the checks that have them.
func Owners(checks []*checkfile.Check, names []string) (owners []*checkfile.Check, paths []string, err error) {
	for _, name := range names {
		owner, path, err := ownerOf(checks, name)
		if err != nil {
			return nil, nil, err
		}
		if !slices.Contains(owners, owner) {
			owners = append(owners, owner)
		}
		paths = append(paths, path)
	}
	return owners, paths, nil
}

func ownerOf(checks []*checkfile.Check, written string) (owner *checkfile.Check, path string, err error) {
	var fitting []string
	for _, c := range checks {
		for _, name := range c.Baselines() {
			if namesBaseline(written, name, c.BaselinePath(name)) {
				owner = c
				fitting = append(fitting, c.BaselinePath(name))
			}
		}
	}

	switch len(fitting) {
	case 0:
		return nil, "", fault.New(
			fault.Invalid, "--approve names %s, and no chosen check has such a screenshot", scrub.Quote(written),
		)
	case 1:
		return owner, fitting[0], nil
	}
	return nil, "", fault.New(
		fault.Invalid,
		"--approve %s fits several baselines; name one of:\n  %s",
		scrub.Quote(written), strings.Join(fitting, "\n  "),
	)
}

// namesBaseline takes a screenshot's name, its file, or the end of its path in any letter case.
func namesBaseline(written, name, path string) bool {
	plain := func(path string) string {
		return "/" + strings.TrimSuffix(strings.ToLower(filepath.ToSlash(filepath.Clean(path))), ".png")
	}
	if strings.EqualFold(name, written) || checkfile.SameFile(path, written) {
		return true
	}
	return strings.HasSuffix(plain(path), plain(written))
}
