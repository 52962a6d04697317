//go:build unix

package serving

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"sightline/internal/base/config"
	"sightline/internal/base/fault"
	"sightline/internal/e2e/testkit"
)

// hang returns once the page's script has got stuck.
func hang(t *testing.T, service *testkit.Service, p *testkit.Page, script string) {
	t.Helper()
	p.Eval(`setTimeout(() => {` + script + `}, 100); 0`)
	testkit.Eventually(
		t,
		"the page hung",
		func() bool { return fault.Is(callWithin(time.Second, service, "read", p.ID, nil), fault.Timeout) },
	)
}

func TestAHungPageCanBeLeft(t *testing.T) {
	t.Parallel()
	site := testkit.Site(t)
	other := testkit.Shared.Open(t, fields{"html": "<p>Other"})
	for name, script := range map[string]string{"once": `for (;;);`, "again and again": `setInterval(() => { for (;;); })`} {
		p := testkit.Shared.Open(t, fields{"url": site + "/status/200"})
		hang(t, testkit.Shared, p, script)
		other.Do("snapshot", nil).Has("Other")
		testkit.Shared.Do(t, "GET", "/v1/sessions", nil).Has(p.ID)
		if left := p.Try(
			"navigate",
			fields{"url": "/status/201"},
		); left.Status != http.StatusOK ||
			left.Get("status") != 201.0 {
			t.Errorf("a page that loops %s: %s", name, left.Text)
		}
	}
}

func TestAHungPageCanBeClosed(t *testing.T) {
	t.Parallel()
	service := testkit.Start(t, nil)
	p := service.Open(t, fields{"html": "<p>Stuck"})
	renderers := family(browserPID(t, service), "--type=renderer")
	hang(t, service, p, `for (;;);`)
	service.Do(t, "DELETE", "/v1/sessions/"+p.ID, nil).OK()
	testkit.Eventually(
		t,
		"its renderer ended",
		func() bool { return len(renderers) > 0 && !slices.ContainsFunc(renderers, alive) },
	)
}

func TestAnAbandonedAnimationIsClosedAndItsOwnerTold(t *testing.T) {
	t.Parallel()
	service := testkit.Start(t, func(s *config.Settings) { s.IdleTimeout = 2 * time.Second })
	p := service.Open(
		t,
		fields{
			"name": "mine",
			"html": `<p>Spin<script>(function spin(t) { document.body.style.rotate = t + "deg"; requestAnimationFrame(spin) })(0)</script>`,
		},
	)
	renderers := family(browserPID(t, service), "--type=renderer")
	testkit.Eventually(
		t,
		"its renderer ended",
		func() bool { return len(service.Sessions.List()) == 0 && !slices.ContainsFunc(renderers, alive) },
	)
	p.Try("snapshot", nil).Fails("not_found").Has("idle for 2s")
	service.Do(t, "POST", "/v1/sessions/mine/open", fields{"html": "<p>New"}).
		OK().
		Has("idle for 2s, so this is a new one")
}

func TestTwoAgentsShareNothing(t *testing.T) {
	t.Parallel()
	site := testkit.Site(t) + "/status/200"
	ada, bob := testkit.Shared.Open(t, fields{"url": site}), testkit.Shared.Open(t, fields{"url": site})
	ada.Eval(`document.cookie = "user=ada"; localStorage.user = "ada"`)
	ada.Do("tabs", fields{"open": "/status/201"})
	bob.Holds(`[document.cookie, localStorage.length, location.pathname]`, `["",0,"/status/200"]`)
	bob.Do("tabs", nil).Lacks("/status/201")
	ada.Holds(`[document.cookie, location.pathname]`, `["user=ada","/status/201"]`)
}

func table(rows int) string {
	return fmt.Sprintf(`<table id=t></table><script>
		t.innerHTML = Array.from({length: %d}, (_, i) => "<tr><td>" + i + "<td>Alder Ltd<td>$120<td>late<td><button>Delete</button>").join("")</script>`, rows)
}

func nested(depth int) string {
	return fmt.Sprintf(`<body><script>
		let at = document.body;
		for (let i = 0; i < %d; i++) at = at.appendChild(Object.assign(document.createElement("div"), {textContent: "Level " + i}));
		at.innerHTML = "<button>Deepest</button>"</script>`, depth)
}

func flood(lines int) string {
	return fmt.Sprintf(`for (let i = 1; i <= %d; i++) console.log("line", i)`, lines)
}

func bounded(t testing.TB, reply testkit.Reply) testkit.Reply {
	t.Helper()
	if lines := strings.Count(reply.Text, "\n"); len(reply.Text) > 24_500 || lines > 805 {
		t.Fatalf("the answer has %d bytes in %d lines", len(reply.Text), lines)
	}
	return reply
}

func TestLargePagesGetBoundedAnswers(t *testing.T) {
	t.Parallel()
	bounded(t, testkit.Shared.Open(t, fields{"html": table(2000)}).First).Has(`row "0"`, "offset=")
	deep := testkit.Shared.Open(t, fields{"html": nested(1000)})
	bounded(t, deep.First).Has(`"Level 0"`, "offset=")
	bounded(t, deep.Do("snapshot", fields{"target": `button "Deepest"`})).Has("Deepest")
	groups := strings.Replace(nested(1000), "textContent:", `role: "group", ariaLabel:`, 1) + "<h1>After</h1>"
	bounded(
		t,
		testkit.Shared.Open(t, fields{"html": groups}).Do("snapshot", fields{"find": "After"}),
	).Has(`heading "After"`)
}

func TestLogsAreBounded(t *testing.T) {
	t.Parallel()
	p := testkit.Shared.Open(t, fields{"url": testkit.Site(t) + "/status/200"})
	p.Eval(flood(1500))
	p.Do("console", fields{"filter": "line 100"}).
		Has(`1000 info "line 1000"`, `1001 info "line 1001"`).
		Is("last_seq", 1500)
	p.Eval(flood(198_499) + `; console.log("x".repeat(2e6))`)
	bounded(
		t,
		p.Do("console", nil),
	).Has("199900 older entries are left out", `199999 info "line 198499"`, `200000 info "xxx`)
	p.Eval(
		`for (let i = 0; i < 200; i++) setTimeout(() => { throw new Error("number " + i) }); new Promise((done) => setTimeout(done, 50))`,
	)
	bounded(t, p.Do("snapshot", nil)).Has("more of the same kind are left out").Lacks("number 199")
}
