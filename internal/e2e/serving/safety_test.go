//go:build unix

package serving

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/spf13/pflag"

	"sightline/internal/base/config"
	"sightline/internal/e2e/testkit"
)

func hostOf(address string) string { return strings.TrimPrefix(address, "http://") }

// tripwire is a loopback port that counts connections, and datagrams.
func tripwire(t *testing.T) (address string, reached *atomic.Int32) {
	reached = new(atomic.Int32)
	var stream net.Listener
	var datagrams net.PacketConn
	testkit.Eventually(t, "a port was free for both TCP and UDP", func() bool {
		var err error
		if stream, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
			t.Fatal(err)
		} else if datagrams, err = net.ListenPacket("udp", stream.Addr().String()); err != nil {
			_ = stream.Close()
		}
		return err == nil
	})
	t.Cleanup(func() { _, _ = stream.Close(), datagrams.Close() })
	go func() {
		for conn, err := stream.Accept(); err == nil; conn, err = stream.Accept() {
			reached.Add(1)
			_ = conn.Close()
		}
	}()
	go func() {
		if _, _, err := datagrams.ReadFrom(make([]byte, 2048)); err == nil {
			reached.Add(1)
		}
	}()
	return "http://" + stream.Addr().String(), reached
}

// everyWayOut is a script that tries each way in which a page can connect to an address, and waits for them to fail.
func everyWayOut(address string) string {
	return fmt.Sprintf(`{
		const to = %q, add = (tag, fields) => new Promise((end) => document.body.append(Object.assign(document.createElement(tag), {onload: end, onerror: end}, fields)));
		const inWorker = (code) => new Promise((end) => new Worker(URL.createObjectURL(new Blob([code]))).onmessage = end);
		open(to); navigator.sendBeacon(to); add("link", {rel: "preconnect", href: to}); add("link", {rel: "prefetch", href: to});
		const call = new RTCPeerConnection({iceServers: [{urls: "stun:" + new URL(to).host}, {urls: "turn:" + new URL(to).host + "?transport=tcp", username: "a", credential: "b"}]});
		call.createDataChannel("a"); await call.setLocalDescription();
		await Promise.allSettled([
			fetch(to), fetch("/redirect?to=" + to), add("iframe", {src: to}), add("img", {src: to}), add("script", {src: to}), add("link", {rel: "stylesheet", href: to}),
			new Promise((end) => new WebSocket(to).onerror = end), new Promise((end) => new EventSource(to).onerror = end),
			inWorker("fetch('" + to + "').catch(() => postMessage(0))"), inWorker("new WebSocket('" + to + "').onerror = () => postMessage(0)"),
			window.WebTransport && new WebTransport(to.replace("http", "https")).ready, new Promise((end) => setTimeout(end, 500)),
		]); 0 }`, address)
}

func TestAllowedHostsHoldForEveryWayOut(t *testing.T) {
	t.Parallel()
	site := testkit.Site(t)
	other, reached := tripwire(t)
	p := testkit.Start(t, func(s *config.Settings) { s.AllowHosts = hostOf(site) }).
		Open(t, fields{"url": site + "/status/200"})
	p.Eval(everyWayOut(other))
	p.Eval(fmt.Sprintf(`document.body.innerHTML = '<a href=%q>Away</a>'`, other))
	p.Steps(step("click", "text=Away")).Fails("forbidden").Has("--allow-hosts")
	p.Try("navigate", fields{"url": site + "/redirect?to=" + other}).Fails("forbidden")
	if reached.Load() != 0 {
		t.Fatalf("%d connections got through", reached.Load())
	}
}

func TestNoPageReachesTheService(t *testing.T) {
	t.Parallel()
	proxy, reached := tripwire(t)
	service := testkit.Start(t, func(s *config.Settings) { s.PublicHosts = hostOf(proxy) })
	site := testkit.Site(t)
	p := service.Open(t, fields{"url": site + "/status/200"})
	p.Eval(everyWayOut(service.URL + "/healthz"))
	own, _ := url.Parse(service.URL)
	for _, host := range []string{"127.0.0.1", "localhost", "app.localhost", "2130706433", "[::ffff:127.0.0.1]"} {
		p.Try("navigate", fields{"url": site + "/redirect?to=http://" + host + ":" + own.Port() + "/healthz"}).
			Fails("forbidden").
			Has("own service")
	}
	p.Try("navigate", fields{"url": proxy}).Fails("forbidden").Has("own service")
	if reached.Load() != 0 {
		t.Fatal("a page reached the service's proxy")
	}
	scrape(t, service).Lacks(`route="/healthz"`)
}

