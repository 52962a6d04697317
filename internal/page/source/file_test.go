package source

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestPathOf(t *testing.T) {
	for _, c := range []struct{ name, base, want string }{
		{"webpack://app/./src/a.js?1234", "http://x/main.js", "src/a.js"},
		{"webpack-internal:///(app-pages-browser)/./app/page.tsx", "", "app/page.tsx"},
		{"../src/a.ts", "http://x/assets/main.js.map", "/src/a.ts"},
		{"http://x/@fs/C:/work/a.vue?vue&type=style", "", "C:/work/a.vue"},
		{`C:\work\a.jsx`, "http://x/main.js", "C:/work/a.jsx"},
	} {
		if got := pathOf(c.name, c.base); got != c.want {
			t.Errorf("%s gave %s, want %s", c.name, got, c.want)
		}
	}
}

func TestASiteLeadsBackToItsPlace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		letters := rapid.StringOf(rapid.RuneFrom([]rune("a<é😀 \n")))
		before := letters.Draw(t, "before")
		q := &query{Resolver: &Resolver{}}
		f := q.fileOf("a.jsx", before+letters.Draw(t, "after"), true)

		back, ok := q.placeOf(f.placeAt(len(before)).site())
		if !ok || back.offset != len(before) {
			t.Fatalf("offset %d came back as %d", len(before), back.offset)
		}
	})
}

func TestALineIsFollowedThroughAnEditOnlyWhereThatIsCertain(t *testing.T) {
	before := strings.Fields("head twin one twin two tail")
	after := strings.Fields("head new two twin twin one tail")
	for line, want := range map[int]int{0: 0, 1: -1, 2: 5, 4: 2, 5: 6, 9: -1} {
		got, ok := followLine(before, after, line)
		if ok != (want >= 0) || ok && got != want {
			t.Errorf("line %d went to %d (%v), want %d", line, got, ok, want)
		}
	}
}

func TestAPositionSurvivesAddedAttributes(t *testing.T) {
	f := (&Resolver{}).fileOf("a.vue", "<p><b>x</b></p>", true)
	const served = `<p data-at="1"><b data-at="2">x</b></p>`
	at, ok := inRewritten(f, served, 0, strings.Index(served, "<b"))
	if !rewritten(served, f.text) || !ok || at.offset != 3 {
		t.Errorf("got offset %d, %v", at.offset, ok)
	}
}

func TestAClassIsFoundOnlyAsAWholeWord(t *testing.T) {
	const code = `class="hover:p-2 p-20 p-2"`
	if got := classIndex(code, "p-2"); got != strings.LastIndex(code, "p-2") {
		t.Errorf("found at %d", got)
	}
}
