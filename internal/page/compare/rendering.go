// Package compare says what changed between two renderings of a page, by cause.
//
// Three kinds of evidence are used: the style rules that were edited, the elements that differ, and the pixels.
// The first two name causes. The pixels alone decide that nothing visible changed.
package compare

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/page/shot"
	"sightline/snapshot"
)

const format, maxStoredBytes = 1, 64 << 20

// node mirrors render.js. Its names are short, since a page has many and they are stored.
type node struct {
	Parent     int               `json:"p"`
	Tag        string            `json:"n"`
	ID         string            `json:"i,omitzero"`
	Class      string            `json:"c,omitzero"`
	Text       string            `json:"t,omitzero"`
	Place      [4]float64        `json:"b"`
	Style      int               `json:"s"`
	Attributes map[string]string `json:"a,omitempty"`
	Inline     string            `json:"y,omitzero"`
	// State is :hover or :focus.
	State string `json:"h,omitzero"`
	Frame string `json:"f,omitzero"`

	// These are set in a rendering that was just taken: the node's document, and its place in that one's record.
	document *browser.Document
	index    int
}

func (n *node) box() browser.Box {
	return browser.Box{X: n.Place[0], Y: n.Place[1], Width: n.Place[2], Height: n.Place[3]}
}

// Rendering is how a page was rendered at one time. A node comes after its parent.
type Rendering struct {
	Format int    `json:"format"`
	Nodes  []node `json:"nodes"`
	// Each of the Styles has a line for each of the Properties.
	Properties []string `json:"properties"`
	Styles     []string `json:"styles"`
	// Rules are the top document's, each as its selector, its conditions and its declarations.
	Rules    [][3]string  `json:"rules"`
	Viewport browser.Size `json:"viewport"`
	// Area is the part of the page that the Picture shows, which is a PNG or nil.
	Area    browser.Box `json:"area"`
	Picture []byte      `json:"-"`
	Notes   []string    `json:"-"`
	// Scroll is where a remembered page was scrolled to.
	Scroll browser.Point `json:"-"`
}

// ScrollPosition gives the page's, and then moves it to another unless that is nil.
func ScrollPosition(ctx context.Context, tab *browser.Tab, to *browser.Point) (browser.Point, error) {
	return snapshot.OnTop(ctx, tab, func(top *browser.Document) (was browser.Point, err error) {
		err = top.Call(ctx, &was, "render.scrollPosition", to)
		return was, err
	})
}

// Record notes the tab's elements and rules as they stand, with no picture.
// hide takes secrets out of the page's text, and nothing inside the covered elements is noted.
func Record(
	ctx context.Context,
	observer *snapshot.Observer,
	tab *browser.Tab,
	hide func(string) string,
	covered ...snapshot.Element,
) (*Rendering, error) {
	return snapshot.OnTop(ctx, tab, func(top *browser.Document) (*Rendering, error) {
		ctx := browser.WithReplyLimit(ctx, maxStoredBytes)
		r := &Rendering{Format: format, Viewport: tab.Context().Device().Viewport}
		if err := r.add(ctx, observer, top, -1, covered); err != nil {
			return nil, err
		}
		for i := range r.Nodes {
			n := &r.Nodes[i]
			n.Text, n.Inline, n.Frame = hide(n.Text), hide(n.Inline), ""
			for name, value := range n.Attributes {
				n.Attributes[name] = hide(value)
			}
		}
		return r, top.Call(ctx, &r.Rules, "stylerules.list")
	})
}

// add appends a document's nodes, and then those of its frames.
func (r *Rendering) add(
	ctx context.Context,
	observer *snapshot.Observer,
	d *browser.Document,
	owner int,
	covered []snapshot.Element,
) error {
	refs := []int{}
	for _, e := range covered {
		refs = append(refs, e.Ref)
	}
	var reply struct {
		snapshot.Receipt
		Rendering
		TooMany bool `json:"tooMany"`
	}
	if err := observer.Call(ctx, d, &reply, "render.record", snapshot.Args{"covered": refs}); err != nil {
		return err
	} else if reply.TooMany {
		return fault.New(fault.TooLarge, "the page has over 100,000 elements, which is too many to compare")
	}
	first := len(r.Nodes)
	for i, n := range reply.Nodes {
		n.document, n.index, n.Style, n.Parent = d, i, n.Style+len(r.Styles), n.Parent+first
		if i == 0 {
			n.Parent = owner
		}
		if owner >= 0 && !n.box().Empty() {
			n.Place[0], n.Place[1] = n.Place[0]+r.Nodes[owner].Place[0], n.Place[1]+r.Nodes[owner].Place[1]
		}
		r.Nodes = append(r.Nodes, n)
	}
	r.Properties, r.Styles = reply.Properties, append(r.Styles, reply.Styles...)
	for i, n := range reply.Nodes {
		if n.Frame == "" || n.box().Empty() {
			continue
		} else if child := d.Child(n.Frame); child != nil {
			_ = r.add(
				ctx,
				observer,
				child,
				first+i,
				covered,
			) // a frame that does not answer is still compared by its pixels
		}
	}
	return ctx.Err()
}

// Take records the tab with a picture of its whole page.
func Take(ctx context.Context, observer *snapshot.Observer, tab *browser.Tab) (r *Rendering, err error) {
	if top, err := tab.Document(ctx); err == nil {
		_ = top.Call(ctx, nil, "render.awaitDrawing") // the picture reports a page that has gone
	}
	taken, err := shot.Take(
		ctx,
		observer,
		tab,
		shot.Request{
			FullPage: true,
			Format:   "png",
			Steady:   true,
			OnStage: func(ctx context.Context, _ shot.Stage) (err error) {
				r, err = Record(ctx, observer, tab, observer.Hide)
				return err
			},
		},
	)
	if err != nil {
		return nil, err
	}
	r.Picture, r.Area, r.Notes = taken.Data, taken.Area, taken.Notes
	return r, nil
}

// Size is about the number of bytes that the rendering holds.
func (r *Rendering) Size() int {
	return len(r.Picture) + 250*len(r.Nodes) + 1000*len(r.Styles) + 200*len(r.Rules)
}

// Encode writes all but the picture, as gzipped JSON.
func (r *Rendering) Encode() []byte {
	var out bytes.Buffer
	packed := gzip.NewWriter(&out)
	_ = json.MarshalWrite(
		packed,
		r,
		json.Deterministic(true),
		jsontext.AllowInvalidUTF8(true),
	) // writing to memory cannot fail
	_ = packed.Close()
	return out.Bytes()
}

// Decode reads what Encode wrote. It gives nil for anything else, since causes can be done without.
func Decode(data []byte) *Rendering {
	var r Rendering
	packed, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil || json.UnmarshalRead(io.LimitReader(packed, maxStoredBytes), &r) != nil || r.Format != format ||
		len(r.Nodes) == 0 {
		return nil
	}
	for i, n := range r.Nodes {
		if n.Parent >= i || n.Parent < min(i-1, 0) || n.Style < 0 || n.Style >= len(r.Styles) {
			return nil
		}
	}
	return &r
}

// label names a node briefly.
func (n *node) label() string {
	if n.ID != "" && !strings.ContainsAny(n.ID, ":«_0123456789") {
		return n.Tag + "#" + n.ID
	}
	classes := slices.DeleteFunc(classesOf(n), func(class string) bool { return strings.ContainsAny(class, ":[/") })
	return scrub.Tag(n.Tag) + strings.TrimSuffix("."+cmp.Or(classes...), ".")
}
