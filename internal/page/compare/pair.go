package compare

import (
	"hash/maphash"
	"regexp"
	"slices"
	"sort"
	"strings"

	"sightline/internal/page/source/cssfile"
)

// side is a rendering with what pairing needs.
type side struct {
	*Rendering
	children [][]int
	// content is the same for two nodes that hold the same tags and text.
	content []uint64
	// twin is the node's index on the other side, or -1.
	twin []int
	// faded marks what is in something wholly transparent.
	faded  []bool
	values map[int]map[string]string
}

var seed = maphash.MakeSeed()

func newSide(r *Rendering) *side {
	n := len(r.Nodes)
	s := &side{
		r,
		make([][]int, n),
		make([]uint64, n),
		slices.Repeat([]int{-1}, n),
		make([]bool, n),
		map[int]map[string]string{},
	}
	for i := 1; i < n; i++ {
		s.children[r.Nodes[i].Parent] = append(s.children[r.Nodes[i].Parent], i)
		s.faded[i] = s.faded[r.Nodes[i].Parent] || s.style(i)["opacity"] == "0"
	}
	for i := n - 1; i >= 0; i-- {
		node := &r.Nodes[i]
		s.content[i] = maphash.Comparable(
			seed,
			[3]string{node.Tag, node.Text, node.Attributes["src"] + node.Attributes["drawing"]},
		)
		for _, child := range s.children[i] {
			s.content[i] = s.content[i]*1099511628211 + s.content[child]
		}
	}
	return s
}

// style gives a node's computed values.
func (s *side) style(i int) map[string]string {
	index := s.Nodes[i].Style
	if s.values[index] == nil {
		s.values[index] = map[string]string{}
		for at, value := range strings.Split(s.Styles[index], "\n") {
			if at < len(s.Properties) {
				s.values[index][s.Properties[at]] = value
			}
		}
	}
	return s.values[index]
}

// paints reports a node of which something may be seen.
func (s *side) paints(i int) bool {
	return i >= 0 && !s.faded[i] && s.style(i)["visibility"] == "visible" && s.shows(i)
}

var hashed = regexp.MustCompile(`\d|__|^(svelte|s)-`)

// classesOf leaves out the hashes that change with a file's text.
func classesOf(n *node) (classes []string) {
	for class := range strings.FieldsSeq(n.Class) {
		if hashed.MatchString(class) {
			class = strings.TrimPrefix(cssfile.Normalize("."+class), ".")
		}
		if class != "" {
			classes = append(classes, class)
		}
	}
	return classes
}

type key struct {
	text    string
	content uint64
}

// likenesses are tried in turn, each on what those before have left between their pairs.
var likenesses = []func(s *side, i int) key{
	func(s *side, i int) key { return key{s.Nodes[i].Class, s.content[i]} },
	func(s *side, i int) key { return key{"", s.content[i]} },
	func(s *side, i int) key {
		return key{text: s.Nodes[i].Tag + "#" + s.Nodes[i].ID + " " + s.Nodes[i].Class}
	},
	func(s *side, i int) key {
		return key{text: s.Nodes[i].Tag + " " + strings.Join(classesOf(&s.Nodes[i]), " ")}
	},
	func(s *side, i int) key { return key{text: s.Nodes[i].Tag} },
}

// pair finds each node's twin, from the root down.
func pair(before, after *side) {
	before.twin[0], after.twin[0] = 0, 0
	for i, was := range after.twin {
		if was >= 0 {
			align(before, after, before.children[was], after.children[i], 0)
		}
	}
}

// align pairs two lists of siblings, and keeps their order.
func align(before, after *side, was, is []int, level int) {
	if len(was) == 0 || len(is) == 0 || level == len(likenesses) {
		return
	}
	keyOf := likenesses[level]
	link := func(a, b int) { before.twin[a], after.twin[b] = b, a }
	for len(was) > 0 && len(is) > 0 && keyOf(before, was[0]) == keyOf(after, is[0]) {
		link(was[0], is[0])
		was, is = was[1:], is[1:]
	}
	for len(was) > 0 && len(is) > 0 && keyOf(before, was[len(was)-1]) == keyOf(after, is[len(is)-1]) {
		link(was[len(was)-1], is[len(is)-1])
		was, is = was[:len(was)-1], is[:len(is)-1]
	}
	waiting := map[key][]int{}
	for at, i := range was {
		waiting[keyOf(before, i)] = append(waiting[keyOf(before, i)], at)
	}
	var candidates [][2]int
	for at, i := range is {
		if k := keyOf(after, i); len(waiting[k]) > 0 {
			candidates, waiting[k] = append(candidates, [2]int{waiting[k][0], at}), waiting[k][1:]
		}
	}
	var from [2]int
	for _, found := range inOrder(candidates) {
		align(before, after, was[from[0]:found[0]], is[from[1]:found[1]], level+1)
		link(was[found[0]], is[found[1]])
		from = [2]int{found[0] + 1, found[1] + 1}
	}
	align(before, after, was[from[0]:], is[from[1]:], level+1)
}

// inOrder keeps the most pairs whose first numbers rise.
func inOrder(pairs [][2]int) (kept [][2]int) {
	ends, previous := []int{-1}, make([]int, len(pairs))
	for i, p := range pairs {
		length := sort.Search(len(ends)-1, func(n int) bool { return pairs[ends[n+1]][0] > p[0] })
		if previous[i] = ends[length]; length+1 == len(ends) {
			ends = append(ends, i)
		}
		ends[length+1] = i
	}
	for i := ends[len(ends)-1]; i >= 0; i = previous[i] {
		kept = append(kept, pairs[i])
	}
	slices.Reverse(kept)
	return kept
}
