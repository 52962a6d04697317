package snapshot

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"sightline/browser"
	"sightline/internal/base/incomplete"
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
	// Incomplete names the frames that could not be read. It is not part of any Window's text.
	Incomplete incomplete.List
	// Unwalked is the share of the page's height below the last line, or -1 if the walk reached the end.
	Unwalked float64
	// Document is the top document that was walked.
	Document *browser.Document
	// Busy is true if the walked document, apart from its frames, shows a busy region or a progress bar.
	Busy bool

	drawings []drawing
	looks    map[*browser.Document]looks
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

		taken := w.render()
		taken.Document = top
		taken.URL = scrub.Address(tab.Location().URL)
		if options.Scope == nil {
			o.secrets.Saw(names(w.Nodes))
		}
		return taken, nil
	})
}

func (w *walk) render() *Snapshot {
	s := &Snapshot{
		Title:      scrub.Line(w.Title, 200),
		Viewport:   browser.Size{Width: w.Width, Height: w.Height},
		Lines:      make([]string, len(w.Nodes)),
		Notes:      w.notes(),
		Incomplete: w.incomplete,
		Unwalked:   -1,
		Busy:       w.Busy,
		drawings:   w.Drawings,
		looks:      w.looks,
		inView:     max(0, slices.IndexFunc(w.Nodes, func(n node) bool { return n.InView })),
	}
	if w.Reached != nil {
		s.Unwalked = 1 - *w.Reached
	}
	var r renderer
	for i := range w.Nodes {
		s.Lines[i] = r.keptLine(&w.Nodes[i])
	}
	return s
}

func (w *walk) notes() []string {
	var notes []string
	if w.Modal {
		notes = append(notes, "(a modal is open, so the page behind it is left out)")
	}
	if w.PDF {
		notes = append(notes, "(this tab shows a PDF, which has no tree; take a screenshot, or fetch its address)")
	}
	return append(notes, failureNotes(w.failed)...)
}

func failureNotes(failed []browser.Request) []string {
	const maxFailures = 8
	var notes []string
	for _, request := range failed {
		address := scrub.Quote(scrub.Clip(request.URL, 200))
		cause := cmp.Or(request.Error, strconv.Itoa(request.Status))
		note := fmt.Sprintf("(failed to load: %s %s, %s)", request.Type, address, cause)
		if !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	if len(notes) > maxFailures {
		notes = append(notes[:maxFailures], "(more resources failed to load; the network log has them)")
	}
	return notes
}

// Header is the snapshot's first line.
func (s *Snapshot) Header() string {
	return fmt.Sprintf("page %s %s %dx%d", scrub.Quote(s.Title), s.URL, s.Viewport.Width, s.Viewport.Height)
}
