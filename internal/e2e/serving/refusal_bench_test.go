//go:build linux

package serving

import (
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"sightline/internal/e2e/testkit"
)

// peakSince forgets the service's peak memory so far. It returns its size now, and a way to read the new peak.
func peakSince(b *testing.B, d *daemon) (idle float64, peak func() float64) {
	pid := d.cmd.Process.Pid
	if err := os.WriteFile("/proc/"+strconv.Itoa(pid)+"/clear_refs", []byte("5"), 0); err != nil {
		b.Fatal(err)
	}
	return megabytes(b, pid, "status", "VmRSS"), func() float64 { return megabytes(b, pid, "status", "VmHWM") }
}

// Each case has a service of its own, and is measured once.
func BenchmarkRefusals(b *testing.B) {
	for _, c := range refusals() {
		b.Run(c.name, func(b *testing.B) {
			d := newDaemon(b).start(b, "--max-sessions=1")
			goPast := c.prepare(b, d.Service, d.Open(b, fields{"html": refusingPage}))
			idle, peak := peakSince(b, d)
			began := time.Now()
			goPast().Fails(c.code)
			b.ReportMetric(time.Since(began).Seconds(), "s")
			b.ReportMetric(peak(), "peak-MB")
			b.ReportMetric(peak()/idle, "peak/idle")
			b.ReportMetric(0, "ns/op")
		})
	}
}

func BenchmarkInputAtALimit(b *testing.B) {
	site := testkit.Site(b)
	var origins []fields
	for i := range 8 {
		origins = append(
			origins,
			fields{
				"origin":       "http://app" + strconv.Itoa(i) + ".localhost",
				"localStorage": []fields{{"name": "a", "value": strings.Repeat("x", 5_000_000)}},
			},
		)
	}
	type use func(*testing.B, *testkit.Service, *testkit.Page)
	for _, c := range []struct {
		name string
		size float64
		use  use
	}{
		{"an upload of 47 MiB", 47 * mib, func(_ *testing.B, _ *testkit.Service, p *testkit.Page) { p.Do("steps", uploadOf(47*mib)) }},
		{"a saved login of 40 MB", 40e6, func(b *testing.B, s *testkit.Service, _ *testkit.Page) {
			s.Open(b, fields{"url": site + "/status/200", "storage_state": fields{"cookies": []fields{}, "origins": origins}})
		}},
		{"a value of 4 MiB", 4 * mib, func(_ *testing.B, _ *testkit.Service, p *testkit.Page) { p.Eval(`"x".repeat(4 * 2 ** 20 - 2)`) }},
		{"a plain body of 1 MiB", mib, func(_ *testing.B, _ *testkit.Service, p *testkit.Page) {
			p.Do("snapshot", "{"+strings.Repeat(" ", mib-2)+"}")
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			d := newDaemon(b).start(b)
			p := d.Open(b, fields{"html": refusingPage})
			idle, peak := peakSince(b, d)
			c.use(b, d.Service, p)
			b.ReportMetric((peak()-idle)*1e6/c.size, "memory/size")
			b.ReportMetric(peak(), "peak-MB")
			b.ReportMetric(0, "ns/op")
		})
	}
}

func BenchmarkHugeTextInAPage(b *testing.B) {
	for name, script := range hugePages {
		b.Run(name, func(b *testing.B) {
			d := newDaemon(b).start(b)
			_, peak := peakSince(b, d)
			useHugePage(b, d.Service, "5e7", script)
			b.ReportMetric(peak(), "peak-MB")
			b.ReportMetric(0, "ns/op")
		})
	}
}
