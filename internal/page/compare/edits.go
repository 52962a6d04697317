package compare

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"sightline/internal/base/scrub"
	"sightline/internal/page/explain"
	"sightline/internal/page/source/cssfile"
)

const maxEditedRules = 400

// editedRule is a rule whose declarations differ. One that is new has no Was, and one that is gone no Is.
type editedRule struct {
	Selector string `json:"selector"`
	Was      string `json:"was"`
	Is       string `json:"is"`
}

// ruleDifference mirrors differ in stylerules.js.
type ruleDifference struct {
	Plain    string   `json:"plain"`
	Pseudos  []string `json:"pseudos"`
	Elements []int    `json:"elements"`
	Edits    []edit   `json:"edits"`
}

type edit struct {
	Name      string   `json:"name"`
	Longhands []string `json:"longhands"`
	// Values holds what it was and is, by each name that it may be written with.
	Values map[string][2]string `json:"values"`
}

func editedRules(before, after [][3]string) (edited []editedRule) {
	without := func(rules, others [][3]string, spell func(string) string) [][3]string {
		known := map[[3]string]bool{}
		for _, rule := range others {
			known[[3]string{spell(rule[0]), rule[1], rule[2]}] = true
		}
		return slices.DeleteFunc(
			slices.Clone(rules),
			func(rule [3]string) bool { return known[[3]string{spell(rule[0]), rule[1], rule[2]}] },
		)
	}
	for _, spell := range []func(string) string{strings.TrimSpace, cssfile.Normalize} {
		before, after = without(before, after, spell), without(after, before, spell)
	}
	waiting := map[string][]int{}
	for i, rule := range before {
		key := cssfile.Normalize(rule[0]) + rule[1]
		waiting[key] = append(waiting[key], i)
	}
	var whole []editedRule
	for _, rule := range after {
		if key := cssfile.Normalize(rule[0]) + rule[1]; len(waiting[key]) > 0 {
			was := &before[waiting[key][0]]
			edited, waiting[key], was[0] = append(edited, editedRule{rule[0], was[2], rule[2]}), waiting[key][1:], ""
		} else {
			whole = append(whole, editedRule{rule[0], "", rule[2]})
		}
	}
	for _, rule := range before {
		if rule[0] != "" {
			whole = append(whole, editedRule{rule[0], rule[2], ""})
		}
	}
	edited = append(edited, whole...)
	return edited[:min(len(edited), maxEditedRules)]
}

// paintOnly are the properties that move nothing.
var paintOnly = regexp.MustCompile(
	`color$|^(background|outline|text-decoration|mask|fill|stroke|opacity|z-index|visibility|filter|clip-path|cursor|transition|object-)|shadow$|radius$`,
)

// findEdits makes a cause of each edited declaration that shows.
func (c *comparison) findEdits(ctx context.Context) error {
	rules := editedRules(c.before.Rules, c.after.Rules)
	var differences []ruleDifference
	if len(rules) > 0 {
		if err := c.after.Nodes[0].document.Call(ctx, &differences, "stylerules.differ", rules); err != nil {
			return err
		}
	}
	for i, difference := range differences {
		rule := rules[i]
		for _, e := range difference.Edits {
			found := &cause{
				Change: Change{
					Kind:     "style",
					Edited:   rule.Was != "" && rule.Is != "",
					Selector: cssfile.Normalize(rule.Selector),
					Property: e.Name,
					From:     e.Values[e.Name][0],
					To:       e.Values[e.Name][1],
				},
				moves:   !paintOnly.MatchString(e.Name),
				edit:    &e,
				rule:    &differences[i],
				written: rule.Selector,
			}
			for _, element := range difference.Elements {
				if c.after.twin[element] < 0 {
					continue
				}
				// A rule that comes or goes with a class is that class's doing.
				onlyMatching := (rule.Was == "" || rule.Is == "") && c.mayBeNewlyMatched(element)
				if !onlyMatching && c.feels(element, e, difference) {
					found.elements = append(found.elements, element)
				}
			}
			// A tool may write a declaration twice, for old browsers and new. One of the two may go when it is edited.
			if len(found.elements) > 0 && (found.To != "" || !c.isTold(found.elements[0], e.Longhands[0])) {
				c.causes = append(c.causes, found)
				c.noteEdit(found)
			} else if rule.Was != "" && rule.Is != "" && len(c.unseen) < 3 {
				c.unseen = append(c.unseen, scrub.Clip(found.Selector, 60)+" { "+e.Name+" }")
			}
		}
	}
	return nil
}

func (c *comparison) mayBeNewlyMatched(element int) bool {
	for i := element; i >= 0; i = c.after.Nodes[i].Parent {
		if was, is := c.nodes(i); was.Class != is.Class && !slices.Equal(classesOf(was), classesOf(is)) {
			return true
		}
	}
	return false
}

// feels reports an element that an edit may have changed. Where the property is recorded, that is known.
func (c *comparison) feels(element int, e edit, rule ruleDifference) bool {
	// A variable of the root reaches the whole page, which in a pane goes on beyond the root's box.
	if strings.HasPrefix(e.Name, "--") && element == 0 && !c.grid.isSame() {
		return true
	}
	was, is := c.styles(element)
	before, after := c.nodes(element)
	for _, longhand := range e.Longhands {
		for _, name := range []string{explain.Physical(longhand, false), explain.Physical(longhand, true)} {
			if _, recorded := is[name]; recorded && was[name] != is[name] {
				return true
			} else if !recorded || len(rule.Pseudos) > 0 || after.Tag == "svg" || strings.Contains(rule.Plain, ":nth-") {
				return before.Place != after.Place ||
					c.grid.changed(after.box().Grow(cellSide)) > 0 && (c.grid != nil || !after.box().Empty())
			}
		}
	}
	return false
}

// noteEdit marks the elements' changed values as told. A variable may stand behind any value further in.
func (c *comparison) noteEdit(found *cause) {
	family, _, _ := strings.Cut(found.edit.Name, "-")
	for _, element := range found.elements {
		if strings.HasPrefix(found.edit.Name, "--") || family == "animation" || family == "all" {
			c.governor[element] = cmp.Or(c.governor[element], found)
		}
		c.edited[element] = append(c.edited[element], found)
	}
}
