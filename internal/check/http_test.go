package check

import (
	"net/url"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"pgregory.net/rapid"

	"sightline/internal/page/drive"
)

func filled(step HTTPStep, values map[string]string) HTTPStep {
	f := newFiller([]string{"A", "B"}, values)
	f.statedType = step.statedType()
	f.fillValue(reflect.ValueOf(&step), "")
	return step
}

func TestASavedValueIsReadBackWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.OneOf(rapid.String(), rapid.StringMatching(`([a&=+ %#"\\/?é]|__B__){1,8}`)).Draw(t, "value")
		values := map[string]string{"A": value, "B": "7"}

		step := filled(HTTPStep{URL: "/find?q=__A__&page=__B__", Body: "q=__A__&page=__B__"}, values)
		address, err := url.Parse(step.URL)
		if err != nil {
			t.Fatal(err)
		}
		for _, query := range []string{address.RawQuery, string(step.Body)} {
			if got, err := url.ParseQuery(query); err != nil || got.Get("q") != value || got.Get("page") != "7" {
				t.Fatalf("%q does not hold %q", query, value)
			}
		}
		if typeOfBody(string(step.Body)) != formType {
			t.Fatalf("%q is no longer a form", step.Body)
		}

		var got struct {
			Q    string `json:"q"`
			Page int    `json:"page"`
		}
		body := filled(HTTPStep{Body: `{"q": "__A__", "page": __B__}`}, values).Body
		if err := json.Unmarshal([]byte(body), &got); err != nil || got.Q != value || got.Page != 7 {
			t.Fatalf("%s does not hold %q: %v", body, value, err)
		}
	})
}

func TestASavedAddressOrBodyGoesInAsItIs(t *testing.T) {
	for _, c := range []struct{ address, value, want string }{
		{"__A__", "http://a.test/x?y=1&z=a%20b", "http://a.test/x?y=1&z=a%20b"},
		{"http://a.test__A__", "/next?page=2", "http://a.test/next?page=2"},
		{"/list?__A__", "page=2&size=5", "/list?page=2&size=5"},
		{"/tags/__A__/edit", "c# & go?", "/tags/c%23%20&%20go%3F/edit"},
	} {
		if got := filled(HTTPStep{URL: c.address}, map[string]string{"A": c.value}).URL; got != c.want {
			t.Errorf("%s became %s, want %s", c.address, got, c.want)
		}
	}
	for _, step := range []HTTPStep{{Body: "__A__"}, {Body: "x=__A__", ContentType: "text/plain"}} {
		want := drive.Body(strings.Replace(string(step.Body), "__A__", "a & b", 1))
		if got := filled(step, map[string]string{"A": "a & b"}).Body; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnAnswerIsReadInItsOwnEncoding(t *testing.T) {
	late := strings.Repeat(" ", 2000)
	for _, c := range []struct{ body, contentType, want string }{
		{"Gr\xfc\xdfe", "text/plain; charset=ISO-8859-1", "Grüße"},
		{"<meta charset=latin1>Gr\xfc\xdfe", "text/html", "<meta charset=latin1>Grüße"},
		{late + `"Grüße"`, "application/json", late + `"Grüße"`},
		{"\xef\xbb\xbf{}", "application/json", "{}"},
		{"\xff\xfe{\x00}\x00", "application/json", "{}"},
	} {
		if got, err := decodeBody([]byte(c.body), c.contentType); err != nil || got != c.want {
			t.Errorf("%.30q as %s gives %.30q, %v", c.body, c.contentType, got, err)
		}
	}
}

func TestAPathNamesAPartOfTheJSON(t *testing.T) {
	const body = `{"items": [{"id": 12345678901234567890, "@id": "a\"b", "tags": ["x"]}], "none": null, "text": "[1]"}`
	for path, want := range map[string]string{
		"items.0.id": "12345678901234567890", "$.items[0].@id": `a"b`, "items.0.tags": `["x"]`,
		"items.1.id": "", "items.#": "", "it*": "", "none": "", "text.0": "",
	} {
		if got := valueAt(body, path); got != want {
			t.Errorf("%s is %q, want %q", path, got, want)
		}
	}
}

func FuzzPartOfAnAnswer(f *testing.F) {
	f.Add(`{"a": [{"b": "c"}, 1e400, null]}`, "$.a[0].b")
	f.Add(`[1]`, "-1")
	f.Add(``, "cookie: a")
	f.Fuzz(func(t *testing.T, body, path string) {
		part := answer{text: body}.part(path)
		if !utf8.ValidString(part) || len(part) > len(body) {
			t.Fatalf("%q is no part of the answer", part)
		}
	})
}
