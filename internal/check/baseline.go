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
	"sightline/internal/base/incomplete"
	"sightline/internal/base/poll"
	"sightline/internal/base/scrub"
	"sightline/internal/page/compare"
	"sightline/internal/page/picture"
	"sightline/internal/page/settle"
	"sightline/internal/page/shot"
)

const (
	// Two pictures this far apart that are the same show a page at rest.
	retakeAfter = 120 * time.Millisecond
	maxRetakes  = 12
	// What a picture lacks, such as a slow image, may have come by the next.
	maxIncompleteTakes = 2
)

// sitting is the taking of one screenshot step's pictures.
type sitting struct {
	*run
	step *ScreenshotStep
	// expected is the baseline, or nil.
	expected   []byte
	comparison *Comparison

	// These are of the last picture.
	taken      shot.Shot
	difference picture.Difference
	rendering  *compare.Rendering
}

// screenshot compares the page, once that has come to rest, with a baseline.
// A page that is not complete is neither compared nor made a baseline.
func (r *run) screenshot(ctx context.Context, step *ScreenshotStep) (StepResult, error) {
	name := step.Baseline()
	expected, err := r.baseline(name)
	if err != nil && !r.updates(name) {
		return StepResult{}, err
	}

	s := &sitting{run: r, step: step, expected: expected, comparison: &Comparison{Name: name, State: Missing}}
	if err := s.awaitRest(ctx); err != nil {
		return StepResult{}, err
	}
	if err := s.takeUntilSteady(ctx); err != nil {
		return StepResult{}, err
	}
	return s.judge(ctx)
}

func (r *run) updates(baseline string) bool { return r.Update || slices.Contains(r.Approve, baseline) }

// baselineFile gives the first of the request's files that has one of some names, or nil.
func (r *run) baselineFile(names ...string) ([]byte, error) {
	for _, file := range r.Baselines {
		if slices.Contains(names, file.Name) {
			return base64.StdEncoding.DecodeString(file.Content)
		}
	}
	return nil, nil
}

// baseline is nil if there is none.
func (r *run) baseline(name string) ([]byte, error) {
	data, err := r.baselineFile(name+".png", name)
	if err != nil {
		return nil, errDamaged(name)
	}
	if data == nil {
		return nil, nil
	}
	if bytes.HasPrefix(data, []byte("version https://git-lfs")) {
		return nil, unmet(
			"the baseline %s is a Git LFS pointer; fetch its picture with git lfs pull",
			scrub.Quote(name),
		)
	}
	size, err := picture.Dimensions(data)
	if err != nil || size.Width*size.Height > shot.MaxPixels {
		return nil, errDamaged(name)
	}
	return data, nil
}

func unmet(format string, args ...any) error {
	return fault.New(fault.ExpectationFailed, format, args...)
}

func errDamaged(name string) error {
	const damaged = "the baseline %s cannot be read as a picture; restore it, or make it again with --update"
	return unmet(damaged, scrub.Quote(name))
}

func (s *sitting) title() string { return "screenshot " + scrub.Quote(s.comparison.Name) }

func (s *sitting) errIncomplete(missing incomplete.List) error {
	const advice = "%s was neither compared nor saved, since the page was not complete; " +
		"wait for what it lacks, mock a request that is never answered, or mask what always shows that it is loading"
	return unmet("%s", missing.After(fmt.Sprintf(advice, s.title())))
}

func (s *sitting) awaitRest(ctx context.Context) error {
	limit := settle.BeforePicture(s.driver.Tab()).Limit
	pending, err := s.script.WaitForPicture(ctx, limit, s.step.picturing())
	if err != nil {
		return err
	}
	if len(pending) > 0 {
		return s.errIncomplete(pending)
	}
	return nil
}

// takeUntilSteady takes pictures until one matches the baseline, or two in a row are the same.
func (s *sitting) takeUntilSteady(ctx context.Context) error {
	for retakes := 0; ; retakes++ {
		previous := s.taken.Data
		// Most first pictures match, and then the rendering is not needed.
		if err := s.takeComplete(ctx, retakes > 0); err != nil {
			return err
		}
		if bytes.Equal(previous, s.taken.Data) {
			return nil
		}
		if retakes == maxRetakes {
			return errKeepsChanging(previous, s.taken.Data)
		}

		if err := s.compareWithBaseline(); err != nil || s.comparison.State == Same {
			return err
		}
		if err := poll.Sleep(ctx, retakeAfter); err != nil {
			return err
		}
	}
}

