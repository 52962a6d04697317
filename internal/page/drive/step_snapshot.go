package drive

import (
	"context"

	"sightline/browser"
	"sightline/snapshot"
)

func init() {
	register[SnapshotStep](Kind{
		Name:       "snapshot",
		Summary:    "Show the page as a tree with refs",
		Observes:   true,
		Unrecorded: true,
	})
}

// SnapshotStep shows the page as a tree.
type SnapshotStep struct {
	SnapshotRequest
}

// Validate checks the fields.
func (s *SnapshotStep) Validate() error {
	return s.validate()
}

// SnapshotRequest says which part of the tree to show.
type SnapshotRequest struct {
	Scope
	Find        string `json:"find,omitzero" jsonschema:"Show only the lines that hold this text, with their ancestors."`
	Offset      *int   `json:"offset,omitzero" jsonschema:"The line to start from. Default: where the viewport is."`
	MaxNodes    int    `json:"max_nodes,omitzero" jsonschema:"How many lines to show, up to 100000. Default: 800."`
	Interactive bool   `json:"interactive,omitzero" jsonschema:"Show only the controls."`
	Depth       int    `json:"depth,omitzero" jsonschema:"Show only so many levels."`
	Boxes       bool   `json:"boxes,omitzero" jsonschema:"Add each control's x, y, width and height."`
}

// Tree is one window of a snapshot.
type Tree struct {
	URL        string           `json:"url"`
	Title      string           `json:"title"`
	Viewport   browser.Size     `json:"viewport"`
	Offset     int              `json:"offset"`
	NextOffset int              `json:"next_offset,omitzero"`
	Dialogs    []browser.Dialog `json:"dialogs"`

	text string
}

// Text is the tree.
func (t Tree) Text() string { return t.text }

func (s SnapshotRequest) validate() error {
	if s.MaxNodes < 0 || s.MaxNodes > snapshot.MostLines {
		return invalid("max_nodes must be from 1 to %d", snapshot.MostLines)
	}
	if s.Depth < 0 {
		return invalid("depth must be 1 or more")
	}
	return checkOffset(s.Offset)
}

func checkOffset(offset *int) error {
	if offset != nil && (*offset < 0 || *offset > 1<<30) {
		return invalid("offset must be 0 or the number that the last reply gave")
	}
	return nil
}

// take is a snapshot that the caller will see.
func (d *Driver) take(ctx context.Context, options snapshot.Options) (*snapshot.Snapshot, error) {
	taken, err := d.Observer.Take(ctx, d.Tab(), options)
	if err == nil && options.Scope == nil {
		d.seen = taken
		if taken.Unwalked >= 0 || options.Boxes {
			d.seen = nil
		}
	}
	return taken, err
}

// Snapshot shows the page as a tree.
func (d *Driver) Snapshot(ctx context.Context, request SnapshotRequest) (Tree, error) {
	tree, err := d.tree(ctx, request)
	if err == nil {
		events := d.notices(ctx)
		tree.Dialogs, tree.text = events.Dialogs, withEvents(tree.text, events.lines)
	}
	return tree, err
}

func (d *Driver) tree(ctx context.Context, request SnapshotRequest) (Tree, error) {
	if err := request.validate(); err != nil {
		return Tree{}, err
	}
	scope, err := d.Resolve(ctx, request.Target, request.Within)
	if err != nil {
		return Tree{}, err
	}
	offset, options := 0, snapshot.Options{Scope: scope, Boxes: request.Boxes}
	if request.Offset != nil {
		offset = *request.Offset
	} else if scope == nil && request.Find == "" {
		offset, options.FromViewport = -1, true
	}
	outlined := request.Interactive || request.Depth > 0
	if request.Find == "" && !outlined {
		options.Lines = max(offset, 0) + max(request.MaxNodes, snapshot.DefaultLines)
		options.OneReply = offset <= 0 && request.MaxNodes == 0
	}
	taken, err := d.take(ctx, options)
	if err != nil {
		return Tree{}, err
	}
	if request.Find != "" {
		taken, _ = taken.Find(request.Find)
	}
	if outlined {
		taken = taken.Outline(request.Interactive, request.Depth)
	}
	window := taken.Window(offset, request.MaxNodes)
	tree := Tree{URL: taken.URL, Title: taken.Title, Viewport: taken.Viewport, Offset: window.From, text: window.Text}
	if window.More {
		tree.NextOffset = window.To
	}
	return tree, nil
}

// Run takes the snapshot.
func (s *SnapshotStep) Run(ctx context.Context, b *batch) (StepResult, error) {
	tree, err := b.tree(ctx, s.SnapshotRequest)
	return StepResult{Text: tree.text}, err
}
