package drive

import (
	"context"

	"sightline/browser"
	"sightline/internal/base/incomplete"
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
	Incomplete incomplete.List  `json:"incomplete,omitempty"`

	text string
}

// Text is the tree.
func (t Tree) Text() string { return t.Incomplete.After(t.text) }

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
	if err != nil || options.Scope != nil {
		return taken, err
	}
	d.seen = taken
	// A later diff can start only from the whole page, in its plain form.
	if taken.Unwalked >= 0 || options.Boxes {
		d.seen = nil
	}
	return taken, nil
}

// Snapshot shows the page as a tree.
func (d *Driver) Snapshot(ctx context.Context, request SnapshotRequest) (Tree, error) {
	tree, err := d.tree(ctx, request)
	if err == nil {
		events := d.notices(ctx)
		tree.Incomplete.Merge(events.Incomplete)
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

	offset, options := request.plan(scope)
	taken, err := d.take(ctx, options)
	if err != nil {
		return Tree{}, err
	}
	if request.Find != "" {
		taken, _ = taken.Find(request.Find)
	}
	if request.isOutline() {
		taken = taken.Outline(request.Interactive, request.Depth)
	}

	window := taken.Window(offset, request.MaxNodes)
	tree := Tree{
		URL:        taken.URL,
		Title:      taken.Title,
		Viewport:   taken.Viewport,
		Offset:     window.From,
		Incomplete: taken.Incomplete,
		text:       window.Text,
	}
	if window.More {
		tree.NextOffset = window.To
	}
	return tree, nil
}

func (s SnapshotRequest) isOutline() bool { return s.Interactive || s.Depth > 0 }

// plan gives the line to start from, or -1 for the viewport's, and says how much of the page must be walked.
func (s SnapshotRequest) plan(scope *snapshot.Element) (offset int, options snapshot.Options) {
	options = snapshot.Options{Scope: scope, Boxes: s.Boxes}
	if s.Offset != nil {
		offset = *s.Offset
	} else if scope == nil && s.Find == "" {
		offset = -1
		options.FromViewport = true
	}

	showsEveryLine := s.Find == "" && !s.isOutline()
	if showsEveryLine {
		options.Lines = max(offset, 0) + max(s.MaxNodes, snapshot.DefaultLines)
		options.OneReply = offset <= 0 && s.MaxNodes == 0
	}
	return offset, options
}

// Run takes the snapshot.
func (s *SnapshotStep) Run(ctx context.Context, b *batch) (StepResult, error) {
	tree, err := b.tree(ctx, s.SnapshotRequest)
	return StepResult{Text: tree.Text()}, err
}
