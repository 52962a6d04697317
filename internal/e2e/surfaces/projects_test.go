package surfaces

import (
	"bufio"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sightline/internal/base/config"
	"sightline/internal/e2e/testkit"
)

func namedProject(t *testing.T, name string) string {
	parent, _ := filepath.EvalSymlinks(t.TempDir())
	root := filepath.Join(parent, name)
	_ = os.Mkdir(root, 0o700)
	_ = os.WriteFile(
		filepath.Join(root, "index.html"),
		fmt.Appendf(nil, "<!doctype html><title>The %s</title>\n<h1>The %[1]s</h1>\n<button>Save</button>", name),
		0o600,
	)
	return root
}

// runDevServer serves a project from its own folder, until stop is called.
func runDevServer(t *testing.T, root, address string) (stop func()) {
	_, port, _ := net.SplitHostPort(address)
	cmd := exec.Command("node", testkit.Path("testdata", "clients", "serve-folder.js"), port)
	cmd.Dir = root
	output, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	stop = func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	t.Cleanup(stop)
	if said, _ := bufio.NewReader(output).ReadString('\n'); said != "ready\n" {
		t.Fatal("the dev server did not start")
	}
	return stop
}

// standIn is an agent that writes the numbers of its notes to a file in the folder where it runs.
func standIn(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "agent")
	_ = os.WriteFile(path, []byte("#!/bin/sh\ngrep '^## Note' >> runs\n"), 0o700)
	return path
}

func runsIn(root string) string {
	runs, _ := os.ReadFile(filepath.Join(root, "runs"))
	return strings.Join(strings.Fields(strings.ReplaceAll(string(runs), "## Note", "")), " ")
}

// markersOf gives the ids of the notes that the live view marks on a session's page.
func markersOf(t *testing.T, service *testkit.Service, session string) (ids []string) {
	protocols := []string{"sightline", "token." + base64.RawURLEncoding.EncodeToString([]byte(testkit.Token))}
	address := service.URL + "/v1/sessions/" + session + "/live"
	options := &websocket.DialOptions{Subprotocols: protocols}
	conn, _, err := websocket.Dial(t.Context(), address, options) //nolint:bodyclose // Dial owns it
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.CloseNow() }()
	conn.SetReadLimit(1 << 22)
	for {
		_, data, err := conn.Read(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		var message struct{ Markers []struct{ ID string } }
		if strings.HasPrefix(string(data), `{"markers"`) && json.Unmarshal(data, &message) == nil {
			for _, marker := range message.Markers {
				ids = append(ids, marker.ID)
			}
			return ids
		}
	}
}

func TestTwoProjectsOnOnePort(t *testing.T) {
	cli := testkit.NewCLI(t)
	cli.Env = append(cli.Env, "SIGHTLINE_CLAUDE_PATH="+standIn(t), "SIGHTLINE_QUIET_TIME=100ms")
	service, port := cli.Service(), testkit.FreeAddress(t)
	address, shop, blog := "http://"+port+"/", namedProject(t, "shop"), namedProject(t, "blog")
	site := func() testkit.Reply { return service.Do(t, "GET", "/v1/site?url="+url.QueryEscape(address), nil).OK() }
	note := func() testkit.Reply {
		return service.Do(t, "POST", "/v1/annotations", fields{"session": "default", "target": "button", "comment": "Bigger"}).
			OK()
	}
	awaitThread := func(number int, text string) {
		t.Helper()
		testkit.Eventually(t, text, func() bool {
			return strings.Contains(service.Do(t, "GET", fmt.Sprint("/v1/annotations/", number), nil).Text, text)
		})
	}
	hasMarkers := func(want ...string) {
		t.Helper()
		if got := markersOf(t, service, "default"); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("the markers are %v, want %v", got, want)
		}
	}

	stopShop := runDevServer(t, shop, port)
	cli.Run("open", address).Exits(0)
	service.Do(t, "PATCH", "/v1/site", fields{"url": address, "project_root": shop, "automatic": "claude"}).
		Is("automatic", "claude")
	first := note().Is("project", "shop")
	awaitThread(1, "no verdict")

	// The tab still shows the shop, while the blog has the port.
	stopShop()
	stopBlog := runDevServer(t, blog, port)
	second := note().Is("project", "shop")
	awaitThread(2, "did not run: "+strings.TrimSuffix(address, "/")+" is now served from "+blog)
	site().Is("project_root", blog).Is("automatic", "off")
	service.Do(t, "PATCH", "/v1/site", fields{"url": address, "automatic": "claude", "shown_root": shop}).
		Fails("conflict")

	cli.Run("open", address).Exits(0)
	hasMarkers()
	third := note().Is("project", "blog").Is("elements.0.source.line", 3)
	hasMarkers(third.String("id"))
	service.Do(t, "POST", "/v1/annotations/1/resolve", nil).Is("after_url", nil).Has("another project")
	cli.Run("notes", "--project", "blog").Exits(0).Has("#3", "project blog").Lacks("#2")

	cli.Run("stop").Exits(0)
	cli.Run("open", address).Exits(0)
	site().Is("project_root", blog).Is("automatic", "off")
	hasMarkers(third.String("id"))
	note().Is("project", "blog")

	// The shop comes back on another port, with its notes and its consent.
	stopBlog()
	port = testkit.FreeAddress(t)
	address = "http://" + port + "/index.html"
	runDevServer(t, shop, port)
	cli.Run("open", address).Exits(0)
	hasMarkers(second.String("id"))
	note().Is("page_id", first.Get("page_id"))
	awaitThread(5, "no verdict")
	if runsIn(shop) != "1 5" || runsIn(blog) != "" {
		t.Errorf("the shop's agent ran %q, and the blog's %q", runsIn(shop), runsIn(blog))
	}
	site().Is("root_found_by", "person")
	service.Do(t, "PATCH", "/v1/site", fields{"url": address, "project_root": ""}).
		Is("root_found_by", "listening-process")

	pending := mcpIn(t, cli, blog)
	if text := pending(
		"get_pending",
		fields{},
	); strings.Index(text, "#3") > strings.Index(text, "#2") ||
		!strings.Contains(text, "other projects") {
		t.Errorf("the blog's notes do not come first:\n%s", text)
	}
	for _, tool := range []string{"get_pending", "watch_annotations"} {
		if text := pending(
			tool,
			fields{"project": "."},
		); !strings.Contains(text, "#3") ||
			strings.Contains(text, "Project shop") {
			t.Errorf("%s is not limited to the blog:\n%s", tool, text)
		}
	}
}

