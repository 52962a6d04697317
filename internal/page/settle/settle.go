// Package settle waits for a page to come to rest, and says what was still pending if it did not.
//
// What the browser reports, which is loads and requests, is waited for by its events. The page is asked about its own
// timers, animations and signs of loading only while the browser has nothing pending.
package settle

import (
	"context"
	"time"

	"sightline/browser"
	"sightline/internal/base/incomplete"
)

const (
	scriptInterval = 4 * time.Millisecond
	// quietInterval bounds a wait for an event, since some states end by time alone.
	quietInterval = 25 * time.Millisecond
	// answerTime is how long a page has to answer one question, once the wait's own time is up.
	answerTime = 2 * time.Second
	// maxFailedLooks allows for a question that fails once, as one does while a frame is being replaced.
	maxFailedLooks = 2
)

// Wait returns as soon as a tab, and the popups opened since the policy's start, have nothing pending.
// At the policy's limit it returns what still is. Timers and animations are waited for, but are never in that list.
// An error means that the context has ended, or that the tab has closed or crashed.
func Wait(ctx context.Context, tab *browser.Tab, policy Policy) (incomplete.List, error) {
	w := newWaiter(tab, policy)
	for {
		// Taken before the look, so that no event can fall between the two.
		changed := tab.Context().Changed()
		isLast := !time.Now().Before(w.deadline)
		found := w.look(ctx)

		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
		if err := tab.Err(); err != nil {
			return nil, err
		}
		if isLast || w.isDone(found) {
			return w.describe(found), nil
		}
		w.pause(ctx, found, changed)
	}
}

// Busy looks once, and reports whether anything is pending that could end within the policy's limit.
func Busy(ctx context.Context, tab *browser.Tab, policy Policy) bool {
	w := newWaiter(tab, policy)
	w.scriptDeadline = w.deadline
	return w.look(ctx).busy()
}

// waiter is the state of one Wait.
type waiter struct {
	Policy
	tab      *browser.Tab
	deadline time.Time
	// scriptDeadline moves on while the network is busy, since each answer sets off work of its own.
	scriptDeadline time.Time
	idleLooks      int
	failedLooks    int
}

func newWaiter(tab *browser.Tab, policy Policy) *waiter {
	w := &waiter{Policy: policy, tab: tab, deadline: time.Now().Add(policy.Limit)}
	w.extendScriptDeadline()
	return w
}

func (w *waiter) extendScriptDeadline() {
	w.scriptDeadline = time.Now().Add(scriptTime)
	if w.scriptsUntil.After(w.scriptDeadline) {
		w.scriptDeadline = w.scriptsUntil
	}
	if w.scriptDeadline.After(w.deadline) {
		w.scriptDeadline = w.deadline
	}
}

// findings are what one look has found pending.
type findings struct {
	network bool
	scripts bool
	// sign is what the page shows to say that it is loading, or "".
	sign string
	// failure is why the page could not be asked.
	failure error
}

func (f findings) busy() bool { return f.network || f.scripts || f.sign != "" }

func (w *waiter) look(ctx context.Context) findings {
	if w.networkBusy() {
		w.extendScriptDeadline()
		return findings{network: true}
	}

	var found findings
	if time.Now().Before(w.scriptDeadline) {
		found.scripts, found.failure = w.scriptsBusy(ctx)
	}
	// A script may have sent a request while it was being asked.
	found.network = w.networkBusy()
	if w.heedsSigns && !found.busy() && found.failure == nil {
		found = w.lookForSigns(ctx)
	}
	return found
}

func (w *waiter) isDone(found findings) bool {
	if found.busy() {
		w.idleLooks = 0
		return false
	}
	if found.failure != nil {
		w.failedLooks++
		return w.failedLooks >= maxFailedLooks
	}

	// A message between frames is pending in neither, so they must all be seen idle twice.
	w.idleLooks++
	isAlone := len(w.tab.Documents()) == 1 && len(w.tab.Context().Tabs()) == 1
	return isAlone || w.idleLooks > 1
}

func (w *waiter) pause(ctx context.Context, found findings, changed <-chan struct{}) {
	if w.Meanwhile != nil {
		w.Meanwhile()
	}

	interval := scriptInterval
	if found.network || found.sign != "" {
		interval = quietInterval
	}
	if found.sign != "" {
		w.extendScriptDeadline()
	}
	if !found.network {
		changed = nil // the page's own work sends no event, and asking it does
	}
	awaitChange(ctx, changed, min(interval, time.Until(w.deadline)))
}

func awaitChange(ctx context.Context, changed <-chan struct{}, limit time.Duration) {
	timer := time.NewTimer(limit)
	defer timer.Stop()
	select {
	case <-changed:
	case <-timer.C:
	case <-ctx.Done():
	}
}

// tabs lists the tab itself, and the popups that may yet answer it.
func (w *waiter) tabs() []*browser.Tab {
	var tabs []*browser.Tab
	for _, tab := range w.tab.Context().Tabs() {
		isNewPopup := !tab.Opened().Before(w.Since)
		if (tab == w.tab || isNewPopup) && tab.Err() == nil {
			tabs = append(tabs, tab)
		}
	}
	return tabs
}

func (w *waiter) describe(found findings) incomplete.List {
	var pending incomplete.List
	if w.onlyExchanges {
		return unansweredWrites(w.tab, w.Since)
	}

	// A request that a clock has sent since the page was seen at rest has had no time to be answered.
	reason := loadingDocument(w.tab)
	if found.network {
		reason = Loading(w.tab, w.Since)
	}
	if reason != "" {
		pending.Add("still loading: %s", reason)
	}
	if found.sign != "" {
		pending.Add("still loading: the page shows %s", found.sign)
	}
	if found.failure != nil {
		pending.Add("could not tell whether the page had come to rest: %v", found.failure)
	}
	return pending
}