func TestOnlyWebPagesOpen(t *testing.T) {
	t.Parallel()
	site, file := testkit.Site(t), "file://"+testkit.Path("go.mod")
	p := testkit.Shared.Open(t, fields{"url": site + "/status/200"})
	for _, address := range []string{file, "FILE:/x", "chrome://version", "view-source:" + site, "javascript:void(0)", "data:text/html,x", "blob:" + site + "/x"} {
		p.Try("navigate", fields{"url": address}).Fails("forbidden")
		p.Try("tabs", fields{"open": address}).Fails("forbidden")
	}
	p.Eval(fmt.Sprintf(`open(%[1]q); location = %[1]q`, file))
	p.Do("tabs", nil).Lacks("go.mod")
	p.Try("navigate", fields{"url": site + "/redirect?to=" + file}).Fails("load_failed").Lacks("module sightline")
}

func TestBeyondLoopbackAllIsOffUnlessAllowed(t *testing.T) {
	t.Parallel()
	cli := testkit.NewCLI(t)
	cli.Env = slices.DeleteFunc(cli.Env, func(entry string) bool { return strings.HasPrefix(entry, "SIGHTLINE_TOKEN") })
	cli.Run("serve", "--listen", "0.0.0.0:0").Exits(2).Has("SIGHTLINE_TOKEN")

	// The settings are those of a public service, and the socket stays on loopback.
	named := testkit.Site(t)
	public := func(args ...string) *testkit.Service {
		return testkit.Start(t, func(s *config.Settings) {
			kept, flags := *s, pflag.NewFlagSet("", pflag.ContinueOnError)
			s.Bind(flags)
			if err := flags.Parse(
				append(args, "--listen=0.0.0.0:4870", "--data-dir="+kept.DataDir, "--claude-path="+kept.ClaudePath),
			); err != nil ||
				s.Complete(flags) != nil {
				t.Fatal("the settings were refused")
			}
			s.Listen = kept.Listen
		})
	}
	service, dir := public(), t.TempDir()
	private, reached := tripwire(t)
	p := service.Open(t, fields{"html": "<p>Sent by the caller"})
	p.Eval(everyWayOut(private))
	p.Try("navigate", fields{"url": strings.Replace(private, "127.0.0.1", "localhost", 1)}).
		Fails("forbidden").
		Has("--allow-private")
	if reached.Load() != 0 {
		t.Fatalf("%d connections got through", reached.Load())
	}
	service.Do(t, "POST", "/v1/sessions", fields{"file_path": testkit.Path("testdata", "pages", "form.html")}).
		Fails("forbidden").
		Has("--allow-files")
	service.Do(t, "POST", "/v1/sessions", fields{"project_root": dir}).Fails("forbidden").Has("--allow-roots")
	service.Do(t, "GET", "/v1/personal/tabs?user_data_dir="+dir, nil).Fails("forbidden").Has("--allow-attach")
	if service.Settings.AllowAutomatic {
		t.Fatal("automatic mode is allowed")
	}
	public("--allow-hosts="+hostOf(named)).Open(t, fields{"url": named + "/status/200"}).First.Has("An answer")
}

func TestBytesTravelAndNoReplyNamesAPathOnTheServer(t *testing.T) {
	t.Parallel()
	const size = 3 << 20
	site := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="../../page.html"`)
		fmt.Fprint(w, strings.Repeat("x", size))
	}))
	p := testkit.Shared.Open(
		t,
		fields{"html": `<input type=file onchange="files[0].text().then((text) => document.title = text)">`},
	)
	replies := []testkit.Reply{
		p.Act(
			"upload",
			"input",
			"files",
			[]fields{{"name": "a.txt", "content_base64": "aGVsbG8="}},
		),
		p.Do("navigate", fields{"url": site}),
		p.Do(
			"pick",
			fields{"target": "input"},
		),
		p.Do("capture", nil),
		testkit.Shared.Do(t, "GET", "/v1/sessions/"+p.ID, nil),
	}
	testkit.Eventually(t, "the download began", func() bool {
		replies = append(replies, testkit.Shared.Do(t, "GET", "/v1/sessions/"+p.ID+"/downloads", nil))
		return replies[len(replies)-1].Get("downloads.0") != nil
	})
	for _, reply := range replies {
		reply.Lacks("sightline-profile", testkit.Shared.Settings.DataDir)
	}
	got := testkit.Shared.Do(t, "GET", replies[len(replies)-1].String("downloads.0.download_url"), nil).OK()
	if len(got.Body) != size || got.Header.Get("Content-Security-Policy") != "sandbox" ||
		strings.Contains(got.Header.Get("Content-Disposition"), "/") {
		t.Fatal(len(got.Body), got.Header)
	}
	p.Holds("document.title", `"hello"`)
}
