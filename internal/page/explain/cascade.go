package explain

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"sightline/browser"
)

// Declared is one declaration that applies to an element, or to its ancestor Up levels above.
type Declared struct {
	Rule browser.Rule
	browser.Declaration
	Up int
}

var (
	inherited = regexp.MustCompile(
		`^(--.*|color|color-scheme|font.*|line-height|letter-spacing|word-.*|text-(align.*|indent|transform|shadow|wrap.*|rendering|underline.*)|white-space.*|` +
			`overflow-wrap|hyphens|tab-size|direction|writing-mode|visibility|cursor|pointer-events|list-style.*|quotes|border-(collapse|.*spacing)|-webkit-border-.*-spacing|caption-side|empty-cells|` +
			`fill.*|stroke.*|accent-color|caret-color|-webkit-(text-fill|text-stroke|font).*|image-rendering)$`,
	)
	variableUse = regexp.MustCompile(`var\(\s*(--[^\s,)]+)`)
	logical     = regexp.MustCompile(`inline|block|start-|end-`)
	toPhysical  = strings.NewReplacer(
		"inline-size",
		"width",
		"block-size",
		"height",
		"inset-",
		"",
		"block-start",
		"top",
		"block-end",
		"bottom",
		"inline-start",
		"left",
		"inline-end",
		"right",
		"start-start",
		"top-left",
		"start-end",
		"top-right",
		"end-start",
		"bottom-left",
		"end-end",
		"bottom-right",
	)
	mirror = strings.NewReplacer("left", "right", "right", "left")
)

// Inherits reports a property that an element takes from its parent.
func Inherits(property string) bool { return inherited.MatchString(property) }

// Physical names a property as it is in horizontal text: padding-inline-start is padding-left.
func Physical(property string, rtl bool) string {
	if strings.HasPrefix(property, "--") || !logical.MatchString(property) {
		return property
	}
	property = toPhysical.Replace(strings.Replace(property, "inset-", "", 1))
	if rtl {
		return mirror.Replace(property)
	}
	return property
}

// Contest lists the declarations of a longhand in one element's rules, the winner first. The browser has ordered the rules,
// so only importance is left to apply: it reverses the order of origins and of layers.
func Contest(rules []browser.Rule, longhand string, rtl bool) (all []Declared) {
	longhand = Physical(longhand, rtl)
	sets := func(name string) bool {
		return Physical(name, rtl) == longhand || name == "all" && !strings.HasPrefix(longhand, "--")
	}
	var layers []string
	for _, rule := range rules {
		if rule.Layer != "" && !slices.Contains(layers, rule.Layer) {
			layers = append(layers, rule.Layer)
		}
		for _, d := range rule.Declarations {
			if !isTried(rule) && slices.ContainsFunc(d.Longhands, sets) {
				all = append(all, Declared{Rule: rule, Declaration: d})
			}
		}
	}
	strength := func(d Declared) int {
		switch {
		case d.Invalid:
			return -1
		case !d.Important:
			return 0
		case d.Rule.ByBrowser:
			return len(layers) + 3
		case d.Rule.Selector == "":
			return len(layers) + 2
		case d.Rule.Layer == "":
			return 1
		}
		return len(layers) + 1 - slices.Index(layers, d.Rule.Layer)
	}
	slices.Reverse(all)
	slices.SortStableFunc(all, func(a, b Declared) int { return cmp.Compare(strength(b), strength(a)) })
	return all
}

// isTried reports a rule that Sightline itself has laid over the page.
func isTried(rule browser.Rule) bool { return strings.Contains(rule.Selector, ":not(#a#a#a") }

// decide finds the declaration that gives an element's longhand its value, from some levels up, and those that it beats.
func decide(levels [][]browser.Rule, from int, longhand string, rtl bool) (winner *Declared, beaten []Declared) {
	for up := from; up < len(levels); up++ {
		all := Contest(levels[up], longhand, rtl)
		for i := range all {
			all[i].Up = up
		}
		passesOn := Inherits(longhand)
		if len(all) > 0 && !all[0].Invalid {
			value := plainValue(all[0].Value)
			passesOn = value == "inherit" ||
				passesOn && (value == "unset" || longhand == "color" && strings.EqualFold(value, "currentcolor"))
			if winner, all = &all[0], all[1:]; !passesOn {
				return winner, append(beaten, all...)
			}
		}
		if beaten = append(beaten, all...); !passesOn {
			break
		}
	}
	return winner, beaten
}

// variables follows the var() of a declaration to the declarations that define them, and on from those.
func variables(levels [][]browser.Rule, d Declared) (found []Declared) {
	const maxFollowed = 4
	for next := []Declared{d}; len(next) > 0 && len(found) < maxFollowed; next = next[1:] {
		for _, use := range variableUse.FindAllStringSubmatch(next[0].Value, maxFollowed) {
			isKnown := slices.ContainsFunc(found, func(known Declared) bool { return known.Name == use[1] })
			if defined, _ := decide(levels, next[0].Up, use[1], false); defined != nil && !isKnown {
				found, next = append(found, *defined), append(next, *defined)
			}
		}
	}
	return found
}

func plainValue(value string) string {
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(value), "!important"))
}
