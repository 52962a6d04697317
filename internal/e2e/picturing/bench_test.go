package picturing

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"sightline/internal/e2e/testkit"
)

// BenchmarkFullPage gives a full-page picture's time as a share of another build's, which SIGHTLINE_AGAINST names.
func BenchmarkFullPage(b *testing.B) {
	site := testkit.Serve(b, http.FileServer(http.Dir(testkit.Path("node_modules"))))
	docs := testkit.Serve(b, http.FileServer(http.Dir(testkit.PythonDocs(b))))
	for name, address := range map[string]string{"manual": docs + "/tutorial/errors.html", "theme": site + "/startbootstrap-landing-page/dist/"} {
		b.Run(name, func(b *testing.B) {
			own, other := testkit.NewCLI(b), testkit.NewCLI(b)
			other.Binary = cmp.Or(os.Getenv("SIGHTLINE_AGAINST"), own.Binary)
			var spent [2]time.Duration
			for _, cli := range []*testkit.CLI{own, other} {
				cli.Run("open", address, "--allow-hosts", "127.0.0.1").Exits(0)
			}
			for b.Loop() {
				for i, cli := range []*testkit.CLI{own, other} {
					began := time.Now()
					cli.Service().
						Do(b, "POST", "/v1/sessions/default/screenshot", testkit.Fields{"full_page": true}).
						OK()
					spent[i] += time.Since(began)
				}
			}
			b.ReportMetric(float64(spent[0])/float64(spent[1]), "own/other")
		})
	}
}

// BenchmarkCompare gives the cost of a compare with one cause, as a share of a full-page picture's.
func BenchmarkCompare(b *testing.B) {
	for _, elements := range []int{5000, 50_000} {
		b.Run(fmt.Sprint(elements), func(b *testing.B) {
			var html strings.Builder
			for n := range elements / 5 {
				fmt.Fprintf(
					&html,
					"<div class=card><b>%d</b><i>of</i><span>many</span><a href=/%d>more</a></div>",
					n,
					n,
				)
			}
			const css = "body { display: grid; grid-template-columns: repeat(8, 1fr) }\n.card { padding: 2px; border: 1px solid #ccc }\nb { color: #111 }"
			p := openProject(b, css, html.String())
			p.Do("remember", nil)
			p.edit(strings.Replace(css, "#111", "#c00", 1), html.String())
			var pictures, compares time.Duration
			for b.Loop() {
				began := time.Now()
				p.Do("screenshot", testkit.Fields{"full_page": true, "format": "png"})
				pictured := time.Now()
				reply := p.Do("compare", nil).Is("changes.0.line", 3)
				pictures, compares = pictures+pictured.Sub(began), compares+time.Since(pictured)
				b.ReportMetric(float64(len(reply.Text)), "text-bytes")
			}
			b.ReportMetric(float64(compares)/float64(pictures), "compare/picture")
			b.ReportMetric(compares.Seconds()*1e3/float64(b.N), "compare-ms")
		})
	}
}
