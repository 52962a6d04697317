package checkfile

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"sightline/browser"
	"sightline/internal/page/drive"
)

// Each of these has a plural, which runs the check once for every item.
var matrixFields = []string{"viewport", "device", "color_scheme"}

// variant is the fields that one run of a check sets. An empty one is the check as it is written.
type variant []setting

type setting struct{ field, value string }

var notInFileName = regexp.MustCompile(`[^a-z0-9+]+`)

func (v variant) of(c Check) *Check {
	c.Input = maps.Clone(c.Input)
	var values []string
	for _, s := range v {
		c.Input[s.field] = s.value
		c.suffix += "-" + strings.Trim(notInFileName.ReplaceAllString(strings.ToLower(s.value), "-"), "-")
		values = append(values, s.value)
	}
	if values != nil {
		c.Name += " [" + strings.Join(values, ", ") + "]"
	}
	return &c
}

// takeVariants takes the matrix out of a check's input: every viewport and device, each in every colour scheme.
func (r *reader) takeVariants(input map[string]any) []variant {
	if input["devices"] != nil && input["viewport"] != nil {
		r.failAt("devices", "devices have sizes of their own; leave out viewport, or add sizes as viewports")
	}

	// The run's flags stand in only where the check has made no choice.
	defaults := r.Defaults
	isGiven := func(field string) bool { return input[field] != nil }
	if slices.ContainsFunc([]string{"viewport", "viewports", "device", "devices"}, isGiven) {
		defaults.Viewports = nil
		defaults.Devices = nil
	}
	if isGiven("color_scheme") {
		defaults.ColorSchemes = nil
	}
	viewports := r.takeAxis(input, "viewport", defaults.Viewports)
	devices := r.takeAxis(input, "device", defaults.Devices)
	schemes := r.takeAxis(input, "color_scheme", defaults.ColorSchemes)

	var all []variant
	for _, screen := range orAsWritten(slices.Concat(viewports, devices)) {
		for _, scheme := range orAsWritten(schemes) {
			all = append(all, slices.Concat(screen, scheme))
		}
	}
	return all
}

func orAsWritten(all []variant) []variant {
	if len(all) == 0 {
		return []variant{nil}
	}
	return all
}

// takeAxis takes the plural of a field out of a check's input, and gives a variant for each distinct item.
func (r *reader) takeAxis(input map[string]any, field string, defaults []string) []variant {
	plural := field + "s"
	items, isGiven := input[plural].([]any)
	delete(input, plural)
	if isGiven && (input[field] != nil || len(items) == 0) {
		r.failAt(plural, "give either %s, or %s with at least one item", field, plural)
	}
	if !isGiven {
		for _, item := range defaults {
			items = append(items, item)
		}
	}

	var all []variant
	seen := map[string]bool{}
	for i, item := range items {
		value, err := matrixValue(field, item)
		if err != nil {
			r.failAt(fmt.Sprintf("%s.%d", plural, i), "%v", err)
			continue
		}
		if !seen[strings.ToLower(value)] {
			all = append(all, variant{{field: field, value: value}})
		}
		seen[strings.ToLower(value)] = true
	}
	return all
}

func matrixValue(field string, written any) (string, error) {
	text := strings.TrimSpace(fmt.Sprint(written))
	switch field {
	case "device":
		_, err := browser.LookupDevice(text)
		return text, err
	case "color_scheme":
		if scheme, known := spelling(text, choices[field]); known {
			return scheme, nil
		}
		return "", fmt.Errorf("%s is no color_scheme; %s", quote(text), suggest(text, choices[field]))
	}
	return viewportSize(written)
}

// viewportSize gives one form for a size, however it is written, since that goes into the names of baselines.
func viewportSize(written any) (string, error) {
	encoded, err := json.Marshal(written)
	if err != nil {
		return "", err
	}
	var viewport drive.Viewport
	if err := viewport.UnmarshalJSON(encoded); err != nil {
		return "", fmt.Errorf("a viewport %w%s", err, hint("viewport", written))
	}
	size := cmp.Or(viewport.Size, browser.DefaultViewport)
	return fmt.Sprintf("%dx%d", size.Width, size.Height), nil
}
