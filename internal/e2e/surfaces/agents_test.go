package surfaces

import (
	"encoding/json"
	"fmt"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"sightline/internal/e2e/testkit"
)

func TestTheOfficialClientOnBothTransports(t *testing.T) {
	for _, transport := range []string{"stdio", "http"} {
		t.Run(transport, func(t *testing.T) {
			cli := testkit.NewCLI(t)
			root, _ := project(t)
			if transport == "http" {
				cli.Run("sessions").Exits(0)
			}
			node := exec.Command(
				"node",
				testkit.Path("testdata", "clients", "mcp.js"),
				transport,
				cli.Binary,
				manual(t),
			)
			node.Dir, node.Env = root, cli.Env
			output, err := node.CombinedOutput()
			t.Logf("%s", output)
			if err != nil {
				t.Fatal(err)
			}
		})
	}
}

// The other scenarios call tools, prompts and resources that only the suite's own example server has.
func TestMCPConformance(t *testing.T) {
	target, _ := url.Parse(testkit.Shared.URL)
	// The suite cannot send a token, so a proxy adds it, and passes the Host and Origin on as they came.
	address := testkit.Serve(t, &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.Out.Host = r.In.Host
		r.Out.Header.Set("Authorization", "Bearer "+testkit.Token)
	}})
	for _, scenario := range []string{"server-initialize", "ping", "tools-list", "logging-set-level", "server-sse-multiple-streams", "dns-rebinding-protection"} {
		suite := exec.Command(
			"node",
			"--import",
			testkit.Path("testdata", "clients", "node20.js"),
			testkit.Path("node_modules", ".bin", "conformance"),
			"server",
			"--url",
			address+"/mcp",
			"--scenario",
			scenario,
		)
		suite.Dir = t.TempDir()
		if output, err := suite.CombinedOutput(); err != nil || !strings.Contains(string(output), " 0 failed") {
			t.Errorf("%s: %v\n%s", scenario, err, output)
		}
	}
}

func TestHooks(t *testing.T) {
	cli := testkit.NewCLI(t)
	root, file := project(t)
	hook := func(input fields) testkit.Reply {
		encoded, _ := json.Marshal(input)
		return cli.Pipe(string(encoded), "hook").Exits(0)
	}
	silent := func(input fields) {
		t.Helper()
		if said := hook(input).Text; said != "" {
			t.Fatalf("%v: %s", input, said)
		}
	}
	stop := fields{"hook_event_name": "Stop", "cwd": filepath.Join(root, "src")}
	silent(stop)
	cli.Run("stop").Has("no service was running")
	cli.Run("open", "--html", "<h1>Rootless</h1>").Exits(0)
	silent(fields{"hook_event_name": "SessionStart", "cwd": root})
	note := fields{"session": "default", "target": "h1", "comment": "Make it louder"}
	cli.Service().Do(t, "POST", "/v1/annotations", note).OK()
	silent(stop)
	hook(
		fields{"hook_event_name": "SessionStart", "cwd": root},
	).Has("1 open note(s) on pages with no known project").
		Lacks("louder")
	cli.Run("open", file).Exits(0)
	cli.Service().Do(t, "POST", "/v1/annotations", note).OK()
	hook(
		fields{"hook_event_name": "UserPromptSubmit", "cwd": root},
	).Is("hookSpecificOutput.hookEventName", "UserPromptSubmit").
		Has("index.html:2:1", "louder")
	hook(stop).Is("decision", "block")
	silent(fields{"hook_event_name": "Stop", "cwd": root, "stop_hook_active": true})
	silent(fields{"hook_event_name": "Stop", "cwd": root + "-other"})
	hook(
		fields{"hook_event_name": "sessionStart", "workspace_roots": []string{root}},
	).Has("additional_context", "louder")
	hook(
		fields{"hook_event_name": "stop", "workspace_roots": []string{root}, "loop_count": 1, "status": "completed"},
	).Has("followup_message")
	silent(fields{"hook_event_name": "stop", "workspace_roots": []string{root}, "loop_count": 2})
	cli.Pipe("\ufeff\ufeff"+fmt.Sprintf(`{"hook_event_name": "sessionStart", "workspace_roots": [%q]}`, root), "hook").
		Exits(0).
		Has("louder")
	cli.Pipe("not json", "hook").Exits(0)
	for range 60 {
		cli.Service().
			Do(t, "POST", "/v1/annotations", fields{"session": "default", "target": "h1", "comment": strings.Repeat("é", 4000)}).
			OK()
	}
	if digest := hook(stop).Has("more.").String("reason"); len([]rune(digest)) > 10_000 {
		t.Fatalf("the digest has %d characters", len([]rune(digest)))
	}
}

