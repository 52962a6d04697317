package drive

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"sightline/internal/base/scrub"
)

func TestAnExpectedTextIsExactOrItsBeginning(t *testing.T) {
	words := rapid.SliceOf(rapid.StringMatching(`[a-zé入]{1,150}`))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(words.Draw(t, "words"), " \n")
		whole := scrub.Flatten(text)
		step := stateToExpect{Ref: 1}.expectation(text)
		if err := step.Validate(); err != nil {
			t.Fatal(err)
		}

		switch {
		case whole == "":
			if step.Text != nil {
				t.Fatalf("an element with no text is to have %q", *step.Text)
			}
		case step.Exact:
			if *step.Text != whole {
				t.Fatalf("%q is to be exactly %q", whole, *step.Text)
			}
		case len(whole) <= maxExpectedText:
			t.Fatalf("the short text %q is not expected exactly", whole)
		case !strings.HasPrefix(whole, *step.Text) || !utf8.ValidString(*step.Text):
			t.Fatalf("%q is not the beginning of %q", *step.Text, whole)
		}
	})
}
