package check

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"image"
	"slices"
	"strings"
	"time"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/page/drive"
	"sightline/internal/page/picture"
	"sightline/internal/page/shot"
)

const (
	maxRestTime = 5 * time.Second
	// Two pictures this far apart that are the same show a page at rest.
	retakeAfter = 120 * time.Millisecond
	maxRetakes  = 12
)

// screenshot compares the page, once that has come to rest, with a baseline.
func (r *run) screenshot(ctx context.Context, step *ScreenshotStep) (StepResult, error) {
	c := &Comparison{Name: step.Baseline(), State: Missing}
	expected, err := r.baseline(c.Name)
	if err != nil && !r.updates(c.Name) {
		return StepResult{}, err
	}
	difference, taken, err := r.steadyPicture(ctx, step, expected, c)
	if err != nil {
		return StepResult{}, err
	}
	said := "screenshot " + scrub.Quote(c.Name)
	switch {
	case c.State == Same:
		said += " matches its baseline"
		if c.Pixels > 0 {
			said += fmt.Sprintf(", but for %d tolerated pixels", c.Pixels)
		}
	case r.updates(c.Name):
		said += " is the new baseline"
		if now := r.render(ctx, step); now != nil {
			c.Rendering = now.Encode()
		}
	case c.State == Missing:
		err = fault.New(
			fault.ExpectationFailed,
			"%s has no baseline; run the check with --update to make it, look at it, and commit it",
			said,
		)
	default:
		c.Difference = picture.PNG(difference.Picture).Data
		message := fmt.Sprintf(
			"%s differs from its baseline: %s; if the change is meant, run the check with --update",
			said,
			describe(difference, expected, c.Actual),
		)
		c.Changes = r.causes(ctx, step, expected)
		for _, change := range c.Changes {
			message += "\n  " + change.String()
		}
		err = fault.New(fault.ExpectationFailed, "%s", message)
	}
	return StepResult{Text: strings.Join(append([]string{said}, taken.Notes...), "; "), Comparison: c}, err
}

func (r *run) updates(baseline string) bool { return r.Update || slices.Contains(r.Approve, baseline) }

// baseline is nil if there is none.
func (r *run) baseline(name string) ([]byte, error) {
	at := slices.IndexFunc(r.Baselines, func(f drive.File) bool { return strings.TrimSuffix(f.Name, ".png") == name })
	if at < 0 {
		return nil, nil
	}
	data, _ := base64.StdEncoding.DecodeString(r.Baselines[at].Content)
	if bytes.HasPrefix(data, []byte("version https://git-lfs")) {
		return nil, fault.New(
			fault.ExpectationFailed,
			"the baseline %s is a Git LFS pointer; fetch its picture with git lfs pull",
			scrub.Quote(name),
		)
	} else if size, err := picture.Dimensions(data); err != nil || size.Width*size.Height > shot.MaxPixels {
		return nil, errDamaged(name)
	}
	return data, nil
}

func errDamaged(name string) error {
	return fault.New(
		fault.ExpectationFailed,
		"the baseline %s cannot be read as a picture; restore it, or make it again with --update",
		scrub.Quote(name),
	)
}

// steadyPicture takes pictures until one matches the baseline or two in a row are the same, and fills in the comparison.
func (r *run) steadyPicture(
	ctx context.Context,
	step *ScreenshotStep,
	expected []byte,
	c *Comparison,
) (d picture.Difference, taken shot.Shot, err error) {
	picturing := step.picturing()
	if _, err := r.script.Rest(ctx, maxRestTime); err != nil {
		return d, taken, err
	}
	for takes := 0; ; takes++ {
		taken, err = r.driver.Screenshot(ctx, picturing)
		if err != nil || bytes.Equal(taken.Data, c.Actual) {
			return d, taken, err
		} else if takes == maxRetakes {
			moving, _ := differ(c.Actual, taken.Data, picture.Tolerance{Shade: new(0)})
			return d, taken, fault.New(
				fault.ExpectationFailed,
				"the page keeps changing within %s, so no baseline can hold; name what moves there in mask or hide",
				area(moving.Area),
			)
		}
		if expected != nil {
			if d, err = differ(expected, taken.Data, step.Tolerance); err != nil && !r.updates(c.Name) {
				return d, taken, errDamaged(c.Name)
			} else if err == nil && step.Tolerance.Allows(d) {
				*c = Comparison{Name: c.Name, State: Same, Pixels: d.Pixels}
				return d, taken, nil
			}
			c.State, c.Pixels = Changed, d.Pixels
		}
		c.Actual = taken.Data
		select {
		case <-ctx.Done():
		case <-time.After(retakeAfter):
		}
	}
}

func differ(expected, actual []byte, t picture.Tolerance) (picture.Difference, error) {
	if bytes.Equal(expected, actual) {
		return picture.Difference{}, nil
	}
	before, err := picture.Decode(expected)
	if err != nil {
		return picture.Difference{}, err
	}
	after, err := picture.Decode(actual)
	if err != nil {
		return picture.Difference{}, err
	}
	return picture.Compare(before, after, t), nil
}

func area(r image.Rectangle) string {
	return fmt.Sprintf("%dx%d at %d,%d", r.Dx(), r.Dy(), r.Min.X, r.Min.Y)
}

func describe(d picture.Difference, expected, actual []byte) string {
	before, _ := picture.Dimensions(expected)
	after, _ := picture.Dimensions(actual)
	if before.Width != after.Width || before.Height != after.Height {
		return fmt.Sprintf("it is %dx%d, not %dx%d", after.Width, after.Height, before.Width, before.Height)
	}
	return fmt.Sprintf("%d pixels, within %s", d.Pixels, area(d.Area))
}
