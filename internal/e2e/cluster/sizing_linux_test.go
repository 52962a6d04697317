package cluster

import (
	"net/http"
	"testing"

	"github.com/shirou/gopsutil/v4/process"

	"sightline/internal/e2e/testkit"
)

// usage sums a process and all below it. Memory is the proportional set size, so that a shared page counts once.
func usage(p *process.Process) (megabytes, cpuSeconds float64) {
	if maps, err := p.MemoryMaps(true); err == nil && len(*maps) > 0 {
		megabytes = float64((*maps)[0].Pss) / 1024
	}
	if times, err := p.Times(); err == nil {
		cpuSeconds = times.User + times.System
	}
	children, _ := p.Children()
	for _, child := range children {
		memory, cpu := usage(child)
		megabytes, cpuSeconds = megabytes+memory, cpuSeconds+cpu
	}
	return megabytes, cpuSeconds
}

// BenchmarkSizing gives the figures of docs/deploy.md. Each round fills a new replica with sessions on one page.
func BenchmarkSizing(b *testing.B) {
	const sessions = 12
	pages := map[string]string{
		"dashboard": testkit.Site(b) + "/node_modules/startbootstrap-sb-admin-2/index.html",
		"long-page": testkit.Serve(b, http.FileServer(http.Dir(testkit.PythonDocs(b)))) + "/library/stdtypes.html",
	}
	for name, address := range pages {
		b.Run(name, func(b *testing.B) {
			var idle, full, cpu float64
			for b.Loop() {
				r := newReplica(b, "sizing", testkit.FreeAddress(b), "SIGHTLINE_ALLOW_HOSTS=127.0.0.1")
				r.awaitReady(b)
				root := &process.Process{Pid: int32(r.pid)}
				memoryBefore, cpuBefore := usage(root)
				for range sessions {
					id := r.Service().Do(b, "POST", "/v1/sessions", fields{"url": address}).OK().String("id")
					r.Service().Do(b, "POST", "/v1/sessions/"+id+"/screenshot", nil).OK()
				}
				memoryAfter, cpuAfter := usage(root)
				idle, full, cpu = idle+memoryBefore, full+memoryAfter, cpu+cpuAfter-cpuBefore
				r.kill()
			}
			rounds := float64(b.N)
			b.ReportMetric(idle/rounds, "MB-idle")
			b.ReportMetric((full-idle)/rounds/sessions, "MB/session")
			b.ReportMetric(cpu/rounds/sessions, "CPU-s/session")
			b.ReportMetric(0, "ns/op")
		})
	}
}
