package check

import (
	"net/http"
	"testing"
	"unicode/utf8"
)

func FuzzPartOf(f *testing.F) {
	f.Add(`{"a": [{"b": "c"}, 1e400, null]}`, "$.a[0].b")
	f.Add(`[1]`, "-1")
	f.Add(``, "cookie: a")
	f.Fuzz(func(t *testing.T, body, path string) {
		if part := partOf(
			&http.Response{Request: &http.Request{}},
			[]byte(body),
			path,
		); !utf8.ValidString(part) ||
			len(part) > len(body) {
			t.Fatalf("%q is no part of the answer", part)
		}
	})
}
