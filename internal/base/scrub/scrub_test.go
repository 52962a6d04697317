package scrub

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestURL(t *testing.T) {
	for raw, want := range map[string]string{
		"https://u:p@a.test/x/y?q=1#f":                  "https://a.test/x/y",
		"/reset/0123456789abcdef0123/done":              "/reset/[redacted]/done",
		"//a.test/aB3dE5fG7hI9jK1lM3nO.png":             "//a.test/[redacted].png",
		"/blog/a-long-title-with-only-plain-words-2026": "/blog/a-long-title-with-only-plain-words-2026",
		"data:text/plain,secret":                        "data:…",
	} {
		if got := URL(raw); got != want {
			t.Errorf("URL(%q) = %q, want %q", raw, got, want)
		}
	}
}

func TestSecretShapedTokensNeverSurvive(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		token := rapid.OneOf(rapid.StringMatching(`[0-9a-f]{20,64}`), rapid.StringMatching(`[a-z][A-Z][0-9][A-Za-z0-9_-]{17,40}`)).
			Draw(t, "token")
		word := rapid.StringMatching(`[g-z]{1,8}`).Draw(t, "word")
		for _, scrubbed := range []string{URL("https://a.test/" + word + "/" + token), Untrusted(word+" "+token+".", 500), Tokens(word + " http://a.test/" + token)} {
			if strings.Contains(scrubbed, token) || !strings.Contains(scrubbed, word) {
				t.Fatalf("got %q", scrubbed)
			}
		}
	})
}

func TestAnAddressLosesCredentialsQueryAndFragment(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		private := rapid.StringMatching(`[a-z0-9@:%.]{1,12}`).Draw(t, "private")
		path := rapid.StringMatching(`(/[a-z]{1,8}){0,3}`).Draw(t, "path")
		if got := URL(
			"https://" + private + "@a.test" + path + "?" + private + "#" + private,
		); got != "https://a.test"+path {
			t.Fatalf("got %q", got)
		}
	})
}

func TestSecretsAreHiddenInEachForm(t *testing.T) {
	var secrets Secrets
	secrets.Add(`p "w"&1!x`, "pass", "abc")
	if got := secrets.Hide(
		`p "w"&1!x p+%22w%22%261%21x p%20%22w%22%261!x p \"w\"&1!x pass password abc`,
	); got != "(hidden) (hidden) (hidden) (hidden) (hidden) password abc" {
		t.Fatal(got)
	}
}

func FuzzText(f *testing.F) {
	f.Add("a\n\"b\"\u2028\xff😀 http://u@h/?q", 3)
	f.Fuzz(func(t *testing.T, text string, limit int) {
		limit = 1 + int(uint(limit)%50)
		if line := Untrusted(
			text,
			limit,
		); !utf8.ValidString(line) || utf8.RuneCountInString(line) > limit ||
			strings.ContainsAny(line, "\n\r\u2028") {
			t.Fatalf("Untrusted gave %q", line)
		}
		var back string
		if err := json.Unmarshal([]byte(Quote(text)), &back); err != nil || back != string([]rune(text)) {
			t.Fatalf("Quote gave %s", Quote(text))
		}
	})
}
