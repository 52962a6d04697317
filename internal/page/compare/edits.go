package compare

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"sightline/internal/base/scrub"
	"sightline/internal/inpage"
	"sightline/internal/page/css"
	"sightline/internal/page/source/cssfile"
)

// ruleDifference is what the page says of an editedRule.
type ruleDifference struct {
	// Plain is the selector without its pseudo-elements, and Pseudos are those.
	Plain   string   `json:"plain"`
	Pseudos []string `json:"pseudos"`
	// Elements are the nodes that it matches.
	Elements     []int               `json:"elements"`
	Declarations []editedDeclaration `json:"declarations"`
}

type editedDeclaration struct {
	Name      string   `json:"name"`
	Longhands []string `json:"longhands"`
	// Values holds what it was and is, by each name that it may be written with.
	Values map[string]valueChange `json:"values"`
}

type valueChange struct {
	Was string `json:"was"`
	Is  string `json:"is"`
}

// edit is one declaration of an edited rule.
type edit struct {
	editedDeclaration
	rule    editedRule
	matched ruleDifference
}

var jsDiffer = inpage.Func1[[]editedRule, []ruleDifference]("ruleedits.differ")

var (
	// paintOnly are the properties that move nothing.
	paintOnly = regexp.MustCompile(`(color|shadow|radius)$|` +
		`^(background|outline|text-decoration|mask|fill|stroke|opacity|z-index|visibility|filter|clip-path|cursor|transition|object-)`)
	stateSelector = regexp.MustCompile(`:(hover|focus|active)`)
)

// findEdits makes a cause of each edited declaration that shows.
func (c *comparison) findEdits(ctx context.Context) error {
	edits, err := c.editsOf(ctx, editedRules(c.before.rulesInForce(), c.after.rulesInForce()))
	if err != nil {
		return err
	}
	for _, e := range edits {
		if err := c.addEdit(ctx, e); err != nil {
			return err
		}
	}

	dormant := editedRules(c.before.dormantRules(), c.after.dormantRules())
	dormant = slices.DeleteFunc(dormant, func(r editedRule) bool { return !r.isChanged() })
	edits, err = c.editsOf(ctx, dormant[:min(len(dormant), maxUnseen)])
	for _, e := range edits {
		c.unseen = append(c.unseen, e.label())
	}
	return err
}

func (c *comparison) editsOf(ctx context.Context, rules []editedRule) ([]*edit, error) {
	if len(rules) == 0 {
		return nil, nil
	}
	differences, err := jsDiffer(ctx, c.top(), rules)
	if err != nil {
		return nil, err
	}
	var edits []*edit
	for i, difference := range differences {
		for _, declaration := range difference.Declarations {
			edits = append(edits, &edit{editedDeclaration: declaration, rule: rules[i], matched: difference})
		}
	}
	return edits, nil
}

func (e *edit) label() string {
	label := scrub.Clip(cssfile.Normalize(e.rule.Selector), 60) + " { " + e.Name + " }"
	if conditions := strings.TrimSpace(e.rule.conditions); conditions != "" {
		label += " under " + scrub.Clip(conditions, 60)
	}
	return label
}

func (c *comparison) addEdit(ctx context.Context, e *edit) error {
	value := e.Values[e.Name]
	found := &cause{
		Change: Change{
			Kind:     kindStyle,
			Edited:   e.rule.isChanged(),
			Selector: cssfile.Normalize(e.rule.Selector),
			Property: e.Name,
			From:     value.Was,
			To:       value.Is,
		},
		elements: c.elementsChangedBy(e),
		moves:    !paintOnly.MatchString(e.Name),
		edit:     e,
	}
	if len(found.elements) == 0 && e.rule.isChanged() && !c.Pictured {
		hidden, err := c.elementsHidingByState(ctx, found)
		if err != nil {
			return err
		}
		found.elements = hidden
		found.hiddenByState = len(hidden) > 0
	}

	// A tool may write a declaration twice, for old browsers and new. One of the two may go when it is edited.
	isSpareCopy := len(found.elements) > 0 && value.Is == "" && c.isExplainedByEdit(found.elements[0], e.Longhands[0])
	if len(found.elements) > 0 && !isSpareCopy {
		c.causes = append(c.causes, found)
		c.noteEdit(found)
	} else if e.rule.isChanged() {
		c.unseen = append(c.unseen, e.label())
	}
	return nil
}

