package css

import (
	"slices"
	"testing"

	"github.com/go-json-experiment/json"
)

func FuzzDeclarations(f *testing.F) {
	f.Add(`padding: 8px; content: "a;b"; background: url(data:a;b) !important;`)
	f.Fuzz(func(t *testing.T, text string) {
		var first, second Declarations
		if encoded, err := json.Marshal(text); err != nil || json.Unmarshal(encoded, &first) != nil {
			return
		}
		if len(first) > maxDeclarations ||
			slices.ContainsFunc(first, func(d Declaration) bool { return d.Property == "" || d.Value == "" }) {
			t.Fatal(first)
		}
		if encoded, _ := json.Marshal(first); json.Unmarshal(encoded, &second) == nil && len(second) != len(first) {
			t.Fatal(first, second)
		}
	})
}

func TestDeclarationsAreReadFromTextAndObjects(t *testing.T) {
	for given, want := range map[string]string{
		`"{ gap: 4px; color:red !important; }"`:             "gap: 4px; color: red",
		`"content: \"a;\\\"b\"; background: url(data:a;b)"`: `content: "a;\"b"; background: url(data:a;b)`,
		`{"opacity": 0.5, "color": "red"}`:                  "color: red; opacity: 0.5",
	} {
		var got Declarations
		if err := json.Unmarshal([]byte(given), &got); err != nil || got.String() != want {
			t.Errorf("%s gave %q, %v", given, got, err)
		}
	}

	for _, given := range []string{`"a { color: red }"`, `"color"`, `"color:"`, `7`, `["gap: 1px"]`} {
		if err := json.Unmarshal([]byte(given), new(Declarations)); err == nil {
			t.Errorf("%s was accepted", given)
		}
	}
}
