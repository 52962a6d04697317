package weburl

import (
	"strings"
	"testing"
)

func TestAddressesAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[string]string{
		"localhost:5173": "http://localhost:5173", ":5173/a": "http://localhost:5173/a", " example.com ": "https://example.com", "[::1]:80": "http://[::1]:80",
		"HTTP://a.test/100%": "http://a.test/100%", "/login?x": "http://base.test/login?x", "app.test": "http://app.test",
		"settings.html?a":   "http://base.test/settings.html?a",
		"file:///etc/hosts": "", "javascript:alert(1)": "", "http://": "", "two words": "", "a.test:99999": "",
	} {
		if got, _ := Resolve(typed, "http://base.test/here"); got != want {
			t.Errorf("Resolve(%q) = %q, want %q", typed, got, want)
		}
	}
}

func FuzzAddress(f *testing.F) {
	f.Add("//a")
	f.Add("view-source:http://a")
	f.Fuzz(func(t *testing.T, typed string) {
		if got, err := Resolve(
			typed,
			"http://base.test/",
		); err == nil && got != "about:blank" && !strings.HasPrefix(got, "http://") &&
			!strings.HasPrefix(got, "https://") {
			t.Fatalf("%q became %q", typed, got)
		}
	})
}
