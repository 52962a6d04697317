package main

import (
	"testing"

	"github.com/go-json-experiment/json"
)

func TestShortFormsBecomeJSON(t *testing.T) {
	for _, c := range []struct{ name, kind, text, want string }{
		{"point", "object", "40, 80.5", `{"x":40,"y":80.5}`},
		{"point", "object", "40,80,1", "refused"},
		{"point", "object", "nan,inf", "refused"},
		{"to", "", "text=Done", `"text=Done"`},
		{"text_range", "object", "1,2,3,4", `{"from":{"x":1,"y":2},"to":{"x":3,"y":4}}`},
		{"headers", "object", "X-At: 10:30", `{"X-At":"10:30"}`},
		{"cookies", "array", "a=b=c", `{"name":"a","value":"b=c"}`},
		{"cookies", "object", "a=b", `{"a":"b"}`},
		{"value", "", "{none}", `"{none}"`},
		{"amount", "number", "many", "refused"},
	} {
		value, err := parseValue(c.name, c.kind, c.text)
		got, _ := json.Marshal(value, json.Deterministic(true))
		if err != nil {
			got = []byte("refused")
		}
		if string(got) != c.want {
			t.Errorf("%s %q gave %s, want %s", c.name, c.text, got, c.want)
		}
	}
}
