package compare

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"sightline/internal/page/explain"
)

var (
	// A script sets these to follow the layout, as for a chart or a slider.
	geometry = regexp.MustCompile(
		`^((min-|max-)?(width|height)|aspect-ratio|top|right|bottom|left|transform|translate|(margin|padding)-.*)$`,
	)
	// These follow from other values of the same element, or from how its parent lays it out.
	followsFont = regexp.MustCompile(
		`^(line-height|letter-spacing|.*(width|height|top|right|bottom|left|gap|radius|shadow|basis|columns|rows)|transform|translate)$`,
	)
	followsLayout = regexp.MustCompile(`^(display|float|min-(width|height))$`)
	sideOrCorner  = regexp.MustCompile(`-(top|bottom|left|right)|-[xy]$|^(row|column)-`)
)

// findElements makes causes of the elements that came, went or differ, from the root down.
func (c *comparison) findElements() {
	for i := range c.after.Nodes {
		is := &c.after.Nodes[i]
		if is.Parent >= 0 {
			c.governor[i] = cmp.Or(c.governor[i], c.governor[is.Parent])
		}
		if c.after.twin[i] < 0 {
			if c.after.twin[is.Parent] >= 0 && !c.wasHidden(is.Parent) && c.after.shows(i) {
				c.join(Change{Kind: "added", Selector: is.label()}, i, true)
			}
			continue
		}
		for _, child := range c.before.children[c.after.twin[i]] {
			if c.before.twin[child] < 0 && !c.wasHidden(i) && c.before.shows(child) {
				found := c.join(Change{Kind: "removed", Selector: c.before.Nodes[child].label()}, i, true)
				found.gone = append(found.gone, child)
			}
		}
		c.findContent(i)
		c.findStyle(i)
	}
}

// wasHidden reports an element whose content is recorded on only one side.
func (c *comparison) wasHidden(i int) bool {
	was, is := c.styles(i)
	return was["display"] == "none" || is["display"] == "none"
}

func (s *side) shows(i int) bool {
	return s.Nodes[i].box().Area() > 1 || slices.ContainsFunc(s.children[i], s.shows)
}

func (s *side) textOf(i int) string {
	text := s.Nodes[i].Text
	for _, child := range s.children[i] {
		if len(text) < 80 {
			text = strings.TrimSpace(text + " " + s.textOf(child))
		}
	}
	return text
}

// join adds an element to the cause that says the same, or makes that cause.
func (c *comparison) join(change Change, element int, moves bool) *cause {
	key := fmt.Sprintln(change.Kind, change.Selector, change.Property, change.From, change.To)
	found := c.byKey[key]
	if found == nil {
		found = &cause{Change: change, moves: moves}
		c.byKey[key], c.causes = found, append(c.causes, found)
	}
	found.elements = append(found.elements, element)
	return found
}

func (c *comparison) findContent(i int) {
	was, is := c.nodes(i)
	if c.wasHidden(i) {
		return
	} else if was.Text != is.Text {
		c.join(Change{Kind: "text", Selector: is.label(), From: was.Text, To: is.Text}, i, true)
	}
	if maps.Equal(was.Attributes, is.Attributes) {
		return
	}
	names := slices.Concat(slices.Collect(maps.Keys(was.Attributes)), slices.Collect(maps.Keys(is.Attributes)))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		from, had := was.Attributes[name]
		to, has := is.Attributes[name]
		change := Change{Kind: "attribute", Selector: is.label(), Property: name, From: from, To: to}
		switch {
		case from == to && had == has:
		case name == "drawing":
			// A chart is drawn again when its room changes.
			if was.Place[2] == is.Place[2] && was.Place[3] == is.Place[3] {
				c.join(Change{Kind: "image", Selector: is.label()}, i, false).needsPixels = true
			}
		case name == "src":
			change.Kind = "image"
			c.join(change, i, true).needsPixels = true
		default:
			if from == to && has {
				change.To = "set"
			} else if from == to {
				change.From = "set"
			}
			found := c.join(change, i, !slices.Contains([]string{"href", "title", "aria-label"}, name))
			if found.moves {
				c.governor[i] = cmp.Or(c.governor[i], found)
			}
		}
	}
}

