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
	register[EmulateStep](Kind{
		Name:     "emulate",
		Summary:  "Change the colour scheme, the network, the place, the clock and more, while the page runs",
		Prepares: true,
	})
}

// EmulateStep changes the conditions under which the page runs.
type EmulateStep struct {
	ColorScheme string `json:"color_scheme,omitzero" jsonschema:"light or dark."`
	Conditions
	Reset bool `json:"reset,omitzero" jsonschema:"Take back what was set before."`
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

// Validate checks the fields.
func (s *EmulateStep) Validate() error {
	if len(s.given()) == 0 {
		return invalid("emulate needs a condition to set, or reset")
	} else if !slices.Contains([]string{"", "light", "dark", "no-preference"}, s.ColorScheme) {
		return invalid("color_scheme must be light or dark")
	}
	_, err := s.Over(browser.Conditions{})
	return err
}

// given lists the JSON names of the fields that are set.
func (s *EmulateStep) given() []string {
	var names []string
	step := reflect.ValueOf(*s)
	for _, field := range jsonFields(step.Type()) {
		if !step.FieldByIndex(field.Index).IsZero() {
			names = append(names, jsonName(field))
		}
	}
	return names
}

// Run sets the conditions.
func (s *EmulateStep) Run(ctx context.Context, b *batch) (StepResult, error) {
	now := b.Context.Conditions()
	if s.Reset {
		now = browser.Conditions{}
	}
	now, _ = s.Over(now)
	now.ColorScheme, b.paint = cmp.Or(s.ColorScheme, now.ColorScheme), true
	return StepResult{Text: "emulate " + strings.Join(s.given(), ", ")}, b.Context.SetConditions(ctx, now)
}
