//go:build unix

package faults

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"sightline/internal/action"
	"sightline/internal/base/config"
	"sightline/internal/base/fault"
	"sightline/internal/base/poll"
	"sightline/internal/e2e/testkit"
)

// rig is a service that reaches a browser of its own through the proxy. One test uses it at a time.
type rig struct {
	app      string
	chromium testkit.Chromium
	proxy    *proxy
	service  *testkit.Service
	// ownTab is the id of the tab that the browser started with, which stands for a person's.
	ownTab string
}

var appFolder = testkit.Path("testdata", "pages", "faults")

func serveApp(t *testing.T) string {
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServer(http.Dir(appFolder)))
	routes.HandleFunc("/api/", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "served ", r.Header.Get("X-Team"))
	})
	routes.HandleFunc("/broken", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "Out of order", http.StatusInternalServerError)
	})
	return testkit.Serve(t, routes)
}

func newRig(t *testing.T) *rig {
	r := &rig{app: serveApp(t)}
	r.chromium = testkit.StartChromium(t, t.TempDir(), "--site-per-process", "--hide-scrollbars", r.app+"/frame.html")
	r.proxy = newProxy(r.chromium.Socket)
	address := strings.Replace(testkit.Serve(t, r.proxy), "http", "ws", 1)
	r.service = testkit.Start(t, func(s *config.Settings) { s.CDPURL = address })

	testkit.Eventually(t, "the browser had its tab", func() bool { return len(r.pages(t)) == 1 })
	r.ownTab = r.pages(t)[0]
	return r
}

// pages lists the ids of all of the browser's tabs.
func (r *rig) pages(t *testing.T) []string {
	var targets []struct {
		ID   string `json:"id"`
		Type string `json:"type"`
	}
	if err := json.Unmarshal([]byte(r.chromium.Tabs(t)), &targets); err != nil {
		t.Fatal(err)
	}
	var ids []string
	for _, target := range targets {
		if target.Type == "page" {
			ids = append(ids, target.ID)
		}
	}
	return ids
}

// observation is what came of one run of a scenario.
type observation struct {
	// failure is the call's error, and admits is true if its reply says that it is incomplete or did not pass.
	failure error
	admits  bool
	// reply and page hold what can be compared between runs, each under the name of what it is.
	reply, page map[string]string

	sent  []command
	fired bool
	// trouble is what is wrong whatever the reply was.
	trouble string
}

// trial is one run of a scenario, in a session of its own.
type trial struct {
	*rig
	t             *testing.T
	session, note string
}

// observe runs a scenario's call with a fault. With no action in the call, it only looks at the page.
func (r *rig) observe(t *testing.T, s scenario, call request, planned injection) observation {
	run := &trial{rig: r, t: t}
	run.prepare(s, call)

	var seen observation
	if call.action != "" {
		seen = run.inject(call, planned)
	}
	seen.page = run.look()
	if seen.failure != nil && seen.trouble == "" {
		seen.trouble = run.recover()
	}
	if leak := run.clearAway(); leak != "" {
		seen.trouble = leak
	}
	return seen
}

func (r *trial) prepare(s scenario, call request) {
	options := fields{"url": "$app", "project_root": appFolder}
	maps.Copy(options, s.options)
	r.session = idOf(r.must(request{"create", options}))
	r.must(request{"wait", fields{"text": "Far words"}})

	if takesNote(call) {
		r.note = idOf(
			r.must(request{"annotate", fields{"session": "$session", "target": "h1", "comment": "Make it red"}}),
		)
	}
	for _, earlier := range s.before {
		r.must(earlier)
	}
}

func takesNote(call request) bool {
	a, _ := action.Lookup(call.action)
	return strings.HasPrefix(a.Path, "/v1/annotations/{id}") || call.input["note"] != nil
}

func idOf(reply action.Reply) string { return testkit.Reply{Body: reply.JSON}.String("id") }

func (r *trial) call(ctx context.Context, call request) (action.Reply, error) {
	encoded, err := json.Marshal(call.input)
	if err != nil {
		r.t.Fatal(err)
	}
	values := strings.NewReplacer("$app", r.app, "$session", r.session, "$note", r.note, "$tab", r.ownTab)

	id := r.session
	if a, _ := action.Lookup(call.action); strings.HasPrefix(a.Path, "/v1/annotations") {
		id = r.note
	} else if call.action == "open" || call.action == "attach" { // these name the session that they make
		id = "second"
	}
	return r.service.Call(ctx, action.Call{Action: call.action, ID: id, Input: []byte(values.Replace(string(encoded)))})
}

func (r *trial) must(call request) action.Reply {
	reply, err := r.call(r.t.Context(), call)
	if err != nil {
		r.t.Fatalf("with no fault, %s failed: %v", call.action, err)
	}
	return reply
}

