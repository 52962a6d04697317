package drive

import (
	"cmp"
	"context"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"sightline/browser"
)

func init() {
	register(Kind{
		Name:    "emulate",
		Summary: "Change the colour scheme, the network, the place, the clock and more, while the page runs",
		Fields: strings.Fields(
			"color_scheme media reduced_motion offline network cpu geolocation permissions clock reset",
		),
		Prepares: true,
		check:    checkEmulate,
		run:      (*batch).emulate,
	})
}

type emulateFields struct {
	ColorScheme string `json:"color_scheme,omitzero" jsonschema:"light or dark."`
	Conditions
}

// Conditions are a session's options that a step can also change.
type Conditions struct {
	Media         string               `json:"media,omitzero" jsonschema:"screen or print."`
	ReducedMotion *bool                `json:"reduced_motion,omitzero" jsonschema:"Whether the page is told to reduce motion."`
	Offline       *bool                `json:"offline,omitzero" jsonschema:"Whether the network is cut."`
	Network       string               `json:"network,omitzero" jsonschema:"3g, slow-4g, fast-4g, or none for no throttling."`
	CPU           float64              `json:"cpu,omitzero" jsonschema:"How many times slower scripts run, from 1 to 20."`
	Geolocation   *browser.Geolocation `json:"geolocation,omitzero" jsonschema:"{latitude, longitude}. It grants its own permission."`
	Permissions   []string             `json:"permissions,omitzero" jsonschema:"Those to grant, such as notifications, in place of any before."`
	Clock         string               `json:"clock,omitzero" jsonschema:"An RFC 3339 time, from which the page's clock runs on; or now."`
}

// These are the presets of Chrome's DevTools, which has renamed the first two.
var networks = map[string]browser.Throttle{
	"none":    {},
	"3g":      {LatencyMS: 2000, Down: 50_000, Up: 50_000},
	"slow-4g": {LatencyMS: 562.5, Down: 180_000, Up: 84_375},
	"fast-4g": {LatencyMS: 165, Down: 1_012_500, Up: 168_750},
}

var networkNames = strings.NewReplacer("slow-3g", "3g", "fast-3g", "slow-4g")

// Over lays the conditions that are given over those that hold.
func (c Conditions) Over(now browser.Conditions) (browser.Conditions, error) {
	now.Media, now.CPU, now.Geolocation = cmp.Or(
		c.Media,
		now.Media,
	), cmp.Or(
		c.CPU,
		now.CPU,
	), cmp.Or(
		c.Geolocation,
		now.Geolocation,
	)
	now.ReducedMotion, now.Offline = *cmp.Or(c.ReducedMotion, &now.ReducedMotion), *cmp.Or(c.Offline, &now.Offline)
	if c.Permissions != nil {
		now.Permissions = c.Permissions
	}
	if c.Network != "" {
		var known bool
		if now.Network, known = networks[networkNames.Replace(strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(c.Network, "_", " ")), "-")))]; !known {
			return now, invalid("network must be one of %s", strings.Join(slices.Sorted(maps.Keys(networks)), ", "))
		}
	}
	if at, err := time.Parse(time.RFC3339, c.Clock); err == nil && at.Year() > 1800 && at.Year() < 2200 {
		now.ClockShift = time.Until(at)
	} else if c.Clock == "now" {
		now.ClockShift = 0
	} else if c.Clock != "" {
		return now, invalid("clock must be a time such as 2026-01-31T09:00:00Z, in the years 1801 to 2199; or now")
	}
	switch at := c.Geolocation; {
	case c.Media != "" && c.Media != "screen" && c.Media != "print":
		return now, invalid("media must be screen or print")
	case c.CPU != 0 && (c.CPU < 1 || c.CPU > 20):
		return now, invalid("cpu must be from 1 to 20")
	case at != nil && (math.Abs(at.Latitude) > 90 || math.Abs(at.Longitude) > 180):
		return now, invalid("geolocation needs a latitude from -90 to 90, and a longitude from -180 to 180")
	case len(c.Permissions) > 30:
		return now, invalid("permissions holds at most 30 names")
	}
	return now, nil
}

func checkEmulate(s Step) error {
	if reflect.ValueOf(s.emulateFields).IsZero() && !s.Reset {
		return invalid("emulate needs a condition to set, or reset")
	} else if !slices.Contains([]string{"", "light", "dark", "no-preference"}, s.ColorScheme) {
		return invalid("color_scheme must be light or dark")
	}
	_, err := s.Over(browser.Conditions{})
	return err
}

func (b *batch) emulate(ctx context.Context, s Step) (StepResult, error) {
	now := b.Context.Conditions()
	if s.Reset {
		now = browser.Conditions{}
	}
	now, _ = s.Over(now)
	now.ColorScheme, b.paint = cmp.Or(s.ColorScheme, now.ColorScheme), true
	return StepResult{Text: "emulate " + strings.Join(s.given()[1:], ", ")}, b.Context.SetConditions(ctx, now)
}
