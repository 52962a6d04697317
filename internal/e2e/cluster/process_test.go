// These tests run real replicas behind real Traefik, with the files in deploy.
package cluster

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"sightline/internal/e2e/testkit"
)

const replicas = 3

type fields = testkit.Fields

func TestMain(m *testing.M) { testkit.Main(m) }

// tool prepares a run of a program that make installs, away from the user's own settings.
func tool(t testing.TB, name string, args ...string) *exec.Cmd {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		t.Fatalf("%v; run this test through make, which installs it and puts it on the PATH", err)
	}
	cmd := exec.Command(path, args...)
	cmd.Dir = t.TempDir()
	cmd.Env = []string{"HOME=" + cmd.Dir}
	return cmd
}

// start runs a command until kill is called or the test ends, and shows its output if the test fails.
func start(t testing.TB, cmd *exec.Cmd) (kill func()) {
	t.Helper()
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &output, &output, time.Second
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	kill = sync.OnceFunc(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	t.Cleanup(func() {
		kill()
		if t.Failed() {
			t.Logf("%s ended with:\n%s", cmd, output.Bytes()[max(0, output.Len()-1500):])
		}
	})
	return kill
}

// readyNode is the replica that says it is ready at an address, or empty.
func readyNode(base string) string {
	response, err := http.Get(base + "/readyz")
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return ""
	}
	return response.Header.Get("Sightline-Node")
}

// freeAddresses gives a pattern whose %d makes five free addresses. They lie below the ports that systems hand out.
func freeAddresses() string {
	for {
		pattern, free := fmt.Sprint("127.0.0.1:", 2000+rand.N(1000), "%d"), 0
		for i := range 5 {
			if listener, err := net.Listen("tcp", fmt.Sprintf(pattern, i)); err == nil && listener.Close() == nil {
				free++
			}
		}
		if free == 5 {
			return pattern
		}
	}
}

type replica struct {
	*testkit.CLI
	name string
	pid  int
	kill func()
}

func newReplica(t testing.TB, name, address string, env ...string) *replica {
	r := &replica{CLI: testkit.NewCLI(t), name: name}
	// A killed replica leaves its browser's profile behind.
	r.Listen, r.Env = address, append(
		r.Env,
		"SIGHTLINE_LISTEN="+address,
		"SIGHTLINE_NODE_NAME="+name,
		"TMPDIR="+shortTempDir(t),
	)
	r.Env = append(r.Env, env...)
	r.serve(t)
	return r
}

// shortTempDir is for Chromium, whose sockets' paths must be short.
func shortTempDir(t testing.TB) string {
	dir, err := os.MkdirTemp("", "replica-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

func (r *replica) serve(t testing.TB) {
	cmd := r.Command("serve")
	r.kill = start(t, cmd)
	r.pid = cmd.Process.Pid
}

func (r *replica) awaitReady(t testing.TB) {
	testkit.Eventually(t, r.name+" is ready", func() bool { return readyNode("http://"+r.Listen) == r.name })
}

type cluster struct {
	// Service is the gateway's first port, and home its second.
	*testkit.Service
	home     *testkit.Service
	replicas map[string]*replica
}

// startCluster changes only the ports and the path in Traefik's settings. The routes are the file that ships.
func startCluster(t *testing.T) *cluster {
	pattern := freeAddresses()
	address := func(i int) string { return fmt.Sprintf(pattern, i) }
	c := &cluster{
		&testkit.Service{URL: "http://" + address(3)},
		&testkit.Service{URL: "http://" + address(4)},
		map[string]*replica{},
	}
	for i := range replicas {
		name := fmt.Sprint("sightline-", i)
		c.replicas[name] = newReplica(t, name, address(i))
	}
	for _, r := range c.replicas {
		r.awaitReady(t)
	}
	shipped, err := os.ReadFile(testkit.Path("deploy", "traefik", "traefik.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	local := strings.NewReplacer(
		":4870",
		address(3),
		":4871",
		address(4),
		":8080",
		"127.0.0.1:0",
		"/etc/traefik",
		testkit.Path("deploy", "traefik"),
	)
	traefik := tool(t, "traefik", "--configFile=traefik.yaml")
	traefik.Env = append(traefik.Env, fmt.Sprint("REPLICAS=", replicas), "REPLICA_URL=http://"+pattern)
	if err := os.WriteFile(
		filepath.Join(traefik.Dir, "traefik.yaml"),
		[]byte(local.Replace(string(shipped))),
		0o600,
	); err != nil {
		t.Fatal(err)
	}
	start(t, traefik)
	seen := map[string]bool{"": true}
	testkit.Eventually(t, "the gateway reaches every replica", func() bool {
		seen[readyNode(c.URL)] = true
		return len(seen) > replicas
	})
	return c
}
