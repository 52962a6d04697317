package auditing

import (
	"fmt"
	"testing"
	"time"

	"sightline/browser"
	"sightline/internal/e2e/testkit"
	"sightline/internal/inpage"
	"sightline/snapshot"
)

type sweepRequest struct {
	Ignored  string `json:"ignored"`
	Sweeping bool   `json:"sweeping"`
}

var jsInspect = snapshot.Func1[sweepRequest, inpage.Nothing]("audit.inspect")

// cards opens a page of cards. A flawed one has pale text below the first screen, so that the audit has a box to draw.
func cards(b *testing.B, count int, flawed bool) *testkit.Page {
	p := open(b, "form.html")
	p.Eval(
		fmt.Sprintf(
			`document.body.innerHTML = "<style>@media (max-width: 700px) { div { display: flex; flex-direction: column } }</style>" +
		'<div style="border:1px solid"><h2>Title</h2><p>Some of the text, with a <a href=#>link</a>.</p><button>Go</button></div>'.repeat(%d);
		if (%t) document.querySelectorAll("p")[9].style.color = "#aaa"`,
			count,
			flawed,
		),
	)
	p.Do("audit", nil).Is("verdict", map[bool]string{true: "fail", false: "pass"}[flawed])
	return p
}

type stopwatch map[string]float64

func (s stopwatch) time(name string, work func()) {
	start := time.Now()
	work()
	s[name] += time.Since(start).Seconds()
}

func BenchmarkAudit(b *testing.B) {
	sound, flawed, large := cards(b, 60, false), cards(b, 60, true), cards(b, 600, true)
	loadAxe(flawed)
	runAxe := func() { flawed.Eval("axe.run().then(() => 0)") }
	runAxe()
	spent := stopwatch{}
	for b.Loop() {
		spent.time("axe", runAxe)
		spent.time("sound", func() { sound.Do("audit", nil) })
		spent.time("flawed", func() { flawed.Do("audit", nil) })
		spent.time("large", func() { large.Do("audit", nil) })
	}
	b.ReportMetric(spent["sound"]/spent["axe"], "sound/axe")
	b.ReportMetric(spent["flawed"]/spent["axe"], "flawed/axe")
	b.ReportMetric(spent["large"]/spent["flawed"], "10x/1x")
	b.ReportMetric(0, "ns/op")
}

func BenchmarkSweep(b *testing.B) {
	p, spent := cards(b, 60, false), stopwatch{}
	s, _ := testkit.Shared.Sessions.Find(p.ID)
	d, _ := s.Tab().Document(b.Context())
	// A visit is only the resize and the geometry rules, which is the least that a sweep over every width would do.
	spent.time("every", func() {
		for width := 320; width <= 1400; width++ {
			_ = s.Context().Resize(b.Context(), browser.Size{Width: width, Height: 720})
			if _, err := jsInspect(b.Context(), s.Observer(), d, sweepRequest{Sweeping: true}); err != nil {
				b.Fatal(err)
			}
		}
	})
	for b.Loop() {
		spent.time("sweep", func() { p.Do("audit", fields{"widths": "320..1400"}) })
	}
	b.ReportMetric(spent["sweep"]/float64(b.N)/spent["every"], "sweep/every-width")
	b.ReportMetric(0, "ns/op")
}
