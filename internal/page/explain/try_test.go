package explain

import (
	"slices"
	"testing"

	"github.com/go-json-experiment/json"
)

func FuzzCSS(f *testing.F) {
	f.Add(`padding: 8px; content: "a;b"; background: url(data:a;b) !important;`)
	f.Fuzz(func(t *testing.T, text string) {
		var first, second CSS
		if encoded, err := json.Marshal(text); err != nil || json.Unmarshal(encoded, &first) != nil {
			return
		}
		if len(first) > maxDeclarations ||
			slices.ContainsFunc(first, func(d [2]string) bool { return d[0] == "" || d[1] == "" }) {
			t.Fatal(first)
		}
		if encoded, _ := json.Marshal(first); json.Unmarshal(encoded, &second) == nil && len(second) != len(first) {
			t.Fatal(first, second)
		}
	})
}
