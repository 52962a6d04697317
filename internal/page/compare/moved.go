package compare

import (
	"cmp"
	"maps"
	"slices"

	"sightline/browser"
)

const (
	// movedReach is how far around an element that was only pushed the pixels are its own.
	movedReach = shadowReach / 2
	// A pushed element adds at most this many cells to the size of its cause.
	maxMovedCells = 4
)

// countMoved puts each element that was only pushed down to the nearest cause before it that can push.
func (c *comparison) countMoved() {
	pushers := c.pushers()
	pusher := c.firstPusher(pushers)
	insideCause := make([]bool, len(c.after.Nodes))

	for i, n := range c.after.Nodes {
		pusher = cmp.Or(pushers[i], pusher)
		insideCause[i] = c.touched[i] || (i > 0 && insideCause[n.Parent])
		if insideCause[i] {
			c.claim(i, cellSide) // content may lie outside its box
		}
		if !c.isPaired(i) {
			continue
		}
		if !insideCause[i] && c.isRepainted(i, pusher != nil) {
			c.repainted = append(c.repainted, i)
		}
		if pusher != nil {
			c.explainMove(i, pusher)
		}
	}

	if pusher != nil && c.before.Area != c.after.Area {
		c.claimGrowthOfPage()
	}
}

// pushers gives, for the elements of causes that can push others, the first such cause.
func (c *comparison) pushers() map[int]*cause {
	pushers := map[int]*cause{}
	for _, found := range c.causes {
		if !found.moves {
			continue
		}
		// A text or an attribute pushes only if its element's box has changed.
		alwaysPushes := found.Kind == kindAdded || found.Kind == kindRemoved || found.Kind == kindStyle
		for _, i := range found.elements {
			if pushers[i] == nil && (alwaysPushes || c.hasTwoBoxes(i)) {
				pushers[i] = found
			}
		}
	}
	return pushers
}

// firstPusher answers for what comes before any cause, and has moved all the same, as in a centred row.
func (c *comparison) firstPusher(pushers map[int]*cause) *cause {
	if len(pushers) > 0 {
		return pushers[slices.Min(slices.Collect(maps.Keys(pushers)))]
	}
	for _, found := range c.causes {
		if found.moves {
			return found
		}
	}
	return nil
}

func hasMoved(was, is browser.Box) bool { return was.X != is.X || was.Y != is.Y }

// isRepainted reports an image, a canvas or a video that shows something else.
func (c *comparison) isRepainted(i int, mayBePushed bool) bool {
	was, is := c.nodes(i)
	isMedia := is.Tag == "img" || is.Tag == "canvas" || is.Tag == "video"
	if !isMedia || c.excluded[i] || c.grid.changed(is.box()) == 0 {
		return false
	}
	if !mayBePushed && !hasMoved(was.box(), is.box()) {
		return true
	}
	return c.grid.showsSomethingElse(was.box(), is.box())
}

// explainMove claims the pixels of an element whose box has changed, and counts it under a cause.
func (c *comparison) explainMove(i int, pusher *cause) {
	wasNode, isNode := c.nodes(i)
	was := wasNode.box()
	is := isNode.box()
	if was == is {
		return
	}
	if hasMoved(was, is) && !c.touched[i] && !c.excluded[i] {
		pusher.Moved++
		pusher.size += min(c.grid.changed(is), maxMovedCells)
	}

	isBareContainer := isNode.Text == "" && len(c.after.children[i]) > 0 &&
		c.after.style(i)["background-image"] == "none"
	if hasMoved(was, is) || !isBareContainer {
		c.claim(i, movedReach)
		return
	}
	for _, edge := range grownEdges(was, is) {
		c.grid.claim(edge.Grow(movedReach))
	}
}

// grownEdges gives where two boxes with one top left corner differ.
func grownEdges(a, b browser.Box) []browser.Box {
	both := a.Union(b)
	shared := a.Intersect(b)
	var edges []browser.Box
	if a.Height != b.Height {
		bottom := both
		bottom.Y += shared.Height
		bottom.Height -= shared.Height
		edges = append(edges, bottom)
	}
	if a.Width != b.Width {
		right := both
		right.X += shared.Width
		right.Width -= shared.Width
		edges = append(edges, right)
	}
	return edges
}

// claimGrowthOfPage claims what only one of the pictures has.
func (c *comparison) claimGrowthOfPage() {
	was, is := c.before.Area, c.after.Area
	c.grid.claim(browser.Box{Y: is.Y + min(was.Height, is.Height), Width: everywhere.Width, Height: everywhere.Height})
	c.grid.claim(browser.Box{X: is.X + min(was.Width, is.Width), Width: everywhere.Width, Height: everywhere.Height})
}
