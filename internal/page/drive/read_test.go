package drive

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestExcerptsAddUpToTheWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Repeat(rapid.String().Draw(t, "piece"), rapid.IntRange(0, 3000).Draw(t, "times"))
		joined := ""
		for offset := 0; ; {
			window := excerpt(text, offset)
			joined += window.Content
			offset = window.NextOffset
			if offset == 0 {
				break
			}
		}
		if joined != text {
			t.Fatal("text was lost or repeated")
		}
	})
}
