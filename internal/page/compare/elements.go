package compare

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// unseenAttributes can change with no effect on the page's look.
var unseenAttributes = []string{"href", "title", "aria-label"}

// findElements makes causes of the elements that came, went or differ, from the root down.
func (c *comparison) findElements() {
	for i, n := range c.after.Nodes {
		if n.Parent != noNode {
			c.inheritedCause[i] = cmp.Or(c.inheritedCause[i], c.inheritedCause[n.Parent])
		}
		if !c.isPaired(i) {
			c.findAdded(i)
			continue
		}
		if c.hasBothContents(i) {
			c.findRemoved(i)
			c.findText(i)
			c.findAttributes(i)
		}
		c.findStyle(i)
	}
}

// hasBothContents reports a paired element whose content is recorded on both sides.
func (c *comparison) hasBothContents(i int) bool {
	was, is := c.nodes(i)
	return !was.Unread && !is.Unread && !c.isHiddenOnOneSide(i)
}

func (c *comparison) isHiddenOnOneSide(i int) bool {
	was, is := c.styles(i)
	return was["display"] == "none" || is["display"] == "none"
}

// findAdded tells only the outermost of the elements that are new.
func (c *comparison) findAdded(i int) {
	n := &c.after.Nodes[i]
	if !c.isPaired(n.Parent) || !c.hasBothContents(n.Parent) || c.after.outside[i] {
		return
	}
	if c.after.hasSize(i) {
		c.join(Change{Kind: kindAdded, Selector: n.label()}, i, true)
	}
}

func (c *comparison) findRemoved(parent int) {
	for _, child := range c.before.children[c.after.twin[parent]] {
		if c.before.twin[child] == noNode && c.before.hasSize(child) {
			found := c.join(Change{Kind: kindRemoved, Selector: c.before.Nodes[child].label()}, parent, true)
			found.removed = append(found.removed, child)
		}
	}
}

func (c *comparison) findText(i int) {
	was, is := c.nodes(i)
	text := is.Text
	if was.Partial {
		// The picture may now end at another word of the same text.
		if strings.Contains(is.Text, was.Text) {
			return
		}
		text = is.live.shownText
	}
	if was.Text != text {
		c.join(Change{Kind: kindText, Selector: is.label(), From: was.Text, To: text}, i, true)
	}
}

func (c *comparison) findAttributes(i int) {
	was, is := c.nodes(i)
	before, after := was.Attributes, is.Attributes
	if c.before.cropped {
		after = is.picturedAttributes()
	}
	if maps.Equal(before, after) {
		return
	}

	either := map[string]string{}
	maps.Copy(either, before)
	maps.Copy(either, after)
	for _, name := range slices.Sorted(maps.Keys(either)) {
		from, had := before[name]
		to, has := after[name]
		if from == to && had == has {
			continue
		}
		// An attribute such as disabled has no value.
		if from == to && had {
			from = "set"
		} else if from == to {
			to = "set"
		}
		c.addAttribute(i, Change{Kind: kindAttribute, Selector: is.label(), Property: name, From: from, To: to})
	}
}

func (c *comparison) addAttribute(i int, change Change) {
	switch change.Property {
	case "drawing":
		// A chart is drawn again when its room changes.
		was, is := c.nodes(i)
		if was.box().Width == is.box().Width && was.box().Height == is.box().Height {
			c.join(Change{Kind: kindImage, Selector: change.Selector}, i, false).needsPixels = true
		}
	case "src":
		change.Kind = kindImage
		c.join(change, i, true).needsPixels = true
	default:
		mayRestyle := !slices.Contains(unseenAttributes, change.Property)
		found := c.join(change, i, mayRestyle)
		if mayRestyle {
			c.inheritedCause[i] = cmp.Or(c.inheritedCause[i], found)
		}
	}
}
