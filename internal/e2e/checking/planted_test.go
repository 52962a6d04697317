package checking

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"fmt"
	"html"
	"io"
	"io/fs"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"sightline/internal/action"
	"sightline/internal/e2e/testkit"
)

// Every planted secret begins with zq7x and ends with x7qz, so that either end of one that was cut short is found too.
// The word between them says where it was planted.
var plantedPart = regexp.MustCompile(`(?i)zq7x[^"\s]{0,30}|[^"\s]{0,30}x7qz`)

func planted(where string) string { return "zq7x-" + where + "-x7qz" }

// plantedPassword has the characters that each encoding writes in its own way.
const plantedPassword = `zq7x "typed" &/+é<x7qz`

// leakyPage repeats every secret that it gets, in every place that it can.
const leakyPage = `<!doctype html><html lang=en><meta charset=utf-8><title>Leaky</title>
<label>Password <input type=password id=password></label>
<label>Card number <input id=card autocomplete=cc-number></label>
<button id=go>Go</button> <a id=link href="/next?api_key=zq7x-link-x7qz">Next</a>
<div id=out style="width: 200px; overflow: hidden; white-space: nowrap"></div>
<script>
const planted = (where) => ["zq", "7x-", where, "-x7", "qz"].join("");
const post = (path, body, headers) => fetch(path, { method: "POST", body, headers }).then((answer) => answer.text());
go.onclick = async () => {
  const typed = password.value, padding = (length) => "word ".repeat(99).slice(0, length);
  document.title = padding(190) + typed;
  history.replaceState(null, "", location.search + "&q=" + encodeURIComponent(typed));
  // At one of these lengths, each limit of a reply falls within the secret.
  for (const limit of [30, 60, 80, 100, 120, 200, 300, 500]) {
    const line = out.appendChild(document.createElement("p"));
    line.textContent = line.title = line.dataset.testid = padding(limit - 10) + typed + " " + card.value;
    console.error(line.textContent);
  }
  out.append(document.cookie, localStorage.token ?? "");
  console.log({ typed, middle: padding(40) + typed + padding(40), end: padding(40) + padding(40) + typed + padding(40) });
  console.log(typed.toUpperCase(), btoa(card.value), location.href);
  alert(typed);
  await post("/echo?access_token=" + planted("query"), JSON.stringify({ word: typed, card: { cvv: planted("cvv") } }), { Authorization: "Bearer " + planted("bearer") });
  await post("/echo", new URLSearchParams({ word: typed, jar: document.cookie, client_secret: planted("form") }));
  const socket = new WebSocket("/socket?token=" + planted("socket"));
  await new Promise((opened) => { socket.onopen = socket.onerror = opened; });
  socket.send(JSON.stringify({ word: typed, jwt: planted("message") }));
  await new Promise((echoed) => { socket.onmessage = echoed; });
  out.append(Object.assign(new Image(), { src: "/missing.png?sig=" + planted("image") }), " All sent");
  throw new Error("no such word: " + typed);
};
</script>`

// serveLeaky serves over HTTP/2, which writes the names of headers in lower case.
func serveLeaky(t *testing.T) string {
	mux := http.NewServeMux()
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "session", Value: planted("cookie")})
		http.SetCookie(w, &http.Cookie{Name: "who", Value: planted("httponly"), HttpOnly: true})
		fmt.Fprint(w, leakyPage)
	})
	mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		posted, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("X-Seen", r.Header.Get("X-Gate"))
		w.WriteHeader(http.StatusInternalServerError)
		const format = `{"why":"the shelf is empty","jar":%q,"gate":%q,"who":%q,"token":{"value":%q},"private_key":%q,"posted":%q}`
		fmt.Fprintf(w, format, r.Header.Get("Cookie"), r.Header.Get("X-Gate"), r.Header.Get("Authorization"),
			planted("nested"), planted("key"), posted)
	})
	mux.HandleFunc("/issue", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"ticket":%q}`, planted("saved"))
	})
	mux.HandleFunc("/socket", func(w http.ResponseWriter, r *http.Request) {
		conn, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		defer func() { _ = conn.CloseNow() }()
		if kind, message, err := conn.Read(r.Context()); err == nil {
			_ = conn.Write(r.Context(), kind, message)
			_, _, _ = conn.Read(r.Context()) // until the page closes
		}
	})
	server := httptest.NewUnstartedServer(mux)
	server.EnableHTTP2 = true
	server.Config.ErrorLog = log.New(io.Discard, "", 0) // the browser first refuses the certificate
	server.StartTLS()
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL
}

var (
	// Pictures are random enough to hold anything.
	inlinePicture = regexp.MustCompile(`base64,[^"]+`)
	inlineFile    = regexp.MustCompile(`"(\w+)_base64": ?"([^"]+)"`)
)

