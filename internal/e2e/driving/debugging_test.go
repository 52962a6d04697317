package driving

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sightline/internal/e2e/testkit"
)

// openFaulty opens an app with five bugs, as files so that it has lines. Its API is on another origin.
func openFaulty(t *testing.T) (*testkit.Page, string) {
	api := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/closed" {
			w.Header().Set("Access-Control-Allow-Origin", "*")
			w.Header().Set("Access-Control-Allow-Headers", "authorization")
		}
		if w.Header().Set("Content-Type", "application/json"); r.Method == http.MethodPost {
			w.WriteHeader(http.StatusUnprocessableEntity)
		}
		fmt.Fprint(w, `{"error":"email is taken","token":"t0ps3cret"}`)
	}))
	p := testkit.Shared.Open(t, fields{"file_path": testkit.Path("testdata", "pages", "faulty", "index.html")})
	p.Eval(fmt.Sprintf("window.api = %q", api))
	return p, api
}

func TestAFailedRequestHasItsReasonAndItsLine(t *testing.T) {
	p, _ := openFaulty(t)
	p.Act("type", "#password", "text", "open sesame")
	p.Act("click", "#save").
		Has(`(422): "{\"error\":\"email is taken\"`, "at testdata/pages/faulty/app.js:3").
		Lacks("t0ps3cret")
	p.Act("click", "#load").Has("no Access-Control-Allow-Origin header", "at testdata/pages/faulty/app.js:8")
	seq := p.Do("network", fields{"filter": "POST"}).Get("entries.0.seq")
	p.Do("network", fields{"seq": seq}).
		Has("> authorization: [redacted]", "< content-type: application/json", "sent at testdata/pages/faulty/app.js:3", "ms: blocked").
		Is("request.line", 3).
		Lacks("sesame", "abc123", "t0ps3cret")
	p.Do("network", fields{"seq": seq, "reveal": true}).Has("abc123", "t0ps3cret")
	p.Try("network", fields{"seq": 999}).Fails("not_found")
	p.Act("click", "#unread").Has("email is taken")
}

func TestAnErrorHasItsStackAndItsObjects(t *testing.T) {
	p, _ := openFaulty(t)
	p.Act("click", "#sum").
		Has("uncaught exception", "at testdata/pages/faulty/app.js:11", "in library.min.js (2 call(s), from total)", "at showSum testdata/pages/faulty/app.js:11")
	p.Act("click", "#warn").
		Has(`console error "bad cart {cart: {items: [{id: 1, tags: [\"a\"]}]}}" at testdata/pages/faulty/app.js:14`)
	p.Do("console", nil).Has("{items: [{id: 1").Is("entries.0.stack.0.library", "library.min.js")
}

func TestAProfileNamesWhatIsSlowAndWhatShifts(t *testing.T) {
	p, _ := openFaulty(t)
	p.Do("profile", nil).
		Has("LCP", "h1 at testdata/pages/faulty/index.html:", "pushed by div#banner at testdata/pages/faulty/app.js:24")
	slow := p.Do("profile", fields{"steps": []fields{testkit.Step("click", "#sort")}, "chrome_trace": true}).
		Has("INP", "in sortRows at testdata/pages/faulty/app.js:16").
		Lacks("LCP")
	if trace := testkit.Shared.Do(t, "GET", slow.String("trace_url"), nil).OK(); trace.Get("traceEvents.0") == nil {
		t.Fatalf("%.200s", trace.Body)
	}
}

