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
		if n.Kept != nil {
			nodes = append(nodes, e.nodes[n.Kept.Start:n.Kept.Start+n.Kept.Length]...)
			continue
		}
		// Whether a frame has loaded is added to its line later, so that line cannot be kept.
		if !n.isFrame() {
			n.drawn = &drawnLine{}
		}
		nodes = append(nodes, n)
	}
	return edition{number: number, nodes: nodes}
}

func (n node) isFrame() bool { return n.Role == "iframe" }
