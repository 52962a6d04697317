package browser

import (
	"errors"
	"strconv"
	"testing"

	"github.com/chromedp/cdproto/network"
)

func TestTheNewestMockAnswersAndReplacesItsLike(t *testing.T) {
	old := []Mock{{Pattern: "/api/", Body: "replaced"}, {Pattern: "/api/städte", Body: "towns"}}
	mocks, err := mergeMocks(
		old[:1],
		[]Mock{{Pattern: "/api/", Body: "any"}, old[1], {Pattern: "/api/", Method: "PUT", Body: "put"}},
	)
	if err != nil || len(mocks) != 3 {
		t.Fatal(mocks, err)
	}

	preflight := map[string]any{"Access-Control-Request-Method": "PUT"}
	cases := map[string]*network.Request{
		"any":   {Method: "GET", URL: "http://a.test/api/users"},
		"towns": {Method: "GET", URL: "http://a.test/api/st%C3%A4dte"},
		"put":   {Method: "OPTIONS", URL: "http://a.test/api/users", Headers: preflight},
		"":      {Method: "GET", URL: "http://a.test/app.js"},
	}
	for want, request := range cases {
		if got, _ := newestMatch(mocks, request); got.Body != want {
			t.Errorf("%s %s gets %q", request.Method, request.URL, got.Body)
		}
	}
}

func TestThereIsALimitOnMocks(t *testing.T) {
	var many []Mock
	for i := range maxMocks + 1 {
		many = append(many, Mock{Pattern: strconv.Itoa(i)})
	}
	if _, err := mergeMocks(many[:1], many[1:]); !errors.Is(err, errTooManyMocks) {
		t.Fatal(err)
	}
}

func TestCredentialsWithNoOriginGoToTheFirstOpenedOneThatAsks(t *testing.T) {
	c := &Context{options: ContextOptions{Credentials: &Credentials{Username: "ada"}}}
	c.noteOpened("http://A.test:80/start?next=http://third.test")
	c.noteOpened("http://b.test/")

	asks := []struct {
		origin string
		gets   bool
	}{{"http://third.test", false}, {"http://a.test", true}, {"http://b.test", false}, {"http://a.test", true}}
	for _, ask := range asks {
		if got := c.credentialsFor(ask.origin) != nil; got != ask.gets {
			t.Errorf("%s gets them: %t", ask.origin, got)
		}
	}
}

func TestADownloadsNameIsAPlainFileName(t *testing.T) {
	for suggested, want := range map[string]string{"../a\\b:c.txt": "_a_b_c.txt", ".profile": "profile", "..": "download"} {
		if got := plainFileName(suggested); got != want {
			t.Errorf("%q becomes %q", suggested, got)
		}
	}
}

func TestANestedSelectorIsWrittenOut(t *testing.T) {
	cases := []struct{ outer, inner, want string }{
		{".card", "&", ".card"},
		{".card", "p", ".card p"},
		{"a, b", "&:hover", ":is(a, b):hover"},
		{".card", `.\[\&_svg\] &`, `.\[\&_svg\] .card`},
	}
	for _, c := range cases {
		if got := nestIn(c.outer, c.inner); got != c.want {
			t.Errorf("%s in %s is %s", c.inner, c.outer, got)
		}
	}
}
