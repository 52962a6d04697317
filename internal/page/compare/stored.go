package compare

import (
	"bytes"
	"compress/gzip"
	"io"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/browser"
)

const (
	format         = 1
	maxStoredBytes = 64 << 20
)

// stored is a rendering as it is kept beside a baseline or with a note. Every release must be able to read it.
type stored struct {
	Format     int      `json:"format"`
	Nodes      []node   `json:"nodes"`
	Properties []string `json:"properties"`
	Styles     []string `json:"styles"`
	// Each of the Rules is its selector, its conditions and its declarations.
	Rules    [][3]string  `json:"rules"`
	Viewport browser.Size `json:"viewport"`
	Area     browser.Box  `json:"area"`
	Cropped  bool         `json:"cropped,omitzero"`
	// Dormant is like Rules. It is nil if those were not recorded.
	Dormant [][3]string `json:"dormant,omitzero"`
}

// Encode writes all but the picture, as gzipped JSON.
func (r *Rendering) Encode() []byte {
	s := stored{
		Format:     format,
		Nodes:      r.Nodes,
		Properties: r.Properties,
		Styles:     r.Styles,
		Viewport:   r.Viewport,
		Area:       r.Area,
		Cropped:    r.cropped,
	}
	if r.hasDormant {
		s.Dormant = [][3]string{}
	}
	for _, one := range r.Rules {
		parts := [3]string{one.Selector, one.Conditions, one.Declarations}
		if one.Dormant {
			s.Dormant = append(s.Dormant, parts)
		} else {
			s.Rules = append(s.Rules, parts)
		}
	}

	// Writing to memory cannot fail.
	var out bytes.Buffer
	packed := gzip.NewWriter(&out)
	_ = json.MarshalWrite(packed, s, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	_ = packed.Close()
	return out.Bytes()
}

// Decode reads what Encode wrote. It gives nil for anything else, since causes can be done without.
func Decode(data []byte) *Rendering {
	packed, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil
	}
	var s stored
	if json.UnmarshalRead(io.LimitReader(packed, maxStoredBytes), &s) != nil || !s.isValid() {
		return nil
	}

	r := &Rendering{
		Nodes:      s.Nodes,
		Properties: s.Properties,
		Styles:     s.Styles,
		Viewport:   s.Viewport,
		Area:       s.Area,
		cropped:    s.Cropped,
		hasDormant: s.Dormant != nil,
	}
	for _, parts := range s.Rules {
		r.Rules = append(r.Rules, rule{Selector: parts[0], Conditions: parts[1], Declarations: parts[2]})
	}
	for _, parts := range s.Dormant {
		r.Rules = append(r.Rules, rule{Selector: parts[0], Conditions: parts[1], Declarations: parts[2], Dormant: true})
	}
	return r
}

// DropDormant makes a rendering smaller by the rules that cannot apply now.
func (r *Rendering) DropDormant() {
	r.Rules = r.rulesInForce()
	r.hasDormant = false
}

func (s stored) isValid() bool {
	if s.Format != format || len(s.Nodes) == 0 || s.Nodes[0].Parent != noNode {
		return false
	}
	for i, n := range s.Nodes {
		followsParent := i == 0 || (n.Parent >= 0 && n.Parent < i)
		hasStyle := n.Style >= 0 && n.Style < len(s.Styles)
		if !followsParent || !hasStyle {
			return false
		}
	}
	return true
}

// Cropped keeps only what the picture shows, of a rendering that RecordStage made. Users commit such a file,
// so it must not hold the rest of the page, or anything that only assistive tools or a hover would tell.
func (r *Rendering) Cropped() *Rendering {
	cropped := &Rendering{Properties: r.Properties, Viewport: r.Viewport, Area: r.Area, cropped: true}
	nodeIndexes := map[int]int{noNode: noNode}
	styleIndexes := map[int]int{}

	for i, isKept := range r.inPicture() {
		if !isKept {
			continue
		}
		n := r.Nodes[i].asPictured()
		if _, known := styleIndexes[n.Style]; !known {
			styleIndexes[n.Style] = len(cropped.Styles)
			cropped.Styles = append(cropped.Styles, r.Styles[n.Style])
		}
		n.Style = styleIndexes[n.Style]
		n.Parent = nodeIndexes[n.Parent]
		nodeIndexes[i] = len(cropped.Nodes)
		cropped.Nodes = append(cropped.Nodes, n)
	}

	for _, one := range r.Rules {
		if one.Shown {
			cropped.Rules = append(cropped.Rules, one)
		}
	}
	return cropped
}

// inPicture marks the nodes that the picture shows, and those around them.
func (r *Rendering) inPicture() []bool {
	marked := make([]bool, len(r.Nodes))
	marked[0] = true
	for i := len(r.Nodes) - 1; i > 0; i-- {
		if marked[i] || r.Nodes[i].live.shown {
			marked[i] = true
			marked[r.Nodes[i].Parent] = true
		}
	}
	return marked
}

// unpicturedAttributes hold words or addresses that no picture shows.
var unpicturedAttributes = []string{"alt", "title", "aria-label", "href"}

func (n *node) asPictured() node {
	pictured := *n
	pictured.Text = n.live.shownText
	pictured.Partial = n.live.shownText != n.Text
	pictured.Attributes = n.picturedAttributes()
	pictured.live = liveNode{}
	return pictured
}

func (n *node) picturedAttributes() map[string]string {
	attributes := maps.Clone(n.Attributes)
	maps.DeleteFunc(attributes, func(name, _ string) bool {
		isHiddenPlaceholder := name == "placeholder" && n.Text != ""
		return isHiddenPlaceholder || slices.Contains(unpicturedAttributes, name)
	})
	return attributes
}
