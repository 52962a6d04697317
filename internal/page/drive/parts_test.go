package drive

import (
	"strings"
	"testing"
)

func partsOf(units string) []part {
	var parts []part
	for unit := range strings.FieldsSeq(units) {
		parts = append(parts, part{Unit: unit})
	}
	return parts
}

func TestATextIsSharedOutAmongParts(t *testing.T) {
	for _, c := range []struct{ units, text, want string }{
		{"month day year", "04112027", "04|11|2027"},
		{"month day year", "4/11/2027", "4|11|2027"},
		{"day month year", "2027-04-11", "11|04|2027"},
		{"month day year", "7", "7||"},
		{"hour minute meridiem", "13:45", "1|45|PM"},
		{"hour minute meridiem", "00:05", "12|05|AM"},
		{"hour minute meridiem", "1:45 pm", "1|45|pm"},
		{"hour minute meridiem", "3", "3||"},
		{"year", "-12.5", "-12.5"},
		{"hour minute", "2027-04-11", "refused"},
		{"month day year", "1/2/3/4", "refused"},
		{"month day year", "//", "refused"},
	} {
		pieces, fits := shareOut(partsOf(c.units), c.text)
		got := strings.Join(pieces, "|")
		if !fits {
			got = "refused"
		}
		if got != c.want {
			t.Errorf("%q in %s gave %s, want %s", c.text, c.units, got, c.want)
		}
	}
}

func FuzzShareOut(f *testing.F) {
	f.Add("2027-04-11T13:45")
	f.Add("4/11/27 1 é")
	f.Fuzz(func(t *testing.T, text string) {
		parts := partsOf("month day year hour minute meridiem")
		pieces, fits := shareOut(parts, text)
		if fits && len(pieces) != len(parts) {
			t.Fatalf("%d pieces", len(pieces))
		}
	})
}

func TestOnlyTextThatNoEditorReformatsIsTypedKeyByKey(t *testing.T) {
	for text, keyed := range map[string]string{
		"see /":              "see /",
		"Hello, @ada":        "Hello, @ada",
		"1. first, for @ada": "@ada",
		"a *b* c":            "",
		"- item":             "",
		"if (a) {":           "",
		"two\nlines /cmd":    "/cmd",
	} {
		inserted, keys := splitForEditor(text)
		if keys != keyed || inserted+keys != text {
			t.Errorf("%q is inserted as %q and typed as %q", text, inserted, keys)
		}
	}
}
