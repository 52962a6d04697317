package accepted

import (
	"slices"
	"testing"
)

const commented = `// Agreed with design.
{
  // Until the new theme.
  "/pricing": [ // the old page
    "clipped: text is cut off by ul > a", // on purpose
    /* The brand's
    colour. */
    "contrast: #aaaaaa on #ffffff" // last
  ]
}
`

func TestCommentsStayWithTheirLines(t *testing.T) {
	file, err := parse("accepted.json", commented)
	if err != nil {
		t.Fatal(err)
	}
	if got := string(file.encode()); got != commented {
		t.Errorf("unchanged, it is written as\n%s", got)
	}

	file.Pages["/pricing"] = []string{"typo: new", "contrast: #aaaaaa on #ffffff"}
	file.Pages["/mended"] = nil
	const want = `// Agreed with design.
{
  // Until the new theme.
  "/pricing": [ // the old page
    /* The brand's
    colour. */
    "contrast: #aaaaaa on #ffffff", // last
    "typo: new"
  ]
}
`
	if got := string(file.encode()); got != want {
		t.Errorf("changed, it is written as\n%s", got)
	}
}

func TestAFileOfAnotherKindIsRefused(t *testing.T) {
	for _, text := range []string{`[1]`, `{"name": "shop"}`, `name: a check`} {
		if _, err := parse("accepted.json", text); err == nil {
			t.Errorf("%s was read", text)
		}
	}
}

func FuzzWhatIsWrittenReadsTheSame(f *testing.F) {
	f.Add(commented)
	f.Add("{\"/\" /* a */ : /* b\n c */ [\"x\" // d\n, /* e */ \"y\",],} // f")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := parse("accepted.json", text)
		if err != nil {
			return
		}
		again, err := parse("accepted.json", string(file.encode()))
		if err != nil {
			t.Fatalf("%v in\n%s", err, file.encode())
		}
		for page := range file.Pages {
			if !slices.Equal(file.keysOf(page), again.keysOf(page)) {
				t.Fatalf("%q has changed in\n%s", page, file.encode())
			}
		}
	})
}
