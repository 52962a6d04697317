package snapshot

// edition is the nodes of one walk of a document, without those of its frames.
type edition struct {
	number int
	nodes  []node
}

// next makes the following edition from what the page sent, which may refer to runs of this one.
func (e edition) next(number int, sent []node) edition {
	nodes := make([]node, 0, max(len(sent), len(e.nodes)+8))
	for _, n := range sent {
		if n.Kept == nil {
			// Whether a frame has loaded is added to its line later.
			if n.Role != "iframe" {
				n.drawn = &drawnLine{}
			}
			nodes = append(nodes, n)
		} else {
			nodes = append(nodes, e.nodes[n.Kept[0]:][:n.Kept[1]]...)
		}
	}
	return edition{number, nodes}
}
