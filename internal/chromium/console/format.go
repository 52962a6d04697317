package console

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"sightline/internal/base/scrub"
)

// ExceptionText is what was thrown, without its stack.
func ExceptionText(details *runtime.ExceptionDetails) string {
	if details.Exception == nil {
		return details.Text
	}
	return Describe(details.Exception)
}

var formatSpecifier = regexp.MustCompile(`%[sdifoOc%]`)

// format follows the Console Standard's formatter.
func format(args []*runtime.RemoteObject, describe func(*runtime.RemoteObject) string) string {
	var parts []string
	if len(args) > 1 && args[0].Type == "string" {
		template := describe(args[0])
		args = args[1:]
		fill := func(specifier string) string {
			if specifier == "%%" {
				return "%"
			}
			if len(args) == 0 {
				return specifier
			}
			arg := args[0]
			args = args[1:]
			if specifier == "%c" { // a style
				return ""
			}
			return describe(arg)
		}
		parts = append(parts, formatSpecifier.ReplaceAllStringFunc(template, fill))
	}

	for _, arg := range args {
		parts = append(parts, describe(arg))
	}
	return strings.Join(parts, " ")
}

// Describe writes a value as the console shows it, one level deep.
func Describe(object *runtime.RemoteObject) string {
	switch {
	case object.Type == "string":
		var text string
		if err := jsonv2.Unmarshal(object.Value, &text, chromedp.DefaultUnmarshalOptions); err != nil {
			return string(object.Value)
		}
		return text
	case object.Subtype == "error":
		message, _, _ := strings.Cut(object.Description, "\n    at ")
		return message
	case hasPlainPreview(object):
		return describePreview(object.Preview)
	}
	return cmp.Or(object.Description, string(object.Value), string(object.Type))
}

// hasPlainPreview reports an ordinary object or an array, and not a node, a date or the like.
func hasPlainPreview(object *runtime.RemoteObject) bool {
	return object.Preview != nil && (object.Subtype == "" || object.Subtype == "array")
}

func describePreview(preview *runtime.ObjectPreview) string {
	isArray := preview.Subtype == "array"
	var fields []string
	for _, property := range preview.Properties {
		value := property.Value
		if property.Type == "string" {
			value = scrub.Quote(value)
		}
		fields = append(fields, field(isArray, property.Name, value))
	}
	if preview.Overflow {
		fields = append(fields, "…")
	}
	return bracket(isArray, fields)
}

func field(inArray bool, name, value string) string {
	if inArray {
		return value
	}
	return name + ": " + value
}

func bracket(isArray bool, fields []string) string {
	if isArray {
		return "[" + strings.Join(fields, ", ") + "]"
	}
	return "{" + strings.Join(fields, ", ") + "}"
}
