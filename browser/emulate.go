package browser

import (
	"context"
	"strings"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/chromium/device"
	"sightline/internal/chromium/devtools"
)

// DefaultViewport is the size of a tab that was given none.
var DefaultViewport = Size{Width: 1280, Height: 720}

// Device is what the context's tabs emulate now.
func (c *Context) Device() Device { return view(&c.state, func() Device { return c.options.Device }) }

// emulate gives a frame's session the context's device, place and conditions. It is called with the lock held.
func (t *Tab) emulate(setUp change) {
	batch := setUp.batch
	if setUp.part.kind == topFrame {
		t.context.owner.setScreen(t, batch)
	}
	devtools.Add(batch, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	if t.context.options.Device.Touch {
		touch := emulation.SetTouchEmulationEnabledParams{Enabled: true, MaxTouchPoints: 5}
		devtools.Add(batch, emulation.SetTouchEmulationEnabled, touch)
	}
	t.setUserAgent(setUp)
	t.setLocaleAndZone(setUp)
	t.applyConditions(setUp, Conditions{})
}

func (t *Tab) setUserAgent(setUp change) {
	options := t.context.options
	if options.Device.UserAgent == "" && options.Locale == "" {
		return
	}
	command := emulation.SetUserAgentOverride
	if !setUp.part.isFrame() {
		command.Method = "Network.setUserAgentOverride" // a worker has no Emulation domain
	}
	_, version, _ := strings.Cut(t.context.browser.version.Product, "/")
	devtools.Add(setUp.batch, command, device.UserAgent(options.Device, version, options.Locale))
}

func (t *Tab) setLocaleAndZone(setUp change) {
	// Both belong to a process. A frame or tab that shares one with an earlier tab is refused, and has them already.
	mayShareProcess := setUp.part.kind != topFrame || len(t.context.tabs) > 1
	unlessShared := func(err error) error {
		if mayShareProcess && devtools.IsRefusal(err) {
			return nil
		}
		return err
	}

	if locale := t.context.options.Locale; locale != "" {
		params := emulation.SetLocaleOverrideParams{Locale: locale}
		devtools.AddChecked(setUp.batch, emulation.SetLocaleOverride, params, unlessShared)
	}
	if zone := t.context.options.Timezone; zone != "" {
		params := emulation.SetTimezoneOverrideParams{TimezoneID: zone}
		devtools.AddChecked(setUp.batch, emulation.SetTimezoneOverride, params, func(err error) error {
			if devtools.IsInvalidParams(err) {
				const format = "%s is not a time zone; use an IANA name such as Europe/Berlin"
				return fault.New(fault.Invalid, format, scrub.Quote(zone))
			}
			return unlessShared(err)
		})
	}
}

// Resize changes the viewport of every tab, and nothing else about the device. If it fails, the old size stays.
func (c *Context) Resize(ctx context.Context, size Size) error {
	before := c.Device().Viewport
	err := c.resize(ctx, size)
	if devtools.IsRefusal(err) {
		undoing, cancel := forCleanUp(ctx)
		defer cancel()
		_ = c.resize(undoing, before) // the first error is the one to report
	}
	return err
}

func (c *Context) resize(ctx context.Context, size Size) error {
	c.state.Lock()
	c.options.Device.Viewport = size
	c.state.Unlock()

	for _, t := range c.Tabs() {
		err := c.owner.resize(ctx, t)
		if err != nil && t.Err() == nil { // a tab that has closed or crashed has no size
			return err
		}
	}
	return c.Err()
}

// fitWindow lets a person who watches see the whole viewport. A browser that cannot do that lays the page out just the same.
func (t *Tab) fitWindow(ctx context.Context, size Size) {
	if !t.context.browser.headed {
		return
	}
	root := t.session.Conn.Root
	window, err := devtools.Call(
		ctx,
		root,
		cdpbrowser.GetWindowForTarget,
		cdpbrowser.GetWindowForTargetParams{TargetID: t.id},
	)
	if err != nil {
		return
	}
	params := cdpbrowser.SetContentsSizeParams{
		WindowID: window.WindowID,
		Width:    int64(size.Width),
		Height:   int64(size.Height),
	}
	_ = devtools.Do(ctx, root, cdpbrowser.SetContentsSize, params)
}
