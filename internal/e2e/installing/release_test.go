package installing

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sightline/internal/e2e/testkit"
)

type fields = map[string]any

const npmName, version = "@example/sightline", "1.2.3-test"

// as runs another program with a CLI's folders and environment.
func as(cli *testkit.CLI, program string, env ...string) *testkit.CLI {
	other := *cli
	other.Binary, other.Env = program, append(append([]string{}, cli.Env...), env...)
	return &other
}

// release packages the tested binary, and a stand-in for another platform's, from the files that GoReleaser would leave.
func release(t *testing.T, cli *testkit.CLI) (dist string) {
	dist = t.TempDir()
	other := filepath.Join(dist, "other")
	write(t, other, []byte("other"))
	write(t, filepath.Join(dist, "metadata.json"), must(json.Marshal(fields{"version": version})))
	write(t, filepath.Join(dist, "artifacts.json"), must(json.Marshal([]fields{
		{"type": "Binary", "name": "sightline", "path": cli.Binary, "goos": runtime.GOOS, "goarch": runtime.GOARCH},
		{"type": "Binary", "name": "sightline.exe", "path": other, "goos": "windows", "goarch": "amd64"},
		{"type": "Archive", "name": "mac.tar.gz", "path": other, "goos": "darwin", "goarch": "arm64"},
	})))
	script := testkit.Path("scripts", "release", "main.js")
	as(
		cli,
		"node",
		"NPM_NAME=Not a name",
	).Run(script).
		Exits(1).
		Has("NPM_NAME must", "MCP_NAME must", "HOMEPAGE must", "DOWNLOAD_URL must")
	as(
		cli,
		"node",
		"NPM_NAME="+npmName,
		"MCP_NAME=com.example/sightline",
		"HOMEPAGE=https://example.com",
		"DOWNLOAD_URL=https://example.com/v1/",
	).Run(script, dist).
		Exits(0)
	return dist
}

// registry serves a release's tarballs as npm's registry would, and returns their manifests by name.
func registry(t *testing.T, dist string) (address string, manifests map[string]fields) {
	files, manifests := map[string][]byte{}, map[string]fields{}
	address, _ = serve(t, files)
	for _, tarball := range append(must(filepath.Glob(dist+"/npm/*.tgz")), must(filepath.Glob(dist+"/npm/platforms/*.tgz"))...) {
		var manifest fields
		_ = json.Unmarshal(must(exec.Command("tar", "-xzOf", tarball, "package/package.json").Output()), &manifest)
		name, path := manifest["name"].(string), "/"+filepath.Base(tarball)
		manifest["dist"], manifests[name] = fields{"tarball": address + path}, manifest
		files[path] = must(os.ReadFile(tarball))
		files["/"+name] = must(
			json.Marshal(
				fields{"name": name, "dist-tags": fields{"latest": version}, "versions": fields{version: manifest}},
			),
		)
	}
	return address, manifests
}

func TestTheReleaseRunsThroughNPXAndSavesANote(t *testing.T) {
	t.Parallel()
	cli := testkit.NewCLI(t)
	dist := release(t, cli)
	address, manifests := registry(t, dist)
	npx := as(
		cli,
		"npx",
		"npm_config_registry="+address,
		"npm_config_yes=true",
		"npm_config_audit=false",
		"npm_config_update_notifier=false",
	)
	write(t, filepath.Join(cli.Dir, "page.html"), []byte("<h1>Hello</h1>"))

	session := npx.Run(npmName, "open", "./page.html", "--json").Exits(0).Has("Hello").String("id")
	cli.Service().Do(t, "POST", "/v1/annotations", fields{"session": session, "target": "h1", "comment": "Louder"}).OK()
	launchers := must(filepath.Glob(cli.Home + "/.npm/_npx/*/node_modules/.bin/sightline"))
	binaries := must(filepath.Glob(cli.Home + "/.npm/_npx/*/node_modules/" + npmName + "-*/sightline*"))
	if len(launchers) != 1 || len(binaries) != 1 {
		t.Fatalf("npx installed %q and %q", launchers, binaries)
	}
	installed := as(cli, launchers[0], "PATH="+filepath.Dir(launchers[0])+":"+filepath.Dir(must(exec.LookPath("node"))))
	installed.Run("click", "#none", "--no-such-flag").Exits(2)
	installed.Run("stop").Exits(0)
	installed.Run("init", "cursor").Exits(0).Has(binaries[0])

	// An MCP client runs what server.json says, and gets the note from a service that has started afresh.
	entry := testkit.Reply{Body: must(os.ReadFile(filepath.Join(dist, "server.json")))}
	if entry.Get("name") != manifests[npmName]["mcpName"] {
		t.Errorf("the registry would refuse %s", entry.Body)
	}
	command := npx.Command(
		entry.String("packages.0.identifier")+"@"+entry.String("packages.0.version"),
		entry.String("packages.0.packageArguments.0.value"),
	)
	agent := must(
		mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).
			Connect(t.Context(), &mcp.CommandTransport{Command: command}, nil),
	)
	pending := must(json.Marshal(must(agent.CallTool(t.Context(), &mcp.CallToolParams{Name: "get_pending"}))))
	if err := agent.Close(); err != nil || !strings.Contains(string(pending), "Louder") {
		t.Errorf("%v: %s", err, pending)
	}

	installed.Run("stop").Exits(0)
	server := as(cli, launchers[0]).Command("serve")
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	testkit.Eventually(
		t,
		"the service answered",
		func() bool { return cli.Run("sessions", "--server", cli.Listen).Status == 0 },
	)
	if _ = server.Process.Signal(syscall.SIGTERM); server.Wait() != nil {
		t.Errorf("a signal to the launcher did not end the service in peace: %v", server.ProcessState)
	}
	_ = os.RemoveAll(filepath.Dir(binaries[0]))
	installed.Run("--version").Exits(3).Has("--include=optional")

	formula := string(must(os.ReadFile(filepath.Join(dist, "sightline.rb"))))
	if want := fmt.Sprintf(
		"on_macos do\n    on_arm do\n      url \"https://example.com/v1/mac.tar.gz\"\n      sha256 \"%x\"",
		sha256.Sum256([]byte("other")),
	); !strings.Contains(
		formula,
		want,
	) {
		t.Error(formula)
	}
}

func TestTheMarketplaceLeadsToThePlugin(t *testing.T) {
	market := testkit.Reply{Body: must(os.ReadFile(testkit.Path(".claude-plugin", "marketplace.json")))}
	plugin := testkit.Reply{
		Body: must(os.ReadFile(testkit.Path(market.String("plugins.0.source"), ".claude-plugin", "plugin.json"))),
	}
	if market.Get("plugins.0.name") != plugin.Get("name") || market.Get("owner.name") == nil {
		t.Fatalf("%s\n%s", market.Body, plugin.Body)
	}
}
