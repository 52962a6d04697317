package browser

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"sightline/internal/base/match"
	"sightline/internal/chromium/devtools"
)

// emptyPage answers every request of a tab that is offline.
var emptyPage = Mock{Status: http.StatusOK, ContentType: "text/html"}

// offline reports a tab whose requests never reach the network. It is called with the lock held.
func (t *Tab) offline() bool { return t.isHidden() || t.restoring }

// applyRules makes every part of every tab pause the requests that the context's rules need to see.
func (c *Context) applyRules(ctx context.Context) error {
	var changes []change
	c.state.Lock()
	for _, t := range c.tabs {
		for _, p := range t.parts {
			if p.kind == dedicatedWorker { // its frame's session sees its requests
				continue
			}
			change := t.beginChange(p)
			t.intercept(change)
			changes = append(changes, change)
		}
	}
	c.state.Unlock()
	return waitForAll(ctx, changes)
}

// intercept pauses requests only if something here needs to see them: each pause costs a round trip.
// It is called with the lock held.
func (t *Tab) intercept(change change) {
	c := t.context
	var patterns []*fetch.RequestPattern
	if c.options.Trace {
		patterns = append(patterns, vueRuntimePatterns...)
	}
	// Chromium's own patterns would miss an address that is encoded in another way than a mock's.
	if t.offline() || c.hasRules() || c.needsNetworkGate() {
		patterns = append(patterns, &fetch.RequestPattern{URLPattern: "*"})
	} else if c.writes.isOn {
		patterns = append(patterns, writingPatterns...)
	}
	if len(patterns) == 0 {
		return
	}

	p := change.part
	devtools.On(
		p.session,
		t.state,
		fetch.RequestPaused,
		func(e *fetch.EventRequestPaused) { t.onRequestPaused(p.session, e) },
	)
	devtools.On(p.session, t.state, fetch.AuthRequired, func(e *fetch.EventAuthRequired) { t.onAuthRequired(p, e) })
	params := fetch.EnableParams{Patterns: patterns, HandleAuthRequests: new(c.options.Credentials != nil)}
	devtools.Add(change.batch, fetch.Enable, params)
}

// hasRules reports whether any request may have to be changed or answered. It is called with the lock held.
func (c *Context) hasRules() bool {
	return len(c.mocks) > 0 || len(c.blocked) > 0 || len(c.options.Headers) > 0 || c.options.Credentials != nil
}

func (t *Tab) onRequestPaused(s *devtools.Session, e *fetch.EventRequestPaused) {
	switch {
	case e.ResponseStatusCode != 0:
		go patchResponse(s, e)
		return
	case e.ResponseErrorReason != "": // it has been sent, and the page is to hear that it failed
		devtools.Insist(s, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
		return
	case t.blocks(e):
		failRequest(s, e, network.ErrorReasonBlockedByClient)
		return
	case t.offline():
		devtools.Insist(s, fetch.FulfillRequest, emptyPage.response(e))
		return
	}

	headers := t.context.headersFor(e.Request)
	mock, isMocked := newestMatch(t.context.mocks, e.Request)
	goesToServer := !isMocked || mock.PassOn
	if goesToServer && t.context.withholds(s, e) {
		return
	}
	answer := func() {
		switch {
		case goesToServer:
			t.context.sendOn(s, e, headers)
		case mock.Abort:
			failRequest(s, e, network.ErrorReasonFailed)
		default:
			devtools.Insist(s, fetch.FulfillRequest, mock.response(e))
		}
	}
	if mock.Delay > 0 {
		time.AfterFunc(mock.Delay, answer)
	} else {
		answer()
	}
}

func failRequest(s *devtools.Session, paused *fetch.EventRequestPaused, reason network.ErrorReason) {
	devtools.Insist(s, fetch.FailRequest, fetch.FailRequestParams{RequestID: paused.RequestID, ErrorReason: reason})
}

// needsNetworkGate reports a context whose policy would be lost with the browser's network process.
func (c *Context) needsNetworkGate() bool { return c.owner.usesProxy() && c.browser.process == nil }

// sendOn lets a paused request go to the network. With nil for headers, it keeps its own.
func (c *Context) sendOn(s *devtools.Session, paused *fetch.EventRequestPaused, headers []*fetch.HeaderEntry) {
	params := fetch.ContinueRequestParams{RequestID: paused.RequestID, Headers: headers}
	if !c.needsNetworkGate() {
		devtools.Insist(s, fetch.ContinueRequest, params)
		return
	}
	c.browser.afterNetworkCheck(func(unsure error) {
		// Some fleets do not let the browser name its processes. The address is then all that can be judged.
		allowedByName := devtools.IsRefusal(unsure) && c.proxy.CheckURL(paused.Request.URL) == nil
		if unsure == nil || allowedByName {
			devtools.Insist(s, fetch.ContinueRequest, params)
		} else {
			failRequest(s, paused, network.ErrorReasonAccessDenied)
		}
	})
}

// Block refuses, from now on, the requests of a type such as "image", or with an address that matches as a Mock's does.
// A tab's own page is always loaded.
func (c *Context) Block(ctx context.Context, patterns []string) error {
	if len(patterns) == 0 {
		return nil
	}
	c.state.Lock()
	c.blocked = append(c.blocked, patterns...)
	c.state.Unlock()
	return c.applyRules(ctx)
}

// The protocol gives XHR for a fetch too.
var blockableTypes = map[string][]network.ResourceType{
	"image":      {"Image"},
	"font":       {"Font"},
	"media":      {"Media"},
	"script":     {"Script"},
	"stylesheet": {"Stylesheet"},
	"xhr":        {"XHR"},
	"fetch":      {"Fetch", "XHR"},
}

func (t *Tab) blocks(e *fetch.EventRequestPaused) bool {
	if e.ResourceType == "Document" && t.isMain(e.FrameID) {
		return false
	}
	return slices.ContainsFunc(t.context.blocked, func(pattern string) bool {
		singular := strings.TrimSuffix(strings.ToLower(pattern), "s")
		if types, namesType := blockableTypes[singular]; namesType {
			return slices.Contains(types, e.ResourceType)
		}
		return match.Address(pattern, e.Request.URL)
	})
}
