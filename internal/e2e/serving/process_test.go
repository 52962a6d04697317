//go:build unix

package serving

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"sightline/internal/e2e/testkit"
)

func TestAKilledServiceLeavesNothingForLong(t *testing.T) {
	t.Parallel()
	d := newDaemon(t).start(t)
	d.Do(t, "POST", "/v1/sessions", fields{"html": "<p>Hello"}).OK()
	processes, profiles := family(d.cmd.Process.Pid, ""), d.profiles()
	if len(processes) < 2 || len(profiles) != 1 {
		t.Fatalf("%d processes, and the profiles %v", len(processes), profiles)
	}
	_ = d.cmd.Process.Kill()
	_ = d.cmd.Wait()
	testkit.Eventually(t, "Chromium ended", func() bool { return !slices.ContainsFunc(processes, alive) })
	d.cli.Run("snapshot").Exits(1).Has("not_found") // this starts the next service
	testkit.Eventually(t, "the profile was swept", func() bool { return !slices.Contains(d.profiles(), profiles[0]) })
	d.cli.Run("stop").Exits(0)
	if left, _ := os.ReadDir(d.temp); len(left) > 0 {
		t.Fatalf("left in the temporary folder: %v", left)
	}
}

func TestSIGTERMFinishesWhatIsRunning(t *testing.T) {
	t.Parallel()
	d := newDaemon(t).start(t)
	d.Do(t, "GET", "/readyz", nil).OK()
	processes := family(d.cmd.Process.Pid, "")
	site := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			_ = d.cmd.Process.Signal(syscall.SIGTERM)
		}
		// The page comes only once the service takes no new calls.
		for conn, err := net.Dial("tcp", d.cli.Listen); err == nil; conn, err = net.Dial("tcp", d.cli.Listen) {
			_ = conn.Close()
		}
		fmt.Fprint(w, "<p>Just in time")
	}))
	d.Do(t, "POST", "/v1/sessions", fields{"url": site}).OK().Has("Just in time")
	if err := d.cmd.Wait(); err != nil || len(d.profiles()) > 0 {
		t.Fatalf("it ended with %v, and left %v", err, d.profiles())
	}
	testkit.Eventually(t, "Chromium ended", func() bool { return !slices.ContainsFunc(processes, alive) })
}

func TestASessionOutlivesItsMCPClient(t *testing.T) {
	t.Parallel()
	d := newDaemon(t).start(t)
	ask := func(tool, arguments string) string {
		bridge := d.cli.Command("mcp", "--session", "agent")
		in, _ := bridge.StdinPipe()
		out, _ := bridge.StdoutPipe()
		if err := bridge.Start(); err != nil {
			t.Fatal(err)
		}
		defer func() {
			_ = bridge.Process.Kill()
			_ = bridge.Wait()
		}()
		replies := bufio.NewReader(out)
		fmt.Fprintln(
			in,
			`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`,
		)
		_, _ = replies.ReadString('\n')
		fmt.Fprintln(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
		fmt.Fprintf(
			in,
			`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":%q,"arguments":%s}}`+"\n",
			tool,
			arguments,
		)
		reply, _ := replies.ReadString('\n')
		return reply
	}
	ask("browser_open", `{"html":"<h1>Still here</h1>"}`)
	if reply := ask("browser_snapshot", `{}`); !strings.Contains(reply, "Still here") {
		t.Fatal(reply)
	}
}

func TestAPortInUseIsNamed(t *testing.T) {
	t.Parallel()
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	cli, taken := testkit.NewCLI(t), silent.Addr().String()
	cli.Run("serve", "--listen", strings.TrimPrefix(testkit.Serve(t, http.NotFoundHandler()), "http://")).
		Exits(3).
		Has("in use by another program", "--listen")
	cli.Run("sessions", "--listen", taken).Exits(3).Has(taken, "answers nothing")
}

func TestASettingThatCannotTakeHoldIsRefused(t *testing.T) {
	t.Parallel()
	cli := testkit.NewCLI(t)
	cli.Run("sessions", "--allow-hosts", "a.test,b.test").Exits(0)
	cli.Run("sessions", "--allow-hosts", "b.test, a.test").Exits(0)
	cli.Run("sessions").Exits(0)
	cli.Run("open", "--allow-hosts", "a.test").Exits(1).Has("another --allow-hosts", "sightline stop")
	cli.Run("open", "--headed").Exits(1).Has("another --headed")
	cli.Run("sessions").Has("no sessions")
}

func TestTheLogNamesRequestsAndHoldsNoSecret(t *testing.T) {
	t.Parallel()
	const secret = "hush-7f3a"
	d := newDaemon(t)
	d.cli.Env = append(d.cli.Env, "SIGHTLINE_VISION_KEY="+secret, "AWS_SECRET_ACCESS_KEY="+secret)
	d.start(t)
	site := strings.Replace(testkit.Site(t), "//", "//ada:"+secret+"@", 1)
	opened := d.Do(t, "POST", "/v1/sessions", fields{"name": "mine", "url": site + "/status/200?key=" + secret, "headers": fields{"X-Key": secret}}).
		OK()
	d.Do(t, "POST", "/v1/sessions/mine/evaluate", fields{"expression": "throw '" + secret + "'"}).Fails("script_error")
	request, _ := http.NewRequest("GET", d.URL+"/v1/sessions?key="+secret, nil)
	request.Header.Set("X-Request-Id", "from-the-proxy")
	request.Header.Set("Authorization", "Bearer "+secret)
	testkit.Send(t, request).Fails("unauthorized")
	for _, p := range family(d.cmd.Process.Pid, "") {
		environment, _ := p.Environ()
		if line, _ := p.Cmdline(); strings.Contains(fmt.Sprint(environment, line), secret) ||
			strings.Contains(fmt.Sprint(environment, line), testkit.Token) {
			t.Errorf("a secret reached %.80s", line)
		}
	}
	d.cli.Run("stop").Exits(0)
	_ = d.cmd.Wait()

	requests := map[any]fields{}
	for line := range strings.Lines(d.log.String()) {
		var entry fields
		if err := json.Unmarshal(
			[]byte(line),
			&entry,
		); err != nil || strings.Contains(line, secret) ||
			strings.Contains(line, testkit.Token) {
			t.Fatalf("in the log: %s", line)
		}
		requests[entry["request_id"]] = entry
	}
	if requests[opened.Header.Get("X-Request-Id")]["route"] != "/v1/sessions" ||
		requests["from-the-proxy"]["error"] != "unauthorized" {
		t.Fatal(d.log.String())
	}
}