func TestInitMergesAndKeepsTheRest(t *testing.T) {
	const commented = "\ufeff{\r\n\t// mine\r\n\t\"hooks\": {\"Stop\": [{\"hooks\": []} /* kept */],},\r\n\t\"x\": 1.50 // last\r\n}\r\n"
	for agent, files := range map[string]map[string]string{
		"claude": {".claude.json": `{"mcpServers":{"other":{"command":"o"}}}`, ".claude/settings.json": commented},
		"codex":  {".codex/config.toml": "\ufeff# mine\r\nmodel = \"m\"\r\n[mcp_servers.other]\r\ncommand = \"o\"", ".codex/hooks.json": commented},
		"cursor": {".cursor/mcp.json": "", ".cursor/hooks.json": commented},
	} {
		cli := testkit.NewCLI(t)
		read := func(name string) string { data, _ := os.ReadFile(filepath.Join(cli.Home, name)); return string(data) }
		for name, content := range files {
			_ = os.MkdirAll(filepath.Dir(filepath.Join(cli.Home, name)), 0o700)
			_ = os.WriteFile(filepath.Join(cli.Home, name), []byte(content), 0o600)
		}
		cli.Run("init", agent).Exits(0).Has("sightline hook", "--write")
		cli.Run("init", agent, "--write").Exits(0).Has("The old file is kept")
		cli.Run("init", agent, "--write").Exits(0).Has("already set up")
		for name, before := range files {
			after := read(name)
			_, err := hujson.Parse([]byte(strings.TrimPrefix(after, "\ufeff")))
			if strings.HasSuffix(name, ".toml") {
				err = toml.Unmarshal([]byte(strings.TrimPrefix(after, "\ufeff")), &fields{})
			}
			if err != nil || read(name+".bak") != before || !strings.Contains(after, "sightline") ||
				!holdsInOrder(after, before) ||
				strings.Contains(before, "\r\n") && strings.Count(after, "\n") != strings.Count(after, "\r\n") {
				t.Errorf("%s (%v):\n%s", name, err, after)
			}
		}
	}
}

// holdsInOrder reports whether only insertions, and changes to white space, turn part into whole.
func holdsInOrder(whole, part string) bool {
	for _, r := range strings.Join(strings.Fields(part), "") {
		var found bool
		_, whole, found = strings.Cut(whole, string(r))
		if !found {
			return false
		}
	}
	return true
}

func TestInitLeavesABrokenFileAlone(t *testing.T) {
	cli := testkit.NewCLI(t)
	_ = os.Mkdir(filepath.Join(cli.Home, ".cursor"), 0o700)
	_ = os.WriteFile(filepath.Join(cli.Home, ".cursor", "hooks.json"), []byte(`{"hooks": `), 0o600)
	cli.Run("init", "cursor", "--write").Exits(2).Has("hooks.json", "line 1", "nothing was changed")
	if files, _ := os.ReadDir(filepath.Join(cli.Home, ".cursor")); len(files) != 1 {
		t.Fatalf("the folder now holds %v", files)
	}
}
