// These tests use Sightline as its clients do: over HTTP, from the installed binary, and through MCP.
package surfaces

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"sightline/internal/action"
	"sightline/internal/base/config"
	"sightline/internal/e2e/testkit"
)

type fields = testkit.Fields

var step = testkit.Step

func TestMain(m *testing.M) { testkit.Main(m) }

func manual(t *testing.T) string {
	return testkit.Serve(t, http.FileServer(http.Dir(testkit.PythonDocs(t)))) + "/library/stdtypes.html"
}

func TestTheMainJobOverHTTP(t *testing.T) {
	p := testkit.Shared.Open(t, fields{"url": manual(t)})
	p.First.Is("status", 200).Has(`heading "Built-in Types" [level=1]`, "offset=")
	var read testkit.Reply
	for offset := any(0); offset != nil; offset = read.Get("next_offset") {
		read = p.Do("read", fields{"offset": offset})
	}
	read.Has("Copyright")
	p.Act("type", p.Ref(`box "Quick search"`), "text", "tabnanny", "submit", true).Has("search.html?q=tabnanny")
	p.Do("wait", fields{"text": "Search finished", "timeout_ms": 15000})
	p.Do("navigate", fields{"history": "back"}).Has("Built-in Types")
	p.Do("viewport", fields{"viewport": "tablet"}).Is("viewport.width", 768)
	box := p.Do("pick", fields{"target": "h1"})
	at := fields{"x": box.Get("box.x").(float64) + 20, "y": box.Get("box.y").(float64) + 20}
	picked := p.Do("pick", fields{"capture_id": p.Do("capture", nil).Get("capture_id"), "point": at}).
		Is("elements.0.tag", "h1").
		Is("elements.0.name", "Built-in Types")
	testkit.Shared.Do(t, "GET", picked.String("crop_url"), nil).OK()
}

func TestBadInputLeavesTheSessionUsable(t *testing.T) {
	p := testkit.Shared.Open(t, fields{"html": "<button>Go</button>", "name": "mine"})
	p.Try("snapshot", `{"find": `).Fails("invalid").Has("not valid JSON")
	p.Try("snapshot", fields{"fnd": "x"}).Fails("invalid").Has(`unknown field "fnd"`, "find")
	p.Try("snapshot", fields{"max_nodes": "many"}).Fails("invalid").Has("whole number")
	p.Try("snapshot", fields{"find": strings.Repeat("x", 1<<20)}).Fails("too_large")
	p.Try("navigate", fields{"url": "file:///etc/hosts"}).Fails("forbidden")
	p.Steps(step("click", "@x")).Fails("invalid")
	testkit.Shared.Do(t, "POST", "/v1/sessions", fields{"name": "mine"}).Fails("conflict")
	testkit.Shared.Do(t, "POST", "/v1/sessions/other/snapshot", nil).Fails("not_found").Has(p.ID, "mine")
	testkit.Shared.Do(t, "POST", "/v1/sessions/mine/snapshot", nil).Has(`button "Go"`).Is("dialogs", "[]")
	missing := testkit.Start(t, func(s *config.Settings) { s.Browser = "/no/such/browser" })
	missing.Do(t, "POST", "/v1/sessions", nil).Fails("no_browser").Has("/no/such/browser")
	missing.Do(t, "GET", "/readyz", nil).Fails("no_browser")
}

func TestTheGuard(t *testing.T) {
	service := testkit.Start(t, func(s *config.Settings) { s.PublicHosts = "proxy.test" })
	get := func(path string, headers ...string) testkit.Reply {
		request, _ := http.NewRequest("GET", service.URL+path, nil)
		request.Header.Set("Authorization", "Bearer "+testkit.Token)
		for i := 0; i < len(headers); i += 2 {
			request.Header.Set(headers[i], headers[i+1])
		}
		request.Host = request.Header.Get("Host")
		return testkit.Send(t, request)
	}
	for _, open := range []string{"/", "/healthz", "/openapi.json", "/static/main.js"} {
		get(open, "Authorization", "").OK()
	}
	get("/v1/sessions", "Authorization", "Bearer wrong").Fails("unauthorized")
	get("/mcp", "Authorization", "").Fails("unauthorized")
	get("/v1/sessions", "Host", "rebound.test").Fails("forbidden")
	get("/v1/sessions", "Origin", "http://127.0.0.1:1").Fails("forbidden")
	get("/v1/sessions", "Sec-Fetch-Site", "same-site").Fails("forbidden")
	if ok := get(
		"/v1/sessions",
		"Host",
		"proxy.test",
		"Origin",
		"https://proxy.test",
	).OK(); ok.Header.Get(
		"Sightline-Node",
	) != "local" {
		t.Fatal(ok.Header)
	}
	service.Do(t, "POST", "/v1/sessions", fields{"url": service.URL}).Fails("forbidden").Has("own service")
}

func TestAllowedHostsHoldForEveryRequest(t *testing.T) {
	var reached atomic.Int32
	other := testkit.Serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Add(1) }))
	site := testkit.Site(t)
	p := testkit.Start(t, func(s *config.Settings) { s.AllowHosts = strings.TrimPrefix(site, "http://") }).
		Open(t, fields{"url": site + "/form.html"})
	p.Eval(fmt.Sprintf(`open(%[1]q); document.body.innerHTML = '<iframe src=%[1]q></iframe><img src=%[1]q>';
		Promise.allSettled([fetch(%[1]q), new Promise((end) => new WebSocket(%[1]q).onerror = end)])`, other))
	p.Do("network", nil).Has("is not in --allow-hosts")
	p.Try("navigate", fields{"url": "/redirect?to=" + other}).Fails("forbidden")
	if reached.Load() != 0 {
		t.Fatalf("%d requests got through", reached.Load())
	}
}

func TestAFilesFolderIsServedAndNothingElse(t *testing.T) {
	top := t.TempDir()
	for _, name := range []string{"above.txt", "site/index.html", "site/.env", "site/.well-known/ok.txt", "site/sub/ok.txt"} {
		_ = os.MkdirAll(filepath.Dir(filepath.Join(top, name)), 0o700)
		_ = os.WriteFile(filepath.Join(top, name), []byte("<p>hello"), 0o600)
	}
	_ = os.Symlink("../above.txt", filepath.Join(top, "site", "out.txt"))
	_ = os.Symlink(".env", filepath.Join(top, "site", "env.txt"))
	testkit.Shared.Open(t, fields{"file_path": filepath.Join(top, "site", "index.html")}).Holds(
		`Promise.all(["sub/ok.txt", ".well-known/ok.txt", ".env", "..%2fabove.txt", "out.txt", "env.txt", "sub/"].map((path) => fetch(path).then((r) => r.status)))`,
		"[200,200,404,404,404,404,404]")
	testkit.Start(t, func(s *config.Settings) { s.AllowFiles = false }).
		Do(t, "POST", "/v1/sessions", fields{"file_path": top}).
		Fails("forbidden")
}

func TestOpenAPIDescribesEveryAction(t *testing.T) {
	paths := testkit.Shared.Do(t, "GET", "/openapi.json", nil).Get("paths").(fields)
	for _, a := range action.Catalogue() {
		if operation, _ := paths[a.Path].(fields)[strings.ToLower(a.Method)].(fields); operation["operationId"] != a.Name {
			t.Errorf("%s is missing", a.Name)
		}
	}
}
