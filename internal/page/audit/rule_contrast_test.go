package audit

import (
	"math"
	"testing"
)

// The figures follow from WCAG 2's definition of the contrast ratio.
func TestContrastRatio(t *testing.T) {
	white := colour{255, 255, 255, 1}
	for front, want := range map[colour]float64{
		{0, 0, 0, 1}: 21, white: 1, {0x76, 0x76, 0x76, 1}: 4.54, {0x77, 0x77, 0x77, 1}: 4.48, {255, 0, 0, 1}: 4, {0, 0, 0, 0}: 1,
	} {
		if got := ratio(front, white); math.Abs(got-want) > 0.005 {
			t.Errorf("%s on white has %.3f, not %g", front, got, want)
		}
	}
}
