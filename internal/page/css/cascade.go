// Package css owns the cascade: which declaration gives an element a value, and at which line that is written.
//
// Chromium lists an element's rules from the weakest to the strongest. That leaves importance and inheritance to apply.
package css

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

	// ruleIndex is the place of Rule among the rules of its element.
	ruleIndex int
}

// sets reports whether the declaration gives a value to a longhand, which has its physical name.
func (d Declared) sets(longhand string, rtl bool) bool {
	return slices.ContainsFunc(d.Longhands, func(name string) bool {
		if name == "all" {
			return !IsVariable(longhand)
		}
		return Physical(name, rtl) == longhand
	})
}

// IsTried reports a rule that Sightline itself has laid over the page.
func IsTried(rule browser.Rule) bool { return strings.Contains(rule.Selector, ":not(#a#a#a") }

// rank lists all declarations of one element's rules, the strongest first.
func rank(rules []browser.Rule) []Declared {
	var all []Declared
	var layers []string
	for i, rule := range rules {
		if IsTried(rule) {
			continue
		}
		if rule.Layer != "" && !slices.Contains(layers, rule.Layer) {
			layers = append(layers, rule.Layer)
		}
		for _, declaration := range rule.Declarations {
			all = append(all, Declared{Rule: rule, Declaration: declaration, ruleIndex: i})
		}
	}

	slices.Reverse(all)
	slices.SortStableFunc(all, func(a, b Declared) int {
		return cmp.Compare(importance(b, layers), importance(a, layers))
	})
	return all
}

// importance is higher for a stronger declaration. !important reverses the order of origins and of layers.
func importance(d Declared, layers []string) int {
	const invalid, normal, importantUnlayered = -1, 0, 1
	importantFirstLayer := importantUnlayered + len(layers)
	importantAttribute := importantFirstLayer + 1
	importantByBrowser := importantAttribute + 1

	switch {
	case d.Invalid:
		return invalid
	case !d.Important:
		return normal
	case d.Rule.ByBrowser:
		return importantByBrowser
	case d.Rule.Selector == "":
		return importantAttribute
	case d.Rule.Layer == "":
		return importantUnlayered
	}
	return importantFirstLayer - slices.Index(layers, d.Rule.Layer)
}

// Contest lists the declarations of a longhand in one element's rules, the winner first.
func Contest(rules []browser.Rule, longhand string, rtl bool) []Declared {
	longhand = Physical(longhand, rtl)
	return slices.DeleteFunc(rank(rules), func(d Declared) bool { return !d.sets(longhand, rtl) })
}

// winners lists the declarations of one element's rules that win at least one longhand, the strongest first.
func winners(rules []browser.Rule, rtl bool) []Declared {
	var won []Declared
	decided := map[string]bool{}
	for _, d := range rank(rules) {
		if d.Invalid {
			break
		}

		wins := false
		for _, longhand := range d.Longhands {
			longhand = Physical(longhand, rtl)
			wasReset := decided["all"] && !IsVariable(longhand)
			if !decided[longhand] && !wasReset {
				decided[longhand] = true
				wins = true
			}
		}
		if wins {
			won = append(won, d)
		}
	}
	return won
}

// Decision is how an element's longhand came by its value.
type Decision struct {
	// Winner is nil when nothing sets it.
	Winner *Declared
	Beaten []Declared
}

// Decide follows a longhand through the rules of an element, and then of each ancestor that it inherits from.
func Decide(levels [][]browser.Rule, longhand string, rtl bool) Decision {
	return decideFrom(levels, 0, longhand, rtl)
}

func decideFrom(levels [][]browser.Rule, from int, longhand string, rtl bool) Decision {
	var decision Decision
	for up := from; up < len(levels); up++ {
		all := Contest(levels[up], longhand, rtl)
		for i := range all {
			all[i].Up = up
		}

		goesOn := Inherits(longhand)
		if len(all) > 0 && !all[0].Invalid {
			decision.Winner = &all[0]
			goesOn = takesParentsValue(longhand, all[0].Value)
			all = all[1:]
		}

		decision.Beaten = append(decision.Beaten, all...)
		if !goesOn {
			break
		}
	}
	return decision
}

func takesParentsValue(longhand, value string) bool {
	switch strings.ToLower(PlainValue(value)) {
	case "inherit":
		return true
	case "unset":
		return Inherits(longhand)
	case "currentcolor":
		return longhand == "color"
	}
	return false
}

var variableUse = regexp.MustCompile(`var\(\s*(--[^\s,)]+)`)

// Variables follows the var() of a declaration to the declarations that define them, and on from those.
func Variables(levels [][]browser.Rule, d Declared) []Declared {
	const maxFollowed = 4

	var found []Declared
	seen := map[string]bool{}
	queue := []Declared{d}
	for len(queue) > 0 && len(found) < maxFollowed {
		user := queue[0]
		queue = queue[1:]

		for _, use := range variableUse.FindAllStringSubmatch(user.Value, maxFollowed) {
			name := use[1]
			if seen[name] {
				continue
			}
			if defined := decideFrom(levels, user.Up, name, false).Winner; defined != nil {
				seen[name] = true
				found = append(found, *defined)
				queue = append(queue, *defined)
			}
		}
	}
	return found
}
