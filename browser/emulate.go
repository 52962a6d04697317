package browser

import (
	"cmp"
	"context"
	_ "embed" // for the device list
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/cdproto"
	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/runtime"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/chromium/devtools"
)

// DefaultViewport is the size of a tab that was given none.
var DefaultViewport = Size{1280, 720}

// Device is a screen, its means of input, and a user agent.
type Device struct {
	// UserAgent may hold {version}, which stands for the browser's own.
	UserAgent string  `json:"user_agent"`
	Viewport  Size    `json:"viewport"`
	Scale     float64 `json:"scale"`
	Mobile    bool    `json:"mobile"`
	Touch     bool    `json:"touch"`
}

// The names and figures are Playwright's (Apache-2.0). `make devices` writes the file.
//
//go:embed devices.json
var deviceList []byte

var devices = sync.OnceValue(func() (all map[string]Device) {
	_ = json.Unmarshal(deviceList, &all)
	return all
})

// LookupDevice finds a device by the name that Playwright gives it, such as "iPhone 15", in any letter case.
func LookupDevice(name string) (Device, error) {
	family, _, _ := strings.Cut(scrub.Fold(name), " ")
	var similar []string
	for _, known := range slices.Sorted(maps.Keys(devices())) {
		if scrub.Fold(known) == scrub.Fold(name) {
			return devices()[known], nil
		}
		if strings.HasPrefix(scrub.Fold(known), family) && !strings.HasSuffix(known, "landscape") {
			similar = append(similar, known)
		}
	}
	if len(similar) == 0 {
		similar = []string{"iPhone 15", "Pixel 7", "iPad Mini", "Desktop Chrome HiDPI"}
	}
	return Device{}, fault.New(
		fault.Invalid,
		"there is no device %s; try %s",
		scrub.Quote(name),
		scrub.Clip(strings.Join(similar, ", "), 400),
	)
}

func metrics(device Device) emulation.SetDeviceMetricsOverrideParams {
	width, height := int64(device.Viewport.Width), int64(device.Viewport.Height)
	orientation := &emulation.ScreenOrientation{Type: "landscapePrimary"}
	if device.Mobile && width > height {
		orientation.Angle = 90
	} else if device.Mobile {
		orientation.Type = "portraitPrimary"
	}
	return emulation.SetDeviceMetricsOverrideParams{
		Width: width, Height: height, ScreenWidth: width, ScreenHeight: height,
		DeviceScaleFactor: max(device.Scale, 1), Mobile: device.Mobile, ScreenOrientation: orientation,
	}
}

func (t *Tab) setUserAgent(s *devtools.Session) {
	options, version := t.context.options, t.context.browser.version
	if options.Device.UserAgent == "" && options.Locale == "" {
		return
	}
	agent := version.UserAgent
	if options.Device.UserAgent != "" {
		_, number, _ := strings.Cut(version.Product, "/")
		agent = strings.ReplaceAll(options.Device.UserAgent, "{version}", number)
	}
	command := emulation.SetUserAgentOverride
	if slices.Contains(t.workers, s) {
		command.Method = "Network.setUserAgentOverride" // a worker has no Emulation domain
	}
	devtools.Send(s, command, emulation.SetUserAgentOverrideParams{UserAgent: agent, AcceptLanguage: options.Locale})
}

func (t *Tab) emulate(s *devtools.Session) {
	options := t.context.options
	if s == t.session && !t.context.Borrowed() {
		devtools.Send(s, emulation.SetDeviceMetricsOverride, metrics(options.Device))
	}
	devtools.Send(s, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	if options.Device.Touch {
		devtools.Send(
			s,
			emulation.SetTouchEmulationEnabled,
			emulation.SetTouchEmulationEnabledParams{Enabled: true, MaxTouchPoints: 5},
		)
	}
	t.setUserAgent(s)
	t.applyConditions(s, Conditions{})
	if options.Locale != "" {
		devtools.Send(s, emulation.SetLocaleOverride, emulation.SetLocaleOverrideParams{Locale: options.Locale})
	}
	verdict := func(context.Context) error { return nil }
	if options.Timezone != "" {
		zoned := devtools.Begin(
			s,
			emulation.SetTimezoneOverride,
			emulation.SetTimezoneOverrideParams{TimezoneID: options.Timezone},
		)
		verdict = func(ctx context.Context) error {
			_, err := zoned(ctx)
			// Tabs that share a process share its zone, and the second is told "already in effect".
			if refused, ok := errors.AsType[*cdproto.Error](err); ok && strings.Contains(refused.Message, "Invalid") {
				return fault.New(
					fault.Invalid,
					"%s is not a time zone; use an IANA name such as Europe/Berlin",
					scrub.Quote(options.Timezone),
				)
			}
			return ctx.Err()
		}
	}
	if s == t.session {
		t.emulated = verdict
	}
}

// Configure sets the options of a context that was made ahead of need, with none but its Policy, and has loaded nothing yet.
func (c *Context) Configure(ctx context.Context, options ContextOptions) error {
	c.state.Lock()
	options.Policy, options.Device.Viewport = c.options.Policy, cmp.Or(options.Device.Viewport, DefaultViewport)
	c.options, c.conditions.ColorScheme = options, options.ColorScheme
	tabs, err := slices.Clone(c.tabs), c.ended
	for _, t := range tabs {
		err = cmp.Or(err, t.unusable())
		t.configure(t.session)
	}
	c.state.Unlock()
	for _, t := range tabs {
		// The answer shows that the renderer lives, and that it has taken in all before.
		if err == nil {
			err = devtools.Do(ctx, t.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"})
		}
		if err == nil {
			t.fitWindow(ctx, options.Device.Viewport)
			err = t.emulated(ctx)
		}
	}
	return err
}

// Device is what the context's tabs emulate now.
func (c *Context) Device() Device { return view(&c.state, func() Device { return c.options.Device }) }

// Resize changes the viewport of every tab, and nothing else about the device.
func (c *Context) Resize(ctx context.Context, size Size) error {
	c.state.Lock()
	c.options.Device.Viewport = size
	c.state.Unlock()
	for _, t := range c.Tabs() {
		if c.Borrowed() {
			return t.resizeBorrowed(ctx, size)
		}
		t.fitWindow(ctx, size)
		if err := devtools.Do(
			ctx,
			t.session,
			emulation.SetDeviceMetricsOverride,
			metrics(c.Device()),
		); err != nil &&
			t.Err() == nil {
			return err
		}
	}
	return nil
}

// fitWindow lets a person who watches see the whole viewport. A browser that cannot do that lays the page out just the same.
func (t *Tab) fitWindow(ctx context.Context, size Size) {
	b := t.context.browser
	if !b.headed {
		return
	}
	if window, err := devtools.Call(
		ctx,
		b.conn.Root,
		cdpbrowser.GetWindowForTarget,
		cdpbrowser.GetWindowForTargetParams{TargetID: t.id},
	); err == nil {
		_ = devtools.Do(
			ctx,
			b.conn.Root,
			cdpbrowser.SetContentsSize,
			cdpbrowser.SetContentsSizeParams{
				WindowID: window.WindowID,
				Width:    int64(size.Width),
				Height:   int64(size.Height),
			},
		)
	}
}
