package scrub

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

// withMarks reads █ as the mark of what was redacted.
func withMarks(text string) string { return strings.ReplaceAll(text, "█", Redacted) }

func TestAnAddressInATextLosesOnlyItsCredentials(t *testing.T) {
	for text, want := range map[string]string{
		"GET /api?access_token=abc&page=2 (401)":           "GET /api?access_token=█&page=2 (401)",
		"at http://a.test/#id_token=abc, which failed":     "at http://a.test/#id_token=█, which failed",
		`{"u":"/a?b=1\u0026api_key=k1"}`:                   `{"u":"/a?b=1\u0026api_key=█"}`,
		"/in?next=%2Fa%3Ftoken%3Dabc&to=/b?sig=1":          "/in?next=█&to=/b?sig=█",
		"/cb?code=4Xk29fJq81Lm&state=open":                 "/cb?code=█&state=open",
		"/a?user%5Bpassword%5D=abc…":                       "/a?user%5Bpassword%5D=█",
		"wss://ada:pa55@a.test/x":                          "wss://ada:█@a.test/x",
		"/a?author=ada&code=404&key=price&token_type=mac":  "",
		"/a?token=${TOKEN}&secret=__SAVED__&jwt=*&sig=":    "",
		"http://localhost:3000/@vite/client and a=b&c = d": "",
	} {
		if want == "" {
			want = text
		}
		if got := Credentials(text); got != withMarks(want) {
			t.Errorf("%s became %s", text, got)
		}
	}
}

func TestARequestKeepsThePlainValuesThatAReplayNeeds(t *testing.T) {
	const address = "http://a.test/issues?state=open&author=ada&code=a1&token=abc"
	if got := Request(address); got != withMarks("http://a.test/issues?state=open&author=ada&code=█&token=█") {
		t.Fatal(got)
	}
}

func TestABodyLosesAllThatIsUnderTheNameOfACredential(t *testing.T) {
	for body, want := range map[string]string{
		`{"token": {"value": "a", "more": ["b", 2]}, "id": 7}`:     `{"token": {"value": "█", "more": ["█", "█"]}, "id": 7}`,
		`{"card":{"cvv":123,"name":"Ada"},"private_key":"a\"b"}`:   `{"card":{"cvv":"█","name":"Ada"},"private_key":"█"}`,
		`{"max_tokens":100,"token":null,"token_type":"mac","a":1}`: "",
		`42["in",{"refreshToken":"abc"}]`:                          `42["in",{"refreshToken":"█"}]`,
		`{"data":"{\"password\":\"abc\",\"a\":\"b\"}"}`:            `{"data":"{\"password\":\"█\",\"a\":\"b\"}"}`,
		`{"secret":"cut sho`:                                       `{"secret":"█`,
		`user%5Bpassword%5D=a.b&name=Ada&_csrf=x`:                  `user%5Bpassword%5D=█&name=Ada&_csrf=█`,
		"name=\"password\"\r\n\r\nabc\r\n--":                       "name=\"password\"\r\n\r\n█\r\n--",
	} {
		if want == "" {
			want = body
		}
		if got := Body(body); got != withMarks(want) {
			t.Errorf("%s became %s", body, got)
		}
	}
	if got := CredentialsOfBody(`{"a":"b","token":["c\/d"]}`); !slices.Equal(got, []string{"c/d"}) {
		t.Errorf("the credentials are %q", got)
	}
}

func FuzzBody(f *testing.F) {
	f.Add(`{"token":{"a":[1,-2e3,"b\\"]},"u":"/?pwd=1"}`)
	f.Add(`{"a":"{\"secret\":\"b\\\"c\"}"}`)
	f.Add(`{"a":"\"token\":","token":"`)
	f.Add(`token=&=`)
	f.Fuzz(func(t *testing.T, body string) {
		got := Body(body)
		if jsontext.Value(body).IsValid() && !jsontext.Value(got).IsValid(jsontext.AllowDuplicateNames(true)) {
			t.Fatalf("%s is no longer JSON: %s", body, got)
		}
	})
}
