package compare

import (
	"regexp"
	"slices"
	"strings"

	"sightline/internal/page/css"
)

var (
	// A script sets these to follow the layout, as for a chart or a slider.
	geometry = regexp.MustCompile(
		`^((min-|max-)?(width|height)|aspect-ratio|top|right|bottom|left|transform|translate|(margin|padding)-.*)$`,
	)
	// These may be given in em.
	followsFont = regexp.MustCompile(
		`^(line-height|letter-spacing|transform|translate)$|(width|height|top|right|bottom|left|gap|radius|shadow|basis|columns|rows)$`,
	)
	// These follow from how an element is laid out.
	followsLayout = regexp.MustCompile(`^(display|float|min-(width|height))$`)
	sideOrCorner  = regexp.MustCompile(`-(top|bottom|left|right)|-[xy]$|^(row|column)-`)
)

// findStyle tells the values that changed on an element and follow from nothing else.
func (c *comparison) findStyle(i int) {
	was, is := c.nodes(i)
	own := c.ownChanges(i)
	outer := c.inheritedCause[i]
	isUntouched := !isReclassed(was, is) && was.Inline == is.Inline

	switch {
	case len(own) == 0:
	case outer != nil && isUntouched:
		outer.affected = append(outer.affected, i)
		outer.affectsLayout = outer.affectsLayout || slices.ContainsFunc(own, canMove)
		own = nil
	case was.State != is.State:
		c.join(stateChange(was, is), i, true).needsPixels = true
		own = nil
	}

	for _, group := range groupSides(own) {
		c.addStyle(i, group)
	}
	c.findRestyler(i, len(own) > 0)
}

func canMove(property string) bool { return !paintOnly.MatchString(property) }

// ownChanges lists the properties of an element that differ, and that neither an edit nor another value explains.
func (c *comparison) ownChanges(i int) []string {
	wasNode, isNode := c.nodes(i)
	if c.before.Styles[wasNode.Style] == c.after.Styles[isNode.Style] {
		return nil
	}

	was, is := c.styles(i)
	var own []string
	for _, name := range c.after.Properties {
		old, wasRecorded := was[name]
		if !wasRecorded || old == is[name] {
			continue
		}
		isByScript := c.isLaidOutByScript(i) && geometry.MatchString(name)
		if !isByScript && !c.isExplainedByEdit(i, name) && !c.followsFromAnother(i, name) {
			own = append(own, name)
		}
	}
	return own
}

// isLaidOutByScript reports an element whose style attribute has changed after an edit that moves things.
func (c *comparison) isLaidOutByScript(i int) bool {
	was, is := c.nodes(i)
	return c.hasLayoutEdit && was.Inline != is.Inline
}

// addStyle tells the sides of one property as one change.
func (c *comparison) addStyle(i int, longhands []string) {
	was, is := c.styles(i)
	name := longhands[0]
	if len(longhands) > 1 {
		name = withoutSide(name)
	}
	change := Change{
		Kind:     kindStyle,
		Selector: c.after.Nodes[i].label(),
		Property: name,
		From:     was.valueOf(longhands),
		To:       is.valueOf(longhands),
	}
	c.join(change, i, canMove(name)).longhands = longhands
}

// findRestyler makes a cause of a class, a state or a style attribute, which may change only what lies further in.
func (c *comparison) findRestyler(i int, hasOwnChanges bool) {
	was, is := c.nodes(i)
	change := Change{Kind: kindAttribute}
	switch {
	case isReclassed(was, is):
		change.Property = "class"
		change.From, change.To = differingParts(was.classes(), is.classes())
	case was.State != is.State && c.inheritedCause[i] == nil && !is.isPage():
		change = stateChange(was, is)
	case was.Inline != is.Inline && !c.isLaidOutByScript(i):
		change.Property = "style"
		change.From, change.To = differingParts(strings.Split(was.Inline, ";"), strings.Split(is.Inline, ";"))
	default:
		return
	}
	change.Selector = is.label()

	found := c.join(change, i, true)
	found.needsPixels = true
	// Pixels that differ prove it only where nothing else could have changed them.
	pixelsProveNothing := c.grid == nil || c.hasLayoutEdit || hasOwnChanges
	if pixelsProveNothing || change.Property == stateProperty {
		found.needsAffected = true
	}
	c.inheritedCause[i] = found
}

