package testkit

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

// Path is the absolute path of a file of the repository.
func Path(parts ...string) string {
	return filepath.Join(repository, filepath.Join(parts...))
}

// repository is found before any test can change the working folder, which starts as its package's.
var repository = findRepository()

func findRepository() string {
	folder, err := os.Getwd()
	if err != nil {
		panic(err)
	}
	for folder != filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			return folder
		}
		folder = filepath.Dir(folder)
	}
	panic("the tests must run inside the repository")
}

// PythonDocs is the folder of Debian's python3.11-doc, or the one that PYTHON_DOCS names.
func PythonDocs(t testing.TB) string {
	t.Helper()
	dir := os.Getenv("PYTHON_DOCS")
	if dir == "" {
		dir = "/usr/share/doc/python3.11/html"
	}
	if _, err := os.Stat(filepath.Join(dir, "library", "stdtypes.html")); err != nil {
		t.Fatalf("install python3.11-doc, or set PYTHON_DOCS to the HTML manual of Python 3.11: %v", err)
	}
	return dir
}

// build installs to one place for all test packages, so that only the first has to link.
var build = sync.OnceValues(func() (string, error) {
	dir := Path("bin", "tested")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	cmd := exec.Command("go", "install", "-ldflags=-s -w", "./cmd/sightline")
	cmd.Dir = Path()
	cmd.Env = append(os.Environ(), "GOBIN="+dir, "CGO_ENABLED=0")
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return filepath.Join(dir, "sightline"), nil
})

// CLI runs the installed binary, with a working folder, a home folder and a port of its own.
type CLI struct {
	Binary, Home, Dir, Listen string
	Env                       []string

	t testing.TB
}

// NewCLI builds the binary if need be. Any service that it starts is stopped with the test.
func NewCLI(t testing.TB) *CLI {
	t.Helper()
	binary, err := build()
	if err != nil {
		t.Fatal(err)
	}
	c := &CLI{Binary: binary, Home: t.TempDir(), Dir: t.TempDir(), Listen: FreeAddress(t), t: t}
	c.Env = []string{
		"PATH=" + os.Getenv(
			"PATH",
		),
		"HOME=" + c.Home,
		"SIGHTLINE_LISTEN=" + c.Listen,
		"SIGHTLINE_TOKEN=" + Token,
		"SIGHTLINE_BROWSER=" + os.Getenv("SIGHTLINE_BROWSER"),
		"SIGHTLINE_CLAUDE_PATH=" + c.Home + "/no-claude",
		"SIGHTLINE_CODEX_PATH=" + c.Home + "/no-codex",
		"SIGHTLINE_CURSOR_PATH=" + c.Home + "/no-cursor",
	}
	t.Cleanup(func() { c.Run("stop") })
	return c
}

// FreeAddress is a loopback address that nothing listens on.
func FreeAddress(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

// Service calls the service that the CLI has started.
func (c *CLI) Service() *Service { return &Service{URL: "http://" + c.Listen} }

// Command prepares a run.
func (c *CLI) Command(args ...string) *exec.Cmd {
	cmd := exec.Command(c.Binary, args...)
	cmd.Dir, cmd.Env = c.Dir, c.Env
	return cmd
}

// Run returns all that a command printed as Text, its standard output as Body, and its exit code as Status.
func (c *CLI) Run(args ...string) Reply {
	c.t.Helper()
	return c.Pipe("", args...)
}

// Pipe is Run with standard input.
func (c *CLI) Pipe(input string, args ...string) Reply {
	c.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := c.Command(args...)
	cmd.Stdin = bytes.NewBufferString(input)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		c.t.Fatal(err)
	}
	return Reply{
		Status: cmd.ProcessState.ExitCode(),
		Body:   stdout.Bytes(),
		Text:   stdout.String() + stderr.String(),
		t:      c.t,
	}
}

// Exits checks the exit code of a run.
func (r Reply) Exits(code int) Reply {
	r.t.Helper()
	if r.Status != code {
		r.t.Fatalf("exit code %d, want %d:\n%s", r.Status, code, r.Text)
	}
	return r
}
