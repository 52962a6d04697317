package source_test

import (
	"slices"
	"testing"
	"time"

	"sightline/internal/e2e/testkit"
)

// medians takes turns between some jobs, so that a busy machine slows them alike.
func medians(b *testing.B, jobs ...func()) []float64 {
	times := make([][]float64, len(jobs))
	for _, warm := range jobs {
		warm()
	}
	for b.Loop() {
		for i, job := range jobs {
			start := time.Now()
			job()
			times[i] = append(times[i], float64(time.Since(start).Microseconds())/1000)
		}
	}
	var middles []float64
	for _, each := range times {
		slices.Sort(each)
		middles = append(middles, each[len(each)/2])
	}
	b.ReportMetric(0, "ns/op")
	return middles
}

func BenchmarkSource(b *testing.B) {
	for _, a := range apps {
		if !slices.Contains([]string{"react19", "vue", "solid"}, a.name) {
			continue
		}
		b.Run(a.name, func(b *testing.B) {
			address := serve(b, assemble(b, a.layers...), a.server)
			open := func(b *testing.B, traced bool) *testkit.Page {
				page := testkit.Shared.Open(b, fields{"url": address, "source": traced})
				waitFor(b, page, rendered)
				return page
			}
			b.Run("pick", func(b *testing.B) {
				page := open(b, true)
				ms := medians(b,
					func() { page.Do("screenshot", fields{}) },
					func() { page.Do("pick", fields{"target": "[x-mark=card-title]", "brief": true}) },
					func() { page.Do("pick", fields{"target": "[x-mark=card-title]"}) })
				b.ReportMetric(ms[0], "screenshot-ms")
				b.ReportMetric(ms[1]/ms[0], "brief/screenshot")
				b.ReportMetric(ms[2]/ms[0], "whole/screenshot")
			})
			b.Run("load", func(b *testing.B) {
				load := func(page *testkit.Page) func() {
					return func() {
						page.Do("navigate", fields{"history": "reload"})
						waitFor(b, page, rendered)
					}
				}
				ms := medians(b, load(open(b, false)), load(open(b, true)))
				b.ReportMetric(ms[0], "off-ms")
				b.ReportMetric(ms[1]/ms[0], "on/off")
			})
		})
	}
}
