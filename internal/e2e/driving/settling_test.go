package driving

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"sightline/browser"
	"sightline/internal/base/poll"
	"sightline/internal/page/settle"
)

func TestSettlingNamesWhatIsStillPending(t *testing.T) {
	t.Parallel()
	cases := []struct{ name, page, pending string }{
		{"a page at rest", `<h1>Loading</h1><a href=/>Loading…</a><p hidden>Loading…</p>`, ""},
		{"a bar at some amount", `<div role=progressbar style="width: 40%; height: 9px; background: red"></div>`, ""},
		{"a long poll", `Chat<script>fetch("/never?transport=polling&sid=a")</script>`, ""},
		{"a clock", `<p id=a></p><script>setInterval(() => a.textContent = Date.now(), 20)</script>`, ""},
		{"a frame that forbids scripts", `<iframe sandbox srcdoc="Text"></iframe>`, ""},
		{"a sign below the viewport", `<p style="margin-top: 200vh">Loading more…</p>`, ""},
		{
			"a sign that an answer ends",
			`<p id=a>Loading…</p><script>fetch("/0").then(() => setTimeout(() => a.remove(), 50))</script>`,
			"",
		},
		{"a request", `<script>fetch("/never?token=1")</script>`, "1 request(s) unanswered, first GET "},
		{"words", `<p>Loading your orders...</p>`, `the page shows "Loading your orders..."`},
		{"a bare word on an empty page", `Loading`, `the page shows "Loading"`},
		{"a progress bar", `<progress></progress>`, "the page shows a busy region or a progress bar"},
	}

	mux := http.NewServeMux()
	mux.HandleFunc("/never", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	for i, c := range cases {
		mux.HandleFunc(fmt.Sprint("/", i), func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, "<!doctype html>", c.page)
		})
	}
	server := httptest.NewServer(mux)
	defer server.Close()
	defer server.CloseClientConnections()
	tab := newPlainTab(t)

	for i, c := range cases {
		if _, err := tab.Navigate(t.Context(), fmt.Sprint(server.URL, "/", i)); err != nil {
			t.Fatal(err)
		}
		policy := settle.AfterLoad(tab)
		policy.Limit = time.Minute
		if c.pending != "" {
			policy.Limit = 50 * time.Millisecond // it never ends
		}

		// On a slow machine, a short wait may first name something else, such as the page's icon.
		var pending string
		isRight, err := poll.For(t.Context(), time.Minute, time.Millisecond, func() (bool, error) {
			list, err := settle.Wait(t.Context(), tab, policy)
			pending = strings.Join(list, "; ")
			if c.pending == "" && pending != "" {
				return false, errors.New("it did not rest")
			}
			return strings.Contains(pending, c.pending), err
		})
		if !isRight || strings.Contains(pending, "token") {
			t.Errorf("%s: pending is %q, not %q (%v)", c.name, pending, c.pending, err)
		}
	}
}

func newPlainTab(t *testing.T) *browser.Tab {
	t.Helper()
	chromium, err := browser.Launch(t.Context(), browser.Options{Path: os.Getenv("SIGHTLINE_BROWSER")})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { chromium.Close() })
	isolated, err := chromium.NewContext(t.Context(), browser.ContextOptions{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(isolated.Close)
	tab, err := isolated.NewTab(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return tab
}
