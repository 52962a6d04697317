package snapshot

import (
	"iter"
	"slices"
	"strconv"
	"strings"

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
	Title       string   `json:"l"`
	Selection   string   `json:"x"`
	Formats     []string `json:"y"`
	Frame       frame    `json:"f"`
	InView      bool     `json:"w"`
	Cells       [][]node `json:"c"`
	// Kept stands for a run of the last edition's nodes.
	Kept *run `json:"k"`

	// drawn is shared by the copies of a node that outlives its walk.
	drawn *drawnLine
}

// run is a range of an edition's nodes.
type run struct {
	Start  int `json:"start"`
	Length int `json:"length"`
}

// drawnLine is a node's line, with all else that the line depends on.
type drawnLine struct {
	text  string
	depth int
}

// renderer writes nodes as lines. Roles and states come from fixed lists, and all else is quoted.
type renderer struct {
	buffer []byte
}

// keptLine is line, but draws a node of an earlier walk again only if the result could differ.
func (r *renderer) keptLine(n *node) string {
	if n.drawn == nil {
		return r.line(*n)
	}
	isCurrent := n.drawn.text != "" && n.drawn.depth == n.Depth
	if !isCurrent {
		*n.drawn = drawnLine{text: r.line(*n), depth: n.Depth}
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
		r.cell(cell)
	}
	return string(r.buffer)
}

func (r *renderer) cell(items []node) {
	if len(items) == 0 {
		r.write(` ""`)
	}
	for _, item := range items {
		r.write(" ")
		if item.Role == "text" {
			r.quote(item.Name)
		} else {
			r.item(item)
		}
	}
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
	r.hint("testid", scrub.Clip(n.TestID, 100))
	r.hint("icon", n.Icon)
	r.hint("title", n.Title)
	for _, state := range n.States {
		r.write(" [", state, "]")
	}

	r.value(n)
	r.hint("selection", n.Selection)
	if len(n.Formats) > 0 {
		r.write(" [format=", strings.Join(n.Formats, ","), "]")
	}
}

// hint writes a text of the page in brackets, unless it is empty.
func (r *renderer) hint(name, text string) {
	if text == "" {
		return
	}
	r.write(" [", name, "=")
	r.quote(text)
	r.write("]")
}

// value writes what a control holds, and what it offers.
func (r *renderer) value(n node) {
	if n.Secret {
		r.write(" = ", scrub.Hidden)
	} else if n.Value != "" {
		r.write(" = ")
		r.quote(n.Value)
	}

	if len(n.Options) > 0 {
		r.write(" options")
	}
	for _, option := range n.Options {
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

func (r *renderer) quote(text string) { r.buffer = scrub.AppendQuote(r.buffer, text) }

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
