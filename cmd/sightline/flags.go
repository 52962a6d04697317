package main

import (
	"maps"
	"math"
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
	f.declareArguments(cmd)
	for _, name := range f.names {
		isOnlyArgument := slices.Contains(f.positional, name) || slices.Contains(f.positional, name+"...")
		if name != "session" && !isOnlyArgument {
			f.declareFlag(cmd.Flags(), name)
		}
	}
}

func isOptional(positional string) bool { return strings.HasSuffix(positional, "?") }

func (f fields) declareArguments(cmd *cobra.Command) {
	least := 0
	most := len(f.positional)
	for _, written := range f.positional {
		label := strings.ToUpper(fieldOf(written))
		if isOptional(written) {
			cmd.Use += " [" + label + "]"
			continue
		}

		least++
		cmd.Use += " " + label
		if strings.HasSuffix(written, "...") {
			cmd.Use += "..."
			most = math.MaxInt32
		}
	}
	cmd.Args = cobra.RangeArgs(least, most)
}

func (f fields) declareFlag(flags *pflag.FlagSet, name string) {
	property := f.schema.Properties[name]
	usage := strings.TrimSuffix(property.Description, ".")
	if short, ok := shortForms[name]; ok {
		usage = strings.ReplaceAll(short, "`", `"`) // pflag takes a word in backticks for the value's name
	}

	switch {
	case property.Type == "boolean":
		flags.Bool(flagName(name), false, usage)
	case property.Type == "integer":
		flags.Int(flagName(name), 0, usage)
	case f.repeats(name):
		flags.StringArray(flagName(name), nil, usage+" (may be repeated)")
	default:
		flags.String(flagName(name), "", usage)
	}
}

// collect builds an action's input of what was given, and of nothing else.
func (f fields) collect(cmd *cobra.Command, args []string) (map[string]any, error) {
	given := f.givenAsArguments(args)
	for _, name := range f.names {
		flag := cmd.LocalFlags().Lookup(flagName(name))
		if flag == nil || !flag.Changed {
			continue
		}
		given[name] = []string{flag.Value.String()}
		if list, isList := flag.Value.(pflag.SliceValue); isList {
			given[name] = list.GetSlice()
		}
	}

	input := map[string]any{}
	for name, texts := range given {
		value, err := f.valueOf(name, texts)
		if err != nil {
			return nil, err
		}
		input[name] = value
	}
	return input, nil
}

func (f fields) givenAsArguments(args []string) map[string][]string {
	positional := f.positional
	// An optional argument before a needed one is the one that is left out.
	optionalComesFirst := len(positional) == 2 && isOptional(positional[0]) && !isOptional(positional[1])
	if optionalComesFirst && len(args) == 1 {
		positional = positional[1:]
	}

	given := map[string][]string{}
	for i, arg := range args {
		name := fieldOf(positional[min(i, len(positional)-1)])
		given[name] = append(given[name], arg)
	}
	return given
}

// valueOf makes one field's value of each text that was given for it.
func (f fields) valueOf(name string, texts []string) (any, error) {
	var values []any
	for _, text := range texts {
		value, err := parseValue(name, f.schema.Properties[name].Type, text)
		if err != nil {
			return nil, fault.New(fault.Invalid, "%q will not do for %s. %s", text, flagName(name), shortForms[name])
		}
		if !f.repeats(name) {
			return value, nil
		}

		if list, isList := value.([]any); isList {
			values = append(values, list...)
		} else {
			values = append(values, value)
		}
	}
	if name != "headers" {
		return values, nil
	}

	headers := map[string]any{}
	for _, value := range values {
		maps.Copy(headers, value.(map[string]any))
	}
	return headers, nil
}
