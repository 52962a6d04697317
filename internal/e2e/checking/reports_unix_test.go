//go:build unix

package checking

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"sightline/internal/base/userfile"
	"sightline/internal/e2e/testkit"
)

func putFile(t *testing.T, dir, name, text string) {
	t.Helper()
	if err := userfile.Write(filepath.Join(dir, name), []byte(text)); err != nil {
		t.Fatal(err)
	}
}

func TestAFailureNamesItsRequestAndItsSliderLinesUp(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/orders" {
			http.Error(w, "the oven is cold", http.StatusInternalServerError)
			return
		}
		fmt.Fprintf(w, `<!doctype html><div id=card style="width:%spx;height:60px;background:teal"></div>
			<script>fetch("/orders").then((answer) => answer.text())</script>`, r.FormValue("width"))
	}))
	cli := testkit.NewCLI(t)
	check := func(width string) string {
		return "url: /?width=" + width + "\nsteps: [{action: screenshot, name: card, target: '#card'}]"
	}
	putFile(t, cli.Dir, "card.yaml", check("600"))
	cli.Run("check", ".", "--base-url", site, "--report", "report", "--update").Exits(0)
	putFile(t, cli.Dir, "card.yaml", check("1200"))
	cli.Run("check", ".", "--base-url", site, "--report", "report").
		Exits(1).
		Has("/orders fetch 500", "the oven is cold", "sightline check card.yaml --base-url "+site)

	// In a narrow window, both pictures must shrink by the same factor.
	report := filepath.Join(cli.Dir, "report", "index.html")
	p := testkit.Shared.Open(t, testkit.Fields{"file_path": report, "viewport": "500x800"})
	p.Do("wait", testkit.Fields{"target": ".stack"})
	p.Holds(
		`(([expected, actual]) => Math.round(actual.width / expected.width * 10))(document.querySelectorAll(".stack img"))`,
		"20",
	)
}

func TestAClosedTerminalEndsTheStartedApp(t *testing.T) {
	t.Parallel()
	cli := testkit.NewCLI(t)
	pipe := filepath.Join(cli.Dir, "alive")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	neverReady := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusServiceUnavailable)
	}))
	putFile(t, cli.Dir, "a.yaml", "url: /")
	run := cli.Command("check", "a.yaml", "--base-url", neverReady, "--start", "exec sleep 120 > alive")
	if err := run.Start(); err != nil {
		t.Fatal(err)
	}

	// The pipe opens once the app runs, and ends when the app does.
	alive, err := os.Open(pipe)
	if err != nil {
		t.Fatal(err)
	}
	defer alive.Close()
	if err := run.Process.Signal(syscall.SIGHUP); err != nil {
		t.Fatal(err)
	}
	if err := run.Wait(); !run.ProcessState.Exited() {
		t.Fatalf("the signal killed the run before it had ended the app: %v", err)
	}
	if _, err := io.ReadAll(alive); err != nil {
		t.Fatal(err)
	}
}