func TestAHARIsExportedAndReplayed(t *testing.T) {
	p, api := openFaulty(t)
	p.Eval(`fetch(api + "/list?page=1&token=abc").then((answer) => answer.text())`)
	har := p.Do("har", fields{"filter": api}).
		Is("log.version", "1.2").
		Is("log.entries.0.request.queryString.0.name", "page").
		Lacks("token=abc")
	var archive fields
	_ = json.Unmarshal(bytes.ReplaceAll(har.Body, []byte("email is taken"), []byte("replayed")), &archive)
	p.Act("mock", "", "har", archive).Has("1 request")
	const read = `fetch(api + "%s").then((answer) => answer.json()).then((body) => body.error)`
	p.Holds(fmt.Sprintf(read, "/list?page=1&token=xyz"), `"replayed"`)
	p.Holds(fmt.Sprintf(read, "/list?page=12"), `"email is taken"`)

	p.Act("mock", "", "url", "/list", "method", "delete", "status", 204)
	p.Act("mock", "", "url", "/late", "delay_ms", 300)
	p.Holds(
		`Promise.all(["DELETE", "GET"].map((method) => fetch(api + "/list", {method}).then((answer) => answer.status)))`,
		"[204,200]",
	)
	p.Holds(`Promise.race(["/late", "/soon"].map((path) => fetch(api + path).then(() => path)))`, `"/soon"`)
	p.Act("mock", "").Has("3 mock(s)", `DELETE "/list": 204`)
	p.Act("mock", "", "reset", true).Has("removed 3")
	p.Holds(fmt.Sprintf(read, "/list?page=1&token=xyz"), `"email is taken"`)
}

func TestMessagesOfSocketsAndStreamsAreKept(t *testing.T) {
	site := testkit.Site(t)
	p := testkit.Shared.Open(t, fields{"url": site + "/status/200"})
	p.Eval(
		`new Promise((done) => { const socket = new WebSocket("/echo"); socket.onopen = () => socket.send("ping"); socket.onmessage = () => new EventSource("/stream").onmessage = done })`,
	)
	for path, want := range map[string]string{"/echo": "sent \"ping\"\ngot \"ping\"", "/stream": `got "hello"`} {
		p.Do("network", fields{"seq": p.Do("network", fields{"filter": path}).Get("entries.0.seq")}).Has(want)
	}
}

func TestConditionsChangeLive(t *testing.T) {
	site := testkit.Site(t)
	p := testkit.Shared.Open(
		t,
		fields{"url": site + "/status/200", "clock": "2031-02-03T04:05:00Z", "reduced_motion": true},
	)
	const media = `["(prefers-color-scheme: dark)", "(prefers-reduced-motion)", "print"].map((query) => matchMedia(query).matches)`
	p.Holds(`[new Date().getUTCFullYear(), new Date(0).getTime(), new Date() instanceof Date]`, "[2031,0,true]")
	p.Act(
		"emulate",
		"",
		"color_scheme",
		"dark",
		"media",
		"print",
		"geolocation",
		fields{"latitude": 0, "longitude": 13.4},
		"permissions",
		[]string{"camera"},
		"cpu",
		2,
	)
	p.Holds(media, "[true,true,true]")
	p.Holds(
		`new Promise((done) => navigator.geolocation.getCurrentPosition(({coords}) => done([coords.latitude, coords.longitude])))`,
		"[0,13.4]",
	)
	p.Holds(`navigator.permissions.query({name: "camera"}).then(({state}) => state)`, `"granted"`)
	p.Act("emulate", "", "offline", true)
	p.Holds(`fetch("/json").then(() => "online", () => navigator.onLine)`, "false")
	p.Act("emulate", "", "offline", false, "network", "Fast 4G")
	p.Holds(
		`(async (began) => (await fetch("/json")).ok && performance.now() - began > 150)(performance.now())`,
		"true",
	)
	p.Steps(testkit.Step("emulate", "", "permissions", []string{"flying"})).Fails("invalid")
	p.Steps(testkit.Step("emulate", "", "reset", true), testkit.Step("navigate", "", "history", "reload")).OK()
	p.Holds(media+".concat(new Date().getUTCFullYear() === 2031)", "[false,true,false,true]") // as it was opened

	p.Act("store", "", "cookies", fields{"a": "1", "b": "2"}, "local_storage", fields{"k": "v"})
	p.Act("store", "", "cookies", fields{"a": nil})
	p.Holds("[document.cookie, localStorage.k]", `["b=2","v"]`)
	p.Act("store", "", "reset", true)
	p.Holds("[document.cookie, localStorage.length]", `["",0]`)
}

