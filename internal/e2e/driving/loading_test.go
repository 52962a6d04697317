package driving

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"sightline/internal/base/config"
	"sightline/internal/e2e/testkit"
)

func TestSettlingWaitsForWhatTheBatchStarted(t *testing.T) {
	p := open(t, "causes.html")
	p.Do("wait", fields{"target": "#out", "gone": true})
	for _, cause := range []string{"Timer", "Fetch", "Worker", "Socket"} {
		p.Act("click", `button "`+cause+`"`).Has(`+ text "`+strings.ToLower(cause)+` done"`).Is("loading", false)
	}
	p.Act("click", `button "Slow"`).Has("still loading").Is("loading", true)
	p.Act("click", `button "Dead"`).Has("no change").Is("loading", false)
	p.Act("click", `button "Break"`).Has("uncaught exception \"TypeError", "failed request GET", "(404)")
	p.Act("click", `button "Busy"`).Is("loading", true)
	p.Do("network", fields{"level": "error"}).Has("/missing").Lacks("causes.html")
}

func TestStreamsAndClocksAreNotLoading(t *testing.T) {
	p := open(t, "streams.html")
	p.Act("click", `button "Dead"`).Has("no change").Is("loading", false)
	p.Act("click", `button "Stream"`).Is("loading", false)
}

func TestMocks(t *testing.T) {
	p := open(t, "causes.html")
	p.Steps(step("mock", "", "url", "*/json", "status", 201, "body", fields{"a": 1}), step("click", `button "Data"`)).
		OK().
		Has(`{\"a\":1}`)
	p.Steps(step("mock", "", "url", "*/json", "abort", true), step("click", `button "Data"`)).OK().Has("fetch failed")
}

func TestEachNavigationEndsWithTheTrueState(t *testing.T) {
	p := open(t, "loading.html")
	if tree := p.First.Has("failed to load: stylesheet").
		Is("loading", true); strings.Count(
		p.Do("snapshot", nil).Text,
		"missing.png",
	) != 1 {
		t.Fatal(tree.Text)
	}
	p.Act("click", `link "Part"`).Has("navigated to", "loading.html#part")
	p.Act("click", `link "Nothing"`).Has("no change").Is("loading", false)
	p.Do("navigate", fields{"url": "/status/204"}).Has("stayed where it was", "loading.html#part")
	p.Steps(step("click", `link "Form"`), step("type", `textbox "Name"`, "text", "Ada")).OK().Has(`= "Ada"`)
	p.Do("navigate", fields{"history": "back"}).Has("loading.html#part").Is("status", 200)
	p.Do("navigate", fields{"history": "back"}).Lacks("#part")
	p.Try("navigate", fields{"history": "back"}).Fails("not_found")
	p.Act("click", `link "Broken"`).Has("status 500")
	p.Do("navigate", fields{"history": "reload"}).Is("status", 500).Has("status 500")
}

func TestWhatNeverAnswersEndsInTime(t *testing.T) {
	service := testkit.Start(t, func(s *config.Settings) { s.ActionTimeout = 5 * time.Second })
	p := service.Open(t, fields{"url": testkit.Site(t) + "/causes.html"})
	p.Act("click", `link "Hang"`).Has("has not answered yet").Is("loading", true)
	p.Try("navigate", fields{"url": "/slow?ms=60001"}).Fails("timeout").Has("did not answer")
	p.Do("snapshot", nil).Has("causes.html", `button "Timer"`)
	p.Eval("setTimeout(() => { for (;;); }, 200)")
	p.Try("wait", fields{"target": "#never"}).Fails("timeout")
	p.Do("navigate", fields{"url": "/form.html"}).Has("Join")
}

func TestFailedLoadsSayWhatToDo(t *testing.T) {
	p := open(t, "form.html")
	p.Try("navigate", fields{"url": testkit.FreeAddress(t)}).Fails("load_failed").Has("refused", "start the server")
	secure := httptest.NewTLSServer(http.FileServer(http.Dir(testkit.Path("testdata", "pages"))))
	defer secure.Close()
	p.Try("navigate", fields{"url": secure.URL}).Fails("load_failed").Has("ignore_https_errors")
	p.Do("navigate", fields{"url": testkit.Site(t) + "/form.html"}).Has("Join")
	testkit.Shared.Open(t, fields{"url": secure.URL + "/form.html", "ignore_https_errors": true}).First.Has("Join")
}
