package compare

import (
	"slices"
	"strings"

	"sightline/internal/page/source/cssfile"
)

const maxEditedRules = 400

// editedRule is a rule whose declarations differ. One that is new has no Was, and one that is gone no Is.
type editedRule struct {
	Selector string `json:"selector"`
	Was      string `json:"was"`
	Is       string `json:"is"`

	conditions string
}

// isChanged tells a rule that was changed from one that came or went.
func (r editedRule) isChanged() bool { return r.Was != "" && r.Is != "" }

// editedRules lists the rules that were changed, and then those that came or went.
func editedRules(before, after []rule) []editedRule {
	// Most rules are spelt as they were, and only the rest are worth normalizing.
	for _, spell := range []func(string) string{strings.TrimSpace, cssfile.Normalize} {
		onlyBefore := rulesNotIn(before, after, spell)
		after = rulesNotIn(after, before, spell)
		before = onlyBefore
	}

	keyOf := func(r rule) string { return cssfile.Normalize(r.Selector) + r.Conditions }
	waiting := map[string][]int{}
	for i, old := range before {
		waiting[keyOf(old)] = append(waiting[keyOf(old)], i)
	}

	var changed, cameOrWent []editedRule
	paired := make([]bool, len(before))
	for _, now := range after {
		edited := editedRule{Selector: now.Selector, Is: now.Declarations, conditions: now.Conditions}
		candidates := waiting[keyOf(now)]
		if len(candidates) == 0 {
			cameOrWent = append(cameOrWent, edited)
			continue
		}
		old := candidates[0]
		waiting[keyOf(now)] = candidates[1:]
		paired[old] = true
		edited.Was = before[old].Declarations
		changed = append(changed, edited)
	}
	for i, old := range before {
		if !paired[i] {
			cameOrWent = append(cameOrWent, editedRule{Selector: old.Selector, Was: old.Declarations})
		}
	}

	all := slices.Concat(changed, cameOrWent)
	return all[:min(len(all), maxEditedRules)]
}

// rulesNotIn compares selectors as spell writes them.
func rulesNotIn(rules, others []rule, spell func(string) string) []rule {
	spelt := func(r rule) rule {
		return rule{Selector: spell(r.Selector), Conditions: r.Conditions, Declarations: r.Declarations}
	}
	known := map[rule]bool{}
	for _, other := range others {
		known[spelt(other)] = true
	}
	return slices.DeleteFunc(slices.Clone(rules), func(r rule) bool { return known[spelt(r)] })
}

func (r *Rendering) rulesInForce() []rule {
	return slices.DeleteFunc(slices.Clone(r.Rules), func(one rule) bool { return one.Dormant })
}

func (r *Rendering) dormantRules() []rule {
	return slices.DeleteFunc(slices.Clone(r.Rules), func(one rule) bool { return !one.Dormant })
}
