//go:build unix

package serving

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"sightline/internal/base/config"
	"sightline/internal/base/fault"
	"sightline/internal/e2e/testkit"
	"sightline/internal/notes/annotation"
)

const networkProcess, gpuProcess, zygotes = "network.mojom.NetworkService", "--type=gpu-process", "--type=zygote"

// killHelpers ends the helpers of one kind that a browser has now.
func killHelpers(t *testing.T, browser int, kind string) {
	t.Helper()
	found := family(browser, kind)
	if len(found) == 0 {
		t.Fatalf("the browser has no process with %s", kind)
	}
	for _, p := range found {
		_ = p.Kill()
		testkit.Eventually(t, "it ended", func() bool { return !alive(p) })
	}
}

func TestALostNetworkProcessLetsNothingOutAndSessionsAreTold(t *testing.T) {
	t.Parallel()
	site := testkit.Site(t)
	other, reached := tripwire(t)
	service := testkit.Start(t, func(s *config.Settings) { s.AllowHosts = hostOf(site) })
	p := service.Open(t, fields{"url": site + "/status/200"})
	p.Eval(fmt.Sprintf(`setInterval(() => { fetch(%[1]q).catch(() => {}); new WebSocket(%[1]q) }, 20)`, other))
	killHelpers(t, browserPID(t, service), networkProcess)
	testkit.Eventually(t, "the session was told", func() bool { return p.Try("snapshot", nil).Code == "crashed" })
	p.Try("snapshot", nil).Has("network process", "cookies")

	next := service.Open(t, fields{"url": site + "/status/200"})
	next.Eval(everyWayOut(other))
	next.Try("navigate", fields{"url": site + "/redirect?to=" + other}).Fails("forbidden")
	if reached.Load() != 0 {
		t.Fatalf("%d connections got through", reached.Load())
	}
}

func TestANavigationThatLosesTheNetworkProcessSaysSo(t *testing.T) {
	t.Parallel()
	service, asked := testkit.Start(t, nil), make(chan bool, 10)
	site := testkit.Serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		asked <- true
		<-r.Context().Done()
	}))
	p := service.Open(t, fields{"html": "<p>First"})
	ended := make(chan error)
	go func() { ended <- callWithin(hung, service, "navigate", p.ID, fields{"url": site}) }()
	<-asked
	killHelpers(t, browserPID(t, service), networkProcess)
	if err := <-ended; !fault.Is(err, fault.Crashed) {
		t.Fatalf("the navigation ended with %v", err)
	}
}

func TestABrowserWithoutZygotesIsReplaced(t *testing.T) {
	t.Parallel()
	service := testkit.Start(t, nil)
	service.Open(t, fields{"html": "<p>First"})
	old := browserPID(t, service)
	killHelpers(t, old, zygotes)
	service.Open(t, fields{"html": "<p>Second"}).First.Has("Second")
	service.Do(t, "GET", "/readyz", nil).OK()
	if browserPID(t, service) == old {
		t.Fatal("the old browser still serves")
	}
}

func TestASessionOutlivesTheGPUProcess(t *testing.T) {
	t.Parallel()
	service := testkit.Start(t, nil)
	p := service.Open(t, fields{"html": `<body style="background: rgb(0 0 255)">`})
	killHelpers(t, browserPID(t, service), gpuProcess)
	p.Do("screenshot", nil).Picture().Shows(5, 5, testkit.RGB{0, 0, 255})
}

func TestHalfABodyDoesNotHoldUpAStop(t *testing.T) {
	t.Parallel()
	// A service that waited for these clients would outlast the tests.
	d := newDaemon(t).start(t, "--action-timeout=1h")
	for _, header := range []string{"X-Token: none", "Authorization: Bearer " + testkit.Token} {
		conn, err := net.Dial("tcp", d.cli.Listen)
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		fmt.Fprintf(
			conn,
			"POST /v1/sessions HTTP/1.1\r\nHost: %s\r\n%s\r\nContent-Length: 100\r\n\r\n{",
			d.cli.Listen,
			header,
		)
	}
	d.Do(t, "GET", "/healthz", nil).OK()
	d.cli.Run("stop").Exits(0)
	testkit.Eventually(t, "the service ended", func() bool { return !isRunning(d.cmd.Process.Pid) })
}

func TestADamagedStoreIsKeptAndPagesGoOn(t *testing.T) {
	t.Parallel()
	d, dir := newDaemon(t), t.TempDir()
	store, err := annotation.OpenStore(t.Context(), dir)
	if err != nil || store.Close() != nil {
		t.Fatal(err)
	}
	path := filepath.Join(dir, annotation.FileName)
	whole, _ := os.ReadFile(path)
	cut := whole[:len(whole)/3]
	if err := os.WriteFile(path, cut, 0o600); err != nil {
		t.Fatal(err)
	}
	d.cli.Run("doctor", "--data-dir", dir).Exits(1).Has("is damaged").Lacks("writable")
	d.start(t, "--data-dir", dir)
	p := d.Open(t, fields{"html": "<button>Save</button>"})
	p.Act("click", "button")
	p.Do("pick", fields{"target": "button"})
	d.Do(t, "GET", "/v1/annotations", nil).Fails("storage_failed").Has("notes.db", "is damaged")
	if kept, _ := os.ReadFile(path); !bytes.Equal(kept, cut) {
		t.Fatal("the damaged file was changed")
	}
}

func TestAReadOnlyDataFolderIsNamed(t *testing.T) {
	t.Parallel()
	d := newDaemon(t)
	dir, binary := filepath.Join(d.temp, "data"), filepath.Join(d.temp, "sightline")
	program, _ := os.ReadFile(d.cli.Binary)
	if os.Chmod(d.temp, 0o755) != nil || os.Mkdir(dir, 0o555) != nil || os.WriteFile(binary, program, 0o755) != nil {
		t.Fatal("the folder could not be set up")
	}
	for command, want := range map[string]string{"sessions": "not writable", "doctor": "read-only"} {
		cmd := d.cli.Command(command, "--data-dir", dir)
		cmd.Path, cmd.Dir = binary, d.temp
		if os.Geteuid() == 0 { // nothing is read-only to root
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		}
		if said, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(said), want) ||
			strings.Contains(string(said), "another client") {
			t.Errorf("%s ended with %v, and said: %s", command, err, said)
		}
	}
}

func TestCloseStopsAFirstOpen(t *testing.T) {
	t.Parallel()
	service, asked := testkit.Start(t, nil), make(chan bool, 1)
	site := testkit.Serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		asked <- true
		<-r.Context().Done()
	}))
	opened := make(chan error)
	go func() { opened <- callWithin(hung, service, "open", "mine", fields{"url": site}) }()
	<-asked
	service.Do(t, "DELETE", "/v1/sessions/mine", nil).OK()
	if err := <-opened; err == nil || !strings.Contains(fault.From(err).Text(), "closed") {
		t.Fatalf("the open ended with %v", err)
	}
	service.Do(t, "GET", "/v1/sessions", nil).Has("no sessions")
	testkit.Eventually(t, "its slot was free", func() bool { return service.Sessions.Stats().Held == 0 })
}