func stateChange(was, is *node) Change {
	return Change{Kind: kindAttribute, Selector: is.label(), Property: stateProperty, From: was.State, To: is.State}
}

// differingParts gives what only the first list has, and what only the second has.
func differingParts(was, is []string) (from, to string) {
	lacking := func(all, others []string) string {
		own := slices.DeleteFunc(slices.Clone(all), func(part string) bool { return slices.Contains(others, part) })
		return strings.TrimSpace(strings.Join(own, " "))
	}
	return lacking(was, is), lacking(is, was)
}

func withoutSide(property string) string { return sideOrCorner.ReplaceAllString(property, "") }

// groupSides puts together the sides of one property, such as padding's.
func groupSides(names []string) [][]string {
	var groups [][]string
	for _, name := range names {
		at := slices.IndexFunc(groups, func(group []string) bool { return withoutSide(group[0]) == withoutSide(name) })
		if at < 0 {
			groups = append(groups, []string{name})
		} else {
			groups[at] = append(groups[at], name)
		}
	}
	return groups
}

// valueOf gives the values of some longhands, or just one if they are all the same.
func (s style) valueOf(longhands []string) string {
	var values []string
	for _, name := range longhands {
		values = append(values, s[name])
	}
	if len(slices.Compact(slices.Clone(values))) == 1 {
		return values[0]
	}
	return strings.Join(values, " ")
}

// differs reports a property of a paired element that has changed.
func (c *comparison) differs(i int, property string) bool {
	if i == noNode {
		return false
	}
	was, is := c.styles(i)
	return was[property] != is[property]
}

// followsFromAnother reports a value that changed because another did.
func (c *comparison) followsFromAnother(i int, name string) bool {
	isCurrentColor := name != "color" && strings.Contains(c.after.style(i)[name], c.after.style(i)["color"])
	if isCurrentColor && c.differs(i, "color") {
		return true
	}
	// A border with no style has no width.
	if edge, isWidth := strings.CutSuffix(name, "-width"); isWidth && familyOf(name) == "border" {
		if c.differs(i, edge+"-style") {
			return true
		}
	}
	return c.followsParent(i, name) || c.followsFont(i, name) || c.followsDisplay(i, name)
}

func (c *comparison) followsParent(i int, name string) bool {
	parent := c.after.Nodes[i].Parent
	if !c.differs(parent, name) {
		return false
	}
	was, is := c.styles(i)
	parentWas, parentIs := c.styles(parent)
	copiesParent := was[name] == parentWas[name] && is[name] == parentIs[name]
	return css.Inherits(name) || copiesParent
}

func (c *comparison) followsFont(i int, name string) bool {
	mayBeInRem := i > 0 && strings.Contains(c.after.style(i)[name], "px")
	if mayBeInRem && c.differs(0, "font-size") {
		return true
	}
	if name == "font-size" {
		return c.differs(i, "font-family") // monospace has a smaller default size
	}
	return followsFont.MatchString(name) && c.differs(i, "font-size")
}

func (c *comparison) followsDisplay(i int, name string) bool {
	was, is := c.styles(i)
	isLaidOutAnew := c.differs(c.after.Nodes[i].Parent, "display") || c.differs(i, "position")
	if isLaidOutAnew && followsLayout.MatchString(name) && was[name] != "none" && is[name] != "none" {
		return true
	}
	if name == "display" {
		return c.differs(i, "float")
	}
	return c.differs(i, "display") && (strings.HasPrefix(name, "min-") || c.isHiddenOnOneSide(i))
}
