package browser

import (
	"context"
	"slices"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"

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

// These commands take fields that the protocol's own types lack, or would leave out when they are zero.
type (
	networkParams struct {
		Offline bool    `json:"offline"`
		Latency float64 `json:"latency"`
		// A rate of zero, like a negative one, is no limit.
		Down float64 `json:"downloadThroughput"`
		Up   float64 `json:"uploadThroughput"`
	}
	geolocationParams struct {
		Geolocation
		AccuracyMetres float64 `json:"accuracy"`
	}
	permissionParams struct {
		Permission struct {
			Name string `json:"name"`
		} `json:"permission"`
		Setting string               `json:"setting"`
		Context cdp.BrowserContextID `json:"browserContextId"`
	}
)

var (
	emulateNetwork = cdp.Command[networkParams, cdp.Empty]{Method: "Network.emulateNetworkConditions"}
	setGeolocation = cdp.Command[geolocationParams, cdp.Empty]{Method: "Emulation.setGeolocationOverride"}
	setPermission  = cdp.Command[permissionParams, cdp.Empty]{Method: "Browser.setPermission"}

	jsShiftClock = inpage.Func1[int64, inpage.Nothing]("clock.shift")
)

// Conditions are those that hold now.
func (c *Context) Conditions() Conditions {
	return view(&c.state, func() Conditions { return c.conditions })
}

// OpeningConditions are those of the context's options, or those that SetOpeningConditions gave.
func (c *Context) OpeningConditions() Conditions {
	return view(&c.state, func() Conditions { return c.openingConditions })
}

// SetOpeningConditions is SetConditions for those that a session begins with, and that a reset goes back to.
func (c *Context) SetOpeningConditions(ctx context.Context, wanted Conditions) error {
	c.state.Lock()
	c.openingConditions = wanted
	c.state.Unlock()
	return c.SetConditions(ctx, wanted)
}

// SetConditions applies to every tab, now and from now on. If it fails, the old conditions stay.
func (c *Context) SetConditions(ctx context.Context, wanted Conditions) error {
	before := c.Conditions()
	err := c.changeConditions(ctx, wanted)
	if err != nil {
		undoing, cancel := forCleanUp(ctx)
		defer cancel()
		_ = c.changeConditions(undoing, before) // the first error is the one to report
	}
	return err
}

func (c *Context) changeConditions(ctx context.Context, wanted Conditions) error {
	c.state.Lock()
	was := c.conditions
	c.conditions = wanted
	var changes []change
	for _, t := range c.tabs {
		for _, p := range t.parts {
			change := t.beginChange(p)
			if p.isFrame() {
				t.applyConditions(change, was)
				awaitRenderer(change.batch)
			} else {
				t.throttle(change, was)
			}
			changes = append(changes, change)
		}
	}
	c.state.Unlock()

	if err := waitForAll(ctx, changes); err != nil {
		return err
	}
	if slices.Equal(was.granted(), wanted.granted()) {
		return nil
	}
	return c.grant(ctx, wanted.granted())
}

func (c Conditions) granted() []string {
	if c.Geolocation != nil {
		return append(slices.Clip(c.Permissions), "geolocation")
	}
	return c.Permissions
}

// grant gives some permissions, in place of all before.
func (c *Context) grant(ctx context.Context, names []string) error {
	if err := c.owner.permit("grant permissions"); err != nil {
		return err
	}
	batch := devtools.NewBatch(c.browser.conn.Root)
	devtools.Add(batch, cdpbrowser.ResetPermissions, cdpbrowser.ResetPermissionsParams{BrowserContextID: c.id})
	for _, name := range names {
		params := permissionParams{Setting: "granted", Context: c.id}
		params.Permission.Name = name
		devtools.AddChecked(batch, setPermission, params, func(err error) error {
			if !devtools.IsInvalidParams(err) {
				return err
			}
			const format = "%s is not a permission; use a name such as notifications, camera or clipboard-read"
			return fault.New(fault.Invalid, format, scrub.Quote(scrub.Clip(name, 60)))
		})
	}
	return batch.Wait(ctx)
}

// applyConditions sends what differs from what a frame's session had. It is called with the lock held.
func (t *Tab) applyConditions(change change, was Conditions) {
	now := t.context.conditions
	batch := change.batch
	if now.ColorScheme != was.ColorScheme || now.Media != was.Media || now.ReducedMotion != was.ReducedMotion {
		devtools.Add(batch, emulation.SetEmulatedMedia, now.media())
	}
	t.throttle(change, was)
	if now.CPU != was.CPU {
		devtools.Add(batch, emulation.SetCPUThrottlingRate, emulation.SetCPUThrottlingRateParams{Rate: max(now.CPU, 1)})
	}

	if now.Geolocation != was.Geolocation && change.part.kind == topFrame { // it holds for the whole tab
		if now.Geolocation == nil {
			devtools.Add(batch, emulation.ClearGeolocationOverride, cdp.Empty{})
		} else {
			devtools.Add(batch, setGeolocation, geolocationParams{Geolocation: *now.Geolocation, AccuracyMetres: 10})
		}
	}

	if now.ClockShift != was.ClockShift {
		// Scripts run in the order of their adding, so the newest shift holds.
		if _, err := jsShiftClock(
			context.Background(),
			everyDocument{batch},
			now.ClockShift.Milliseconds(),
		); err != nil {
			batch.Fail(err)
		}
	}
}

func (c Conditions) media() emulation.SetEmulatedMediaParams {
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: c.ColorScheme}}
	if c.ReducedMotion {
		features = append(features, &emulation.MediaFeature{Name: "prefers-reduced-motion", Value: "reduce"})
	}
	return emulation.SetEmulatedMediaParams{Media: c.Media, Features: features}
}

// throttle is the part of applyConditions that workers need too.
func (t *Tab) throttle(change change, was Conditions) {
	now := t.context.conditions
	if now.Offline == was.Offline && now.Network == was.Network {
		return
	}
	params := networkParams{
		Offline: now.Offline,
		Latency: now.Network.LatencyMS,
		Down:    now.Network.Down,
		Up:      now.Network.Up,
	}
	if change.part.isFrame() {
		devtools.Add(change.batch, emulateNetwork, params)
		return
	}
	// A worker that is busy or asleep answers only later, and some kinds refuse, since they follow their page's network.
	devtools.Insist(change.part.session, emulateNetwork, params)
}
