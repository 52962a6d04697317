package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

//go:embed pages/planted.js
var planted string

// bug is a planted fault. A tool has found it when its replies hold the cause.
type bug struct {
	name, button, cause string
	// code is on the line that a tool should name.
	code string
	// ours is for Sightline, and theirs for chrome-devtools-mcp.
	ours, theirs hunt
}

// hunt makes the calls that a tool needs to find a bug, given its button, and returns all that the tool replied.
type hunt func(g *agent, ref string) string

var bugs = []bug{
	{
		name:   "A 422 with its reason",
		button: "saveUser",
		cause:  "email is taken",
		code:   "API/users",
		ours:   clickOnly,
		theirs: requests.open("POST", args{"resourceTypes": []string{"fetch"}}),
	},
	{
		name:   "A missing CORS header",
		button: "loadPrices",
		cause:  "Access-Control-Allow-Origin",
		code:   "API/prices",
		ours:   clickOnly,
		theirs: messages.open("CORS", args{"types": []string{"error"}}),
	},
	{
		name:   "An exception in a library",
		button: "openPanel",
		cause:  "not a DOM element",
		code:   "#missing",
		ours:   clickOnly,
		theirs: messages.open("DOM element", args{"types": []string{"error"}}),
	},
	{
		name:   "A slow handler",
		button: "sortRows",
		cause:  "sortRows",
		code:   "function sortRows",
		ours:   profileClick,
		theirs: traceClick,
	},
	{
		name:   "A layout shift",
		button: "sortRows",
		cause:  "offer",
		code:   `"aside"`,
		ours:   profileLoad,
		theirs: traceLoad,
	},
}

func clickOnly(g *agent, ref string) string { return g.click(g, ref).text }

func profileClick(g *agent, ref string) string {
	return g.call("browser_profile", args{"steps": []args{{"action": "click", "target": ref}}}).text
}

func profileLoad(g *agent, _ string) string { return g.call("browser_profile", args{}).text }

// callDevtools calls a tool of chrome-devtools-mcp on its first tab.
func (g *agent) callDevtools(name string, given args) string {
	given["pageId"] = 1
	return g.call(name, given).text
}

// devtoolsLog names the tools that list a log and open one entry, and the field that numbers its entries.
type devtoolsLog struct{ list, get, id string }

var (
	requests = devtoolsLog{list: "list_network_requests", get: "get_network_request", id: "reqid"}
	messages = devtoolsLog{list: "list_console_messages", get: "get_console_message", id: "msgid"}
)

// open clicks, lists the log, and opens the last entry that holds a word.
func (l devtoolsLog) open(word string, filter args) hunt {
	entry := regexp.MustCompile(`(?s).*` + l.id + `=(\d+)[^\n]*` + word)
	return func(g *agent, ref string) string {
		replies := g.callDevtools("click", args{"uid": ref}) + g.callDevtools(l.list, filter)
		found := entry.FindStringSubmatch(replies)
		if found == nil {
			return replies
		}
		number, _ := strconv.Atoi(found[1]) // the pattern takes only digits
		return replies + g.callDevtools(l.get, args{l.id: number})
	}
}

func traceClick(g *agent, ref string) string {
	g.callDevtools("performance_start_trace", args{"reload": false, "autoStop": false})
	g.callDevtools("click", args{"uid": ref})
	return g.withInsight(g.callDevtools("performance_stop_trace", args{}), "INPBreakdown")
}

func traceLoad(g *agent, _ string) string {
	summary := g.callDevtools("performance_start_trace", args{"reload": true, "autoStop": true})
	return g.withInsight(summary, "CLSCulprits")
}

var insightSet = regexp.MustCompile(`insight set id: (\w+)`)

func (g *agent) withInsight(summary, name string) string {
	set := insightSet.FindStringSubmatch(summary)
	if set == nil {
		return summary
	}
	return summary + g.callDevtools("performance_analyze_insight", args{"insightSetId": set[1], "insightName": name})
}

// findBugs plants the bugs in an app, and prints what each tool spends on each.
func findBugs(ctx context.Context, a *arena, binary, app string) error {
	url, stop, err := plant(ctx, app)
	if err != nil {
		return err
	}
	defer stop()
	fmt.Print("| Bug | Tool | Calls | Bytes | Cause | Line |\n|---|---|--:|--:|---|---|\n")
	for _, b := range bugs {
		if err := b.printRow(a.connect(sightline(binary), a.browser), url, b.ours); err != nil {
			return err
		}
		if err := b.printRow(a.connect(devtools(), a.browser), url, b.theirs); err != nil {
			return err
		}
	}
	return nil
}

func (b bug) printRow(g *agent, url string, find hunt) error {
	g.open(g, url)
	time.Sleep(3 * time.Second) // until the app has started, and the offer shows
	ref := g.ref(g.snapshot(g), "button", b.button)

	var replies string
	spent := g.measure(func() { replies = find(g, ref) })
	if err := g.leave(); err != nil {
		return err
	}

	line := strings.Count(planted[:strings.Index(planted, b.code)], "\n") + 1
	hasLine := regexp.MustCompile(fmt.Sprintf(`planted\.js:%d\b`, line)).MatchString(replies)
	hasCause := strings.Contains(replies, b.cause)
	fmt.Printf("| %s | %s | %d | %d | %t | %t |\n", b.name, g.name, spent.calls, spent.bytes, hasCause, hasLine)
	return nil
}

// plant adds a page with the bugs to an app, and serves it and its API until stop.
func plant(ctx context.Context, app string) (url string, stop func(), err error) {
	index, err := os.ReadFile(filepath.Join(app, "index.html"))
	if err != nil {
		return "", nil, fmt.Errorf("-bugs takes the folder of a React app that Vite serves: %w", err)
	}

	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			w.Header().Set("Access-Control-Allow-Origin", "*")
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(http.StatusUnprocessableEntity)
		}
		fmt.Fprint(w, `{"error":"email is taken"}`)
	}))

	script := filepath.Join(app, "src", "planted.js")
	page := filepath.Join(app, "planted.html")
	address := freeAddress()
	host, port, _ := net.SplitHostPort(address)
	flags := []string{"node_modules/vite/bin/vite.js", "--host", host, "--port", port, "--strictPort", "--no-open"}
	vite := exec.CommandContext(ctx, node(), flags...)
	vite.Dir = app

	stop = func() {
		if vite.Process != nil {
			_ = vite.Process.Kill()
			_ = vite.Wait()
		}
		api.Close()
		os.Remove(script)
		os.Remove(page)
	}

	err = errors.Join(
		os.WriteFile(script, []byte(strings.ReplaceAll(planted, `"API/`, `"`+api.URL+"/")), 0o600),
		os.WriteFile(page, append(index, `<script type="module" src="/src/planted.js"></script>`...), 0o600),
		vite.Start())
	if err == nil {
		err = awaitServer(address)
	}
	if err != nil {
		stop()
	}
	return "http://" + address + "/planted.html", stop, err
}

func awaitServer(address string) (err error) {
	for range 300 {
		var connection net.Conn
		connection, err = net.Dial("tcp", address)
		if err == nil {
			return connection.Close()
		}
		time.Sleep(100 * time.Millisecond)
	}
	return err
}
