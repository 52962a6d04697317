package suite

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/check"
	"sightline/internal/suite/checkfile"
)

func readBaselines(c *checkfile.Check) (map[string][]byte, error) {
	baselines := map[string][]byte{}
	for _, step := range c.Steps {
		if step.Baseline == "" {
			continue
		} else if data, err := os.ReadFile(c.BaselinePath(step.Baseline)); err == nil {
			baselines[step.Baseline] = data
			if rendering, err := os.ReadFile(renderingPath(c.BaselinePath(step.Baseline))); err == nil {
				baselines[step.Baseline+check.RenderingSuffix] = rendering
			}
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, fault.New(fault.StorageFailed, "a baseline cannot be read: %v", err)
		}
	}
	return baselines, nil
}

// approvedOf names the check's screenshots that are approved.
func (r Runner) approvedOf(c *checkfile.Check) (names []string) {
	for _, step := range c.Steps {
		if step.Baseline != "" && slices.Contains(r.Approved, c.BaselinePath(step.Baseline)) {
			names = append(names, step.Baseline)
		}
	}
	return names
}

// keepBaselines writes the approved pictures, unless the check has failed for more than other pictures.
func (r Runner) keepBaselines(o *Outcome, baselines map[string][]byte) error {
	sound := true
	o.Expected = map[int][]byte{}
	for _, f := range o.Failures() {
		if o.Comparison(f) == nil {
			sound = false
			continue
		}
		// The name is the file's own, never what a service has sent back.
		name := o.Check.Steps[*f.Step].Baseline
		o.Expected[*f.Step], f.Message = baselines[name], strings.Replace(
			f.Message,
			"--update",
			"--update (or, for this one alone, --approve "+shellWord(o.Check.BaselinePath(name))+")",
			1,
		)
	}
	for i, step := range o.Results {
		name := o.Check.Steps[i].Baseline
		path := o.Check.BaselinePath(name)
		if !step.Differs() || !r.Update && !slices.Contains(r.Approved, path) {
			continue
		} else if !sound {
			o.Results[i].Text = "screenshot " + scrub.Quote(name) + " was not saved, since the check failed"
		} else if err := writeBaseline(path, step.Comparison); err != nil {
			return fault.New(fault.StorageFailed, "the baseline cannot be written: %v", err)
		} else {
			o.Updated, step.Comparison.Actual = append(o.Updated, path), nil
		}
	}
	return nil
}

func shellWord(path string) string {
	if path = filepath.ToSlash(path); strings.ContainsAny(path, " ()") {
		return `"` + path + `"`
	}
	return path
}

func renderingPath(baseline string) string {
	return strings.TrimSuffix(baseline, ".png") + check.RenderingSuffix
}

// writeBaseline never leaves an older picture's rendering beside a new one.
func writeBaseline(path string, c *check.Comparison) error {
	os.Remove(renderingPath(path))
	if err := replace(path, c.Actual); err != nil || c.Rendering == nil {
		return err
	}
	defer func() { c.Rendering = nil }()
	return replace(renderingPath(path), c.Rendering)
}

// replace never leaves half a picture where a whole one was.
func replace(path string, data []byte) error {
	partial := path + ".partial"
	defer os.Remove(partial)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	} else if err := os.WriteFile(partial, data, 0o644); err != nil {
		return err
	}
	return os.Rename(partial, path)
}
