package snapshot

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"sightline/browser"
	"sightline/internal/base/incomplete"
)

var jsCollect = Func1[walkRequest, walk]("snapshot.collect")

type walkRequest struct {
	Scope int `json:"scope"`
	Lines int `json:"lines"`
	// Bytes is zero for no limit.
	Bytes        int  `json:"bytes"`
	FromViewport bool `json:"fromViewport"`
	Shown        bool `json:"shown"`
	Boxes        bool `json:"boxes"`
	Afresh       bool `json:"afresh"`
	// Held is the number of the edition that the page may refer to.
	Held int `json:"held"`
}

// walk is what a document says of itself. Its frames are added to it.
type walk struct {
	Nodes []node `json:"nodes"`
	// Edition is zero unless the nodes are to be kept for the next walk.
	Edition int    `json:"edition"`
	Title   string `json:"title"`
	Width   int    `json:"width"`
	Height  int    `json:"height"`
	Modal   bool   `json:"modal"`
	Busy    bool   `json:"busy"`
	TooDeep bool   `json:"tooDeep"`
	// Reached says how far down the page a walk that stopped early came, from 0 to 1.
	Reached  *float64  `json:"reached"`
	Drawings []drawing `json:"drawings"`
	Looks    looks     `json:"looks"`
	PDF      bool      `json:"pdf"`

	failed     []browser.Request
	incomplete incomplete.List
	looks      map[*browser.Document]looks
}

// walk collects one document with its frames.
func (o *Observer) walk(ctx context.Context, d *browser.Document, scope int, options Options) (*walk, error) {
	request := walkRequest{
		Scope:        scope,
		Lines:        cmp.Or(options.Lines, MostLines),
		FromViewport: options.FromViewport && d.IsTop(),
		Shown:        !options.Unseen,
		Boxes:        options.Boxes,
		Afresh:       options.afresh,
		Held:         o.editions[d].number,
	}
	if options.OneReply {
		request.Bytes = defaultBytes
	}
	w, err := jsCollect(ctx, o, d, request)
	if err != nil {
		return nil, err
	}

	w.failed = d.FailedResources()
	if w.TooDeep {
		w.incomplete.Add(tooDeep)
	}
	for i, restyled := range w.Looks.Latest {
		w.Looks.Latest[i] = o.Adopt(d, restyled)
	}
	w.looks = map[*browser.Document]looks{d: w.Looks}
	if w.Edition != 0 {
		o.editions[d] = o.editions[d].next(w.Edition, w.Nodes)
		w.Nodes = o.editions[d].nodes
	}

	if slices.ContainsFunc(w.Nodes, node.isFrame) {
		o.addFrames(ctx, d, &w, options)
	}
	return &w, nil
}

// addFrames puts the lines of each frame under the frame's own. It copies the nodes, which may be an edition's.
func (o *Observer) addFrames(ctx context.Context, d *browser.Document, w *walk, options Options) {
	whole := Options{Unseen: options.Unseen, Boxes: options.Boxes, afresh: options.afresh}
	walkFrame := func(ctx context.Context, child *browser.Document) (*walk, error) {
		return o.walk(ctx, child, 0, whole)
	}

	joined := make([]node, 0, len(w.Nodes))
	for _, owner := range w.Nodes {
		if !owner.isFrame() {
			joined = append(joined, owner)
			continue
		}
		inner, ok := inFrame(ctx, d, owner.Frame, &w.incomplete, walkFrame)
		if !ok {
			owner.States = append(slices.Clip(owner.States), "not loaded")
			joined = append(joined, owner)
			continue
		}

		joined = append(joined, owner)
		for _, n := range inner.Nodes {
			n.Depth += owner.Depth + 1
			joined = append(joined, n)
		}
		w.failed = append(w.failed, inner.failed...)
		w.incomplete.Merge(inner.incomplete)
		maps.Copy(w.looks, inner.looks)
	}
	w.Nodes = joined
}
