package compare

import (
	"cmp"
	"slices"
	"strings"

	"sightline/browser"
	"sightline/internal/page/explain"
)

// This file finds how far each cause reaches: its pixels, what it pushed, and what is left with no cause.

// boxes gives where an element is and was.
func (c *comparison) boxes(i int) []browser.Box {
	boxes := []browser.Box{c.after.Nodes[i].box()}
	if was := c.after.twin[i]; was >= 0 && c.before.Nodes[was].Place != c.after.Nodes[i].Place {
		boxes = append(boxes, c.before.Nodes[was].box())
	}
	return slices.DeleteFunc(boxes, func(box browser.Box) bool { return box == browser.Box{} })
}

func (c *comparison) claim(i int, margin float64) {
	for _, box := range c.boxes(i) {
		c.grid.claim(box.Grow(margin))
	}
}

// dropUnseen leaves out the elements that show on neither side and take the same room, such as a progress bar that has faded.
func (c *comparison) dropUnseen() {
	unseen := func(i int) bool {
		was := c.after.twin[i]
		takesRoom := !strings.Contains("absolute fixed", c.after.style(i)["position"]) && len(c.boxes(i)) > 1
		return !c.after.paints(i) && !c.before.paints(was) && !takesRoom
	}
	c.causes = slices.DeleteFunc(c.causes, func(found *cause) bool {
		if found.felt = slices.DeleteFunc(found.felt, unseen); found.edit == nil && found.Kind != "removed" {
			found.elements = slices.DeleteFunc(found.elements, unseen)
		}
		return len(found.elements) == 0
	})
}

// keepVisible counts each cause's elements and pixels, and drops those that do not show.
func (c *comparison) keepVisible() {
	c.causes = slices.DeleteFunc(c.causes, func(found *cause) bool {
		if found.onlyIfFelt && len(found.felt) == 0 {
			return true
		}
		isVariable := strings.HasPrefix(found.Property, "--")
		if len(found.felt) > 0 && (isVariable || found.onlyIfFelt) {
			found.elements, found.felt = found.felt, found.elements
		}
		var boxes []browser.Box
		for n, i := range found.elements {
			own := c.boxes(i)
			if found.Kind == "removed" {
				own = []browser.Box{c.before.Nodes[found.gone[n]].box()}
			} else if len(own) == 0 && found.Kind != "attribute" && c.after.shows(i) {
				own = c.boxes(max(c.after.Nodes[i].Parent, 0)) // it has no box, and its content has
			}
			boxes = append(boxes, own...)
			// A variable or an inherited value may reach the target from outside it. Nothing else counts from there.
			isAround := c.Only != nil && !c.holds(c.only, i) && !isVariable && !explain.Inherits(found.Property) &&
				found.Property != "class"
			if !c.excluded[i] && !isAround && len(own) > 0 {
				found.Count++
				found.Boxes = append(found.Boxes, own[0])
			}
		}
		for _, box := range boxes {
			found.size += c.grid.changed(box.Grow(cellSide))
		}
		if found.Kind == "style" && found.size == 0 && !c.grid.isSame() && (found.edit != nil || found.moves) &&
			len(boxes) > 0 {
			found.size = 1 // a margin or a shadow shows beside the box
		}
		if found.size == 0 && (found.Kind == "style" || found.needsPixels || c.Pictured) {
			return true
		}
		for _, box := range boxes {
			c.grid.claim(box.Grow(reachOf(found)))
		}
		c.claimInside(found)
		return false
	})
}

func reachOf(found *cause) float64 {
	if found.Kind == "text" {
		return cellSide
	}
	return reach
}

// claimInside claims what a cause changes beyond its elements' boxes: the text around them, their content, and the page's background.
func (c *comparison) claimInside(found *cause) {
	if found.Kind == "removed" {
		return
	}
	for _, i := range append(found.elements, found.felt...) {
		n := &c.after.Nodes[i]
		if n.Parent >= 0 && c.after.Nodes[n.Parent].Text != "" && found.moves {
			c.claim(n.Parent, cellSide)
		}
		if (n.Tag == "html" || n.Tag == "body") && found.Kind != "text" {
			c.grid.claim(browser.Box{X: -1e6, Y: -1e6, Width: 1e7, Height: 1e7})
		}
		c.touched[i] = true
	}
}

