package compare

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"sightline/internal/base/scrub"
	"sightline/internal/page/css"
	"sightline/internal/page/source/cssfile"
)

// passingState matches the pseudo-classes that an element has only at times, with the character before them.
// An escaped colon is part of a class's name.
var passingState = regexp.MustCompile(
	`(^|[^\\]):(hover|active|focus(-visible|-within)?|visited|target|checked|disabled|(user-)?invalid)\b`,
)

// latentEdits names the edits that would reach the subject in another state, such as a hover or another size.
// With no subject, any element counts.
func (c *comparison) latentEdits(ctx context.Context) (string, error) {
	knowsDormant := c.before.hasDormant && c.after.hasDormant
	rules := editedRules(
		latentRulesNotIn(c.before.Rules, c.after.Rules, knowsDormant),
		latentRulesNotIn(c.after.Rules, c.before.Rules, knowsDormant),
	)
	if len(rules) == 0 {
		return "", nil
	}

	inAnyState := slices.Clone(rules)
	for i := range inAnyState {
		inAnyState[i].Selector = withoutStates(rules[i].Selector)
	}
	differences, err := jsDiffer(ctx, c.top(), inAnyState)
	if err != nil {
		return "", err
	}

	var labels []string
	for i, difference := range differences {
		for _, declaration := range difference.Declarations {
			e := &edit{editedDeclaration: declaration, rule: rules[i], matched: difference}
			if !c.isTold(e) && c.wouldReachSubject(e) {
				labels = append(labels, e.label())
			}
		}
	}
	return nameSome(labels), nil
}

// latentRulesNotIn lists the rules that wait for another state, and that the other rendering lacks.
func latentRulesNotIn(rules, others []rule, withDormant bool) []rule {
	latent := slices.DeleteFunc(slices.Clone(rules), func(one rule) bool {
		if one.Dormant {
			return !withDormant
		}
		return !passingState.MatchString(one.Selector)
	})
	return rulesNotIn(rulesNotIn(latent, others, strings.TrimSpace), others, cssfile.Normalize)
}

func withoutStates(selector string) string {
	for passingState.MatchString(selector) {
		selector = passingState.ReplaceAllString(selector, "${1}:where(*)")
	}
	return selector
}

// isTold reports an edit that shows as the page is, and so is among the changes.
func (c *comparison) isTold(e *edit) bool {
	return slices.ContainsFunc(c.causes, func(found *cause) bool {
		return found.edit != nil && found.edit.label() == e.label()
	})
}

func (c *comparison) wouldReachSubject(e *edit) bool {
	isInherited := css.Inherits(e.Name) || css.IsVariable(e.Name)
	return slices.ContainsFunc(e.matched.Elements, func(i int) bool {
		// A rule that comes or goes with an element or a class is their doing.
		if !e.rule.isChanged() && (!c.isPaired(i) || c.isInReclassed(i)) {
			return false
		}
		return c.subject == noNode || c.after.holds(c.subject, i) || isInherited && c.after.holds(i, c.subject)
	})
}

func nameSome(labels []string) string {
	if len(labels) == 0 {
		return ""
	}
	return scrub.Names(strings.Join(labels[:min(len(labels), maxUnseen)], ", "), 400)
}
