//go:build unix

package serving

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"sightline/browser"
	"sightline/internal/base/config"
	"sightline/internal/e2e/testkit"
)

func TestASharedBrowserLetsNothingOutOnceItsNetworkProcessHasDied(t *testing.T) {
	t.Parallel()
	site := testkit.Site(t)
	var reached atomic.Int32
	forbidden := testkit.Serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Add(1) }))
	theirs := testkit.StartChromium(t, t.TempDir(), "about:blank")
	service := testkit.Start(t, func(s *config.Settings) {
		s.CDPURL = theirs.URL
		s.AllowHosts = hostOf(site)
	})

	p := service.Open(t, fields{"url": site + "/status/200"})
	p.Eval(fmt.Sprintf(`{
		const knock = "setInterval(() => { fetch('%s/').catch(() => {}); }, 30)";
		eval(knock);
		new Worker(URL.createObjectURL(new Blob([knock])));
		0 }`, forbidden))
	killHelpers(t, theirs.PID(), networkProcess)

	testkit.Eventually(t, "the page was gone", func() bool { return !strings.Contains(theirs.Tabs(t), site) })
	p.Try("snapshot", nil).Fails("crashed").Has("network process")
	if reached.Load() != 0 {
		t.Fatalf("%d requests got through", reached.Load())
	}
}

// Only a full browser has a passkey prompt, and a socket in TMPDIR.
func TestAFullBrowserIsBlockedByNeitherALongTempDirNorAPasskeyPrompt(t *testing.T) {
	t.Parallel()
	full, err := browser.Find("", true)
	if err != nil {
		t.Fatal(err)
	}
	long := filepath.Join(t.TempDir(), strings.Repeat("a-long-name-", 8))
	if err := os.Mkdir(long, 0o700); err != nil {
		t.Fatal(err)
	}
	site := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html>
			<button onclick="navigator.credentials.get({publicKey: {challenge: new Uint8Array(8)}})">Passkey</button>
			<button onclick="this.after('The other way')">Password</button>`)
	}))

	cli := testkit.NewCLI(t)
	cli.Env = append(cli.Env, "TMPDIR="+long, "SIGHTLINE_BROWSER="+full)
	cli.Run("open", strings.Replace(site, "127.0.0.1", "localhost", 1)).Exits(0)
	cli.Run("click", `button "Passkey"`).Exits(0)
	cli.Run("click", `button "Password"`).Exits(0).Has("The other way")
}
