package snapshot

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"sightline/browser"
	"sightline/internal/base/scrub"
)

// MostLines is the size beyond which no page is walked.
const MostLines = 100_000

// Snapshot is a page, or a part of it, at one moment.
type Snapshot struct {
	Title    string
	URL      string
	Viewport browser.Size
	// Lines is the tree, with two spaces of indentation a level.
	Lines []string
	// Notes say what the tree leaves out, and what failed to load.
	Notes []string
	// Unwalked is the share of the page's height below the last line, or -1 if the walk reached the end.
	Unwalked float64
	// Document is the top document that was walked.
	Document *browser.Document
	// Busy is true if the walked document, apart from its frames, shows a busy region or a progress bar.
	Busy bool

	drawings []drawing
	inView   int // the index of the first line that the viewport shows
}

// Options says how much of a page to walk.
type Options struct {
	// Scope, when set, is the only element to walk.
	Scope *Element
	// Lines lets the walk stop somewhere after this many. Zero means MostLines.
	Lines int
	// OneReply lets the walk stop too once it has more text than a default window holds.
	OneReply bool
	// FromViewport counts Lines from where the page is scrolled to.
	FromViewport bool
	// Unseen marks a snapshot that the caller will not see, so refs keep meaning what they last showed.
	Unseen bool
	// Boxes adds the place in its frame's viewport to each element that has a ref.
	Boxes bool

	// afresh takes nothing from earlier walks. The tests compare with that.
	afresh bool
}

// drawing is an SVG or a canvas in view, whose changes no line shows.
type drawing struct {
	Tag    string      `json:"tag"`
	Box    browser.Box `json:"box"`
	Digest int         `json:"digest"`
}

type walk struct {
	Receipt
	Nodes    []node    `json:"nodes"`
	Edition  int       `json:"edition"`
	Title    string    `json:"title"`
	Width    int       `json:"width"`
	Height   int       `json:"height"`
	Modal    bool      `json:"modal"`
	Busy     bool      `json:"busy"`
	TooDeep  bool      `json:"tooDeep"`
	Reached  *float64  `json:"reached"`
	Drawings []drawing `json:"drawings"`
	PDF      bool      `json:"pdf"`
	failed   []browser.Request
}

// Take walks the tab's page, with its frames.
func (o *Observer) Take(ctx context.Context, tab *browser.Tab, options Options) (*Snapshot, error) {
	return OnTop(ctx, tab, func(top *browser.Document) (*Snapshot, error) {
		d, scope := top, 0
		if options.Scope != nil {
			d, scope = options.Scope.Document, options.Scope.Ref
			if d.Gone() {
				return nil, errStale(scope)
			}
		}
		w, err := o.walk(ctx, d, scope, options)
		if err != nil {
			return nil, err
		}
		s := &Snapshot{
			Title: o.Hide(
				scrub.Line(w.Title, 200),
			),
			URL:      o.Hide(scrub.Address(tab.Location().URL)),
			Viewport: browser.Size{Width: w.Width, Height: w.Height},
			Lines: make(
				[]string,
				len(w.Nodes),
			),
			Notes:    o.notes(w),
			Unwalked: -1,
			Document: top,
			Busy:     w.Busy,
			drawings: w.Drawings,
			inView:   max(0, slices.IndexFunc(w.Nodes, func(n node) bool { return n.InView })),
		}
		if w.Reached != nil {
			s.Unwalked = 1 - *w.Reached
		}
		r := renderer{hide: o.Hide, secrets: o.learned.Load()}
		for i := range w.Nodes {
			s.Lines[i] = r.keptLine(&w.Nodes[i])
		}
		if options.Scope == nil {
			o.secrets.Saw(names(w.Nodes))
		}
		return s, nil
	})
}

// walk collects one document, and puts the lines of each frame under the frame's own.
func (o *Observer) walk(ctx context.Context, d *browser.Document, scope int, options Options) (*walk, error) {
	w := &walk{failed: d.FailedResources()}
	bytes := 0
	if options.OneReply {
		bytes = defaultBytes
	}
	err := o.Call(ctx, d, w, "snapshot.collect", Args{
		"scope":        scope,
		"bytes":        bytes,
		"lines":        cmp.Or(options.Lines, MostLines),
		"fromViewport": options.FromViewport && d.IsTop(),
		"shown":        !options.Unseen,
		"boxes":        options.Boxes,
		"afresh":       options.afresh,
		"held":         o.editions[d].number,
	})
	if err != nil {
		return nil, err
	}
	if w.Edition != 0 {
		o.editions[d] = o.editions[d].next(w.Edition, w.Nodes)
		w.Nodes = o.editions[d].nodes
		// Joining frames changes the nodes in place.
		if !d.IsTop() || slices.ContainsFunc(w.Nodes, func(n node) bool { return n.Role == "iframe" }) {
			w.Nodes = slices.Clone(w.Nodes)
		}
	}
	for i := 0; i < len(w.Nodes); i++ {
		owner := w.Nodes[i]
		if owner.Role != "iframe" {
			continue
		}
		var inner *walk
		if !inFrame(ctx, d, owner.Frame, func(ctx context.Context, child *browser.Document) (err error) {
			inner, err = o.walk(
				ctx,
				child,
				0,
				Options{Unseen: options.Unseen, Boxes: options.Boxes, afresh: options.afresh},
			)
			return err
		}) {
			w.Nodes[i].States = append(slices.Clip(owner.States), "not loaded")
			continue
		}
		for j := range inner.Nodes {
			inner.Nodes[j].Depth += owner.Depth + 1
		}
		w.Nodes = slices.Insert(w.Nodes, i+1, inner.Nodes...)
		w.failed, w.TooDeep = append(w.failed, inner.failed...), w.TooDeep || inner.TooDeep
		i += len(inner.Nodes)
	}
	return w, nil
}

func (o *Observer) notes(w *walk) []string {
	const maxFailures = 8
	var notes, failures []string
	if w.Modal {
		notes = append(notes, "(a modal is open, so the page behind it is left out)")
	}
	if w.PDF {
		notes = append(notes, "(this tab shows a PDF, which has no tree; take a screenshot, or fetch its address)")
	}
	if w.TooDeep {
		notes = append(notes, "(elements nested too deep are left out)")
	}
	for _, r := range w.failed {
		line := fmt.Sprintf(
			"(failed to load: %s %s, %s)",
			r.Type,
			scrub.Quote(o.Hide(scrub.Clip(r.URL, 200))),
			cmp.Or(r.Error, strconv.Itoa(r.Status)),
		)
		if !slices.Contains(failures, line) {
			failures = append(failures, line)
		}
	}
	if len(failures) > maxFailures {
		failures = append(failures[:maxFailures], "(more resources failed to load; the network log has them)")
	}
	return append(notes, failures...)
}

// Header is the snapshot's first line.
func (s *Snapshot) Header() string {
	return fmt.Sprintf("page %s %s %dx%d", scrub.Quote(s.Title), s.URL, s.Viewport.Width, s.Viewport.Height)
}
