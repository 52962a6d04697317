package suite

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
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

func (r Runner) keepBaselines(o *Outcome, baselines map[string][]byte) error {
	for i, step := range o.Results {
		if c := step.Comparison; c == nil || c.State == check.Same {
			continue
		}
		// The name is the file's own, never what a service has sent back.
		name := o.Check.Steps[i].Baseline
		if path := o.Check.BaselinePath(name); !r.Update && o.Failure != nil && i == len(o.Results)-1 {
			o.Expected, o.Failure.Message = baselines[name], strings.Replace(o.Failure.Message, "--update", "--update ("+path+")", 1)
		} else if r.Update && o.Failure != nil {
			o.Results[i].Text = "screenshot " + scrub.Quote(name) + " was not saved, since the check failed"
		} else if r.Update {
			if err := writeBaseline(path, step.Comparison); err != nil {
				return fault.New(fault.StorageFailed, "the baseline cannot be written: %v", err)
			}
			o.Updated, step.Comparison.Actual = append(o.Updated, path), nil
		}
	}
	return nil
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
