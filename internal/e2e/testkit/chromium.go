//go:build unix

package testkit

import (
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"sightline/browser"
	"sightline/internal/chromium/debugport"
)

// Chromium is a browser that Sightline did not start.
type Chromium struct {
	// URL is its HTTP endpoint, and Socket its WebSocket.
	URL, Socket string

	cmd *exec.Cmd
}

// StartChromium runs a browser with its profile in a folder, until the test ends. Its arguments may replace the usual ones.
func StartChromium(t testing.TB, dir string, args ...string) Chromium {
	t.Helper()
	path, err := browser.Find(os.Getenv("SIGHTLINE_BROWSER"), false)
	if err != nil {
		t.Fatal(err)
	}
	flags := []string{
		"--headless",
		"--remote-debugging-port=0",
		"--user-data-dir=" + dir,
		"--no-first-run",
		"--disable-background-networking",
		"--disable-component-update",
		"--disable-sync",
		"--disable-dev-shm-usage",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}

	c := Chromium{cmd: exec.Command(path, append(flags, args...)...)}
	c.cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir}
	c.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := c.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		c.Kill()
		Eventually(t, "its folder could be removed", func() bool { return os.RemoveAll(dir) == nil })
	})

	Eventually(t, "Chromium listened", func() bool { return len(debugport.Addresses(dir)) == 1 })
	c.Socket = debugport.Addresses(dir)[0]
	socket, err := url.Parse(c.Socket)
	if err != nil {
		t.Fatal(err)
	}
	c.URL = "http://" + socket.Host
	return c
}

// PID is the id of its first process.
func (c Chromium) PID() int { return c.cmd.Process.Pid }

// Kill ends it, with all of its processes.
func (c Chromium) Kill() {
	if c.cmd.ProcessState == nil {
		_ = syscall.Kill(-c.PID(), syscall.SIGKILL)
		_ = c.cmd.Wait()
	}
}

// Tabs is the browser's own list of its targets, as JSON.
func (c Chromium) Tabs(t testing.TB) string {
	t.Helper()
	request, err := http.NewRequest(http.MethodGet, c.URL+"/json/list", nil)
	if err != nil {
		t.Fatal(err)
	}
	return string(Send(t, request).OK().Body)
}