// searchForSecrets fails the test if some output holds a part of a planted secret, but for the allowed ones.
func searchForSecrets(t *testing.T, what string, output []byte, allowed ...string) {
	t.Helper()
	if unzipped, err := gzip.NewReader(bytes.NewReader(output)); err == nil {
		output, _ = io.ReadAll(unzipped)
	}
	if strings.HasPrefix(http.DetectContentType(output), "image/") {
		return
	}
	for _, file := range inlineFile.FindAllSubmatch(output, -1) {
		decoded, _ := base64.StdEncoding.DecodeString(string(file[2]))
		searchForSecrets(t, what+", in its "+string(file[1]), decoded, allowed...)
	}
	text := inlinePicture.ReplaceAllString(inlineFile.ReplaceAllString(string(output), ""), "")
	for _, secret := range allowed {
		text = strings.ReplaceAll(text, secret, "")
	}
	if found := plantedPart.FindAllString(html.UnescapeString(text), 3); found != nil {
		t.Errorf("%s holds %q", what, found)
	}
}

func searchFolder(t *testing.T, dir string, allowed ...string) {
	t.Helper()
	searched := 0
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		// A database also has digests and pictures, so only a whole mark counts there.
		if bytes.IndexByte(content, 0) >= 0 && !strings.HasSuffix(path, ".gz") {
			// A note keeps its page's address whole, to reach it again, and this page has put the password there.
			content = bytes.ReplaceAll(content, []byte("&q=zq7x"), []byte("&q="))
			content = bytes.Join(regexp.MustCompile(`zq7x[- %+][ -~]{0,30}`).FindAll(content, -1), []byte("\n"))
		}
		searchForSecrets(t, path, content, allowed...)
		searched++
		return err
	})
	if err != nil || searched == 0 {
		t.Errorf("%d files of %s were searched: %v", searched, dir, err)
	}
}

// inputsToTry are for the actions that need one. Every other action on a page is tried with none.
var inputsToTry = map[string][]fields{
	"snapshot": {{}, {"find": "word"}, {"target": "#out"}},
	"read":     {{}, {"offset": 75}, {"offset": 80}, {"offset": 85}},
	"pick":     {{"target": "#out p:nth-child(3)"}, {"target": "#link"}, {"target": "#password"}},
	"explain":  {{"target": "#out p:nth-child(3)"}},
	"wait":     {{"text": plantedPassword + " never", "timeout_ms": 0}, {"url": "/never", "timeout_ms": 0}},
	"profile":  {{"steps": []fields{testkit.Step("hover", "#go")}, "chrome_trace": true}},
	"navigate": {{"url": "#access_token=" + planted("fragment")}},
	"steps": {
		{
			"steps": []fields{
				testkit.Step("console", ""),
				testkit.Step("record", ""),
				testkit.Step("click", "text=word"),
			},
		},
		{"steps": []fields{testkit.Step("expect", "#password", "value", "other", "timeout_ms", 0)}},
	},
}

// untried actions give secrets on purpose, wait for a person, or would end what the others look at.
var untried = map[string]bool{
	"evaluate": true, "storage": true, "ask": true, "start_trace": true, "remember": true, "replay": true,
	"authenticate": true, "open": true,
}

