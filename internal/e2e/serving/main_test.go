//go:build unix

// These tests break the service, its browser and its pages, and check that it stays up and lets no one in.
package serving

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"sightline/internal/action"
	"sightline/internal/e2e/testkit"
)

type fields = testkit.Fields

var step = testkit.Step

// hung is above the service's own limit for a call.
const hung = 100 * time.Second

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "5") // several only wait for a time limit; the command line still wins
	testkit.Main(m)
}

// callWithin runs an action in process, so that a test of a stuck page need not sit out the step's limit.
func callWithin(limit time.Duration, service *testkit.Service, name, id string, input fields) error {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	encoded, _ := json.Marshal(input)
	_, err := service.Call(ctx, action.Call{Action: name, ID: id, Input: encoded})
	return err
}

func browserPID(t *testing.T, service *testkit.Service) int {
	t.Helper()
	b, err := service.Sessions.Browser(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return b.PID()
}

// family lists the living descendants of a process whose command line holds a text.
func family(pid int, text string) (found []*process.Process) {
	all, _ := process.Processes()
	children := map[int32][]*process.Process{}
	for _, p := range all {
		if parent, err := p.Ppid(); err == nil {
			children[parent] = append(children[parent], p)
		}
	}
	for queue := children[int32(pid)]; len(queue) > 0; queue = append(queue[1:], children[queue[0].Pid]...) {
		if line, _ := queue[0].Cmdline(); alive(queue[0]) && strings.Contains(line, text) {
			found = append(found, queue[0])
		}
	}
	return found
}

func alive(p *process.Process) bool {
	running, _ := p.IsRunning()
	status, _ := p.Status()
	return running && !slices.Contains(status, process.Zombie)
}

func isRunning(pid int) bool { return alive(&process.Process{Pid: int32(pid)}) }

// daemon is the installed binary's service, with a temporary folder of its own.
type daemon struct {
	*testkit.Service
	cli  *testkit.CLI
	cmd  *exec.Cmd
	temp string
	log  bytes.Buffer // read it only once cmd has ended
}

func newDaemon(t testing.TB) *daemon {
	t.Helper()
	temp, err := os.MkdirTemp("", "t") // short, since Chromium puts a socket there
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(temp) })
	cli := testkit.NewCLI(t)
	cli.Env = append(cli.Env, "TMPDIR="+temp)
	return &daemon{Service: cli.Service(), cli: cli, temp: temp}
}

func (d *daemon) start(t testing.TB, args ...string) *daemon {
	t.Helper()
	cmd := d.cli.Command(append([]string{"serve"}, args...)...)
	cmd.Stderr, d.cmd = &d.log, cmd
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Signal(os.Interrupt)
		_ = cmd.Wait()
	})
	if _, err := stdout.Read(make([]byte, 4096)); err != nil { // it says that it listens
		_ = cmd.Wait()
		t.Fatalf("the service did not start: %s", &d.log)
	}
	return d
}

func (d *daemon) profiles() []string {
	found, _ := filepath.Glob(filepath.Join(d.temp, "sightline-profile-*"))
	return found
}
