package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sightline/internal/base/fault"
	"sightline/internal/base/schema"
)

// fields turns the properties of a schema into a command's arguments and flags.
type fields struct {
	schema *schema.Schema
	names  []string
	// positional are taken from the arguments, in order. "name?" is optional, and "name..." takes the rest.
	positional []string
}

func flagName(field string) string { return strings.ReplaceAll(field, "_", "-") }

func fieldOf(positional string) string { return strings.TrimRight(positional, "?.") }

// The command line has shorter forms for what would be JSON.
var shortForms = map[string]string{
	"point":            "A place in the viewport, as X,Y",
	"points":           "Several places, each as X,Y",
	"region":           "A rectangle, as X,Y,WIDTH,HEIGHT",
	"text_range":       "Two places, as X,Y,X,Y",
	"headers":          `A header for every request, as "Name: value"`,
	"http_credentials": "For HTTP basic authentication, as USER:PASSWORD",
	"storage_state":    "The file of a saved login, from `sightline storage` or from Playwright",
	"viewport":         "WIDTHxHEIGHT, phone, tablet, laptop, desktop, or null for the default size",
	"widths":           "Widths such as 375,768, or a sweep such as 320..1400",
	"cookies":          "A cookie for the page's address, as NAME=VALUE",
	"steps":            "A step to run first, or a list of them, as JSON",
	"viewports":        "Up to 12 sizes to picture from one load, such as phone,1280x720",
	"geolocation":      "A place, as LATITUDE,LONGITUDE",
	"checked":          "Whether it is to be checked; --checked=false is unticked",
}

func (f fields) repeats(name string) bool {
	return f.schema.Properties[name].Type == "array" ||
		slices.Contains([]string{"headers", "mask", "hide", "block", "value", "ignore"}, name)
}

// changedAmong reports, later, whether any of the flags that a set has now was given.
func changedAmong(set *pflag.FlagSet) func() bool {
	var flags []*pflag.Flag
	set.VisitAll(func(flag *pflag.Flag) { flags = append(flags, flag) })
	return func() bool { return slices.ContainsFunc(flags, func(flag *pflag.Flag) bool { return flag.Changed }) }
}

func (f fields) declare(cmd *cobra.Command) {
	least, most := 0, len(f.positional)
	for _, written := range f.positional {
		label := strings.ToUpper(fieldOf(written))
		switch {
		case strings.HasSuffix(written, "?"):
			cmd.Use += " [" + label + "]"
		case strings.HasSuffix(written, "..."):
			cmd.Use, least, most = cmd.Use+" "+label+"...", least+1, 1<<20
		default:
			cmd.Use, least = cmd.Use+" "+label, least+1
		}
	}
	cmd.Args = cobra.RangeArgs(least, most)
	for _, name := range f.names {
		usage := strings.TrimSuffix(f.schema.Properties[name].Description, ".")
		if short, ok := shortForms[name]; ok {
			usage = strings.ReplaceAll(short, "`", `"`)
		}
		switch kind := f.schema.Properties[name].Type; {
		case name == "session" || slices.Contains(f.positional, name) || slices.Contains(f.positional, name+"..."):
		case kind == "boolean":
			cmd.Flags().Bool(flagName(name), false, usage)
		case kind == "integer":
			cmd.Flags().Int(flagName(name), 0, usage)
		case f.repeats(name):
			cmd.Flags().StringArray(flagName(name), nil, usage+" (may be repeated)")
		default:
			cmd.Flags().String(flagName(name), "", usage)
		}
	}
}

// collect builds an action's input of what was given, and of nothing else.
func (f fields) collect(cmd *cobra.Command, args []string) (map[string]any, error) {
	given := map[string][]string{}
	positional := f.positional
	// An optional argument before a needed one is the one that is left out.
	if len(args) == 1 && len(positional) == 2 && strings.HasSuffix(positional[0], "?") &&
		!strings.HasSuffix(positional[1], "?") {
		positional = positional[1:]
	}
	for i, arg := range args {
		name := fieldOf(positional[min(i, len(positional)-1)])
		given[name] = append(given[name], arg)
	}
	for _, name := range f.names {
		if flag := cmd.LocalFlags().Lookup(flagName(name)); flag != nil && flag.Changed && f.repeats(name) {
			given[name], _ = cmd.Flags().GetStringArray(flag.Name)
		} else if flag != nil && flag.Changed {
			given[name] = []string{flag.Value.String()}
		}
	}
	input := map[string]any{}
	for name, texts := range given {
		var values []any
		headers := map[string]string{}
		for _, text := range texts {
			value, err := f.parse(name, text)
			if err != nil {
				return nil, fault.New(
					fault.Invalid,
					"%q will not do for %s. %s",
					text,
					flagName(name),
					shortForms[name],
				)
			}
			list, isList := value.([]any)
			header, content, _ := strings.Cut(text, ":")
			headers[header] = strings.TrimSpace(content)
			if f.repeats(name) && isList {
				values = append(values, list...)
			} else {
				values = append(values, value)
			}
		}
		if name == "headers" {
			input[name] = headers
		} else if input[name] = values; !f.repeats(name) {
			input[name] = values[0]
		}
	}
	return input, nil
}

func point(text string) (map[string]float64, error) {
	var x, y float64
	_, err := fmt.Sscanf(text+"$", "%g,%g$", &x, &y)
	return map[string]float64{"x": x, "y": y}, err
}

func (f fields) parse(name, text string) (value any, err error) {
	var a, b, c, d float64
	switch kind := f.schema.Properties[name].Type; {
	case strings.HasPrefix(text, "{") && kind != "string" && name != "value",
		name == "steps" && kind == "array",
		kind == "boolean",
		kind == "integer",
		kind == "number":
		err = json.Unmarshal([]byte(text), &value)
		return value, err
	case name == "point" || name == "points":
		return point(text)
	case name == "to":
		if at, err := point(text); err == nil {
			return at, nil
		}
	case name == "region":
		_, err = fmt.Sscanf(text+"$", "%g,%g,%g,%g$", &a, &b, &c, &d)
		return map[string]float64{"x": a, "y": b, "width": c, "height": d}, err
	case name == "text_range":
		_, err = fmt.Sscanf(text+"$", "%g,%g,%g,%g$", &a, &b, &c, &d)
		return map[string]map[string]float64{"from": {"x": a, "y": b}, "to": {"x": c, "y": d}}, err
	case name == "viewports":
		var sizes []any
		for size := range strings.SplitSeq(text, ",") {
			sizes = append(sizes, strings.TrimSpace(size))
		}
		return sizes, nil
	case name == "geolocation":
		_, err = fmt.Sscanf(text+"$", "%g,%g$", &a, &b)
		return map[string]float64{"latitude": a, "longitude": b}, err
	case name == "cookies" && kind == "array":
		cookie, content, found := strings.Cut(text, "=")
		if !found {
			return nil, errors.New("no value")
		}
		return map[string]string{"name": cookie, "value": content}, nil
	case kind == "object" && slices.Contains([]string{"cookies", "local_storage", "session_storage", "attributes"}, name):
		key, content, _ := strings.Cut(text, "=")
		return map[string]string{key: content}, nil
	case name == "http_credentials":
		user, password, _ := strings.Cut(text, ":")
		return map[string]string{"username": user, "password": password}, nil
	}
	return text, nil
}
