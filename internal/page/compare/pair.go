package compare

import (
	"slices"
	"sort"
	"strings"
)

// likeness is what two nodes must share to be paired.
type likeness struct {
	name    string
	content uint64
}

// likenesses are tried in turn, each on what those before have left between their pairs.
var likenesses = []func(n *node, content uint64) likeness{
	func(n *node, content uint64) likeness { return likeness{name: n.Class, content: content} },
	func(_ *node, content uint64) likeness { return likeness{content: content} },
	func(n *node, _ uint64) likeness { return likeness{name: n.Tag + "#" + n.ID + " " + n.Class} },
	func(n *node, _ uint64) likeness { return likeness{name: n.Tag + " " + strings.Join(n.classes(), " ")} },
	func(n *node, _ uint64) likeness { return likeness{name: n.Tag} },
}

func (s *side) likenessOf(i, level int) likeness { return likenesses[level](&s.Nodes[i], s.content[i]) }

type pairing struct{ before, after *side }

// pair finds each node's twin, from the root down.
func pair(before, after *side) {
	if before.cropped {
		for i, isInPicture := range after.inPicture() {
			after.outside[i] = !isInPicture
		}
	}

	p := pairing{before: before, after: after}
	p.link(0, 0)
	for i := range after.Nodes {
		if twin := after.twin[i]; twin != noNode {
			p.pairChildren(before.children[twin], after.children[i])
		}
	}
}

func (p pairing) link(was, is int) {
	p.before.twin[was] = is
	p.after.twin[is] = was
}

func (p pairing) pairChildren(was, is []int) {
	if !p.before.cropped {
		p.align(was, is, 0)
		return
	}

	var inside, outside []int
	for _, i := range is {
		if p.after.outside[i] {
			outside = append(outside, i)
		} else {
			inside = append(inside, i)
		}
	}
	p.align(was, inside, 0)
	p.pairPushedOut(was, outside)
}

// pairPushedOut finds, beyond the picture, the nodes that were in it. They have not been removed.
func (p pairing) pairPushedOut(was, outside []int) {
	for _, old := range was {
		if p.before.twin[old] != noNode {
			continue
		}
		oldNode, oldText := &p.before.Nodes[old], p.before.textOf(old)
		at := slices.IndexFunc(outside, func(i int) bool {
			isAlike := p.after.Nodes[i].Tag == oldNode.Tag && p.after.Nodes[i].Class == oldNode.Class
			return isAlike && p.after.twin[i] == noNode && strings.Contains(p.after.textOf(i), oldText)
		})
		if at >= 0 {
			p.link(old, outside[at])
		}
	}
}

// align pairs two lists of siblings, and keeps their order.
func (p pairing) align(was, is []int, level int) {
	if len(was) == 0 || len(is) == 0 || level == len(likenesses) {
		return
	}
	was, is = p.pairEnds(was, is, level)

	var next match
	for _, found := range longestInOrder(p.candidates(was, is, level)) {
		p.align(was[next.was:found.was], is[next.is:found.is], level+1)
		p.link(was[found.was], is[found.is])
		next = match{was: found.was + 1, is: found.is + 1}
	}
	p.align(was[next.was:], is[next.is:], level+1)
}

// pairEnds pairs the nodes with which both lists begin and end, and returns the rest.
func (p pairing) pairEnds(was, is []int, level int) (restWas, restIs []int) {
	linkIfAlike := func(a, b int) bool {
		isAlike := p.before.likenessOf(a, level) == p.after.likenessOf(b, level)
		if isAlike {
			p.link(a, b)
		}
		return isAlike
	}
	for min(len(was), len(is)) > 0 && linkIfAlike(was[0], is[0]) {
		was, is = was[1:], is[1:]
	}
	for min(len(was), len(is)) > 0 && linkIfAlike(was[len(was)-1], is[len(is)-1]) {
		was, is = was[:len(was)-1], is[:len(is)-1]
	}
	return was, is
}

// match is a position in each of two lists.
type match struct{ was, is int }

// candidates matches each new node with the first old one that is like it and still free.
func (p pairing) candidates(was, is []int, level int) []match {
	free := map[likeness][]int{}
	for at, i := range was {
		key := p.before.likenessOf(i, level)
		free[key] = append(free[key], at)
	}

	var matches []match
	for at, i := range is {
		key := p.after.likenessOf(i, level)
		if waiting := free[key]; len(waiting) > 0 {
			matches = append(matches, match{was: waiting[0], is: at})
			free[key] = waiting[1:]
		}
	}
	return matches
}

// longestInOrder keeps the most matches that do not cross: the longest rising subsequence of their old positions.
func longestInOrder(matches []match) []match {
	const none = -1
	// ends[n] is the match that ends the best run of n+1 so far, and previous links each to the one before it.
	var ends []int
	previous := make([]int, len(matches))
	for i, m := range matches {
		length := sort.Search(len(ends), func(n int) bool { return matches[ends[n]].was > m.was })
		previous[i] = none
		if length > 0 {
			previous[i] = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, i)
		}
		ends[length] = i
	}
	if len(ends) == 0 {
		return nil
	}

	var kept []match
	for i := ends[len(ends)-1]; i != none; i = previous[i] {
		kept = append(kept, matches[i])
	}
	slices.Reverse(kept)
	return kept
}
