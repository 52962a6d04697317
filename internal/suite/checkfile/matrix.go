package checkfile

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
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
	var values []string
	c.Input = maps.Clone(c.Input)
	for _, s := range v {
		c.Input[s.field], values = s.value, append(values, s.value)
		c.suffix += "-" + strings.Trim(notInFileName.ReplaceAllString(strings.ToLower(s.value), "-"), "-")
	}
	if values != nil {
		c.Name += " [" + strings.Join(values, ", ") + "]"
	}
	return &c
}

// variants takes the matrix out of a check's input: every viewport and device, each in every colour scheme.
func (r *reader) variants(input map[string]any) (all []variant) {
	namesScreen := input["viewport"] != nil || input["viewports"] != nil || input["device"] != nil ||
		input["devices"] != nil
	if input["devices"] != nil && input["viewport"] != nil {
		r.failAt("devices", "devices have sizes of their own; leave out viewport, or add sizes as viewports")
	}
	screens := slices.Concat(
		r.axis(input, "viewport", r.Viewports, namesScreen),
		r.axis(input, "device", r.Devices, namesScreen),
	)
	schemes := r.axis(input, "color_scheme", r.ColorSchemes, input["color_scheme"] != nil)
	for _, screen := range orAsWritten(screens) {
		for _, scheme := range orAsWritten(schemes) {
			all = append(all, slices.Concat(screen, scheme))
		}
	}
	return all
}

func orAsWritten(all []variant) []variant {
	if all == nil {
		return []variant{nil}
	}
	return all
}

// axis reads one plural field. The run's flag stands in for it, unless the check has made its own choice.
func (r *reader) axis(input map[string]any, field string, flag []string, chosen bool) (all []variant) {
	plural := field + "s"
	written, given := input[plural].([]any)
	delete(input, plural)
	if given && (input[field] != nil || len(written) == 0) {
		r.failAt(plural, "give either %s, or %s with at least one item", field, plural)
	} else if !given && !chosen {
		for _, item := range flag {
			written = append(written, item)
		}
	}
	for i, one := range written {
		value, err := matrixValue(field, one)
		if path := plural + "." + strconv.Itoa(i); err != nil && r.at[path] > 0 {
			r.failAt(path, "%v", err)
		} else if err != nil {
			r.failAt(plural, "%v", err)
		} else if !slices.ContainsFunc(all, func(v variant) bool { return strings.EqualFold(v[0].value, value) }) {
			all = append(all, variant{{field, value}})
		}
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
	var viewport drive.Viewport
	encoded, _ := json.Marshal(written)
	if err := viewport.UnmarshalJSON(encoded); err != nil {
		return "", fmt.Errorf("a viewport %w%s", err, hint("viewport", written))
	}
	size := cmp.Or(viewport.Size, browser.DefaultViewport)
	return fmt.Sprintf("%dx%d", size.Width, size.Height), nil
}
