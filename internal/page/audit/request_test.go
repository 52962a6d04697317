package audit

import (
	"reflect"
	"testing"
)

func TestWidthsReadEveryForm(t *testing.T) {
	list, sweep := Widths{List: []int{375, 768}}, Widths{Sweep: &Range{320, 1400}}
	for data, want := range map[string]Widths{
		`[375, 768]`: list, `"375,768"`: list, `375`: {List: []int{375}}, `"320..1400"`: sweep, `{"from": 320, "to": 1400}`: sweep,
	} {
		var got Widths
		if err := got.UnmarshalJSON([]byte(data)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s is %+v: %v", data, got, err)
		}
	}
	for _, data := range []string{`[239]`, `[3841]`, `"1400..320"`, `"wide"`, `{"from": 320, "until": 900}`} {
		if new(Widths).UnmarshalJSON([]byte(data)) == nil {
			t.Errorf("%s was accepted", data)
		}
	}
}
