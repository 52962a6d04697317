// Package source_test picks elements of real apps, on their real dev servers, and compares the answers with marks in their files.
package source_test

import (
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"sightline/internal/e2e/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

type fields = testkit.Fields

// How long a server may take to start or to update, on a machine that is busy with other tests.
const startTimeout = 90 * time.Second

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t testing.TB, name, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// assemble lays folders of testdata/frameworks over each other, in a repository that lasts for the test.
// It lies beside them, where Node finds the packages.
func assemble(t testing.TB, layers ...string) string {
	t.Helper()
	fixtures := must(filepath.EvalSymlinks(testkit.Path("testdata", "frameworks")))
	if _, err := os.Stat(filepath.Join(fixtures, "node_modules")); err != nil {
		t.Fatal("run `npm ci` in testdata/frameworks")
	}
	dir := must(os.MkdirTemp(fixtures, "tmp-"))
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	write(t, filepath.Join(dir, ".git", "HEAD"), "")
	write(t, filepath.Join(dir, "node_modules", ".keep"), "")
	for _, layer := range append([]string{"common"}, layers...) {
		for name, text := range filesOf(filepath.Join(fixtures, layer)) {
			write(t, filepath.Join(dir, name), text)
		}
	}
	// Each is linked by itself, so that the caches that tools keep in node_modules stay in the copy.
	for _, layer := range slices.Backward(layers) {
		for _, own := range must(filepath.Glob(filepath.Join(fixtures, layer, "node_modules", "*"))) {
			if err := os.Symlink(
				own,
				filepath.Join(dir, "node_modules", filepath.Base(own)),
			); err != nil &&
				!os.IsExist(err) {
				t.Fatal(err)
			}
		}
	}
	return dir
}

// filesOf reads what was written by hand in a folder.
func filesOf(dir string) map[string]string {
	files := map[string]string{}
	_ = filepath.WalkDir(dir, func(name string, entry os.DirEntry, err error) error {
		if err == nil && entry.IsDir() &&
			(entry.Name()[0] == '.' || entry.Name() == "node_modules" || entry.Name() == "dist") {
			return filepath.SkipDir
		} else if err == nil &&
			entry.Type().IsRegular() {
			files[filepath.ToSlash(must(filepath.Rel(dir, name)))] = string(must(os.ReadFile(name)))
		}
		return err
	})
	return files
}

// tool prepares a program of the app's packages. Words such as NAME=value before it set the environment.
func tool(dir, line string) *exec.Cmd {
	words := strings.Fields(line)
	env := append(os.Environ(), "NEXT_TELEMETRY_DISABLED=1", "NG_CLI_ANALYTICS=false", "NO_COLOR=1")
	for strings.Contains(words[0], "=") {
		env, words = append(env, words[0]), words[1:]
	}
	program := filepath.Join(dir, "node_modules", ".bin", words[0])
	if _, err := os.Stat(program); err != nil {
		program = filepath.Join(dir, "..", "node_modules", ".bin", words[0])
	}
	cmd := exec.Command(program, words[1:]...)
	cmd.Dir, cmd.Env = dir, env
	return cmd
}

// serve runs a dev server until the test ends, and returns its address. The port is added to the command.
func serve(t testing.TB, dir, command string) string {
	t.Helper()
	address := testkit.FreeAddress(t)
	_, port, _ := net.SplitHostPort(address)
	log := must(os.Create(filepath.Join(t.TempDir(), "log")))
	cmd := tool(dir, command+" --port "+port)
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		kill(&process.Process{Pid: int32(cmd.Process.Pid)})
		_ = cmd.Wait()
		log.Close()
		if t.Failed() {
			t.Logf("%s:\n%.1500s", command, must(os.ReadFile(log.Name())))
		}
	})
	client := http.Client{Timeout: startTimeout}
	testkit.Eventually(t, command, func() bool {
		response, err := client.Get("http://" + address)
		return err == nil && response.Body.Close() == nil && response.StatusCode != http.StatusNotFound
	})
	return "http://" + address
}

var bundledImport = regexp.MustCompile(`"(/[^"]*/vite/deps/[^"]+)"`)

// awaitBundle waits until Vite has bundled the packages that a script imports. A page that asks sooner can stay blank.
func awaitBundle(t testing.TB, address, script string) {
	t.Helper()
	client := http.Client{Timeout: startTimeout}
	get := func(path string) []byte {
		response, err := client.Get(address + path)
		if err != nil {
			return nil
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return nil
		}
		body, _ := io.ReadAll(response.Body)
		return body
	}
	testkit.Eventually(t, "the imports of "+script+" are served", func() bool {
		imports := bundledImport.FindAllSubmatch(get(script), -1)
		return len(imports) > 0 &&
			!slices.ContainsFunc(imports, func(match [][]byte) bool { return get(string(match[1])) == nil })
	})
}

func kill(p *process.Process) {
	children, _ := p.Children()
	_ = p.Kill()
	for _, child := range children {
		kill(child)
	}
}
