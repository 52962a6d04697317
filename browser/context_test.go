package browser_test

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/e2e/testkit"
)

func countingSite(t *testing.T) (address string, requests *atomic.Int32) {
	requests = new(atomic.Int32)
	return testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		_, _ = w.Write([]byte("<p>Hello"))
	})), requests
}

// A new network process gives a context the browser's own settings, as this test does.
func TestAContextWithoutItsProxyReachesNothing(t *testing.T) {
	site, requests := countingSite(t)
	b, err := testkit.Shared.Sessions.Browser(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, proxy := range []string{"", "direct://"} {
		if failure, err := b.LoadWithProxy(
			t.Context(),
			proxy,
			site,
		); err != nil || failure == "" ||
			requests.Load() != 0 {
			t.Fatalf("with the proxy %q, %d requests got through: %q, %v", proxy, requests.Load(), failure, err)
		}
	}
}

func TestSavedLoginsTouchNoServerAndLeaveNoTab(t *testing.T) {
	site, requests := countingSite(t)
	p := testkit.Shared.Open(t, testkit.Fields{"html": "<p>First"})
	s, _ := testkit.Shared.Sessions.Find(p.ID)
	c := s.Context()
	state := browser.StorageState{
		Origins: []browser.OriginStorage{
			{Origin: site, LocalStorage: []browser.StorageItem{{Name: "user", Value: "ada"}}},
		},
	}
	// Each try is given up at another point.
	for limit := time.Duration(0); limit < 100*time.Millisecond; limit += 10 * time.Millisecond {
		ctx, cancel := context.WithTimeout(t.Context(), limit)
		_ = c.Restore(ctx, state)
		cancel()
	}
	if err := c.Restore(t.Context(), state); err != nil || requests.Load() != 0 {
		t.Fatalf("%d requests reached the site: %v", requests.Load(), err)
	}
	p.Do("tabs", testkit.Fields{"open": site}).Has("Hello")
	p.Holds("localStorage.user", `"ada"`)
	testkit.Eventually(
		t,
		"only the two listed tabs were left",
		func() bool { return c.AllTabs() == 2 && len(c.Tabs()) == 2 },
	)
}

func TestAnUnknownInPageFunctionIsAnError(t *testing.T) {
	tab, _ := openTab(t, testkit.Site(t)+"/status/200", "body")
	d := must(tab.Document(t.Context()))
	for _, function := range []string{"nothing.here", "dom.nothing", "dom", "dom.viewportBox();alert"} {
		if err := d.Call(t.Context(), nil, function); browser.CodeOf(err) != "invalid" {
			t.Errorf("%s gave %v", function, err)
		}
	}
}

func TestARefusalIsToldFromANavigationByThePageAndNotByItsWords(t *testing.T) {
	site := testkit.Site(t)
	tab, _ := openTab(t, site+"/status/200", "body")
	d := must(tab.Document(t.Context()))
	refusal := &cdproto.Error{Code: -32000, Message: "a word such as context or navigated"}
	if err := d.Explain(refusal); !errors.Is(err, refusal) {
		t.Fatalf("in a page that is still there, it became: %v", err)
	}
	must(tab.Navigate(t.Context(), site+"/status/201"))
	if err := d.Explain(&cdproto.Error{Code: -32000, Message: "other words"}); !errors.Is(err, browser.ErrGone) {
		t.Fatalf("in a page that has gone, it became: %v", err)
	}
}

func TestAContextThatCrashedWhileItWasSpareSaysSo(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	b, err := testkit.Shared.Sessions.Browser(ctx)
	if err != nil {
		t.Fatal(err)
	}
	spare, err := b.NewContext(ctx, browser.ContextOptions{})
	if err != nil {
		t.Fatal(err)
	}
	defer spare.Close()
	tab, err := spare.NewTab(ctx)
	if err != nil {
		t.Fatal(err)
	}
	if err := tab.Crash(ctx); err != nil {
		t.Fatal(err)
	}

	err = spare.Configure(ctx, browser.ContextOptions{Locale: "de-DE"})
	if !fault.Is(err, fault.Crashed) || ctx.Err() != nil {
		t.Fatalf("the error is %v, and the time limit gave %v", err, ctx.Err())
	}
}