func TestNoPlantedSecretLeavesASession(t *testing.T) {
	t.Parallel()
	site, cli := serveLeaky(t), testkit.NewCLI(t)
	cli.Run("open", "about:blank").Exits(0)
	service := cli.Service()
	search := func(what string, reply testkit.Reply) testkit.Reply {
		t.Helper()
		searchForSecrets(t, what, reply.Body)
		searchForSecrets(t, what+"'s notes", []byte(reply.Header.Get("Sightline-Note")))
		return reply
	}

	p := service.Open(t, fields{
		"url":                 site + "/?access_token=" + planted("address"),
		"ignore_https_errors": true,
		"headers":             fields{"X-Gate": planted("header")},
		"http_credentials":    fields{"username": "ada", "password": planted("basic")},
		"storage_state": fields{
			"cookies": []fields{{"name": "sid", "value": planted("login"), "url": site}},
			"origins": []fields{
				{"origin": site, "localStorage": []fields{{"name": "token", "value": planted("stored")}}},
			},
		},
	})
	search("the opening", p.First)
	p.Do("start_trace", nil)
	p.Do("remember", nil)
	search("the steps", p.Steps(
		testkit.Step("store", "", "cookies", fields{"auth": planted("set")}),
		testkit.Step("type", "#password", "text", plantedPassword),
		testkit.Step("type", "#card", "text", planted("card")),
		testkit.Step("click", "#go"),
		testkit.Step("wait", "", "text", "All sent"),
	)).OK().Has("(hidden)", "the shelf is empty")

	for _, a := range action.Catalogue() {
		if a.Path != "/v1/sessions/{id}/"+a.Name || a.Method != http.MethodPost || untried[a.Name] {
			continue
		}
		inputs := inputsToTry[a.Name]
		if inputs == nil {
			inputs = []fields{{}}
		}
		for _, input := range inputs {
			reply := search(a.Name, p.Try(a.Name, input))
			if address, ok := reply.Get("trace_url").(string); ok {
				search("the trace for DevTools", service.Do(t, "GET", address, nil).OK())
			}
		}
	}
	requests := p.Do("network", nil).Get("entries").([]any)
	for seq := 1; seq <= len(requests); seq++ {
		search(fmt.Sprint("request ", seq), p.Do("network", fields{"seq": seq}))
	}
	search("the note", service.Do(t, "POST", "/v1/annotations", fields{"session": p.ID, "target": "#out"}).OK())
	for _, path := range []string{"/v1/sessions", "/v1/sessions/" + p.ID, "/v1/sessions/none", "/v1/annotations", "/metrics"} {
		search(path, service.Do(t, "GET", path, nil))
	}
	// The person's address bar, and the address that a note must reach again, keep their parameters.
	ownAddress := []string{planted("address"), planted("fragment")}
	searchForSecrets(t, "the live view", firstLiveState(t, service, p.ID), ownAddress...)
	searchFolder(t, cli.Home, ownAddress...)

	// What is asked for by name stays whole.
	p.Do("storage", nil).Has(planted("cookie"), planted("stored"))
	p.Act("storage", "").Has(planted("httponly"))
	p.Do("har", fields{"reveal": true}).Has(planted("header"), planted("nested"), `"h2"`)
	p.Holds("card.value", `"`+planted("card")+`"`)
}

func firstLiveState(t *testing.T, service *testkit.Service, id string) []byte {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	options := &websocket.DialOptions{HTTPHeader: http.Header{"Authorization": {"Bearer " + testkit.Token}}}
	conn, _, err := websocket.Dial(ctx, service.URL+"/v1/sessions/"+id+"/live", options) //nolint:bodyclose // Dial does
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.CloseNow() }()
	conn.SetReadLimit(-1)
	for {
		_, message, err := conn.Read(ctx)
		if err != nil {
			t.Fatal(err)
		}
		if bytes.HasPrefix(message, []byte(`{"state"`)) {
			return message
		}
	}
}

const plantedCheck = `url: /?access_token=zq7x-address-x7qz
ignore_https_errors: true
allow_exceptions: true
headers: {X-Gate: '${GATE}'}
setup:
  - {action: http, url: /issue, save: {TICKET: ticket}}
steps:
  - {action: type, target: '#password', text: '${PASSWORD}'}
  - {action: type, target: '#card', text: '${TICKET}'}
  - {action: click, target: '#go'}
  - {action: expect, text: All sent}
  - {action: evaluate, expression: 'password.value + document.cookie'}
  - {action: storage}
  - {action: screenshot, name: leaky}
  - {action: http, url: '/echo?ticket=${TICKET}', body: 'word=${TICKET}', optional: true}
  - {action: expect, text: 'never ${PASSWORD}', timeout_ms: 0}
`

func TestNoPlantedSecretLeavesACheck(t *testing.T) {
	t.Parallel()
	site, cli := serveLeaky(t), testkit.NewCLI(t)
	write(t, cli.Dir, map[string]string{"checks/leaky.yaml": plantedCheck})
	cli.Env = append(cli.Env, "PASSWORD="+plantedPassword, "GATE="+planted("header"))

	run := cli.Run("check", "checks", "--base-url", site, "--junit", "out/junit.xml", "--report", "out").Exits(1)
	searchForSecrets(t, "the terminal", []byte(run.Text))
	searchFolder(t, filepath.Join(cli.Dir, "out"))
	if report := read(t, cli.Dir, "out", "index.html"); !strings.Contains(report, "the shelf is empty") {
		t.Error("the report lacks the server's reason")
	}
}
