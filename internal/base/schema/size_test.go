package schema

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"sightline/internal/base/fault"
)

type sized struct {
	Steps []struct {
		File string `json:"file" bulk:"true"`
		Text string `json:"text"`
	} `json:"steps" limit:"3"`
	Extra any `json:"extra"`
}

func TestMeasure(t *testing.T) {
	for _, c := range []struct {
		name, data string
		plain      int
		refused    fault.Code
	}{
		{"a list at its limit", `{"steps":[{},{},{}]}`, 20, ""},
		{"a list past it", `{"steps":[{},{},{},{}]}`, 0, fault.Invalid},
		{"a bulk field", `{"steps":[{"file":"` + strings.Repeat("x", 100) + `"}]}`, 20, ""},
		{"the same name elsewhere", `{"extra":{"file":"xxxx"}}`, 25, ""},
		{"many small entries", `{"extra":[` + strings.Repeat("0,", 200_000) + `0]}`, 0, fault.TooLarge},
		{"broken JSON", `{"steps":[`, 10, ""},
	} {
		plain, err := Measure([]byte(c.data), reflect.TypeFor[sized]())
		if c.refused != "" && !fault.Is(err, c.refused) || c.refused == "" && (err != nil || plain != c.plain) {
			t.Errorf("%s: %d plain bytes, %v", c.name, plain, err)
		}
	}
}

func FuzzMeasure(f *testing.F) {
	f.Add([]byte(`{"steps":[{"file":"a","text":"b"}],"extra":[[1],{"a":null}]}`))
	f.Add([]byte(`{"steps":[{},{},{},{}],"steps":{`))
	f.Fuzz(func(t *testing.T, data []byte) {
		plain, err := Measure(data, reflect.TypeFor[sized]())
		if plain < 0 || plain > len(data) {
			t.Fatalf("%d of %d bytes are plain", plain, len(data))
		}
		var decoded sized
		if err == nil && json.Valid(data) && Decode(data, &decoded) == nil && len(decoded.Steps) > 3 {
			t.Fatalf("%d steps passed", len(decoded.Steps))
		}
	})
}
