package compare

import (
	"cmp"
	"slices"

	"sightline/browser"
)

// findUnexplained reports the pixels that differ and have no cause.
func (c *comparison) findUnexplained() {
	boxes := c.grid.unclaimed()
	if c.Only != nil {
		scope := c.after.Nodes[c.subject].box()
		boxes = slices.DeleteFunc(boxes, func(box browser.Box) bool { return box.Intersect(scope).Empty() })
	}
	// An image that has moved has its pixels claimed for that.
	for _, i := range c.repainted {
		if c.hasTwoBoxes(i) {
			boxes = append(boxes, c.after.Nodes[i].box())
		}
	}

	slices.SortStableFunc(boxes, func(a, b browser.Box) int { return cmp.Compare(b.Area(), a.Area()) })
	for _, box := range boxes[:min(len(boxes), maxChanges)] {
		c.addUnexplained(box)
	}
}

func (c *comparison) addUnexplained(box browser.Box) {
	around := c.innermostAround(box)
	change := Change{Kind: kindPixels, Selector: c.after.Nodes[around].label()}
	if c.after.Nodes[around].Tag == "img" {
		change.Kind = kindImage
	}

	found := c.join(change, around, false)
	found.elements = slices.Compact(found.elements)
	found.Count = len(found.elements)
	found.Boxes = append(found.Boxes, box)
	found.size += c.grid.changed(box)
}

// innermostAround finds the last element that holds a box, or else the root.
func (c *comparison) innermostAround(box browser.Box) int {
	for i := len(c.after.Nodes) - 1; i > 0; i-- {
		outer := c.after.Nodes[i].box().Grow(cellSide)
		if outer.Intersect(box) == box && c.after.paints(i) {
			return i
		}
	}
	return 0
}
