package compare

import (
	"slices"

	"sightline/browser"
	"sightline/internal/page/css"
)

// shadowReach is about how far a shadow or an outline reaches beyond its box.
const shadowReach = 48

var everywhere = browser.Box{X: -1e6, Y: -1e6, Width: 1e7, Height: 1e7}

// boxes gives where an element is and, if that differs, where it was.
func (c *comparison) boxes(i int) []browser.Box {
	boxes := []browser.Box{c.after.Nodes[i].box()}
	if c.isPaired(i) {
		if was, is := c.nodes(i); was.box() != is.box() {
			boxes = append(boxes, was.box())
		}
	}
	return slices.DeleteFunc(boxes, func(box browser.Box) bool { return box == browser.Box{} })
}

// hasTwoBoxes reports an element that has moved or changed its size.
func (c *comparison) hasTwoBoxes(i int) bool { return len(c.boxes(i)) > 1 }

// claim notes that the pixels of an element, and of a margin around it, are explained.
func (c *comparison) claim(i int, margin float64) {
	for _, box := range c.boxes(i) {
		c.grid.claim(box.Grow(margin))
	}
}

// dropInvisibleElements leaves out those that show on neither side and take the same room, such as a bar that has faded.
func (c *comparison) dropInvisibleElements() {
	for _, found := range c.causes {
		found.affected = slices.DeleteFunc(found.affected, c.isInvisible)
		if found.edit == nil && found.Kind != kindRemoved {
			found.elements = slices.DeleteFunc(found.elements, c.isInvisible)
		}
	}
	c.causes = slices.DeleteFunc(c.causes, func(found *cause) bool { return len(found.elements) == 0 })
}

func (c *comparison) isInvisible(i int) bool {
	if c.after.paints(i) || c.before.paints(c.after.twin[i]) {
		return false
	}
	position := c.after.style(i)["position"]
	isInFlow := position != "absolute" && position != "fixed"
	return !isInFlow || !c.hasTwoBoxes(i)
}

// keepVisibleCauses counts each cause's elements and pixels, and drops those that do not show.
func (c *comparison) keepVisibleCauses() {
	var kept []*cause
	for _, found := range c.causes {
		if found.needsAffected && len(found.affected) == 0 {
			continue
		}
		found.standForAffected()
		boxes := c.countElements(found)
		c.measure(found, boxes)

		needsPixels := found.Kind == kindStyle || found.needsPixels || c.Pictured
		if found.size == 0 && needsPixels {
			continue
		}
		c.claimFor(found, boxes)
		kept = append(kept, found)
	}
	c.causes = kept
}

// standForAffected makes a variable, or a class that changes only descendants, count those in place of its own elements.
func (found *cause) standForAffected() {
	if len(found.affected) == 0 || (!found.isVariable() && !found.needsAffected) {
		return
	}
	found.origins = found.elements
	found.elements = found.affected
	found.affected = nil
	// Only its uses tell whether a variable is a colour or a length.
	if found.isVariable() {
		found.moves = found.affectsLayout
	}
}

// countElements fills in a cause's Count and Boxes, and returns every box in which it may show.
func (c *comparison) countElements(found *cause) []browser.Box {
	// These reach the subject from an element around it. Nothing else counts from there.
	reachesInward := found.isVariable() || css.Inherits(found.Property) || found.Property == "class"

	var all []browser.Box
	for n, i := range found.elements {
		boxes := c.boxesOfElement(found, n)
		all = append(all, boxes...)

		isInScope := c.Only == nil || reachesInward || c.after.holds(c.subject, i)
		if isInScope && !c.excluded[i] && len(boxes) > 0 {
			found.Count++
			found.Boxes = append(found.Boxes, boxes[0])
		}
	}
	return all
}

// boxesOfElement gives those of a cause's nth element.
func (c *comparison) boxesOfElement(found *cause, n int) []browser.Box {
	if found.Kind == kindRemoved {
		return []browser.Box{c.before.Nodes[found.removed[n]].box()}
	}
	i := found.elements[n]
	boxes := c.boxes(i)
	onlyContentHasBox := len(boxes) == 0 && c.after.hasSize(i)
	if onlyContentHasBox && found.Kind != kindAttribute {
		return c.boxes(max(c.after.Nodes[i].Parent, 0))
	}
	return boxes
}

func (c *comparison) measure(found *cause, boxes []browser.Box) {
	for _, box := range boxes {
		found.size += c.grid.changed(box.Grow(cellSide))
	}
	if found.size > 0 || found.Kind != kindStyle || len(boxes) == 0 {
		return
	}
	// A margin or a shadow shows beside the box.
	mayShowBeside := !c.grid.isSame() && (found.edit != nil || found.moves)
	if mayShowBeside || found.hiddenByState {
		found.size = 1
	}
}

// claimFor claims a cause's boxes, and what it changes beyond them: the text around, and the page's background.
func (c *comparison) claimFor(found *cause, boxes []browser.Box) {
	reach := float64(shadowReach)
	if found.Kind == kindText {
		reach = cellSide
	}
	for _, box := range boxes {
		c.grid.claim(box.Grow(reach))
	}
	if found.Kind == kindRemoved {
		return
	}

	for _, i := range slices.Concat(found.elements, found.affected, found.origins) {
		n := &c.after.Nodes[i]
		isAmidText := n.Parent != noNode && c.after.Nodes[n.Parent].Text != ""
		if isAmidText && found.moves {
			c.claim(n.Parent, cellSide)
		}
		if n.isPage() && found.Kind != kindText {
			c.grid.claim(everywhere)
		}
		c.touched[i] = true
	}
}
