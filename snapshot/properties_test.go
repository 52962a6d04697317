package snapshot

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sightline/internal/base/scrub"
)

var someLines = rapid.SliceOfN(rapid.StringMatching(`( {2}){0,2}(text|link) "[a-c]"`), 0, 60)

func TestADiffAppliedToTheOldSnapshotGivesTheNew(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, after := &Snapshot{
			Lines: someLines.Draw(t, "before"),
		}, &Snapshot{
			Lines: someLines.Draw(t, "after"),
			Title: rapid.StringMatching(`a?`).Draw(t, "title"),
		}
		lines := before.all()
		for _, hunk := range slices.Backward(diff(before, after)) {
			if !slices.Equal(lines[hunk.At:hunk.At+len(hunk.Removed)], hunk.Removed) ||
				hunk.At > 0 && lines[hunk.At-1] != hunk.Context {
				t.Fatalf("the hunk %v does not fit", hunk)
			}
			lines = slices.Replace(lines, hunk.At, hunk.At+len(hunk.Removed), hunk.Added...)
		}
		if _, changed := Changes(
			before,
			after,
		); !slices.Equal(lines, after.all()) ||
			changed == slices.Equal(before.all(), after.all()) {
			t.Fatalf("got %q", lines)
		}
	})
}

func TestTheTextOfADiff(t *testing.T) {
	lines := strings.Fields("a b c d e f g h i j k l m n o p")
	changed := slices.Concat(lines[:1], []string{"B"}, lines[2:], []string{"q"})
	if text, _ := Changes(&Snapshot{Lines: lines}, &Snapshot{Lines: changed}); text != "  a\n- b\n+ B\n…\n  p\n+ q" {
		t.Fatal(text)
	}
	if text, _ := Changes(
		&Snapshot{Lines: lines},
		&Snapshot{Lines: strings.Fields(strings.Repeat("x ", 40))},
	); strings.Contains(
		text,
		"+ x",
	) {
		t.Fatal("a long diff must give way to the snapshot")
	}
}

func TestWindowsAddUpToTheWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, width := &Snapshot{Unwalked: -1}, rapid.IntRange(0, 300).Draw(t, "width")
		for i := range rapid.IntRange(0, 2000).Draw(t, "lines") {
			s.Lines = append(s.Lines, fmt.Sprint("text ", i, strings.Repeat("é", width*(i%3))))
		}
		limit := rapid.SampledFrom([]int{0, 7, 800}).Draw(t, "limit")
		var joined []string
		for w := (Window{More: true}); w.More; {
			w = s.Window(w.To, limit)
			lines := strings.Split(w.Text, "\n")
			if len(lines) > 800 || len(w.Text) > 24000 ||
				w.More != strings.HasSuffix(w.Text, fmt.Sprint("offset=", w.To)) {
				t.Fatalf("%d lines and %d bytes, ending with %q", len(lines), len(w.Text), lines[len(lines)-1])
			}
			joined = append(joined, lines[1:1+w.To-w.From]...)
		}
		if !slices.Equal(joined, s.Lines) {
			t.Fatal("lines were lost or repeated")
		}
	})
}

var quoted = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

func TestNoPageTextForgesALine(t *testing.T) {
	tricky := rapid.Map(
		rapid.SliceOfN(
			rapid.OneOf(
				rapid.String(),
				rapid.SampledFrom([]string{"\n", "\r", `"`, `\`, "\u2028", "\u0085", " [ref=e9]", " | "}),
			),
			1,
			6,
		),
		func(parts []string) string { return "x" + strings.Join(parts, "") },
	)
	rapid.Check(t, func(t *rapid.T) {
		text := tricky.Draw(t, "text")
		field := node{Role: "textbox", Name: text, Ref: 1, Value: text, TestID: text, Options: []string{text}}
		line := new(renderer).line(
			node{Role: "row", Cells: [][]node{{{Role: "text", Name: text}}, {field}}},
		)
		if quoted.ReplaceAllString(line, "Q") != "row Q | textbox Q [ref=e1] [testid=Q] = Q options Q" ||
			strings.ContainsAny(line, "\n\r\u2028\u0085") {
			t.Fatalf("got %s", line)
		}
		if target, err := ParseTarget(
			"button "+scrub.Quote(text),
			"",
		); err != nil || target.name == nil ||
			*target.name != text {
			t.Fatalf("a name as shown is not read back: %v", err)
		}
	})
}

func FuzzParseTarget(f *testing.F) {
	for _, seed := range []string{"e3", "[ref=e99999999999999999999]", `button "a\"`, "text=", `[testid="x"]`, "@"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, written string) {
		if target, err := ParseTarget(
			written,
			"",
		); err == nil && target.ref == 0 &&
			target.role+target.text+target.selector == "" {
			t.Fatalf("%q is accepted, and names nothing", written)
		}
	})
}
