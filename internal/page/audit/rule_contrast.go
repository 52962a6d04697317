package audit

import (
	"cmp"
	"context"
	"fmt"
	"image/color"
	"math"
	"slices"

	"sightline/browser"
)

const (
	// WCAG 2's least contrast at level AA.
	neededContrast      = 4.5
	neededContrastLarge = 3.0
	// Below these, text can hardly be seen, and cannot be seen at all.
	hardlySeenContrast = 1.5
	unseenContrast     = 1.05

	// asInExample is the detail of an issue whose element is one of many.
	asInExample = ", as in {it}"
)

func init() { addRule(60, lowContrast) }

// ink is a piece of text with its colours. Where the background is not plain, it has Lines to look at instead of Behind.
type ink struct {
	subject
	spot
	Front  colour        `json:"front"`
	Behind *colour       `json:"behind,omitzero"`
	Large  bool          `json:"large"`
	Lines  []browser.Box `json:"lines"`
}

func (text ink) needed() float64 {
	if text.Large {
		return neededContrastLarge
	}
	return neededContrast
}

func (r *run) wantsContrastOf(text ink) bool { return r.wants("contrast") && !text.ignores("contrast") }

func lowContrast(ctx context.Context, r *run, found evidence) ([]Issue, error) {
	var issues []Issue
	for _, text := range found.Inks {
		if !r.wantsContrastOf(text) {
			continue
		}
		if text.Behind != nil {
			if issue, tooFaint := text.plainIssue(); tooFaint {
				issues = append(issues, issue)
			}
			continue
		}

		seen, err := found.pixels.sample(ctx, text.Lines...)
		if err != nil {
			return nil, err
		}
		behind, known := text.typicalBehind(seen, found.mayCover(text))
		if known && contrast(text.Front, behind) < text.needed() {
			issues = append(issues, text.paintedIssue(behind))
		}
	}
	return issues, nil
}

// plainIssue judges a text on a plain background.
func (text ink) plainIssue() (issue Issue, tooFaint bool) {
	measured := contrast(text.Front, *text.Behind)
	if measured >= text.needed() {
		return Issue{}, false
	}
	// Rounded up, 4.499 would seem to be enough.
	shown := math.Floor(measured*100) / 100
	colours := fmt.Sprintf("%s on %s", text.Front, *text.Behind)
	message := fmt.Sprintf("%s has a contrast of %.2f, and needs %g", colours, shown, text.needed())

	issue = text.issue("contrast", "error", message)
	issue.detail = asInExample
	issue.group = "contrast " + colours
	return issue, true
}

// paintedIssue leaves out the figure, which varies with the pixels.
// Faded and barely visible text have messages of their own, so that accepting a milder issue does not accept them.
func (text ink) paintedIssue(behind colour) Issue {
	message := text.Front.String() + " text"
	if opacity := math.Round(text.Front.Alpha * 100); opacity < 100 {
		message += fmt.Sprintf(" at %g%% opacity", opacity)
	}
	if contrast(text.Front, behind) < hardlySeenContrast {
		message += " can hardly be seen"
	} else {
		message += fmt.Sprintf(" has less than the contrast of %g that it needs", text.needed())
	}
	message += " against what is painted behind it"

	issue := text.issue("contrast", "error", message)
	issue.detail = asInExample
	issue.Source = "cv"
	// Backgrounds of quite another brightness are another mistake.
	issue.group = fmt.Sprint(message, int(behind.luminance()*4))
	return issue
}

// typicalBehind is the background under the letters whose contrast is the median, so that a stray speck decides nothing.
func (text ink) typicalBehind(seen sampled, mayBeCovered bool) (behind colour, known bool) {
	leavesTrace := len(seen.inked)*50 > seen.size()
	if leavesTrace {
		return text.behindAt(seen.inked, 0.5), true
	}

	// Text that leaves no trace is either covered, which is another rule's matter, or the colour of its background.
	if len(seen.bare) == 0 || mayBeCovered {
		return colour{}, false
	}
	// A few dots of a pattern may stand out, and do not make the text readable.
	return text.Front, contrast(text.Front, text.behindAt(seen.bare, 0.9)) <= unseenContrast
}

// behindAt sorts some of the pixels by their contrast with the text, and gives the one at that share of the way up.
func (text ink) behindAt(pixels []color.RGBA, share float64) colour {
	const enough = 200
	var some []colour
	for i := 0; i < len(pixels); i += 1 + len(pixels)/enough {
		some = append(some, opaque(pixels[i]))
	}
	slices.SortFunc(some, func(a, b colour) int {
		return cmp.Compare(contrast(text.Front, a), contrast(text.Front, b))
	})
	return some[int(float64(len(some))*share)]
}

// mayCover reports a text that a rule of geometry takes for covered.
func (s *scene) mayCover(text ink) bool {
	return slices.ContainsFunc(s.Defects, func(d defect) bool { return d.Finding.HidesText && d.Ref == text.Ref })
}