// findStyle tells the values that changed on an element and follow from nothing else.
func (c *comparison) findStyle(i int) {
	before, after := c.nodes(i)
	was, is := c.styles(i)
	reclassed := before.Class != after.Class && !slices.Equal(classesOf(before), classesOf(after))
	var own []string
	if c.before.Styles[before.Style] != c.after.Styles[after.Style] {
		for _, name := range c.after.Properties {
			if _, known := was[name]; known && was[name] != is[name] && !c.isTold(i, name) && !c.follows(i, name) {
				own = append(own, name)
			}
		}
	}
	byScript := before.Inline != after.Inline && c.hasLayoutEdit
	own = slices.DeleteFunc(own, func(name string) bool { return byScript && geometry.MatchString(name) })
	outer := c.governor[i]
	switch {
	case len(own) == 0:
	case outer != nil && !reclassed && before.Inline == after.Inline:
		outer.felt, own = append(outer.felt, i), nil
	case before.State != after.State:
		c.join(Change{Kind: "attribute", Selector: after.label(), Property: stateProperty, From: before.State, To: after.State}, i, true).needsPixels = true
		own = nil
	}
	for _, group := range groupSides(own) {
		name := group[0]
		if len(group) > 1 {
			name = sideOrCorner.ReplaceAllString(name, "")
		}
		found := c.join(
			Change{
				Kind:     "style",
				Selector: after.label(),
				Property: name,
				From:     valuesOf(was, group),
				To:       valuesOf(is, group),
			},
			i,
			!paintOnly.MatchString(name),
		)
		found.longhands = group
	}
	// A class, a state or a variable may change only what lies further in.
	var change Change
	switch {
	case reclassed:
		change = Change{
			Property: "class",
			From:     lacking(classesOf(before), classesOf(after)),
			To:       lacking(classesOf(after), classesOf(before)),
		}
	case before.State != after.State && outer == nil && after.Tag != "html" && after.Tag != "body":
		change = Change{Property: stateProperty, From: before.State, To: after.State}
	case before.Inline != after.Inline && !byScript:
		change = Change{
			Property: "style",
			From:     lacking(strings.Split(before.Inline, ";"), strings.Split(after.Inline, ";")),
			To:       lacking(strings.Split(after.Inline, ";"), strings.Split(before.Inline, ";")),
		}
	default:
		return
	}
	change.Kind, change.Selector = "attribute", after.label()
	found := c.join(change, i, true)
	found.needsPixels, found.onlyIfFelt = true, found.onlyIfFelt || len(own) > 0 || change.Property == stateProperty ||
		c.grid == nil ||
		c.hasLayoutEdit
	c.governor[i] = found
}

const stateProperty = "state"

func lacking(all, others []string) string {
	return strings.TrimSpace(
		strings.Join(
			slices.DeleteFunc(slices.Clone(all), func(one string) bool { return slices.Contains(others, one) }),
			" ",
		),
	)
}

// groupSides puts together the sides of one property, such as padding's.
func groupSides(names []string) (groups [][]string) {
	for _, name := range names {
		same := func(group []string) bool {
			return sideOrCorner.ReplaceAllString(group[0], "") == sideOrCorner.ReplaceAllString(name, "")
		}
		if at := slices.IndexFunc(groups, same); at >= 0 {
			groups[at] = append(groups[at], name)
		} else {
			groups = append(groups, []string{name})
		}
	}
	return groups
}

func valuesOf(style map[string]string, names []string) string {
	var values []string
	for _, name := range names {
		values = append(values, style[name])
	}
	if len(slices.Compact(slices.Clone(values))) == 1 {
		return values[0]
	}
	return strings.Join(values, " ")
}

// isTold reports a value that an edited declaration on the element stands for.
func (c *comparison) isTold(i int, name string) bool {
	family, _, _ := strings.Cut(name, "-")
	return slices.ContainsFunc(c.edited[i], func(found *cause) bool {
		return slices.ContainsFunc(found.edit.Longhands, func(longhand string) bool {
			return strings.HasPrefix(explain.Physical(longhand, false), family) ||
				explain.Physical(longhand, true) == name
		})
	})
}

// follows reports a value that changed because another did.
func (c *comparison) follows(i int, name string) bool {
	was, is := c.styles(i)
	differs := func(element int, name string) bool {
		if element < 0 {
			return false
		}
		was, is := c.styles(element)
		return was[name] != is[name]
	}
	parent := c.after.Nodes[i].Parent
	switch {
	case differs(parent, name) && (explain.Inherits(name) || c.after.style(parent)[name] == is[name] && c.before.style(c.after.twin[parent])[name] == was[name]):
		return true
	case name != "color" && differs(i, "color") && strings.Contains(is[name], is["color"]):
		return true
	case name != "font-size" && followsFont.MatchString(name) && differs(i, "font-size"),
		i > 0 && differs(0, "font-size") && strings.Contains(is[name], "px"):
		return true
	case name == "font-size" && differs(i, "font-family"),
		strings.HasPrefix(name, "border") && strings.HasSuffix(name, "width") && differs(i, strings.TrimSuffix(name, "width")+"style"):
		return true
	}
	return followsLayout.MatchString(name) && is[name] != "none" && was[name] != "none" &&
		(differs(parent, "display") || differs(i, "position")) ||
		strings.HasPrefix(name, "min-") && differs(i, "display") ||
		name == "display" && differs(i, "float") ||
		name != "display" && c.wasHidden(i) && differs(i, "display")
}
