package checking

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"sightline/internal/e2e/testkit"
)

// checker runs checks on the shared service, which saves a browser's start.
func checker(cli *testkit.CLI, site string) func(args ...string) testkit.Reply {
	return func(args ...string) testkit.Reply {
		return cli.Run(append([]string{"check", "--base-url", site, "--server", testkit.Shared.URL}, args...)...)
	}
}

func TestEveryChangedScreenshotIsShownAndOneIsApproved(t *testing.T) {
	t.Parallel()
	cli := testkit.NewCLI(t)
	run := checker(cli, "localhost:1")
	page := func(number, colour, more string) {
		write(
			t,
			cli.Dir,
			map[string]string{
				"a.yaml": fmt.Sprintf(`html: '<p id=a style="font: 13px serif">%s<p id=b style="color: %s">Total'
viewport: 300x240
steps:
  - {action: screenshot, name: number, target: '#a'}
  - {action: screenshot, name: shade, target: '#b'%s}
  - {action: evaluate, expression: 1 > 2}`, number, colour, more),
			},
		)
	}
	page("1384", "#666", "")
	run("a.yaml", "--update").Exits(0).Has("a.yaml:6: warning: evaluate gave false")
	number := read(t, cli.Dir, "baselines/a/number.png")
	page("1364", "#777", "")
	run("a.yaml", "--report", "out").Exits(1).Has("a.yaml:4", "a.yaml:5", "--approve baselines/a/shade.png")
	if read(t, cli.Dir, "out/sightline-files/1-a/number-expected.png") != number ||
		!strings.HasPrefix(read(t, cli.Dir, "out/sightline-files/1-a/shade-diff.png"), "\x89PNG") {
		t.Fatal("the report's files are not the pictures")
	}
	actual := read(t, cli.Dir, "out/sightline-files/1-a/shade-actual.png")
	run("a.yaml", "--approve", "shape").Exits(2).Has("no chosen check has such a screenshot")
	run("a.yaml", "--approve", "baselines/a/shade.png").Exits(1).Has("wrote", "a.yaml:4").Lacks("a.yaml:5")
	if read(t, cli.Dir, "baselines/a/shade.png") != actual || read(t, cli.Dir, "baselines/a/number.png") != number {
		t.Fatal("another baseline than the approved one was written")
	}
	page("1384", "#666", ", tolerance: {shade: 20}")
	run("a.yaml", "--report", "out").Exits(0)
	if _, err := os.Stat(filepath.Join(cli.Dir, "out", "sightline-files")); err == nil {
		t.Fatal("an earlier run's pictures are left")
	}
	page("1364", "#777", "}\n  - {action: expect, text: Gone, timeout_ms: 0")
	run("a.yaml", "--approve", "number").Exits(1).Lacks("wrote")
}

func TestChecksAreChosenByNameTagAndLine(t *testing.T) {
	t.Parallel()
	cli := testkit.NewCLI(t)
	run := checker(cli, serveShop(t).URL)
	write(
		t,
		cli.Dir,
		map[string]string{
			"checks/a.yaml": "name: Add\nurl: /login\ntags: [Smoke, slow]\n---\nname: Delete\nurl: /login\ntags: '@smoke'\n---\nname: Print\nurl: /broken\nskip: No <printer>\n",
		},
	)
	for args, want := range map[string]string{
		"checks --tag smoke": "Add Delete", "checks --tag SMOKE --skip-tag slow": "Delete", "checks --name d*TE --name print": "Delete Print",
		"checks/a.yaml:6": "Delete", "checks/a.yaml:1 checks/a.yaml:11": "Add Print", "checks/a.yaml:6 checks": "Add Delete Print",
	} {
		var got []string
		for line := range strings.Lines(strings.TrimSpace(run(append(strings.Fields(args), "--list")...).Exits(0).Text)) {
			got = append(got, strings.Fields(line)[1])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s gives %v, not %s", args, got, want)
		}
	}
	run("checks", "--tag", "smok").Exits(2).Has("slow, smoke")
	run("checks", "--name", "nothing").Exits(2)
	run("checks/a.yaml:99").Exits(2).Has("no line")
	run("checks", "--name", "print").Exits(2).Has("skipped")
	run(
		"checks",
		"--skip-tag",
		"slow",
		"--repeat",
		"2",
		"--junit",
		"junit.xml",
	).Exits(0).
		Has("2 passed, 0 failed, 2 skipped", "Delete (run 2)")
	if junit := read(t, cli.Dir, "junit.xml"); !strings.Contains(junit, `<skipped message="No &lt;printer&gt;">`) {
		t.Fatal(junit)
	}
}