func TestWhatCanBeExpected(t *testing.T) {
	site := testkit.Site(t)
	p := testkit.Shared.Open(
		t,
		fields{
			"html": `<p id=a data-n=1 style="color: red">Order 1234</p><button disabled>No</button><a href="` + site + `/attachment">Get</a>
		<button id=go onclick="fetch('` + site + `/status/201', {method: 'POST', mode: 'no-cors'}); setTimeout(() => window.app = {ready: true}, 900)">Go</button>`,
		},
	)
	p.Act("click", "text=Get")
	p.Act("click", "#go")
	for _, c := range []struct {
		target, field string
		right, wrong  any
	}{
		{"", "expression", "app.ready", "app.other"},
		{"#a", "matches", `^Order \d{4}$`, `^\d`},
		{"#a", "attributes", fields{"data-n": "1", "title": nil}, fields{"data-n": "2"}},
		{"#a", "css", "color: #f00", "color: blue"},
		{`button "No"`, "enabled", false, true},
		{"#go", "focused", true, false},
		{"", "download", "rep*.csv", ".pdf"},
		{"", "request", "/status/2", "/attachment"},
	} {
		p.Act("expect", c.target, c.field, c.right)
		p.Steps(testkit.Step("expect", c.target, c.field, c.wrong, "timeout_ms", 0)).Fails("expectation_failed")
	}
	p.Steps(testkit.Step("wait", "", "expression", "app.", "timeout_ms", 9000)).Fails("script_error")
	p.Steps(testkit.Step("wait", "", "text", "a", "timeout_ms", 20_000)).Fails("invalid")
}

func TestATraceIsSteppedThroughAndFilmed(t *testing.T) {
	p, _ := openFaulty(t)
	p.Try("trace", nil).Fails("conflict")
	p.Do("start_trace", fields{"video": true})
	p.Steps(testkit.Step("type", "#password", "text", "open sesame"), testkit.Step("click", "#save"), testkit.Step("click", "#warn"), testkit.Step("click", "#none")).
		Fails("not_found")
	shown := testkit.Shared.Open(t, fields{"html": string(p.Do("trace", nil).Lacks("sesame").Body)})
	shown.First.Has("nothing on the page matches")
	shown.Act("click", `radio "3. click"`).Has("POST", "422")
	shown.Act("press", "", "key", "ArrowDown").Has("bad cart")
	for format, start := range map[string]string{"webm": "\x1aE\xdf\xa3", "mp4": "ftyp"} {
		if video := p.Do("trace", fields{"format": format}).Body; !strings.Contains(string(video[:12]), start) {
			t.Errorf("the %s begins %q", format, video[:12])
		}
	}
	t.Setenv("PATH", filepath.Join(t.TempDir(), "none"))
	p.Try("start_trace", fields{"video": true}).Fails("invalid").Has("needs ffmpeg")
}

func TestAScriptWhoseImportsWereResolvedHasItsLines(t *testing.T) {
	const script = "import \"%s\";\ndocument.querySelector(\"button\").onclick = () => {\n  throw new Error(\"no cart\");\n};\n"
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "cart.js"), fmt.Appendf(nil, script, "library"), 0o600); err != nil {
		t.Fatal(err)
	}
	site := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			fmt.Fprint(w, `<!doctype html><button>Buy</button><script type=module src=cart.js></script>`)
			return
		}
		if w.Header().Set("Content-Type", "text/javascript"); r.URL.Path == "/cart.js" {
			fmt.Fprintf(w, script, "/deps/library.js")
		}
	}))
	testkit.Shared.Open(t, fields{"url": site, "project_root": root}).Act("click", "button").Has("at cart.js:3")
}
