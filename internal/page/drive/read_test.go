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
		for end, total := 0, 1; end < total; {
			var content string
			content, end, total = excerpt(text, end)
			joined += content
		}
		if joined != text {
			t.Fatal("text was lost or repeated")
		}
	})
}
