package picturing

import (
	"testing"

	"sightline/internal/e2e/testkit"
)

func TestCropsAndMasksLieOnTheirElementInAWideRightToLeftPage(t *testing.T) {
	blue := testkit.RGB{0, 0, 255}
	p := testkit.Shared.Open(t, testkit.Fields{"html": `<!doctype html><html dir=rtl><body style="margin: 0">
		<div id=card style="width: 200px; height: 100px; background: #00f"></div><div style="width: 1800px; height: 10px"></div>`})
	p.Do("screenshot", testkit.Fields{"target": "#card", "format": "png"}).Picture().Shows(100, 50, blue)
	for right, whole := range map[int]bool{1280: false, 1800: true} {
		p.Do("screenshot", testkit.Fields{"full_page": whole, "format": "png"}).Picture().Shows(right-100, 50, blue)
		masked := p.Do("screenshot", testkit.Fields{"full_page": whole, "format": "png", "mask": []string{"#card"}}).
			Picture()
		for _, x := range []int{right - 195, right - 5} {
			masked.Shows(x, 50, testkit.RGB{255, 0, 255})
		}
	}
}
