//go:build unix

package serving

import (
	"fmt"
	"net/http"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"sightline/internal/e2e/testkit"
)

// The page reports on itself, so that it can be seen with nothing attached to it.
const signedIn = `<title>Inbox</title><h1>Hello, <span id=who></span></h1>
<button onclick="answer = confirm('Delete?')">Delete</button><iframe srcdoc="<button>Framed</button>"></iframe>
<script>
	document.cookie = "user=Ada"; who.textContent = "Ada"; var answer;
	setInterval(() => fetch("/report?" + [innerWidth, answer]).then((r) => r.text()).then((order) => { if (order) answer = confirm(order) }), 100);
</script>`

func TestAPersonsTabIsBorrowedAndLeftAsItWas(t *testing.T) {
	t.Parallel()
	var loads, reports atomic.Int32
	var report, order atomic.Value
	order.Store("")
	site := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/report":
			report.Store(r.URL.RawQuery)
			reports.Add(1)
			fmt.Fprint(w, order.Swap(""))
		case "/inbox":
			loads.Add(1)
			fmt.Fprint(w, "<!doctype html>"+signedIn)
		}
	}))
	cli := testkit.NewCLI(t)
	cli.Run("attach").Exits(3).Has("chrome://inspect/#remote-debugging")
	dir := filepath.Join(
		cli.Home,
		map[bool]string{true: "Library/Application Support/Chromium", false: ".config/chromium"}[runtime.GOOS == "darwin"],
	)
	theirs := testkit.StartChromium(t, dir, "--window-size=900,700", site+"/inbox?key=hush")
	testkit.Eventually(t, "the page ran", func() bool { return reports.Load() > 0 })
	cli.Run("open", "--html", "<p>Ours", "--session", "other").Exits(0)
	if tabs := theirs.Tabs(t); strings.Count(tabs, `"type": "page"`) != 1 {
		t.Fatalf("the browser was used unasked: %s", tabs)
	}

	cli.Run("attach").Exits(0).Has(`"Inbox" ` + site + "/inbox").Lacks("hush")
	cli.Run("attach", "calendar").Exits(1).Has("no tab matches", "Inbox")
	cli.Run("attach", "inbox").Exits(0).Has(`heading "Hello, Ada"`, `button "Framed"`, " 900x")
	cli.Run("sessions").Has("(attached)")
	cli.Service().
		Do(t, "POST", "/v1/annotations", fields{"session": "default", "target": "h1", "comment": "Too loud"}).
		OK().
		Is("elements.0.tag", "h1")
	cli.Run("storage").Exits(2).Has("cannot export the cookies")
	cli.Run("tabs", "--open", site).Exits(2).Has("cannot open tabs")
	cli.Run("navigate", cli.Listen).Exits(2).Has("own service")
	cli.Run("click", "text=Delete", "--dialog", "accept").Exits(0).Has(`confirm dialog "Delete?" accepted`)
	cli.Run("viewport", "phone").Exits(0)
	testkit.Eventually(t, "the page was narrow", func() bool { return report.Load() == "375,true" })
	cli.Run("close").Exits(0).Has("its tab stays open")
	testkit.Eventually(t, "the page had its own size again", func() bool { return report.Load() == "900,true" })

	cli.Run("attach", "inbox").Exits(0).Has(`button "Framed"`)
	cli.Run("evaluate", "answer").Exits(0).Has("true")
	order.Store("The person's own question")
	testkit.Eventually(
		t,
		"the dialog opened",
		func() bool { return strings.Contains(cli.Run("read").Text, "waits for the person") },
	)
	cli.Run("wait", "Never", "--timeout-ms", "200").Exits(1)
	cli.Run("reload").Exits(1).Has("waits for the person")
	cli.Run("snapshot").Exits(1).Has("waits for the person")
	cli.Run("stop").Exits(0)
	if tabs := theirs.Tabs(t); loads.Load() != 1 || !strings.Contains(tabs, "/inbox") {
		t.Fatalf("the page was loaded %d times, and the tabs are %s", loads.Load(), tabs)
	}
}
