package settle

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"sightline/browser"
	"sightline/internal/base/incomplete"
	"sightline/internal/base/scrub"
)

// writeTime is how long an unanswered write holds up the leaving of its page.
const writeTime = 5 * time.Second

func (w *waiter) networkBusy() bool {
	return slices.ContainsFunc(w.tabs(), w.awaitsNetwork)
}

func (w *waiter) awaitsNetwork(tab *browser.Tab) bool {
	at := tab.Location()
	if at.Leaving {
		return true
	}
	unanswered := tab.Unanswered(w.Since)
	if w.onlyExchanges {
		return slices.ContainsFunc(unanswered, isExchange)
	}
	return len(unanswered) > 0 || (at.Parsing && !at.Since.Before(w.Since))
}

// isExchange reports a request that a script or a form has sent.
func isExchange(r browser.Request) bool { return r.Type == "fetch" || r.Type == "xhr" || isWrite(r) }

func isWrite(r browser.Request) bool {
	return !slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, r.Method)
}

// Loading says what a tab awaits of the network, among what began since a time. It is "" if nothing.
// It asks nothing of the page.
func Loading(tab *browser.Tab, since time.Time) string {
	if reason := loadingDocument(tab); reason != "" {
		return reason
	}

	unanswered := tab.Unanswered(since)
	if len(unanswered) == 0 {
		return ""
	}
	return fmt.Sprintf("%d request(s) unanswered, first %s", len(unanswered), nameOf(unanswered[0]))
}

func loadingDocument(tab *browser.Tab) string {
	at := tab.Location()
	if at.Pending != "" {
		return scrub.Address(at.Pending) + " has not answered yet"
	}
	if at.Parsing {
		return "the page's HTML has not ended"
	}
	return ""
}

func nameOf(r browser.Request) string { return r.Method + " " + scrub.Clip(scrub.URL(r.URL), 200) }

// Writes waits until the writes that a tab has sent since a time have their answers, and names those that get none.
// It asks nothing of the page, so it may be called at any time.
func Writes(ctx context.Context, tab *browser.Tab, since time.Time) (incomplete.List, error) {
	deadline := time.Now().Add(writeTime)
	for {
		changed := tab.Context().Changed()
		unanswered := unansweredWrites(tab, since)
		if len(unanswered) == 0 || time.Now().After(deadline) {
			return unanswered, nil
		}
		awaitChange(ctx, changed, time.Until(deadline))
		if err := context.Cause(ctx); err != nil {
			return unanswered, err
		}
	}
}

// IsWriting reports whether a write that a tab has sent since a time is unanswered.
func IsWriting(tab *browser.Tab, since time.Time) bool { return len(unansweredWrites(tab, since)) > 0 }

func unansweredWrites(tab *browser.Tab, since time.Time) incomplete.List {
	var unanswered incomplete.List
	for _, r := range tab.Unanswered(since) {
		if isWrite(r) && r.Status == 0 {
			unanswered.Add("%s had no answer when the page was left, and may not have been carried out", nameOf(r))
		}
	}
	return unanswered
}
