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
	// ours and theirs are the calls that Sightline and chrome-devtools-mcp need. They return all that was said.
	ours, theirs func(g *agent, ref string) string
}

func bugs() []bug {
	page := func(more args) args {
		more["pageId"] = 1
		return more
	}
	click := func(g *agent, ref string) string { return g.click(g, ref).text }
	press := func(g *agent, ref string) string { return g.call("click", page(args{"uid": ref})).text }
	// detail lists requests or messages, and opens the last one that holds a word.
	detail := func(list, get, id, word string, filter args) func(*agent, string) string {
		return func(g *agent, ref string) string {
			said := press(g, ref) + g.call(list, page(filter)).text
			found := regexp.MustCompile(`(?s).*` + id + `=(\d+)[^\n]*` + word).FindStringSubmatch(said)
			if found == nil {
				return said
			}
			var number int
			_, _ = fmt.Sscan(found[1], &number)
			return said + g.call(get, page(args{id: number})).text
		}
	}
	message := func(word string) func(*agent, string) string {
		return detail("list_console_messages", "get_console_message", "msgid", word, args{"types": []string{"error"}})
	}
	insight := func(g *agent, summary, name string) string {
		set := regexp.MustCompile(`insight set id: (\w+)`).FindStringSubmatch(summary)
		if set == nil {
			return summary
		}
		return summary + g.call(
			"performance_analyze_insight",
			page(args{"insightSetId": set[1], "insightName": name}),
		).text
	}
	return []bug{
		{
			"A 422 with its reason",
			"saveUser",
			"email is taken",
			"API/users",
			click,
			detail(
				"list_network_requests",
				"get_network_request",
				"reqid",
				"POST",
				args{"resourceTypes": []string{"fetch"}},
			),
		},
		{"A missing CORS header", "loadPrices", "Access-Control-Allow-Origin", "API/prices", click, message("CORS")},
		{"An exception in a library", "openPanel", "not a DOM element", "#missing", click, message("DOM element")},
		{
			"A slow handler", "sortRows", "sortRows", "function sortRows",
			func(g *agent, ref string) string {
				return g.call("browser_profile", args{"steps": []args{{"action": "click", "target": ref}}}).text
			},
			func(g *agent, ref string) string {
				g.call("performance_start_trace", page(args{"reload": false, "autoStop": false}))
				press(g, ref)
				return insight(g, g.call("performance_stop_trace", page(args{})).text, "INPBreakdown")
			},
		},
		{
			"A layout shift", "sortRows", "offer", `"aside"`,
			func(g *agent, _ string) string { return g.call("browser_profile", args{}).text },
			func(g *agent, _ string) string {
				return insight(
					g,
					g.call("performance_start_trace", page(args{"reload": true, "autoStop": true})).text,
					"CLSCulprits",
				)
			},
		},
	}
}

// findBugs plants the bugs in an app, and prints what each tool spends on each.
func findBugs(ctx context.Context, a *arena, binary, app string) error {
	url, stop, err := plant(ctx, app)
	if err != nil {
		return err
	}
	defer stop()
	fmt.Print("| Bug | Tool | Calls | Bytes | Cause | Line |\n|---|---|--:|--:|---|---|\n")
	for _, b := range bugs() {
		line := strings.Count(planted[:strings.Index(planted, b.code)], "\n") + 1
		for i, t := range []*tool{sightline(binary), devtools()} {
			g, said := a.connect(t, a.browser), ""
			t.open(g, url)
			time.Sleep(3 * time.Second) // until the app has started, and the offer shows
			ref := g.ref(t.snapshot(g), "button", b.button)
			spent := g.measure(func() { said = []func(*agent, string) string{b.ours, b.theirs}[i](g, ref) })
			if err := g.leave(); err != nil {
				return err
			}
			hasLine := regexp.MustCompile(fmt.Sprintf(`planted\.js:%d\b`, line)).MatchString(said)
			fmt.Printf(
				"| %s | %s | %d | %d | %t | %t |\n",
				b.name,
				t.name,
				spent.calls,
				spent.bytes,
				strings.Contains(said, b.cause),
				hasLine,
			)
		}
	}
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
	script, page := filepath.Join(app, "src", "planted.js"), filepath.Join(app, "planted.html")
	address := freeAddress()
	host, port, _ := net.SplitHostPort(address)
	vite := exec.CommandContext(
		ctx,
		node(),
		"node_modules/vite/bin/vite.js",
		"--host",
		host,
		"--port",
		port,
		"--strictPort",
		"--no-open",
	)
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
		if connection, err = net.Dial("tcp", address); err == nil {
			return connection.Close()
		}
		time.Sleep(100 * time.Millisecond)
	}
	return err
}
