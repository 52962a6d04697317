package scrub

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"
)

func knowing(values ...string) *Secrets {
	secrets := &Secrets{}
	secrets.Add(values...)
	return secrets
}

// password draws from letters that nothing else in these tests has, so that any of them in a result is a leak.
func password() *rapid.Generator[string] {
	return rapid.StringMatching(`[QXZ]7[QXZ&"\\/+%<éÜ]{8,20}[QXZ]`)
}

func TestASecretIsHiddenHoweverItIsWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := password().Draw(t, "secret")
		inJSON, err := json.Marshal(secret, jsontext.EscapeForHTML(true))
		if err != nil {
			t.Fatal(err)
		}
		secrets := knowing(secret)
		forms := []string{
			secret,
			Quote(secret),
			Quote(Quote(secret)),
			string(inJSON),
			url.QueryEscape(secret),
			strings.ToLower(secret),
		}
		for _, form := range forms {
			if got := secrets.Hide("a" + form + "b"); strings.Trim(got, `ab"\`) != Hidden {
				t.Fatalf("%s became %s", form, got)
			}
		}
	})
}

func TestASecretThatWasCutShortIsHidden(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := password().Draw(t, "secret")
		letters := []rune(secret)
		kept := rapid.IntRange(shortestSecret, len(letters)-1).Draw(t, "kept")
		secrets := knowing(secret)

		if got := secrets.Hide(Quote(Clip("is "+secret+" and more", len("is ")+kept+1))); got != `"is (hidden)…"` {
			t.Fatalf("cut at its end, it became %s", got)
		}
		if got := secrets.Hide("is…" + string(letters[len(letters)-kept:]) + "."); got != "is…(hidden)." {
			t.Fatalf("cut at its start, it became %s", got)
		}
	})
}

func TestTheAutomatonFindsWhatAPlainSearchFinds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.StringMatching(`[12]{8,10}`), 1, 5).Draw(t, "values")
		text := rapid.StringMatching(`[12]{0,30}`).Draw(t, "before") + values[0] +
			rapid.StringMatching(`[12]{0,30}`).Draw(t, "after")
		var want []span
		for at := range len(text) {
			for _, value := range values {
				if strings.HasPrefix(text[at:], value) {
					want = append(want, span{at, at + len(value)})
				}
			}
		}
		if got := merged(knowing(values...).find(text, true)); !slices.Equal(got, merged(want)) {
			t.Fatalf("found %v, want %v", got, merged(want))
		}
	})
}

func TestAPasswordThatIsAWordSpoilsNothingOfOurOwn(t *testing.T) {
	scrubber := NewScrubber(knowing("pass", "admin", "button", "hidden"))
	const reply = `{"verdict":"pass","file":"src/admin/List.jsx","image_url":"/v1/admin/1","admin":"Hi admin",` +
		`"text":"button \"Save\" at src/admin/List.jsx:3 = (hidden), passed","picture_base64":"a+pass/b"}`
	got, err := scrubber.JSON([]byte(reply), Whole{})
	if want := strings.Replace(reply, "Hi admin", "Hi (hidden)", 1); err != nil || string(got) != want {
		t.Fatalf("got %s, %v", got, err)
	}
}

func TestAWordThatThePageShowedFirstIsNotGivenAway(t *testing.T) {
	secrets := &Secrets{}
	secrets.Saw(slices.Values([]string{"The garden shop"}))
	secrets.Add("garden")
	const text = `heading "The garden shop", text "Got garden"`
	if got := secrets.Hide(text); got != `heading "The garden shop", text "Got (hidden)"` {
		t.Fatal(got)
	}
	secrets.Declare("garden")
	if got := secrets.Hide(text); strings.Contains(got, "garden") {
		t.Fatal(got)
	}
}

func TestRenewedTokensDoNotPushAPasswordOut(t *testing.T) {
	secrets := knowing("open sesame")
	for n := range 2 * maxRemembered {
		secrets.Overhear(fmt.Sprintf("token-%08d", n))
	}
	if got := secrets.Hide("open sesame token-00000511"); got != "(hidden) (hidden)" {
		t.Fatal(got)
	}
}

func TestWhatMustStayWholeDoes(t *testing.T) {
	scrubber := NewScrubber(knowing("s3cret-1"))
	whole := Whole{Values: []string{"/results/1/value"}, Texts: []string{"evaluate = s3cret-1"}}
	got, err := scrubber.JSON(
		[]byte(`{"results":[{"value":"s3cret-1"},{"value":{"a":["s3cret-1"]}}],"s3cret-1":1.50}`),
		whole,
	)
	if want := `{"results":[{"value":"(hidden)"},{"value":{"a":["s3cret-1"]}}],"(hidden)":1.50}`; err != nil ||
		string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
	if got := scrubber.TextAround(
		"s3cret-1\nevaluate = s3cret-1\ns3cret-1",
		whole,
	); got != "(hidden)\nevaluate = s3cret-1\n(hidden)" {
		t.Errorf("got %q", got)
	}
}

func FuzzScrubbedJSON(f *testing.F) {
	f.Add(`{"a":["x s3cret-1…",{"b_base64":"s3cret-1"}],"u":"/?token=1&a=%3Fpwd%3D2"}`, "s3cret-1")
	f.Add(`"é…é"`, "éé…éé")
	f.Fuzz(func(t *testing.T, text, secret string) {
		scrubber := NewScrubber(knowing(secret))
		got, err := scrubber.JSON([]byte(text), Whole{})
		isValid := jsontext.Value(got).IsValid(jsontext.AllowDuplicateNames(true))
		if jsontext.Value(text).IsValid() && (err != nil || !isValid) {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

// BenchmarkScrubbing gives the speed on texts that are made to be slow. It must not fall as they grow.
func BenchmarkScrubbing(b *testing.B) {
	scrubber := NewScrubber(knowing(strings.Repeat("a1", 2000)+"!", "open sesame"))
	for _, unit := range []string{`link "Orders" `, "a1", "a1a1…", "?a=", "://", `"token":[`, `"token":`} {
		for _, size := range []int{64 << 10, 1 << 20} {
			text := strings.Repeat(unit, size/len(unit))
			b.Run(fmt.Sprintf("%s/%dkB", url.QueryEscape(unit), size>>10), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					scrubber.Text(Body(text))
				}
			})
		}
	}
}
