package check

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"sightline/internal/base/scrub"
	"sightline/internal/page/drive"
	"sightline/internal/page/picture"
	"sightline/internal/page/shot"
)

func init() { register[ScreenshotStep]("screenshot", "Compare the page with a baseline") }

// ScreenshotStep compares the page with a baseline.
type ScreenshotStep struct {
	Name string `json:"name,omitzero" jsonschema:"The name of a screenshot's baseline."`
	drive.Scope
	FullPage  bool              `json:"full_page,omitzero" jsonschema:"Picture the whole page, not just the viewport."`
	Mask      drive.Values      `json:"mask,omitzero" jsonschema:"Targets to paint over, such as a clock."`
	Hide      drive.Values      `json:"hide,omitzero" jsonschema:"Targets to leave out. They keep their room."`
	Tolerance picture.Tolerance `json:"tolerance,omitzero" jsonschema:"What may differ from the baseline. Default: nothing."`
}

// The length is counted apart, since a counted repeat of these classes compiles to 3 MB.
var baselineName = regexp.MustCompile(`^[\pL\pN_][\pL\pM\pN_ .()-]*$`)

const maxBaselineNameLength = 80

// Baseline is the name of the picture that it is compared with.
func (s *ScreenshotStep) Baseline() string {
	if s.Name == "" {
		return "screenshot"
	}
	return strings.TrimSuffix(s.Name, ".png")
}

// Targets lists what it pictures, masks and hides.
func (s *ScreenshotStep) Targets() []string { return slices.Concat(s.Scope.Targets(), s.Mask, s.Hide) }

// Validate checks the fields.
func (s *ScreenshotStep) Validate() error {
	name := s.Baseline()
	if !baselineName.MatchString(name) || utf8.RuneCountInString(name) > maxBaselineNameLength {
		return invalid(
			"a screenshot's name becomes a file's, so it is up to 80 letters, digits, spaces, dots and hyphens, not %s",
			scrub.Quote(s.Name),
		)
	}

	shade := s.Tolerance.Shade
	badShade := shade != nil && (*shade < 0 || *shade > 254)
	if s.Tolerance.Pixels < 0 || badShade {
		return invalid("in a tolerance, pixels is 0 or more, and shade is from 0 to 254")
	}
	_, err := s.picturing().Validate()
	return err
}

// Run takes the picture and compares it.
func (s *ScreenshotStep) Run(ctx context.Context, r *run) (StepResult, error) {
	return r.screenshot(ctx, s)
}

func (s *ScreenshotStep) picturing() shot.Request {
	return shot.Request{
		Target:   s.Target,
		Within:   s.Within,
		FullPage: s.FullPage,
		Mask:     s.Mask,
		Hide:     s.Hide,
		Format:   "png",
		Steady:   true,
	}
}
