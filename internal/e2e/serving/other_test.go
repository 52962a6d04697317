//go:build unix

package serving

import (
	"fmt"
	"net/http"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"sightline/internal/base/config"
	"sightline/internal/e2e/testkit"
)

func TestARunningBrowserIsSharedAndLeftRunning(t *testing.T) {
	t.Parallel()
	site := testkit.Site(t)
	theirs := testkit.StartChromium(t, t.TempDir(), site+"/status/202")
	d := newDaemon(t)
	d.cli.Env = append(d.cli.Env, "SIGHTLINE_CDP_URL="+theirs.URL)
	d.cli.Run("open", site+"/status/200").Exits(0).Has("An answer")
	d.cli.Run("open", "--html", "<h1>Served here</h1>").Exits(0).Has("Served here")
	d.cli.Run("navigate", site+"/attachment").Exits(0).Has("report.csv")
	d.cli.Run("navigate", site+"/redirect?to="+theirs.URL+"/json/list").Exits(2).Has("debugging port")
	d.cli.Run("navigate", d.URL).Exits(2).Has("own service")
	d.cli.Run("open", site+"/status/201").Exits(0)
	d.cli.Run("attach").Exits(0).Has("/status/202").Lacks("/status/201")
	d.cli.Run("stop").Exits(0)
	testkit.Eventually(t, "only its own tab was left", func() bool {
		tabs := theirs.Tabs(t)
		return strings.Contains(tabs, "/status/202") && !strings.Contains(tabs, "/status/201")
	})
}

func TestAFleetIsReachedByItsKeyWhichNoErrorRepeats(t *testing.T) {
	t.Parallel()
	const key = "fleet-key-7f3a"
	theirs := testkit.StartChromium(t, t.TempDir(), "about:blank")
	behind, _ := url.Parse(theirs.URL)
	relay := &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(behind)
			r.Out.URL.RawQuery = ""
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
	}
	fleet := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("token") != key {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		relay.ServeHTTP(w, r)
	}))
	at := func(address string) *testkit.Service {
		return testkit.Start(t, func(s *config.Settings) { s.CDPURL = address })
	}
	service := at(fleet + "?token=" + key)
	p := service.Open(t, fields{"html": "<p>In the fleet"})
	theirs.Kill()
	p.Try("wait", fields{"text": "Never"}).Fails("crashed")
	service.Do(t, "POST", "/v1/sessions", nil).Fails("no_browser").Has(hostOf(fleet), "502").Lacks(key)
	at("ws://"+hostOf(fleet)+"/"+key).Do(t, "POST", "/v1/sessions", nil).Fails("no_browser").Has("401").Lacks(key)
	at(
		"ws://ada:"+key+"@"+testkit.FreeAddress(t)+"/"+key+"?token="+key,
	).Do(t, "POST", "/v1/sessions", nil).
		Fails("no_browser").
		Has("refused").
		Lacks(key)
}

func TestABrowserOnAnotherNetworkKeepsToTheAllowedHosts(t *testing.T) {
	t.Parallel()
	site := strings.Replace(testkit.Site(t), "127.0.0.1", "app.test", 1)
	other, reached := tripwire(t)
	other = strings.Replace(other, "127.0.0.1", "other.test", 1)
	// It cannot reach 127.0.0.1 by that name, and so not the service's proxies.
	theirs := testkit.StartChromium(
		t,
		t.TempDir(),
		"--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND",
		"about:blank",
	)
	with := func(change func(*config.Settings)) *testkit.Service {
		return testkit.Start(t, func(s *config.Settings) {
			s.CDPURL = theirs.URL
			change(s)
		})
	}
	service := with(func(s *config.Settings) { s.AllowHosts = hostOf(site) })
	p := service.Open(t, fields{"url": site + "/status/200"})
	p.Eval(
		fmt.Sprintf(
			`open(%[1]q); Promise.allSettled([fetch(%[1]q), new Promise((end) => new WebSocket(%[1]q).onerror = end)])`,
			other,
		),
	)
	p.Try("navigate", fields{"url": "/redirect?to=" + other}).Fails("forbidden").Has("--allow-hosts")
	if reached.Load() != 0 {
		t.Fatalf("%d connections got through", reached.Load())
	}
	service.Do(t, "POST", "/v1/sessions", fields{"html": "<p>Hello"}).Fails("forbidden").Has("give a url")
	with(func(*config.Settings) {}).Open(t, fields{"url": site + "/status/200"}).First.Has("An answer")
	with(
		func(s *config.Settings) { s.AllowPrivate = false },
	).Do(t, "POST", "/v1/sessions", fields{"url": site}).
		Fails("forbidden").
		Has("--allow-private")
}

func TestAHeadedBrowserWithNoDisplaySaysSo(t *testing.T) {
	t.Parallel()
	cli := testkit.NewCLI(t)
	cli.Run("open", "--headed", "--browser", filepath.Join(testkit.Path("testdata", "browsers"), "no-display.sh")).
		Exits(3).
		Has("leave out --headed")
	cli.Run("open", "--headed", "--cdp-url", "127.0.0.1:0").Exits(2).Has("cannot go with")
}