func TestARetryIsAskedForAndReportedAsFlaky(t *testing.T) {
	t.Parallel()
	var visits atomic.Int32
	cli := testkit.NewCLI(t)
	run := checker(cli, testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			fmt.Fprintf(
				w,
				"<!doctype html><button onclick=\"console.log('<i>pressed')\">Go</button><p>Visit %d",
				visits.Add(1),
			)
		}
	})))
	write(
		t,
		cli.Dir,
		map[string]string{
			"a.yaml": "url: /\nsteps:\n - {action: click, target: button}\n - {action: expect, matches: 'Visit [35]', timeout_ms: 0}",
		},
	)
	pictures := func(trace string) int {
		return strings.Count(read(t, cli.Dir, "out/sightline-files/1-a", trace), "<img")
	}
	run("a.yaml", "--report", "out").Exits(1)
	if trace := read(
		t,
		cli.Dir,
		"out/sightline-files/1-a/trace.html",
	); visits.Load() != 1 || pictures("trace.html") != 1 ||
		!strings.Contains(trace, "&lt;i&gt;pressed") {
		t.Fatalf("after %d visits: %.3000s", visits.Load(), trace)
	}
	run(
		"a.yaml",
		"--retries",
		"2",
		"--trace",
		"--report",
		"out",
		"--junit",
		"junit.xml",
	).Exits(0).
		Has("FLAKY", "attempt 1 failed at a.yaml:4", "1 flaky")
	if junit := read(
		t,
		cli.Dir,
		"junit.xml",
	); !strings.Contains(junit, "<flakyFailure") ||
		pictures("attempt-1/trace.html") != 3 {
		t.Fatal(junit, pictures("attempt-1/trace.html"))
	}
	run(
		"a.yaml",
		"--retries",
		"1",
		"--fail-on-flaky",
		"--json",
	).Exits(1).
		Is("flaky", 1).
		Is("verdict", "fail").
		Is("checks.0.earlier_attempts.0.line", 4)
}

// serveOrders is an API behind a cookie. It logs the requests that change something.
func serveOrders(t *testing.T) (address string, log func() string) {
	var mu sync.Mutex
	var lines []string
	return testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if r.Method != http.MethodGet {
				mu.Lock()
				lines = append(
					lines,
					strings.TrimSpace(fmt.Sprintln(r.Method, r.URL.Path, r.Header.Get("Content-Type"), string(body))),
				)
				mu.Unlock()
			}
			switch _, signedOut := r.Cookie("user"); {
			case r.URL.Path == "/login":
				http.SetCookie(w, &http.Cookie{Name: "user", Value: "ada", HttpOnly: true})
			case strings.HasPrefix(r.URL.Path, "/run/"):
			case signedOut != nil:
				http.Redirect(w, r, "/login", http.StatusFound)
			case r.Method == http.MethodPost:
				fmt.Fprint(w, `{"orders": [{"id": 9007199254740993, "key": "k-\"s3cret"}]}`)
			default:
				fmt.Fprint(w, "<!doctype html><h1>Page ", r.URL.Path)
			}
		})), func() string {
			mu.Lock()
			defer mu.Unlock()
			return strings.Join(lines, "\n")
		}
}