func (s *sitting) takeComplete(ctx context.Context, withRendering bool) (err error) {
	request := s.step.picturing()
	if withRendering {
		request.OnStage = s.record
	}
	for range maxIncompleteTakes {
		s.taken, err = s.driver.Screenshot(ctx, request)
		if err != nil || len(s.taken.Incomplete) == 0 {
			return err
		}
	}
	return s.errIncomplete(s.taken.Incomplete)
}

func errKeepsChanging(previous, current []byte) error {
	moving, err := differ(previous, current, picture.Tolerance{Shade: new(0)})
	if err != nil {
		return err
	}
	const advice = "the page keeps changing within %s, so no baseline can hold; name what moves there in mask or hide"
	return unmet(advice, describeArea(moving.Area))
}

func (s *sitting) compareWithBaseline() error {
	c := s.comparison
	c.Actual = s.taken.Data
	if s.expected == nil {
		return nil
	}

	difference, err := differ(s.expected, s.taken.Data, s.step.Tolerance)
	if err != nil && !s.updates(c.Name) {
		return errDamaged(c.Name)
	}
	s.difference = difference
	c.Pixels = difference.Pixels
	c.State = Changed
	if err == nil && s.step.Tolerance.Allows(difference) {
		c.State = Same
		c.Actual = nil
	}
	return nil
}

func (s *sitting) judge(ctx context.Context) (StepResult, error) {
	c := s.comparison
	switch {
	case c.State == Same && c.Pixels > 0:
		return s.resultSaying(fmt.Sprintf(" matches its baseline, but for %d tolerated pixels", c.Pixels)), nil
	case c.State == Same:
		return s.resultSaying(" matches its baseline"), nil
	}

	// Without a comparison in the result, nothing offers to approve the picture.
	if missing := shot.MissingStyles(s.driver.Tab()); len(missing) > 0 {
		const advice = "%s cannot become a baseline, since %s; mend that, or answer it with a mock"
		return StepResult{}, unmet(advice, s.title(), missing[0])
	}

	switch {
	case s.updates(c.Name):
		if s.rendering != nil {
			c.Rendering = s.rendering.Cropped().Encode()
		}
		return s.resultSaying(" is the new baseline"), nil
	case c.State == Missing:
		const advice = "%s has no baseline; run the check with --update to make it, look at it, and commit it"
		return s.resultSaying(""), unmet(advice, s.title())
	}
	return s.resultSaying(""), s.errDiffers(ctx)
}

func (s *sitting) resultSaying(outcome string) StepResult {
	parts := append([]string{s.title() + outcome}, s.taken.Notes...)
	return StepResult{Text: strings.Join(parts, "; "), Comparison: s.comparison}
}

// errDiffers also puts the picture of the difference, and its causes, in the comparison.
func (s *sitting) errDiffers(ctx context.Context) error {
	c := s.comparison
	c.Difference = picture.PNG(s.difference.Picture).Data

	const advice = "%s differs from its baseline: %s; if the change is meant, run the check with --update"
	lines := []string{fmt.Sprintf(advice, s.title(), s.describeDifference())}
	changes, err := s.causes(ctx)
	if err != nil {
		lines = append(lines, "its causes could not be found: "+fault.From(err).Message)
	}
	c.Changes = changes
	for _, change := range changes {
		lines = append(lines, change.String())
	}
	return unmet("%s", strings.Join(lines, "\n  "))
}

func (s *sitting) describeDifference() string {
	d := s.difference
	if d.Resized() {
		return fmt.Sprintf("it is %dx%d, not %dx%d", d.ActualSize.X, d.ActualSize.Y, d.ExpectedSize.X, d.ExpectedSize.Y)
	}
	return fmt.Sprintf("%d pixels, within %s", d.Pixels, describeArea(d.Area))
}

func describeArea(r image.Rectangle) string {
	return fmt.Sprintf("%dx%d at %d,%d", r.Dx(), r.Dy(), r.Min.X, r.Min.Y)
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
