//go:build unix

package serving

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"sightline/browser"
	"sightline/internal/base/config"
	"sightline/internal/e2e/testkit"
)

func TestAStuckBrowserIsGivenUp(t *testing.T) {
	t.Parallel()
	service := testkit.Start(t, nil)
	p := service.Open(t, fields{"html": "<p>First"})
	_ = syscall.Kill(-browserPID(t, service), syscall.SIGSTOP)
	service.Do(t, "GET", "/readyz", nil).Fails("no_browser")
	service.Do(t, "GET", "/v1/sessions", nil).Has(p.ID)
	testkit.Eventually(
		t,
		"the browser was given up",
		func() bool { return service.Sessions.Stats().BrowserLosses == 1 },
	)
	p.Try("snapshot", nil).Fails("crashed").Has("stopped answering")
	service.Do(t, "GET", "/readyz", nil).OK()
}

func TestSessionsLostWithTheBrowserSaySoAndTakeNoRoom(t *testing.T) {
	t.Parallel()
	service := testkit.Start(t, func(s *config.Settings) { s.MaxSessions = 2 })
	waiting, named := service.Open(
		t,
		fields{"html": "<p>First"},
	), service.Open(
		t,
		fields{"html": "<p>Second", "name": "mine"},
	)
	s, _ := service.Sessions.Find(waiting.ID)
	activity, stop := s.Watch()
	defer stop()
	pid := browserPID(t, service)
	go func() {
		<-activity
		_ = syscall.Kill(-pid, syscall.SIGKILL)
	}()
	waiting.Try("wait", fields{"text": "Never"}).Fails("crashed").Has("lost")
	for _, action := range []string{"snapshot", "console", "tabs", "screenshot", "storage"} {
		named.Try(action, nil).Fails("crashed").Has("lost")
	}
	named.Try("navigate", fields{"history": "reload"}).Fails("crashed")
	service.Do(t, "GET", "/v1/sessions", nil).Is("sessions.1.error.code", "crashed")

	service.Open(t, fields{"html": "<p>Third"}).First.Has("Third")
	service.Do(t, "POST", "/v1/sessions/mine/open", fields{"html": "<p>Again"}).
		OK().
		Has("was lost with its browser, so this is a new one", "Again")
	service.Do(t, "POST", "/v1/sessions/mine/snapshot", nil).Has("Again")
	waiting.Try("snapshot", nil).Fails("crashed")
	scrape(t, service).Has("sightline_browser_losses_total 1\n", `sightline_sessions_ended_total{reason="lost"} 2`)
}

// Optimised code takes less of the stack, and V8 may or may not have made it by the time of a walk.
func TestADeepPageIsWalkedWithoutOptimisedCode(t *testing.T) {
	t.Parallel()
	installed, err := browser.Find(os.Getenv("SIGHTLINE_BROWSER"), false)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "chromium")
	_ = os.Symlink(testkit.Path("testdata", "browsers", "jitless.sh"), path)
	_ = os.Symlink(installed, filepath.Join(filepath.Dir(path), "installed"))
	deep := testkit.Start(t, func(s *config.Settings) { s.Browser = path }).Open(t, fields{"html": nested(1000)})
	deep.Do("snapshot", fields{"target": `button "Deepest"`}).Has("Deepest")
	deep.Do("snapshot", fields{"find": "Deepest"}).Has(`button "Deepest"`).Lacks("too deep")
}

func TestAFailedLaunchIsExplainedAndTriedAgain(t *testing.T) {
	t.Parallel()
	installed, err := browser.Find(os.Getenv("SIGHTLINE_BROWSER"), false)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "chromium")
	service := testkit.Start(t, func(s *config.Settings) { s.Browser = path })
	_ = os.Symlink(testkit.Path("testdata", "browsers", "no-sandbox.sh"), path)
	service.Do(t, "POST", "/v1/sessions", nil).
		Fails("no_browser").
		Has("No usable sandbox!", "apparmor_restrict_unprivileged_userns", "--no-sandbox").
		Lacks(path)
	service.Do(t, "GET", "/readyz", nil).Fails("no_browser")
	_ = os.Remove(path)
	_ = os.Symlink(installed, path)
	service.Open(t, fields{"html": "<p>Up"}).First.Has("Up")
}

func TestADeadRendererTakesOnlyItsOwnPage(t *testing.T) {
	t.Parallel()
	service := testkit.Start(t, nil)
	p := service.Open(t, fields{"html": "<p>First"})
	renderers := family(browserPID(t, service), "--type=renderer")
	other := service.Open(t, fields{"html": "<p>Other"})
	for _, renderer := range renderers {
		_ = renderer.Kill()
	}
	p.Try("wait", fields{"text": "Never"}).Fails("crashed").Has("reload")
	other.Do("snapshot", nil).Has("Other")
	p.Do("navigate", fields{"history": "reload"}).Has("First")

	// The context that was made ahead may die too, and nobody need know.
	service.Open(t, fields{"html": "<p>Third"})
	for _, renderer := range family(browserPID(t, service), "--type=renderer") {
		_ = renderer.Kill()
	}
	service.Open(t, fields{"html": "<p>Fourth"}).First.Has("Fourth")
}

func TestAnOldBrowserIsDrainedAndReplaced(t *testing.T) {
	t.Parallel()
	service := testkit.Start(t, func(s *config.Settings) { s.RenewAfterSessions = 3 })
	kept := service.Open(t, fields{"html": "<p>Kept"})
	kept.Eval(`window.state = 7`)
	old := browserPID(t, service)
	processes := family(old, "")
	for range 2 {
		service.Do(t, "POST", "/v1/screenshot", fields{"html": "<p>Passing"}).OK()
	}
	testkit.Eventually(t, "a successor started", func() bool { return browserPID(t, service) != old })
	later := service.Open(t, fields{"html": "<p>Later"})
	kept.Holds("state", "7")
	service.Do(t, "DELETE", "/v1/sessions/"+kept.ID, nil).OK()
	testkit.Eventually(t, "the old browser ended", func() bool { return !slices.ContainsFunc(processes, alive) })
	later.Do("snapshot", nil).Has("Later")
	if metrics := scrape(t, service).Text; !strings.Contains(metrics, "sightline_browser_losses_total 0\n") {
		t.Fatal("a drained browser counts as lost")
	}
}
