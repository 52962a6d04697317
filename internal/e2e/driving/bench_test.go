package driving

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"testing"
	"time"

	"sightline/internal/e2e/testkit"
)

// serveRows is the race's table, with a click in each row that changes that row.
func serveRows(w http.ResponseWriter, r *http.Request) {
	rows, _ := strconv.Atoi(r.FormValue("rows"))
	fmt.Fprint(w, `<!doctype html><title>Orders</title><link rel="icon" href="data:,"><h1>Orders</h1>
<button onclick="this.nextElementSibling.textContent = 'Exported ' + ++this.value + ' times'" value="0">Export</button><p></p>
<table onclick="event.target.closest('tr').cells[2].textContent = 'Edit ' + ++event.target.value"><thead><tr><th>Order<th>Customer<th>Status<th>Total<th>Actions<tbody>`)
	for row := range rows {
		fmt.Fprintf(
			w,
			"<tr><td>%d<td>Customer %05d<td>Shipped<td>$%d.00<td><button>Edit</button>\n",
			1001+row,
			row,
			20+row*37%900,
		)
	}
}

// BenchmarkClickOnALongTable reports how many times as long a click that changes one line takes on 10,000 rows as on 100.
// The target is 5. The first click on a page walks all of it, and is left out.
func BenchmarkClickOnALongTable(b *testing.B) {
	site := testkit.Serve(b, http.HandlerFunc(serveRows))
	for _, click := range []struct{ name, button, effect string }{{"above", "Export", "Exported %d times"}, {"inside", "Edit", "Edit %d"}} {
		b.Run(click.name, func(b *testing.B) {
			var rounds [2]func(n int)
			var times [2][]float64
			for i, rows := range []int{100, 10_000} {
				p := testkit.Shared.Open(b, fields{"url": fmt.Sprint(site, "?rows=", rows)})
				ref := p.Ref(`button "` + click.button + `"`)
				rounds[i] = func(n int) { p.Act("click", ref).Has(fmt.Sprintf(click.effect, n)) }
				rounds[i](1)
			}
			for n := 2; b.Loop(); n++ {
				for i, round := range rounds {
					// The other page may still be drawing its last change.
					time.Sleep(300 * time.Millisecond)
					began := time.Now()
					round(n)
					times[i] = append(times[i], time.Since(began).Seconds()*1e3)
				}
			}
			small, large := slices.Sorted(slices.Values(times[0]))[len(times[0])/2], slices.Sorted(slices.Values(times[1]))[len(times[1])/2]
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(small, "ms/100-rows")
			b.ReportMetric(large, "ms/10000-rows")
			b.ReportMetric(large/small, "ratio")
		})
	}
}