func (c *comparison) elementsChangedBy(e *edit) []int {
	var changed []int
	for _, element := range e.matched.Elements {
		if !c.isPaired(element) {
			continue
		}
		// A rule that comes or goes with a class is that class's doing.
		if !e.rule.isChanged() && c.isInReclassed(element) {
			continue
		}
		if c.mayHaveChanged(element, e) {
			changed = append(changed, element)
		}
	}
	return changed
}

// elementsHidingByState finds where an edit loses only because the mouse or the focus happens to rest there,
// as it does on a button that has just been clicked.
func (c *comparison) elementsHidingByState(ctx context.Context, found *cause) ([]int, error) {
	var hiding []int
	for _, element := range found.edit.matched.Elements {
		if !c.isPaired(element) || c.after.Nodes[element].State == "" {
			continue
		}
		live, err := c.lookUp(ctx, element, "")
		if err != nil {
			return nil, err
		}
		if live == nil {
			continue
		}

		contest := css.Contest(live.ownRules(), found.edit.Longhands[0], live.RTL)
		stateless := slices.IndexFunc(contest, func(d css.Declared) bool {
			return !stateSelector.MatchString(d.Rule.Selector)
		})
		if stateless > 0 && found.edit.isRule(contest[stateless].Rule) {
			hiding = append(hiding, element)
		}
	}
	return hiding, nil
}

// isInReclassed reports a paired element whose classes have changed, or those of one around it.
func (c *comparison) isInReclassed(element int) bool {
	for i := element; i != noNode; i = c.after.Nodes[i].Parent {
		if isReclassed(c.nodes(i)) {
			return true
		}
	}
	return false
}

// mayHaveChanged reports an element that an edit may have changed. Where the property is recorded, that is known.
func (c *comparison) mayHaveChanged(element int, e *edit) bool {
	// A variable of the root reaches the whole page, which in a pane goes on beyond the root's box.
	if css.IsVariable(e.Name) && element == 0 && !c.grid.isSame() {
		return true
	}

	// Neither pseudo-elements nor the parts of a drawing are recorded, and like siblings share one record of styles.
	isUnrecorded := len(e.matched.Pseudos) > 0 ||
		c.after.Nodes[element].Tag == "svg" ||
		strings.Contains(e.matched.Plain, ":nth-")
	was, is := c.styles(element)
	for _, longhand := range e.Longhands {
		for _, name := range []string{css.Physical(longhand, false), css.Physical(longhand, true)} {
			_, hasValue := is[name]
			if hasValue && was[name] != is[name] {
				return true
			}
			if !hasValue || isUnrecorded {
				return c.looksChanged(element)
			}
		}
	}
	return false
}

func (c *comparison) looksChanged(element int) bool {
	was, is := c.nodes(element)
	if was.box() != is.box() {
		return true
	}
	if c.grid == nil {
		return !is.box().Empty()
	}
	return c.grid.changed(is.box().Grow(cellSide)) > 0
}

// noteEdit marks the elements' changed values as explained. A variable may stand behind any value further in.
func (c *comparison) noteEdit(found *cause) {
	name := found.edit.Name
	reachesAnyValue := css.IsVariable(name) || familyOf(name) == "animation" || name == "all"
	for _, element := range found.elements {
		if reachesAnyValue {
			c.inheritedCause[element] = cmp.Or(c.inheritedCause[element], found)
		}
		c.edits[element] = append(c.edits[element], found)
	}
}

// isExplainedByEdit reports a value that an edited declaration on the element stands for.
func (c *comparison) isExplainedByEdit(element int, property string) bool {
	for _, found := range c.edits[element] {
		for _, longhand := range found.edit.Longhands {
			isOfFamily := strings.HasPrefix(css.Physical(longhand, false), familyOf(property))
			if isOfFamily || css.Physical(longhand, true) == property {
				return true
			}
		}
	}
	return false
}

// familyOf gives "border" for "border-top-color".
func familyOf(property string) string {
	family, _, _ := strings.Cut(property, "-")
	return family
}