func (r *trial) inject(call request, planned injection) observation {
	ctx := r.t.Context()
	r.proxy.begin(planned)

	overstayed := func() bool { return false }
	if planned.mode == delayed {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, limits().call)
		defer cancel()
		release := time.AfterFunc(limits().call+limits().cleanUp, func() { r.proxy.end() })
		overstayed = func() bool { return !release.Stop() }
	}
	reply, err := r.call(ctx, call)

	if sessions := r.service.Sessions.List(); len(sessions) > 0 {
		r.session = sessions[len(sessions)-1].ID // the call may have made one
	}

	seen := observation{failure: err, admits: admits(reply), reply: r.comparable(reply, err)}
	seen.sent, seen.fired = r.proxy.end()
	if overstayed() && limits().mustEnd {
		seen.trouble = "the call did not end until the reply came"
	}
	return seen
}

// admits reports a reply that does not claim to be whole and good.
func admits(reply action.Reply) bool {
	if reply.File != nil && len(reply.File.Incomplete) > 0 {
		return true
	}
	return admission.Match(reply.JSON)
}

var (
	admission = regexp.MustCompile(`"incomplete":\["|"state":"not_checked"|"verdict":"[^p]`)
	// These differ between any two runs: ids, times and durations.
	volatile = regexp.MustCompile(
		`\b[a-z0-9]*(?:[a-z]\d|\d[a-z])[a-z0-9]{6,}\b|\d{4}-\d\d-\d\dT[\d:.]+Z?|[\d.]+ ?m?s\b`,
	)
)

func (r *trial) comparable(reply action.Reply, err error) map[string]string {
	if err != nil {
		return map[string]string{"error": string(fault.From(err).Code)}
	}
	text := strings.ReplaceAll(reply.Text, r.session, "$session")
	if r.note != "" {
		text = strings.ReplaceAll(text, r.note, "$note")
	}
	parts := map[string]string{"error": "", "text": volatile.ReplaceAllString(text, "…")}
	if reply.File != nil {
		parts["file"] = fmt.Sprintf("%x", sha256.Sum256(reply.File.Data))
	}
	return parts
}

// pageState is all that a step could have changed, as the page itself sees it.
const pageState = `async () => ({
	address: location.href,
	markup: document.documentElement.outerHTML,
	values: [...document.querySelectorAll("input, select")].map((field) => [field.value, field.checked]),
	view: [innerWidth, innerHeight, scrollY, devicePixelRatio, navigator.maxTouchPoints],
	addedSheets: document.adoptedStyleSheets.length,
	dark: matchMedia("(prefers-color-scheme: dark)").matches,
	place: [navigator.userAgent, navigator.language, Intl.DateTimeFormat().resolvedOptions(), new Date().getFullYear()],
	mayLocate: (await navigator.permissions.query({name: "geolocation"})).state,
	stored: [document.cookie, Object.entries(localStorage).sort(), Object.entries(sessionStorage).sort()],
	server: await fetch("/api/state").then((response) => response.text(), () => "unreachable"),
})`

// look describes the session's page, with no fault.
func (r *trial) look() map[string]string {
	ctx := r.t.Context()
	state := r.comparable(r.call(ctx, request{"evaluate", fields{"expression": pageState}}))
	picture := r.comparable(r.call(ctx, request{"screenshot", fields{"format": "png"}}))
	return map[string]string{
		"state":    state["error"] + state["text"],
		"picture":  picture["error"] + picture["file"],
		"sessions": fmt.Sprint(len(r.service.Sessions.List())),
	}
}

// recover says why a session that is still open is of no use after an error, or is "".
func (r *trial) recover() string {
	if _, err := r.service.Sessions.Find(r.session); err != nil {
		return ""
	}
	for _, call := range []request{
		steps(fields{"action": "emulate", "reset": true}),
		{"navigate", fields{"url": "$app"}},
		{"wait", fields{"text": "Far words"}},
	} {
		if _, err := r.call(r.t.Context(), call); err != nil {
			return fmt.Sprintf("afterwards, %s fails: %v", call.action, err)
		}
	}
	return ""
}

// clearAway closes every session and removes every note. It says what then remains in the browser, or is "".
func (r *trial) clearAway() string {
	ctx := r.t.Context()
	for _, open := range r.service.Sessions.List() {
		r.session = open.ID
		r.must(request{action: "close"})
	}
	for {
		notes := testkit.Reply{Body: r.must(request{action: "annotations"}).JSON}
		id, isLeft := notes.Get("annotations.0.id").(string)
		if !isLeft {
			break
		}
		r.note = id
		r.must(request{action: "delete_annotation"})
	}

	isClear := func() (bool, error) { return len(r.pages(r.t)) == 1, nil }
	if clear, err := poll.For(ctx, time.Minute, 20*time.Millisecond, isClear); err != nil || !clear {
		return "a tab was left in the browser"
	}
	return ""
}
