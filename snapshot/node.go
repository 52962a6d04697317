package snapshot

import (
	"iter"
	"slices"
	"strconv"

	"sightline/internal/base/scrub"
)

// Indentation stops here, so that a page nested without end cannot fill a snapshot with spaces.
const deepestIndent = 24

// node is one line as the page's walk gives it. The keys are short because a long page has thousands.
type node struct {
	Depth       int      `json:"d"`
	Role        string   `json:"r"`
	Name        string   `json:"n"`
	Ref         int      `json:"e"`
	States      []string `json:"s"`
	Value       string   `json:"v"`
	Secret      bool     `json:"h"`
	Options     []string `json:"o"`
	MoreOptions int      `json:"m"`
	TestID      string   `json:"t"`
	Icon        string   `json:"i"`
	Frame       string   `json:"f"`
	InView      bool     `json:"w"`
	Cells       [][]node `json:"c"`
	// Kept stands for a run of the last edition's nodes, by its start and length.
	Kept []int `json:"k"`

	// drawn is shared by the copies of a node that outlives its walk.
	drawn *drawnLine
}

// drawnLine is a node's line, with all else that the line depends on.
type drawnLine struct {
	text    string
	depth   int
	secrets int64
}

// renderer writes nodes as lines. Roles and states come from fixed lists, and all else is quoted.
type renderer struct {
	hide   func(string) string
	buffer []byte
	// secrets changes whenever hide may have.
	secrets int64
}

// keptLine is line, but draws a node of an earlier walk again only if the result could differ.
func (r *renderer) keptLine(n *node) string {
	if n.drawn == nil {
		return r.line(*n)
	}
	if n.drawn.text == "" || n.drawn.depth != n.Depth || n.drawn.secrets != r.secrets {
		*n.drawn = drawnLine{r.line(*n), n.Depth, r.secrets}
	}
	return n.drawn.text
}

func (r *renderer) line(n node) string {
	r.buffer = r.buffer[:0]
	for range min(n.Depth, deepestIndent) {
		r.buffer = append(r.buffer, "  "...)
	}
	r.item(n)
	for i, cell := range n.Cells {
		if i > 0 {
			r.write(" |")
		}
		if len(cell) == 0 {
			r.write(` ""`)
		}
		for _, item := range cell {
			r.write(" ")
			if item.Role == "text" {
				r.quote(item.Name)
			} else {
				r.item(item)
			}
		}
	}
	return string(r.buffer)
}

func (r *renderer) item(n node) {
	r.write(n.Role)
	if n.Name != "" {
		r.write(" ")
		r.quote(n.Name)
	}
	if n.Ref != 0 {
		r.write(" [ref=e", strconv.Itoa(n.Ref), "]")
	}
	if n.TestID != "" {
		r.write(" [testid=")
		r.quote(scrub.Clip(n.TestID, 100))
		r.write("]")
	}
	if n.Icon != "" {
		r.write(" [icon=")
		r.quote(n.Icon)
		r.write("]")
	}
	for _, state := range n.States {
		r.write(" [", state, "]")
	}
	if n.Secret {
		r.write(" = ", scrub.Hidden)
	} else if n.Value != "" {
		r.write(" = ")
		r.quote(n.Value)
	}
	for i, option := range n.Options {
		if i == 0 {
			r.write(" options")
		}
		r.write(" ")
		r.quote(option)
	}
	if n.MoreOptions > 0 {
		r.write(" (+", strconv.Itoa(n.MoreOptions), " more)")
	}
}

func (r *renderer) write(parts ...string) {
	for _, part := range parts {
		r.buffer = append(r.buffer, part...)
	}
}

func (r *renderer) quote(text string) { r.buffer = scrub.AppendQuote(r.buffer, r.hide(text)) }

// names yields the name of each node, and of each item in its cells.
func names(nodes []node) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, n := range nodes {
			for _, item := range append(slices.Concat(n.Cells...), n) {
				if !yield(item.Name) {
					return
				}
			}
		}
	}
}
