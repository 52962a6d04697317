package checking

import (
	"bufio"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"sightline/browser"
	"sightline/internal/e2e/testkit"
)

func demoApp(b *testing.B) (address, chromium string) {
	chromium, err := browser.Find(os.Getenv("SIGHTLINE_BROWSER"), false)
	if err != nil {
		b.Fatal(err)
	}
	return testkit.Serve(b, http.FileServer(http.Dir(testkit.Path("internal/action/demo/app")))), chromium
}

func timed(work func()) float64 {
	began := time.Now()
	work()
	return time.Since(began).Seconds()
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// Both run from a cold start. Playwright runs with its default of a worker for two processors, and then with the number that suits it best.
func BenchmarkTwentyChecksAgainstPlaywrightTest(b *testing.B) {
	app, chromium := demoApp(b)
	cli := testkit.NewCLI(b)
	for i := range 20 {
		write(b, cli.Dir, map[string]string{fmt.Sprintf("checks/%d.yaml", i): fmt.Sprintf(`url: /
steps:
  - {action: click, target: 'button "New order"'}
  - {action: type, target: 'textbox "Customer"', text: Customer %d}
  - {action: type, target: 'spinbutton "Total in dollars"', text: 120}
  - {action: select, target: 'combobox "Status"', value: Late}
  - {action: click, target: 'button "Add order"'}
  - {action: expect, text: Order 1006 was added}
  - {action: expect, target: 'row "Customer %[1]d"', text: $120}`, i)})
	}
	playwright := func(workers int) float64 {
		cmd := exec.Command(
			"node",
			testkit.Path("node_modules/@playwright/test/cli.js"),
			"test",
			"--config",
			"peer",
			"--workers",
			fmt.Sprint(workers),
			"--output",
			filepath.Join(cli.Dir, "results"),
		)
		cmd.Env = append(cli.Env, "APP="+app, "CHROMIUM="+chromium)
		return timed(func() {
			if output, err := cmd.CombinedOutput(); err != nil {
				b.Fatalf("%v: %s", err, output)
			}
		})
	}
	var ours []float64
	var rounds [3][]float64
	for range 3 {
		for i, workers := range []int{max(1, runtime.NumCPU()/2), runtime.NumCPU(), 2 * runtime.NumCPU()} {
			ours = append(
				ours,
				timed(func() { cli.Run("check", "checks", "--base-url", app).Exits(0).Has("20 passed") }),
			)
			rounds[i] = append(rounds[i], playwright(workers))
		}
	}
	theirs := []float64{median(rounds[0]), median(rounds[1]), median(rounds[2])}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(ours), "s")
	b.ReportMetric(median(ours)/theirs[0], "of-playwright")
	b.ReportMetric(median(ours)/slices.Min(theirs), "of-its-best")
}

// Both are warm, and take the same JPEG of the same page, as many at once.
func BenchmarkPreviewsAgainstWarmPlaywright(b *testing.B) {
	const previews = 20
	app, chromium := demoApp(b)
	atOnce := 2 * runtime.NumCPU()
	peer := exec.Command("node", "peer/previews.js", chromium, app, fmt.Sprint(previews), fmt.Sprint(atOnce))
	ask, _ := peer.StdinPipe()
	answers, _ := peer.StdoutPipe()
	peer.Stderr = os.Stderr
	if peer.Start() != nil {
		b.Fatal("node cannot be run")
	}
	defer func() { _, _ = ask.Close(), peer.Wait() }()
	lines := bufio.NewScanner(answers)
	var ours, theirs []float64
	for range 10 {
		theirs = append(theirs, timed(func() {
			fmt.Fprintln(ask)
			if !lines.Scan() {
				b.Fatal("the Playwright script has ended")
			}
		}))
		ours = append(ours, timed(func() {
			var pool errgroup.Group
			pool.SetLimit(atOnce)
			for range previews {
				pool.Go(func() error {
					if reply := testkit.Shared.Do(
						b,
						"POST",
						"/v1/screenshot",
						fields{"url": app},
					); len(
						reply.Body,
					) < 20_000 {
						b.Errorf("no picture: %s", reply.Text)
					}
					return nil
				})
			}
			_ = pool.Wait()
		}))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(previews/median(ours[1:]), "previews/s")
	b.ReportMetric(median(theirs[1:])/median(ours[1:]), "x-playwright")
}