// mcpIn connects as an agent that works in a folder, and tries the newest protocol first.
func mcpIn(t *testing.T, cli *testkit.CLI, folder string) func(tool string, input fields) string {
	cmd := cli.Command("mcp")
	cmd.Dir = folder
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil).
		Connect(t.Context(), &sdk.CommandTransport{Command: cmd}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	if version := session.InitializeResult().ProtocolVersion; version != "2025-11-25" {
		t.Errorf("the protocol is %s, under which Claude Code registers no channel", version)
	}
	return func(tool string, input fields) (said string) {
		reply, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: input})
		if err != nil {
			t.Fatal(err)
		}
		for _, part := range reply.Content {
			if text, ok := part.(*sdk.TextContent); ok {
				said += text.Text + "\n"
			}
		}
		return said
	}
}

// Behind a container's port no process tells the project, so the page itself must.
func TestANoteRunsOnlyIfItsPageIsSurelyTheProjects(t *testing.T) {
	agent := standIn(t)
	service := testkit.Start(t, func(s *config.Settings) { s.ClaudePath, s.QuietTime = agent, 0 })
	shop, blog := namedProject(t, "shop"), namedProject(t, "blog")
	address := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.ServeFile(w, r, map[string]string{"shop": shop, "blog": blog}[r.FormValue("from")]+"/index.html")
	}))
	service.Do(t, "PATCH", "/v1/site", fields{"url": address, "project_root": shop, "automatic": "claude"}).OK()
	for i, c := range []struct{ from, ending string }{{"blog", "did not run: nothing shows that this page comes from"}, {"shop", "no verdict"}} {
		page := service.Open(t, fields{"url": address + "/?from=" + c.from + "&token=abc#/orders/7"})
		service.Do(t, "POST", "/v1/annotations", fields{"session": page.ID, "target": "button"}).
			Has("/?from=" + c.from + "&token=[redacted]#/orders/7")
		testkit.Eventually(t, c.ending, func() bool {
			return strings.Contains(service.Do(t, "GET", fmt.Sprint("/v1/annotations/", i+1), nil).Text, c.ending)
		})
	}
	if runsIn(shop) != "2" {
		t.Errorf("the agent ran %q", runsIn(shop))
	}
}

func TestAFileAndTheDemoOutlastARestart(t *testing.T) {
	cli := testkit.NewCLI(t)
	shop, service := namedProject(t, "shop"), cli.Service()
	cli.Env = append(cli.Env, "SIGHTLINE_CLAUDE_PATH="+standIn(t), "SIGHTLINE_QUIET_TIME=1h")
	openBoth := func() {
		cli.Run("open", shop+"/index.html", "--session", "file").Exits(0)
		cli.Run("open", strings.TrimSpace(cli.Run("demo").Exits(0).Text), "--session", "demo").Exits(0)
	}
	openBoth()
	service.Do(t, "PATCH", "/v1/site", fields{"url": service.Do(t, "GET", "/v1/sessions/file", nil).Get("url"), "automatic": "claude"}).
		Is("project", "shop")
	notes := map[string]string{}
	for _, session := range []string{"file", "demo"} {
		notes[session] = service.Do(t, "POST", "/v1/annotations", fields{"session": session, "target": "h1"}).
			OK().
			String("id")
	}
	_ = os.WriteFile(
		filepath.Join(cli.Dir, "demo.yaml"),
		[]byte(service.Do(t, "POST", "/v1/sessions/demo/record", nil).Has("file_path").Text),
		0o600,
	)
	cli.Run("stop").Exits(0)

	cli.Run("check", "demo.yaml").Exits(0).Has("1 passed")
	cli.Env = append(cli.Env, "SIGHTLINE_QUIET_TIME=0s")
	openBoth()
	for session, id := range notes {
		if got := markersOf(t, service, session); len(got) != 1 || got[0] != id {
			t.Errorf("the markers of %s are %v", session, got)
		}
	}
	testkit.Eventually(t, "the note of the quiet time is run", func() bool { return runsIn(shop) == "1" })
	service.Do(t, "POST", "/v1/annotations/2/resolve", nil).
		Is("after_url", "/v1/annotations/"+notes["demo"]+"/pictures/after")
}

func TestNotesOnPhotographs(t *testing.T) {
	cli := testkit.NewCLI(t)
	node := exec.Command("node", testkit.Path("testdata", "clients", "photographs.js"), cli.Binary)
	node.Dir, node.Env = cli.Dir, cli.Env
	if output, err := node.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
}

func TestADepartingClientKeepsNoOtherSessionAlive(t *testing.T) {
	service := testkit.Start(t, func(s *config.Settings) { s.IdleTimeout = 400 * time.Millisecond })
	page := service.Open(t, fields{"html": "<p>Idle"})
	testkit.Eventually(t, "the session idles out", func() bool {
		service.Depart(t.Context(), "another")
		return service.Do(t, "GET", "/v1/sessions/"+page.ID, nil).Code == "not_found"
	})
}
