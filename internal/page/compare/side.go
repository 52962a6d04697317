package compare

import (
	"hash/maphash"
	"regexp"
	"slices"
	"strings"

	"sightline/internal/page/source/cssfile"
)

// noNode stands in for the index of a node where there is none.
const noNode = -1

// style holds an element's computed values by property.
type style map[string]string

// side is one of two renderings, with what comparing needs. Its slices are indexed like the nodes.
type side struct {
	*Rendering
	children [][]int
	// content is the same for two nodes that hold the same tags and text.
	content []uint64
	// twin is the node's index on the other side, or noNode.
	twin []int
	// faded marks what is in something wholly transparent.
	faded []bool
	// outside marks what lies beyond the picture, where the other side holds nothing but what its picture shows.
	outside []bool

	parsedStyles map[int]style
}

func newSide(r *Rendering) *side {
	count := len(r.Nodes)
	s := &side{
		Rendering:    r,
		children:     make([][]int, count),
		content:      make([]uint64, count),
		twin:         slices.Repeat([]int{noNode}, count),
		faded:        make([]bool, count),
		outside:      make([]bool, count),
		parsedStyles: map[int]style{},
	}
	for i := 1; i < count; i++ {
		parent := r.Nodes[i].Parent
		s.children[parent] = append(s.children[parent], i)
		s.faded[i] = s.faded[parent] || s.style(i)["opacity"] == "0"
	}
	// Children come after their parent, so going backwards has theirs ready.
	for i := count - 1; i >= 0; i-- {
		s.content[i] = s.hashContent(i)
	}
	return s
}

var contentSeed = maphash.MakeSeed()

func (s *side) hashContent(i int) uint64 {
	const prime = 1099511628211
	n := &s.Nodes[i]
	hash := maphash.Comparable(contentSeed, [...]string{n.Tag, n.Text, n.Attributes["src"], n.Attributes["drawing"]})
	for _, child := range s.children[i] {
		hash = hash*prime + s.content[child]
	}
	return hash
}

func (s *side) style(i int) style {
	index := s.Nodes[i].Style
	if parsed, ok := s.parsedStyles[index]; ok {
		return parsed
	}
	parsed := style{}
	values := strings.Split(s.Styles[index], "\n")
	for at := range min(len(values), len(s.Properties)) {
		parsed[s.Properties[at]] = values[at]
	}
	s.parsedStyles[index] = parsed
	return parsed
}

// hasSize reports a node that takes room, or holds one that does.
func (s *side) hasSize(i int) bool {
	return s.Nodes[i].box().Area() > 1 || slices.ContainsFunc(s.children[i], s.hasSize)
}

// paints reports a node of which something may be seen.
func (s *side) paints(i int) bool {
	if i == noNode || s.faded[i] {
		return false
	}
	return s.style(i)["visibility"] == "visible" && s.hasSize(i)
}

// textOf gives the start of all the text in a node.
func (s *side) textOf(i int) string {
	const enough = 80
	text := s.Nodes[i].Text
	for _, child := range s.children[i] {
		if len(text) >= enough {
			break
		}
		text = strings.TrimSpace(text + " " + s.textOf(child))
	}
	return text
}

// holds reports whether one node is, or lies around, another.
func (s *side) holds(outer, inner int) bool {
	if outer == noNode {
		return false
	}
	for inner > outer {
		inner = s.Nodes[inner].Parent
	}
	return inner == outer
}

var mayBeHashed = regexp.MustCompile(`\d|__|^(svelte|s)-`)

// classes leaves out the hashes that change with a file's text.
func (n *node) classes() []string {
	var classes []string
	for class := range strings.FieldsSeq(n.Class) {
		if mayBeHashed.MatchString(class) {
			class = strings.TrimPrefix(cssfile.Normalize("."+class), ".")
		}
		if class != "" {
			classes = append(classes, class)
		}
	}
	return classes
}

func isReclassed(was, is *node) bool {
	return was.Class != is.Class && !slices.Equal(was.classes(), is.classes())
}