// countMoved puts each element that was only pushed down to the nearest cause before it that can push.
func (c *comparison) countMoved() {
	pusher := map[int]*cause{}
	var current *cause
	first := len(c.after.Nodes)
	for _, found := range c.causes {
		for _, i := range found.elements {
			if found.moves &&
				(found.Kind == "added" || found.Kind == "removed" || found.Kind == "style" || len(c.boxes(i)) > 1) {
				if pusher[i] = cmp.Or(pusher[i], found); i < first {
					first, current = i, found
				}
			}
		}
	}
	if current == nil {
		if at := slices.IndexFunc(c.causes, func(found *cause) bool { return found.moves }); at >= 0 {
			current = c.causes[at]
		}
	}
	within := make([]bool, len(c.after.Nodes))
	for i, n := range c.after.Nodes {
		current = cmp.Or(pusher[i], current)
		if within[i] = c.touched[i] || i > 0 && within[n.Parent]; within[i] {
			c.claim(i, cellSide) // content may lie outside its box
		}
		if c.after.twin[i] < 0 {
			continue
		}
		was, is := c.nodes(i)
		moved := was.Place[0] != is.Place[0] || was.Place[1] != is.Place[1]
		isMedia := is.Tag == "img" || is.Tag == "canvas" || is.Tag == "video"
		if isMedia && !c.excluded[i] && !within[i] && c.grid.changed(is.box()) > 0 &&
			(current == nil && !moved || c.grid.repainted(was.box(), is.box())) {
			c.repaints = append(c.repaints, i)
		}
		if was.Place == is.Place || current == nil {
			continue
		}
		if moved && !c.touched[i] && !c.excluded[i] {
			current.Moved++
			current.size += min(c.grid.changed(is.box()), 4)
		}
		if moved || is.Text != "" || len(c.after.children[i]) == 0 || c.after.style(i)["background-image"] != "none" {
			c.claim(i, reach/2)
			continue
		}
		// A box that only grew differs at its far edges.
		a, b := was.box(), is.box()
		both := a.Union(b)
		if a.Height != b.Height {
			c.grid.claim(
				browser.Box{
					X:      both.X,
					Y:      both.Y + min(a.Height, b.Height),
					Width:  both.Width,
					Height: both.Height - min(a.Height, b.Height),
				}.Grow(
					reach / 2,
				),
			)
		}
		if a.Width != b.Width {
			c.grid.claim(
				browser.Box{
					X:      both.X + min(a.Width, b.Width),
					Y:      both.Y,
					Width:  both.Width - min(a.Width, b.Width),
					Height: both.Height,
				}.Grow(
					reach / 2,
				),
			)
		}
	}
	if a, b := c.before.Area, c.after.Area; current != nil && a != b {
		c.grid.claim(browser.Box{Y: min(a.Height, b.Height), Width: 1e6, Height: 1e7})
		c.grid.claim(browser.Box{X: min(a.Width, b.Width), Width: 1e6, Height: 1e7})
	}
}

// findPixels reports what differs and has no cause.
func (c *comparison) findPixels() {
	boxes := c.grid.unclaimed()
	if c.Only != nil {
		boxes = slices.DeleteFunc(
			boxes,
			func(box browser.Box) bool { return c.only < 0 || box.Intersect(c.after.Nodes[c.only].box()).Empty() },
		)
	}
	for _, i := range c.repaints {
		if n := &c.after.Nodes[i]; len(c.boxes(i)) > 1 {
			boxes = append(boxes, n.box())
		}
	}
	slices.SortStableFunc(boxes, func(a, b browser.Box) int { return cmp.Compare(b.Area(), a.Area()) })
	for _, box := range boxes[:min(len(boxes), maxChanges)] {
		// The innermost element around it comes last.
		around := 0
		for i := range c.after.Nodes {
			if outer := c.after.Nodes[i].box().Grow(cellSide); outer.Intersect(box) == box && c.after.paints(i) {
				around = i
			}
		}
		change := Change{Kind: "pixels", Selector: c.after.Nodes[around].label()}
		if c.after.Nodes[around].Tag == "img" {
			change.Kind = "image"
		}
		found := c.join(change, around, false)
		found.Count, found.size, found.Boxes = len(
			slices.Compact(found.elements),
		), found.size+c.grid.changed(
			box,
		), append(
			found.Boxes,
			box,
		)
	}
}
