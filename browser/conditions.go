package browser

import (
	"context"
	"fmt"
	"slices"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/storage"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/chromium/devtools"
	"sightline/internal/inpage"
)

// Conditions are what can be changed while a page runs. The zero value changes nothing.
type Conditions struct {
	// ColorScheme is light or dark, and Media screen or print.
	ColorScheme, Media     string
	ReducedMotion, Offline bool
	Network                Throttle
	// CPU is how many times slower scripts run.
	CPU         float64
	Geolocation *Geolocation
	// Permissions are named as the Permissions API names them.
	Permissions []string
	// ClockShift is added to the time that pages see.
	ClockShift time.Duration
}

// Throttle is a slow network. Its rates are in bytes a second.
type Throttle struct{ LatencyMS, Down, Up float64 }

// Geolocation is a place on the Earth.
type Geolocation struct {
	Latitude  float64 `json:"latitude"`
	Longitude float64 `json:"longitude"`
}

// These commands take fields that the protocol's types would leave out when they are zero.
var (
	emulateNetwork = cdp.Command[map[string]any, cdp.Empty]{Method: "Network.emulateNetworkConditions"}
	setGeolocation = cdp.Command[map[string]any, cdp.Empty]{Method: "Emulation.setGeolocationOverride"}
	setPermission  = cdp.Command[map[string]any, cdp.Empty]{Method: "Browser.setPermission"}
)

// Conditions are those that hold now.
func (c *Context) Conditions() Conditions {
	return view(&c.state, func() Conditions { return c.conditions })
}

// SetConditions applies to every tab, now and from now on.
func (c *Context) SetConditions(ctx context.Context, wanted Conditions) error {
	was := c.Conditions()
	if !slices.Equal(was.granted(), wanted.granted()) {
		if err := c.grant(ctx, wanted.granted()); err != nil {
			_ = c.grant(ctx, was.granted())
			return err
		}
	}
	c.state.Lock()
	c.conditions = wanted
	var applied []func(context.Context) (runtime.EvaluateResult, error)
	for _, t := range c.tabs {
		for _, s := range t.sessions {
			t.applyConditions(s, was)
			applied = append(applied, devtools.Begin(s, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"}))
		}
		for _, s := range t.workers {
			t.throttle(s, was)
		}
	}
	c.state.Unlock()
	for _, wait := range applied {
		_, _ = wait(ctx) // a frame that has gone needs none of it
	}
	return ctx.Err()
}

func (c Conditions) granted() []string {
	if c.Geolocation != nil {
		return append(slices.Clip(c.Permissions), "geolocation")
	}
	return c.Permissions
}

func (c *Context) grant(ctx context.Context, names []string) error {
	if c.Borrowed() {
		return errNotOurs("grant permissions")
	}
	root := c.browser.conn.Root
	if err := devtools.Do(
		ctx,
		root,
		cdpbrowser.ResetPermissions,
		cdpbrowser.ResetPermissionsParams{BrowserContextID: c.id},
	); err != nil {
		return err
	}
	for _, name := range names {
		if devtools.Do(
			ctx,
			root,
			setPermission,
			map[string]any{
				"permission":       map[string]string{"name": name},
				"setting":          "granted",
				"browserContextId": c.id,
			},
		) != nil &&
			ctx.Err() == nil {
			return fault.New(
				fault.Invalid,
				"%s is not a permission; use a name such as notifications, camera or clipboard-read",
				scrub.Quote(scrub.Clip(name, 60)),
			)
		}
	}
	return ctx.Err()
}

// applyConditions sends what differs from what a session had. It is called with the lock held.
func (t *Tab) applyConditions(s *devtools.Session, was Conditions) {
	now := t.context.conditions
	if now.ColorScheme != was.ColorScheme || now.Media != was.Media || now.ReducedMotion != was.ReducedMotion {
		features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: now.ColorScheme}}
		if now.ReducedMotion {
			features = append(features, &emulation.MediaFeature{Name: "prefers-reduced-motion", Value: "reduce"})
		}
		devtools.Send(
			s,
			emulation.SetEmulatedMedia,
			emulation.SetEmulatedMediaParams{Media: now.Media, Features: features},
		)
	}
	t.throttle(s, was)
	if now.CPU != was.CPU {
		devtools.Send(s, emulation.SetCPUThrottlingRate, emulation.SetCPUThrottlingRateParams{Rate: max(now.CPU, 1)})
	}
	if at := now.Geolocation; at != was.Geolocation && at != nil {
		devtools.Send(
			s,
			setGeolocation,
			map[string]any{"latitude": at.Latitude, "longitude": at.Longitude, "accuracy": 10},
		)
	} else if at != was.Geolocation {
		devtools.Send(s, emulation.ClearGeolocationOverride, cdp.Empty{})
	}
	if now.ClockShift != was.ClockShift {
		// Scripts run in the order of their adding, so the newest shift holds.
		script := fmt.Sprintf("%s.shift(%d);%s", inpage.Private("clock"), now.ClockShift.Milliseconds(), ownScriptMark)
		devtools.Send(
			s,
			page.AddScriptToEvaluateOnNewDocument,
			page.AddScriptToEvaluateOnNewDocumentParams{Source: script, RunImmediately: new(true)},
		)
	}
}

func (t *Tab) throttle(s *devtools.Session, was Conditions) {
	if now := t.context.conditions; now.Offline != was.Offline || now.Network != was.Network {
		// A rate of zero, like a negative one, is no limit.
		devtools.Send(
			s,
			emulateNetwork,
			map[string]any{
				"offline":            now.Offline,
				"latency":            now.Network.LatencyMS,
				"downloadThroughput": now.Network.Down,
				"uploadThroughput":   now.Network.Up,
			},
		)
	}
}

// ClearCookies removes all of the context's cookies.
func (c *Context) ClearCookies(ctx context.Context) error {
	if c.Borrowed() {
		return errNotOurs("change the cookies")
	}
	return devtools.Do(
		ctx,
		c.browser.conn.Root,
		storage.ClearCookies,
		storage.ClearCookiesParams{BrowserContextID: c.id},
	)
}
