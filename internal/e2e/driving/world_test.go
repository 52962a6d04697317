package driving

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"sightline/internal/e2e/testkit"
)

func TestEachSessionHasItsOwnClipboard(t *testing.T) {
	const page = `<input id=a value=mine><input id=b><button onclick="navigator.clipboard.writeText('written').then(() => this.after('Copied'))">Copy</button>`
	one, other := show(t, page), show(t, page)
	paste := step("press", "#b", "key", "ControlOrMeta+v")
	one.Steps(step("press", "#a", "key", "ControlOrMeta+a"), step("press", "", "key", "ControlOrMeta+c")).OK()
	other.Steps(paste).OK()
	other.Holds("b.value", `""`)
	other.Act("click", "button").Has("Copied")
	other.Holds("navigator.clipboard.readText()", `"written"`)
	one.Steps(paste).OK()
	one.Holds("b.value", `"mine"`)
}

func TestMocksReachServiceAndSharedWorkers(t *testing.T) {
	var reached atomic.Int32
	site := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		script := map[string]string{
			"/service.js": `onactivate = (e) => e.waitUntil(clients.claim()); onfetch = (e) => e.respondWith(fetch(e.request))`,
			"/shared.js":  `onconnect = (e) => e.ports[0].onmessage = async () => e.ports[0].postMessage(await (await fetch("/order")).text())`,
		}[r.URL.Path]
		if script != "" {
			w.Header().Set("Content-Type", "text/javascript")
			fmt.Fprint(w, script)
		} else if r.URL.Path == "/order" {
			reached.Add(1)
		} else {
			fmt.Fprint(w, "<p>Shop")
		}
	}))
	p := testkit.Shared.Open(t, fields{"url": site})
	p.Act("mock", "", "url", "/order", "body", "first")
	p.Holds(
		`new Promise((done) => { const {port} = new SharedWorker("shared.js"); port.onmessage = (e) => done(e.data); port.postMessage(0) })`,
		`"first"`,
	)
	p.Eval(
		`new Promise((done) => { navigator.serviceWorker.oncontrollerchange = () => done(0); navigator.serviceWorker.register("service.js") })`,
	)
	p.Act("mock", "", "url", "/order", "body", "second")
	p.Holds(`fetch("/order", {method: "POST"}).then((r) => r.text())`, `"second"`)
	p.Do("navigate", fields{"history": "reload"}).Has("Shop")
	if reached.Load() != 0 {
		t.Fatalf("%d requests reached the server", reached.Load())
	}
}

func TestHeadersGoOnlyToTheOriginsThatWereOpened(t *testing.T) {
	echo := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		fmt.Fprint(w, "key:", r.Header.Get("X-Key"))
	})
	own, other := testkit.Serve(t, echo), testkit.Serve(t, echo)
	p := testkit.Shared.Open(t, fields{"url": own, "headers": fields{"X-Key": "7"}})
	p.Holds(
		fmt.Sprintf(`Promise.all(["/", %q].map(async (to) => (await fetch(to)).text()))`, other),
		`["key:7","key:"]`,
	)
}

func TestASavedLoginHasIndexedDBAndSessionStorage(t *testing.T) {
	site := testkit.Site(t) + "/status/200"
	const store = `const done = (request) => new Promise((end) => request.onsuccess = () => end(request.result)), opening = indexedDB.open("app", 3);
		opening.onupgradeneeded = () => opening.result.createObjectStore("users").createIndex("by name", "name");
		const users = (await done(opening)).transaction("users", "readwrite").objectStore("users");`
	p := testkit.Shared.Open(t, fields{"url": site})
	p.Eval(
		`(async () => {` + store + `sessionStorage.tab = "t"; users.put(0, 0); await done(users.put({name: "Ada", at: new Date(5), key: new Uint8Array([9])}, "me")) })()`,
	)
	again := testkit.Shared.Open(t, fields{"url": site, "storage_state": p.Do("storage", nil).Get("storage_state")})
	again.Holds(
		`(async () => {`+store+`const me = await done(users.index("by name").get("Ada")); return [sessionStorage.tab, me.at.getTime(), me.key[0], await done(users.get(0))] })()`,
		`["t",5,9,0]`,
	)
	again.Try("navigate", fields{"history": "back"}).Fails("not_found")
}

func TestTrueEndings(t *testing.T) {
	var version atomic.Int32
	site := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/slow.js":
			time.Sleep(1200 * time.Millisecond)
		case "/next":
			fmt.Fprint(w, `<script src=slow.js></script><h1>Arrived`)
		case "/style.css":
			w.Header().Set("Content-Type", "text/css")
			w.Header().Set("Cache-Control", "max-age=3600")
			fmt.Fprintf(w, "a { order: %d }", version.Add(1))
		default:
			fmt.Fprint(w, `<!doctype html><link rel=stylesheet href=style.css><a href=next>Next</a>`)
		}
	}))
	p := testkit.Shared.Open(t, fields{"url": site})
	p.Do("navigate", fields{"history": "reload"})
	p.Holds(`getComputedStyle(document.links[0]).order`, `"2"`)
	p.Act("click", "a").Has(`heading "Arrived"`)

	file := filepath.Join(t.TempDir(), "old.html")
	if err := os.WriteFile(file, []byte("<meta charset=Shift_JIS><h1>\x93\xfa\x96\x7b</h1>"), 0o600); err != nil {
		t.Fatal(err)
	}
	testkit.Shared.Open(t, fields{"file_path": file}).First.Has("日本")
}

func TestAPageThatReloadsItselfCanBeLeft(t *testing.T) {
	site := testkit.Site(t)
	for delay := range 5 {
		p := show(
			t,
			"<p>Again<script>if (sessionStorage.on) setTimeout(() => location.reload(), sessionStorage.on)</script>",
		)
		p.Eval(fmt.Sprintf("sessionStorage.on = %d; setTimeout(() => location.reload(), 20); 0", 5+delay*10))
		time.Sleep(100 * time.Millisecond)
		p.Do("navigate", fields{"url": site + "/slow?ms=200"}).Lacks("stayed", "Again")
	}
}
