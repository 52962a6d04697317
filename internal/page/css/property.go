package css

import (
	"regexp"
	"strings"
)

// inheritedProperties are patterns of whole names.
var inheritedProperties = []string{
	`--.*`,
	`color|color-scheme|accent-color|caret-color|fill.*|stroke.*`,
	`font.*|line-height|letter-spacing|word-.*|-webkit-(text-fill|text-stroke|font).*`,
	`text-(align.*|indent|transform|shadow|wrap.*|rendering|underline.*)`,
	`white-space.*|overflow-wrap|hyphens|tab-size|direction|writing-mode`,
	`visibility|cursor|pointer-events|image-rendering|list-style.*|quotes`,
	`border-(collapse|.*spacing)|-webkit-border-.*-spacing|caption-side|empty-cells`,
}

var inherited = regexp.MustCompile("^(" + strings.Join(inheritedProperties, "|") + ")$")

// Inherits reports a property that an element takes from its parent.
func Inherits(property string) bool { return inherited.MatchString(property) }

// IsVariable reports a custom property.
func IsVariable(property string) bool { return strings.HasPrefix(property, "--") }

var (
	logical    = regexp.MustCompile(`inline|block|start-|end-`)
	toPhysical = strings.NewReplacer(
		"inline-size", "width", "block-size", "height",
		"block-start", "top", "block-end", "bottom",
		"inline-start", "left", "inline-end", "right",
		"start-start", "top-left", "start-end", "top-right",
		"end-start", "bottom-left", "end-end", "bottom-right",
	)
	mirror = strings.NewReplacer("left", "right", "right", "left")
)

// Physical names a property as it is in horizontal text: padding-inline-start is padding-left.
func Physical(property string, rtl bool) string {
	if IsVariable(property) || !logical.MatchString(property) {
		return property
	}

	property = strings.TrimPrefix(property, "inset-")
	property = toPhysical.Replace(property)
	if rtl {
		return mirror.Replace(property)
	}
	return property
}

// PlainValue is a value without its !important.
func PlainValue(value string) string {
	value = strings.TrimSuffix(strings.TrimSpace(value), "!important")
	return strings.TrimSpace(value)
}
