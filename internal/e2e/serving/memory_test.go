//go:build soak && unix

package serving

import (
	"slices"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"sightline/internal/e2e/testkit"
)

func (d *daemon) metric(t *testing.T, name string) float64 {
	return number(t, scrape(t, d.Service).Text, name+` (\S+)`)
}

func TestSoakMemoryOnHostilePages(t *testing.T) {
	for _, c := range []struct {
		name string
		most float64
		use  func(*testing.T, *testkit.Service)
	}{
		{"idle", 50, func(t *testing.T, service *testkit.Service) { service.Do(t, "GET", "/readyz", nil).OK() }},
		{"20,000 rows", 150, func(t *testing.T, service *testkit.Service) {
			p := service.Open(t, fields{"html": table(20_000)})
			bounded(t, p.First).Has(`row "0"`, "offset=")
			bounded(t, p.Do("snapshot", fields{"find": "Delete"})).Has("offset=")
			bounded(t, p.Do("snapshot", fields{"offset": 19_900})).Has(`row "19999"`)
			bounded(t, p.Do("read", nil)).Has("offset=8000")
		}},
		{"a PNG of 70,000 px", 200, func(t *testing.T, service *testkit.Service) {
			page := `<body style="margin: 0"><div style="height: 70000px; background: linear-gradient(red, blue)">` + table(2000)
			service.Do(t, "POST", "/v1/screenshot", fields{"html": page, "full_page": true, "format": "png"}).Picture().Shows(1270, 69_990, testkit.RGB{0, 0, 255})
		}},
		{"1,000 deep", 150, func(t *testing.T, service *testkit.Service) {
			bounded(t, service.Open(t, fields{"html": nested(1000)}).First).Has(`"Level 0"`, "offset=")
		}},
		{"200,000 console lines", 150, func(t *testing.T, service *testkit.Service) {
			p := service.Open(t, fields{"html": "<script>" + flood(200_000) + "</script>"})
			bounded(t, p.Do("console", nil)).Has("199900 older entries are left out")
		}},
		{"200,000 console lines in bursts of 1,000", 150, func(t *testing.T, service *testkit.Service) {
			p := service.Open(t, fields{"html": "<p>Noisy"})
			for range 200 {
				p.Eval(flood(1000))
			}
			bounded(t, p.Do("console", nil)).Has("199900 older entries are left out")
		}},
		{"a console line of 100 MB", 150, func(t *testing.T, service *testkit.Service) {
			p := service.Open(t, fields{"html": "<p>Noisy"})
			p.Eval(`console.log("x".repeat(1e8))`)
			bounded(t, p.Do("console", nil)).Has(`xxx…"`)
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := newDaemon(t).start(t)
			c.use(t, d.Service)
			peak := megabytes(t, d.cmd.Process.Pid, "status", "VmHWM")
			t.Logf("peak resident memory of the service: %.0f MB", peak)
			if peak > c.most {
				t.Errorf("that is over %.0f MB", c.most)
			}
		})
	}
}

func TestSoakAPageTooDeepForChromiumIsReportedAtOnce(t *testing.T) {
	d := newDaemon(t).start(t)
	p := d.Open(t, fields{"html": "<p>Hello"})
	renderers, died := family(d.cmd.Process.Pid, "--type=renderer"), make(chan time.Time, 1)
	go func() {
		for t.Context().Err() == nil && !slices.ContainsFunc(renderers, dead) {
			time.Sleep(5 * time.Millisecond)
		}
		died <- time.Now()
	}()
	reply := p.Try("open", fields{"html": nested(3000)})
	told := time.Now()
	reply.Fails("crashed")
	lag := told.Sub(<-died)
	t.Logf("told %s after the renderer had gone", lag.Round(time.Millisecond))
	if lag > 2*time.Second {
		t.Error("that is over two seconds")
	}
	p.Do("open", fields{"html": "<p>Again"}).Has("Again")
}

func dead(p *process.Process) bool { return !alive(p) }
