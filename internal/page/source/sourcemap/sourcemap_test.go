package sourcemap

import "testing"

func TestFindInIndexMap(t *testing.T) {
	m, err := Parse(
		[]byte(
			`{"version":3,"sections":[{"offset":{"line":2,"column":4},"map":{"sources":["a.js"],"mappings":"AAAA,EAEG;;"}}]}`,
		),
	)
	if err != nil {
		t.Fatal(err)
	}
	if got, ok := m.Find(2, 7); !ok || got.Source.Name != "a.js" || got.Line != 2 || got.Column != 3 {
		t.Errorf("got %+v", got)
	}
	for _, unmapped := range [][2]int{{0, 0}, {2, 3}, {3, 0}, {99, 0}} {
		if got, ok := m.Find(unmapped[0], unmapped[1]); ok {
			t.Errorf("%v gave %+v", unmapped, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"version":3,"sources":["a.js"],"sourcesContent":[null],"mappings":"AAAA,EAEG;AACA"}`, 1, 0)
	f.Add(`{"version":3,"sources":[],"mappings":"ADDD,gggggggggA,A;!"}`, 0, 5)
	f.Add(
		")]}'\n"+`{"version":3,"sections":[{"offset":{"line":-1,"column":9},"map":{"sources":["a"],"mappings":"AAAA"}}]}`,
		-1,
		9,
	)
	f.Fuzz(func(t *testing.T, data string, line, column int) {
		m, err := Parse([]byte(data))
		if err != nil {
			return
		}
		if got, ok := m.Find(line, column); ok && (got.Source == nil || got.Line < 0 || got.Column < 0) {
			t.Errorf("got %+v", got)
		}
	})
}
