// Package compare says what changed between two renderings of a page, by cause.
//
// Three kinds of evidence are used: the style rules that were edited, the elements that differ, and the pixels.
// The first two name causes. The pixels alone decide that nothing visible changed.
package compare

import (
	"strings"

	"sightline/browser"
	"sightline/internal/base/incomplete"
	"sightline/internal/base/scrub"
)

// Rendering is how a page was rendered at one time.
type Rendering struct {
	// Nodes are its elements, each after its parent. Those of a frame follow those of the document around it.
	Nodes []node
	// Each of the Styles has a line for each of the Properties.
	Properties []string
	Styles     []string
	// Rules are the top document's.
	Rules    []rule
	Viewport browser.Size

	// Picture is a PNG of the Area of the page, or nil.
	Picture []byte
	Area    browser.Box
	Notes   []string
	// Incomplete names what could not be read or waited for.
	Incomplete incomplete.List
	// Loading says that the page had not come to rest, so that it may lack content.
	Loading bool

	// Address and Scroll are where the page was.
	Address string
	Scroll  browser.Point

	// cropped says that it holds only what its picture shows.
	cropped bool
	// hasDormant says that the dormant rules were recorded too.
	hasDormant bool
}

// node is an element. Its JSON names are short, since a page has many and they are stored.
type node struct {
	Parent int    `json:"p"`
	Tag    string `json:"n"`
	ID     string `json:"i,omitzero"`
	Class  string `json:"c,omitzero"`
	// Text is its own, without that of its children.
	Text string `json:"t,omitzero"`
	// Partial says that Text is only the part that a picture shows.
	Partial bool `json:"e,omitzero"`
	// Place is its x, y, width and height on the page.
	Place [4]float64 `json:"b"`
	// Style is an index into the rendering's Styles.
	Style      int               `json:"s"`
	Attributes map[string]string `json:"a,omitempty"`
	Inline     string            `json:"y,omitzero"`
	// State is :hover, :focus, both or neither.
	State string `json:"h,omitzero"`
	// Unread marks a frame whose content could not be recorded.
	Unread bool `json:"u,omitzero"`

	// live is set in a rendering that was just taken.
	live liveNode
}

type liveNode struct {
	document *browser.Document
	// index is the node's place in its document's record.
	index int
	// shown says that the picture shows some of it, and shownText is that part of its text.
	shown     bool
	shownText string
}

// rule is a style rule.
type rule struct {
	Selector string `json:"selector"`
	// Conditions are those of the at-rules around it.
	Conditions   string `json:"conditions"`
	Declarations string `json:"declarations"`
	// Dormant says that it cannot apply now: its media query does not hold, or the page lacks its classes.
	Dormant bool `json:"dormant"`
	// Shown says that it matches something that the picture shows.
	Shown bool `json:"shown"`
}

func (n *node) box() browser.Box {
	return browser.Box{X: n.Place[0], Y: n.Place[1], Width: n.Place[2], Height: n.Place[3]}
}

func (n *node) setBox(box browser.Box) { n.Place = [4]float64{box.X, box.Y, box.Width, box.Height} }

// isPage reports the elements whose background is that of the whole page.
func (n *node) isPage() bool { return n.Tag == "html" || n.Tag == "body" }

// label names a node briefly, by an id or a class that a person wrote.
func (n *node) label() string {
	tag := scrub.Tag(n.Tag)
	isGenerated := strings.ContainsAny(n.ID, ":«_0123456789")
	if n.ID != "" && !isGenerated {
		return tag + "#" + n.ID
	}
	for _, class := range n.classes() {
		if isUtility := strings.ContainsAny(class, ":[/"); !isUtility {
			return tag + "." + class
		}
	}
	return tag
}

// Size is about the number of bytes that the rendering holds.
func (r *Rendering) Size() int {
	const nodeBytes, styleBytes, ruleBytes = 300, 1000, 200
	return len(r.Picture) + nodeBytes*len(r.Nodes) + styleBytes*len(r.Styles) + ruleBytes*len(r.Rules)
}
