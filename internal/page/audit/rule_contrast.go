package audit

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"sightline/browser"
)

func init() { addRule(60, lowContrast) }

// colour is red, green and blue from 0 to 255, and alpha from 0 to 1.
type colour [4]float64

// ink is a piece of text with its colours. Where the background is not plain, it has Lines to look at instead of Behind.
type ink struct {
	subject
	Front  colour        `json:"front"`
	Behind *colour       `json:"behind"`
	Large  bool          `json:"large"`
	Lines  []browser.Box `json:"lines"`
}

func opaque(c [3]uint8) colour { return colour{float64(c[0]), float64(c[1]), float64(c[2]), 1} }

func (c colour) over(under colour) colour {
	for i := range 3 {
		under[i] = c[i]*c[3] + under[i]*(1-c[3])
	}
	return under
}

// luminance is WCAG 2's relative luminance.
func (c colour) luminance() (sum float64) {
	for i, weight := range []float64{0.2126, 0.7152, 0.0722} {
		if channel := c[i] / 255; channel <= 0.04045 {
			sum += weight * channel / 12.92
		} else {
			sum += weight * math.Pow((channel+0.055)/1.055, 2.4)
		}
	}
	return sum
}

func (c colour) String() string {
	return fmt.Sprintf("#%02x%02x%02x", int(math.Round(c[0])), int(math.Round(c[1])), int(math.Round(c[2])))
}

func ratio(front, behind colour) float64 {
	a, b := front.over(behind).luminance()+0.05, behind.luminance()+0.05
	return max(a, b) / min(a, b)
}

func lowContrast(ctx context.Context, r *run, s *scene, px *pixels) (issues []Issue) {
	for _, text := range s.Inks {
		if !r.wants("contrast") || text.ignores("contrast") {
			continue
		}
		needed := 4.5
		if text.Large {
			needed = 3.0
		}
		if text.Behind != nil {
			if measured := ratio(text.Front, *text.Behind); measured < needed {
				issue := text.issue(
					"contrast",
					"error",
					fmt.Sprintf(
						"%s on %s has a contrast of %.2f, and needs %g, as in {it}",
						text.Front,
						*text.Behind,
						math.Floor(measured*100)/100,
						needed,
					),
				)
				issue.cause = fmt.Sprint("contrast", text.Front, *text.Behind)
				issues = append(issues, issue)
			}
		} else if behind, ok := typicalBehind(ctx, px, text); ok && ratio(text.Front, behind) < needed {
			message := paintedMessage(text.Front, behind, needed)
			issue := text.issue("contrast", "error", message)
			issue.Source, issue.cause = "cv", fmt.Sprint(message, int(behind.luminance()*4))
			issues = append(issues, issue)
		}
	}
	return issues
}

// paintedMessage leaves out the figure, which varies with the pixels.
// Faded and barely visible text have messages of their own, so that accepting a milder issue does not accept them.
func paintedMessage(front, behind colour, needed float64) string {
	text := front.String() + " text"
	if opacity := math.Round(front[3] * 100); opacity < 100 {
		text += fmt.Sprintf(" at %g%% opacity", opacity)
	}
	if ratio(front, behind) < 1.5 {
		return text + " can hardly be seen against what is painted behind it, as in {it}"
	}
	return fmt.Sprintf(
		"%s has less than the contrast of %g that it needs against what is painted behind it, as in {it}",
		text,
		needed,
	)
}

// typicalBehind is the background under the letters whose contrast is the median, so that a stray speck decides nothing.
func typicalBehind(ctx context.Context, px *pixels, text ink) (colour, bool) {
	var inked, bare [][3]uint8
	for _, line := range text.Lines {
		px.behind(ctx, line, func(under [3]uint8, isInked bool) {
			if isInked {
				inked = append(inked, under)
			} else {
				bare = append(bare, under)
			}
		})
	}
	// Text that leaves no trace is either covered, which is another rule's matter, or the colour of its background.
	if len(inked)*50 <= len(inked)+len(bare) {
		// A few dots of a pattern may stand out, and do not make the text readable.
		return text.Front, len(bare) > 0 && ratio(text.Front, text.behindAt(bare, 0.9)) <= 1.05 && !text.covered(px)
	}
	return text.behindAt(inked, 0.5), true
}

// behindAt sorts a sample of the pixels by their contrast with the text, and gives the one at that share of the way up.
func (text ink) behindAt(pixels [][3]uint8, share float64) colour {
	var some []colour
	for i := 0; i < len(pixels); i += 1 + len(pixels)/200 {
		some = append(some, opaque(pixels[i]))
	}
	slices.SortFunc(some, func(a, b colour) int { return cmp.Compare(ratio(text.Front, a), ratio(text.Front, b)) })
	return some[int(float64(len(some))*share)]
}

func (text ink) covered(px *pixels) bool {
	return slices.ContainsFunc(
		px.scene.Defects,
		func(d defect) bool { return d.Finding.HidesText && d.Ref == text.Ref },
	)
}