func TestRequestsSetUpAndTearDown(t *testing.T) {
	t.Parallel()
	site, log := serveOrders(t)
	cli := testkit.NewCLI(t)
	run := checker(cli, site)
	write(t, cli.Dir, map[string]string{
		"checks/order.yaml": `url: /orders/${ID}
public: [ID]
setup:
  - {action: http, url: /login, body: user=ada}
  - {action: http, url: /orders, body: {name: '${UNIQUE}'}, save: {ID: orders.0.id, KEY: 'orders[0].key'}}
steps:
  - {action: expect, text: 'Page /orders/${ID}'}
  - {action: expect, text: 'Key ${KEY}', timeout_ms: 0}
teardown:
  - {action: click, target: text=Nowhere}
  - {action: navigate, url: /never}
  - {action: http, method: delete, url: '` + site + `/orders/new/../${ID}', body: {key: '${KEY}'}}`,
		"checks/before.yaml": "steps: [{action: http, method: PUT, url: '/run/${RUN_ID}'}]",
		"after.yaml":         "steps: [{action: http, method: DELETE, url: '/run/${RUN_ID}'}]",
		"refused.yaml":       "url: /\nsetup: [{action: http, url: /orders, save: {ID: id}}]\nteardown: [{action: http, method: DELETE, url: '/orders/${ID}'}]",
	})
	run(
		"checks",
		"--setup",
		"checks/before.yaml",
		"--teardown",
		"after.yaml",
		"--repeat",
		"2",
		"--report",
		"out",
		"--json",
	).Exits(1).
		Is("passed", 4).
		Is("checks.1.line", 8).
		Is("checks.1.later_failures.0.step", 4).
		Is("checks.1.teardown.1.ok", false).
		Is("checks.1.teardown.2.ok", true).
		Has("Page /orders/9007199254740993").
		Lacks("s3cret")
	if strings.Contains(read(t, cli.Dir, "out/sightline-files/2-order-run-1/trace.html"), "s3cret") {
		t.Fatal("a saved value is in the trace")
	}
	lines := strings.Split(log(), "\n")
	if len(lines) != 10 || lines[0] == lines[5] || lines[2] == lines[7] ||
		lines[4] != strings.Replace(lines[0], "PUT", "DELETE", 1) ||
		lines[1] != "POST /login application/x-www-form-urlencoded user=ada" ||
		lines[3] != `DELETE /orders/9007199254740993 application/json {"key":"k-\"s3cret"}` {
		t.Fatal(log())
	}
	run(
		"checks/order.yaml",
		"--setup",
		"refused.yaml",
	).Exits(1).
		Has("refused.yaml:2", "answered 302", "not run, since the set-up")
	if strings.Count(log(), "\n") != 9 {
		t.Fatal(log())
	}
}

func TestARequestKeepsToTheNetworkPolicy(t *testing.T) {
	t.Parallel()
	site, log := serveOrders(t)
	cli := testkit.NewCLI(t)
	write(t, cli.Dir, map[string]string{"a.yaml": "steps: [{action: http, method: POST, url: /login}]"})
	cli.Env = append(cli.Env, "SIGHTLINE_ALLOW_HOSTS="+strings.TrimPrefix(serveShop(t).URL, "http://"))
	if cli.Run("check", "a.yaml", "--base-url", site).Exits(1).Has("a.yaml:1", "allow"); log() != "" {
		t.Fatal(log())
	}
}

