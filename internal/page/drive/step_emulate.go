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
	Reset bool `json:"reset,omitzero" jsonschema:"Go back to the conditions that the session opened with."`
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

// These are the presets of Chrome's DevTools.
var networks = map[string]browser.Throttle{
	"none":    {},
	"3g":      {LatencyMS: 2000, Down: 50_000, Up: 50_000},
	"slow-4g": {LatencyMS: 562.5, Down: 180_000, Up: 84_375},
	"fast-4g": {LatencyMS: 165, Down: 1_012_500, Up: 168_750},
}

const (
	maxCPUSlowdown = 20
	maxPermissions = 30
)

// Over lays the conditions that are given over those that hold.
func (c Conditions) Over(now browser.Conditions) (browser.Conditions, error) {
	if err := c.checkRanges(); err != nil {
		return now, err
	}

	now.Media = cmp.Or(c.Media, now.Media)
	now.CPU = cmp.Or(c.CPU, now.CPU)
	now.Geolocation = cmp.Or(c.Geolocation, now.Geolocation)
	if c.ReducedMotion != nil {
		now.ReducedMotion = *c.ReducedMotion
	}
	if c.Offline != nil {
		now.Offline = *c.Offline
	}
	if c.Permissions != nil {
		now.Permissions = c.Permissions
	}

	var networkErr, clockErr error
	if c.Network != "" {
		now.Network, networkErr = parseNetwork(c.Network)
	}
	if c.Clock != "" {
		now.ClockShift, clockErr = parseClock(c.Clock)
	}
	return now, cmp.Or(networkErr, clockErr)
}

func (c Conditions) checkRanges() error {
	place := c.Geolocation
	isOffTheMap := place != nil && (math.Abs(place.Latitude) > 90 || math.Abs(place.Longitude) > 180)
	switch {
	case !slices.Contains([]string{"", "screen", "print"}, c.Media):
		return invalid("media must be screen or print")
	case c.CPU != 0 && (c.CPU < 1 || c.CPU > maxCPUSlowdown):
		return invalid("cpu must be from 1 to %d", maxCPUSlowdown)
	case isOffTheMap:
		return invalid("geolocation needs a latitude from -90 to 90, and a longitude from -180 to 180")
	case len(c.Permissions) > maxPermissions:
		return invalid("permissions holds at most %d names", maxPermissions)
	}
	return nil
}

// parseNetwork also reads a name as DevTools shows it, such as "Slow 4G".
func parseNetwork(name string) (browser.Throttle, error) {
	words := strings.Fields(strings.ReplaceAll(strings.ToLower(name), "_", " "))
	throttle, known := networks[strings.Join(words, "-")]
	if !known {
		return throttle, invalid("network must be one of %s", strings.Join(slices.Sorted(maps.Keys(networks)), ", "))
	}
	return throttle, nil
}

// parseClock gives how far a time is from the present. A Duration spans less than 300 years.
func parseClock(written string) (time.Duration, error) {
	if written == "now" {
		return 0, nil
	}
	at, err := time.Parse(time.RFC3339, written)
	if err != nil || at.Year() < 1801 || at.Year() > 2199 {
		return 0, invalid("clock must be a time such as 2026-01-31T09:00:00Z, in the years 1801 to 2199; or now")
	}
	return time.Until(at), nil
}

// Validate checks the fields.
func (s *EmulateStep) Validate() error {
	if len(s.given()) == 0 {
		return invalid("emulate needs a condition to set, or reset")
	}
	if !slices.Contains([]string{"", "light", "dark", "no-preference"}, s.ColorScheme) {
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
	base := b.Context.Conditions()
	if s.Reset {
		base = b.Context.OpeningConditions()
	}
	wanted, err := s.Over(base)
	if err != nil {
		return StepResult{}, err
	}
	wanted.ColorScheme = cmp.Or(s.ColorScheme, wanted.ColorScheme)

	b.paint = true
	if err := b.Context.SetConditions(ctx, wanted); err != nil {
		return StepResult{}, err
	}
	return StepResult{Text: "emulate " + strings.Join(s.given(), ", ")}, nil
}
