package compare

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func list(texts []string) *side {
	r := &Rendering{Nodes: []node{{Parent: -1, Tag: "ul"}}, Styles: []string{""}}
	for _, text := range texts {
		r.Nodes = append(r.Nodes, node{Tag: "li", Text: text})
	}
	return newSide(r)
}

func TestRowsThatStayArePairedWithThemselves(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := rapid.SliceOfDistinct(rapid.StringMatching(`[a-z]{3}`), rapid.ID).Draw(t, "rows")
		some := func(label string) []string {
			return slices.DeleteFunc(slices.Clone(rows), func(string) bool { return rapid.Bool().Draw(t, label) })
		}
		was, is := some("gone before"), some("gone after")
		before, after := list(was), list(is)
		pair(before, after)
		for i, row := range is {
			if at := slices.Index(was, row); at >= 0 && after.twin[i+1] != at+1 {
				t.Fatalf("%s is paired with row %d, not %d", row, after.twin[i+1], at+1)
			}
		}
	})
}

func FuzzDecode(f *testing.F) {
	f.Add(list([]string{"a", "b"}).Encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		if r := Decode(data); r != nil {
			before, after := newSide(r), newSide(r)
			if pair(before, after); slices.Contains(after.twin, -1) {
				t.Fatal("a rendering does not pair with itself")
			}
		}
	})
}
