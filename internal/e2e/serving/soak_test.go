//go:build soak && unix

package serving

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"sightline/internal/action"
	"sightline/internal/base/fault"
	"sightline/internal/client"
	"sightline/internal/e2e/testkit"
)

const (
	soakClients, soakSessions, soakBaseline = 16, 2000, 200
	// No browser is killed near the end, so that the last one has had as many sessions as the first had at the baseline.
	lastKill = soakSessions - 2*soakBaseline
)

var anyMark = regexp.MustCompile(`mark-\d+`)

type soak struct {
	*daemon
	t      *testing.T
	client *client.Client
	site   string
	// killAt says, for some sessions, which of Chromium's processes is killed before they begin.
	killAt map[int]string
	next   atomic.Int64

	mu        sync.Mutex
	outcomes  map[string]int
	slowest   time.Duration
	processes []*process.Process
}

func TestSoak(t *testing.T) {
	s := &soak{
		daemon:   newDaemon(t).start(t, "--log-level=warn"),
		t:        t,
		killAt:   map[int]string{},
		outcomes: map[string]int{},
	}
	s.client = client.New(s.URL, testkit.Token)
	defer s.client.Close()
	s.site = testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mark := r.FormValue("mark")
		http.SetCookie(w, &http.Cookie{Name: mark, Value: "1"})
		fmt.Fprintf(
			w,
			`<!doctype html><h1>%s</h1><button onclick="this.after(document.cookie); console.log(document.cookie)">Show</button>`,
			mark,
		)
	}))
	random := rand.New(rand.NewPCG(1, 1))
	victims := []string{browserProcess, networkProcess, gpuProcess, zygotes}
	for at := soakBaseline + 100; at < lastKill; at += 50 + random.IntN(200) {
		s.killAt[at] = victims[len(s.killAt)%len(victims)]
	}

	began := time.Now()
	s.runUntil(soakBaseline)
	first := s.atRest()
	s.runUntil(soakSessions)
	last := s.atRest()
	t.Logf(
		"%d sessions in %s, %d kills; outcomes %v; slowest call %s",
		soakSessions,
		time.Since(began).Round(time.Second),
		len(s.killAt),
		s.outcomes,
		s.slowest.Round(time.Millisecond),
	)
	t.Logf("after %d: %+v; at the end: %+v", soakBaseline, first, last)
	for name, figures := range map[string][2]float64{
		"the service's memory": {first.ServiceMB, last.ServiceMB}, "memory with the browser's": {first.AllMB, last.AllMB},
		"goroutines": {first.Goroutines, last.Goroutines}, "open files": {first.Files, last.Files},
	} {
		if figures[1] > 1.2*figures[0] {
			t.Errorf("%s grew from %.0f to %.0f", name, figures[0], figures[1])
		}
	}
	if lost := s.outcomes["crashed"]; lost == 0 || lost > soakClients*len(s.killAt) {
		t.Errorf("%d kills lost %d sessions", len(s.killAt), lost)
	}
	if profiles := s.profiles(); len(profiles) != 1 {
		t.Errorf("one browser has the profiles %v", profiles)
	}
	s.processes = append(s.processes, family(s.cmd.Process.Pid, "")...)
	s.cli.Run("stop").Exits(0)
	testkit.Eventually(
		t,
		"every process and profile had gone",
		func() bool { return !slices.ContainsFunc(s.processes, alive) && len(s.profiles()) == 0 },
	)
}

func (s *soak) runUntil(total int) {
	var clients sync.WaitGroup
	for range soakClients {
		clients.Go(func() {
			for n := int(s.next.Add(1)); n <= total; n = int(s.next.Add(1)) {
				if victim, ok := s.killAt[n]; ok {
					s.kill(victim)
				}
				outcome := "ok"
				if err := s.visit(n); err != nil {
					outcome = string(fault.From(err).Code)
					if outcome != "crashed" || total == soakBaseline {
						s.t.Errorf("session %d: %s", n, client.ErrorText(err))
					}
				}
				s.mu.Lock()
				s.outcomes[outcome]++
				s.mu.Unlock()
			}
		})
	}
	clients.Wait()
	s.next.Store(int64(total))
}

// Helpers get this flag too, beside their type.
const browserProcess = "--remote-debugging-pipe"

// kill ends only the processes of one kind, as the kernel does when memory runs out. The rest are the service's to end.
func (s *soak) kill(kind string) {
	all := family(s.cmd.Process.Pid, "")
	s.mu.Lock()
	s.processes = append(s.processes, all...)
	s.mu.Unlock()
	for _, p := range all {
		if line, _ := p.Cmdline(); strings.Contains(line, kind) &&
			(kind != browserProcess || !strings.Contains(line, "--type=")) {
			_ = p.SendSignal(syscall.SIGKILL)
		}
	}
}

func (s *soak) visit(n int) error {
	mark := "mark-" + strconv.Itoa(n)
	call := func(name string, input fields, wanted string) error {
		ctx, cancel := context.WithTimeout(s.t.Context(), hung)
		defer cancel()
		encoded, _ := json.Marshal(input)
		began := time.Now()
		reply, err := s.client.Call(ctx, action.Call{Action: name, ID: mark, Input: encoded})
		s.mu.Lock()
		s.slowest = max(s.slowest, time.Since(began))
		s.mu.Unlock()
		if foreign := slices.ContainsFunc(
			anyMark.FindAllString(reply.Text, -1),
			func(m string) bool { return m != mark },
		); err == nil &&
			(foreign || !strings.Contains(reply.Text, wanted)) {
			s.t.Errorf("%s of %s answered: %s", name, mark, reply.Text)
		}
		return err
	}
	if err := call("open", fields{"url": s.site + "/?mark=" + mark}, `heading "`+mark+`"`); err != nil {
		return err
	}
	err := call("steps", fields{"steps": []fields{step("click", `button "Show"`)}}, mark+"=1")
	if err == nil && n%4 == 0 {
		err = call("console", nil, mark+"=1")
	}
	if err == nil && n%10 == 0 {
		err = call("capture", nil, "capture_id")
	}
	if closing := call("close", nil, "closed"); err == nil {
		return closing
	}
	return err
}

type usage struct{ ServiceMB, AllMB, Goroutines, Files float64 }

func (s *soak) atRest() usage {
	testkit.Eventually(s.t, "every session had gone", func() bool { return s.metric(s.t, "sightline_sessions") == 0 })
	s.client.Close()
	time.Sleep(12 * time.Second) // a quiet service hands its spare memory back within 10
	pid := s.cmd.Process.Pid
	u := usage{
		ServiceMB: megabytes(s.t, pid, "status", "VmRSS"), AllMB: megabytes(s.t, pid, "smaps_rollup", "Pss"),
		Goroutines: s.metric(s.t, "go_goroutines"), Files: s.metric(s.t, "process_open_fds"),
	}
	for _, p := range family(pid, "") {
		// Pages of the program itself are left out: their share depends on who else runs Chromium.
		u.AllMB += megabytes(s.t, int(p.Pid), "smaps_rollup", "Pss_Anon")
	}
	return u
}
