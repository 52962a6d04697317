package surfaces

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"sightline/internal/e2e/testkit"
)

func TestTheMainJobFromTheCLI(t *testing.T) {
	cli := testkit.NewCLI(t)
	cli.Env = slices.DeleteFunc(cli.Env, func(entry string) bool { return strings.HasPrefix(entry, "SIGHTLINE_TOKEN") })
	tree := cli.Run("open", manual(t)).Exits(0).Has(`heading "Built-in Types"`)
	var read testkit.Reply
	for offset := "0"; offset != "<nil>"; offset = read.String("next_offset") {
		read = cli.Run("read", "--offset", offset, "--json").Exits(0)
	}
	read.Has("Copyright")
	ref := regexp.MustCompile(`box "Quick search" \[ref=(e\d+)`).FindStringSubmatch(tree.Text + cli.Run("snapshot", "--find", "quick search").Text)[1]
	cli.Run("type", ref, "tabnanny", "--submit").Exits(0)
	cli.Run("wait", "Search finished", "--timeout-ms", "15000").Exits(0)
	cli.Run("back").Exits(0).Has("Built-in Types")
	cli.Run("viewport", "800x600").Exits(0).Has("800x600")
	cli.Run("pick", "h1").Exits(0).Has(`<h1> heading "Built-in Types"`)
	cli.Run("click", "e1").Exits(1).Has("stale_ref")
	cli.Run("click").Exits(2)
	cli.Run("click", "--nope").Exits(2).Has("unknown flag")
	cli.Run("snapshot", "--session", "other", "--json").Exits(1).Is("error.code", "not_found")
	if info, err := os.Stat(
		filepath.Join(cli.Home, ".local/state/sightline/token"),
	); err != nil ||
		info.Mode().Perm() != 0o600 {
		t.Fatal(info, err)
	}
	cli.Run("stop").Exits(0)
	cli.Run("sessions", "--server", cli.Listen).Exits(3)
}

func TestFilesTravelBetweenTheCLIAndThePage(t *testing.T) {
	cli := testkit.NewCLI(t)
	write := func(name, content string) { _ = os.WriteFile(filepath.Join(cli.Dir, name), []byte(content), 0o600) }
	write("index.html", "<h1>Local</h1>")
	cli.Run("screenshot", "./index.html", "--target", "h1", "-o", "shot.png").Exits(0).Has("saved shot.png")
	cli.Run("stop").Has("no service was running")
	cli.Run("open", "./index.html").Exits(0).Has(`heading "Local"`)
	cli.Run("open", testkit.Site(t)+"/files.html").Exits(0)
	cli.Run("upload", "text=Choose", "index.html").Exits(0).Has("index.html text/html <h1>Local</h1>")
	write("report.csv", "mine")
	cli.Pipe("\ufeff"+`[{"action": "click", "target": "text=Report"}]`, "steps").Exits(0).Has("saved report-2.csv")
	cli.Run("evaluate", `document.cookie = "id=7"`).Exits(0)
	write("login.json", string(cli.Run("storage").Body))
	cli.Run("open", testkit.Site(t)+"/form.html", "--session", "second", "--storage-state", "login.json").Exits(0)
	cli.Run("evaluate", "document.cookie", "--session", "second").Has("id=7")
}

func TestClientsThatStartAtOnceGetOneService(t *testing.T) {
	cli := testkit.NewCLI(t)
	var clients sync.WaitGroup
	for _, name := range []string{"a", "b", "c"} {
		clients.Go(
			func() { _ = cli.Command("open", "--html", "<title>"+name+name+"</title>", "--session", name).Run() },
		)
	}
	clients.Wait()
	cli.Run("sessions").Has(`"aa"`, `"bb"`, `"cc"`)
	cli.Run("serve").Exits(1).Has("already runs")
	cli.Run("sessions", "--listen", strings.TrimPrefix(testkit.Serve(t, http.NotFoundHandler()), "http://")).
		Exits(3).
		Has("is not Sightline")
}

func TestDoctor(t *testing.T) {
	cli := testkit.NewCLI(t)
	cli.Run("doctor").Exits(0).Has("ok    browser", "sandbox", "fonts", "ok    data folder")
	cli.Run("doctor", "--browser", "/no/such").Exits(3).Has("fail  browser", "--browser")
	refusing := filepath.Join(cli.Dir, "browser")
	_ = os.WriteFile(refusing, []byte("#!/bin/sh\necho 'No usable sandbox!' >&2; exit 1"), 0o700)
	cli.Run("doctor", "--browser", refusing).Exits(3).Has("No usable sandbox!", "user namespaces")
	fonts := filepath.Join(cli.Dir, "fonts.conf")
	_ = os.WriteFile(
		fonts,
		[]byte(
			"<fontconfig><dir>/usr/share/fonts/truetype/liberation</dir><cachedir>"+cli.Dir+"</cachedir></fontconfig>",
		),
		0o600,
	)
	cli.Env = append(cli.Env, "FONTCONFIG_FILE="+fonts)
	if runtime.GOOS == "linux" { // elsewhere the system's fonts cannot be hidden
		cli.Run("doctor").Has("missing CJK, emoji", "fonts-noto-cjk")
	}
}