func TestEachExpectationHoldsAndFailsInAFile(t *testing.T) {
	t.Parallel()
	cli := testkit.NewCLI(t)
	site := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(
			w,
			`<!doctype html><p>Order 12</p><input disabled tabindex=0><a download=orders.csv href="data:,a" style="color: red" onclick="fetch('/api', {method: 'POST'})">Get</a>`,
		)
	}))
	const start = "url: /\nsteps:\n - {action: click, target: a}\n"
	holds, files := start, map[string]string{}
	for right, wrong := range map[string]string{
		`target: p, matches: '^Order \d+$'`:                        `target: p, matches: '^\d+$'`,
		`target: p, text: Order 12, exact: true`:                   `target: p, text: Order, exact: true`,
		`target: input, attributes: {tabindex: 0, readonly: null}`: `target: input, attributes: {tabindex: 0, disabled: null}`,
		`target: a, css: {color: red}`:                             `target: a, css: {color: blue}`,
		`target: input, enabled: no`:                               `target: input, enabled: yes`,
		`target: a, focused: true`:                                 `target: a, focused: false`,
		`download: '*.csv'`:                                        `download: '*.pdf'`,
		`request: /api, method: post, status: 200`:                 `request: /api, status: 201`,
		`expression: document.links.length == 1`:                   `expression: document.links.length == 2`,
	} {
		holds += " - {action: expect, timeout_ms: 20000, " + right + "}\n"
		files[fmt.Sprintf("checks/%d.yaml", len(files))] = start + " - {action: expect, timeout_ms: 100, " + wrong + "}"
	}
	files["checks/holds.yaml"] = holds + " - {action: expect, text: Order, timeout_ms: 600000}"
	write(t, cli.Dir, files)
	if text := checker(
		cli,
		site,
	)(
		"checks",
	).Exits(1).
		Has("pass  holds", "1 passed, 9 failed").
		Text; strings.Count(
		text,
		".yaml:4: ",
	) != 9 {
		t.Fatal(text)
	}
}

func TestAListOfCookiesIsALoginAndExpiredOnesAreNamed(t *testing.T) {
	t.Parallel()
	cli, s := testkit.NewCLI(t), serveShop(t)
	write(t, cli.Dir, map[string]string{
		"a.yaml": "url: /account\nstorage_state: cookies.json\nsteps: [{action: expect, text: 'Welcome, ada'}]",
		"cookies.json": "\ufeff" + `[{"name": "user", "value": "ada", "domain": "127.0.0.1", "sameSite": "unspecified", "storeId": null},
			{"name": "old", "value": "1", "domain": "127.0.0.1", "path": "/", "sameSite": null, "expirationDate": 1600000000.5}]`,
	})
	checker(cli, s.URL)("a.yaml").Exits(0).Has("1 of the saved login's 2 cookies had expired by 2020-09-13", `"old"`)
	remote := func(args ...string) testkit.Reply {
		return cli.Run(append(args, "--server", testkit.Shared.URL, "--session", "cookie-list")...).Exits(0)
	}
	remote("open", s.URL+"/account", "--storage-state", "cookies.json").Has("Welcome, ada", "had expired")
	remote("close")
}

func TestAWatchRunsWhatHasChanged(t *testing.T) {
	t.Parallel()
	cli := testkit.NewCLI(t)
	write(
		t,
		cli.Dir,
		map[string]string{
			"checks/a.yaml": "html: One\nsteps: [{action: include, file: ../steps.yaml}]",
			"checks/b.yaml": "html: Two",
			"steps.yaml":    "- {action: expect, text: One}",
			"src/app.js":    "",
		},
	)
	cmd := cli.Command("check", "checks", "--watch-also", "src", "--report", "src", "--server", testkit.Shared.URL)
	output, _ := cmd.StdoutPipe()
	if cmd.Stderr = cmd.Stdout; cmd.Start() != nil {
		t.Fatal("the watch did not start")
	}
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
	lines := bufio.NewScanner(output)
	for _, turn := range [][3]string{
		{"", "", "2 passed, 0 failed"},
		{"steps.yaml", "- {action: expct}", "steps.yaml:1"},
		{"steps.yaml", "- {action: expect, text: Three, timeout_ms: 0}", "0 passed, 1 failed"},
		{"checks/c.yaml", "html: New", "1 passed, 0 failed"},
		{"src/app.js", "1", "2 passed, 1 failed"},
	} {
		if turn[0] != "" {
			write(t, cli.Dir, map[string]string{turn[0]: turn[1]})
		}
		said := ""
		for lines.Scan() && !strings.HasPrefix(lines.Text(), "watching") {
			said += lines.Text() + "\n"
		}
		if !strings.Contains(said, turn[2]) {
			t.Fatalf("after %s changed:\n%s", turn[0], said)
		}
	}
}
