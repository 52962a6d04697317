package drive

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/snapshot"
)

// Page is a page that has just been opened.
type Page struct {
	URL      string       `json:"url"`
	Title    string       `json:"title"`
	Status   int          `json:"status"`
	Viewport browser.Size `json:"viewport"`
	Events

	tree string
}

// Text is what happened on the way, and then the snapshot.
func (p Page) Text() string { return withEvents(p.tree, p.allLines()) }

// withEvents puts events after a snapshot's header, so that its first and last lines keep their meaning.
func withEvents(tree string, events []string) string {
	header, rest, _ := strings.Cut(tree, "\n")
	return joinLines(slices.Concat([]string{header}, events, []string{rest})...)
}

// Navigate goes somewhere, and returns the page there.
func (d *Driver) Navigate(ctx context.Context, to Navigation) (Page, error) {
	step := Step{Action: &NavigateStep{to}}
	if _, err := step.Validate(); err != nil {
		return Page{}, err
	}
	defer d.rest()

	b := d.newBatch()
	result, err := b.runStep(ctx, step)
	if err != nil {
		return Page{}, err
	}
	page, err := b.page(ctx)
	d.Tracer.Add(ctx, result.Text, err == nil)
	if result.stayed {
		page.tellFirst(result.Text)
	}
	return page, err
}

// Load opens an address and lets the page settle for a moment, but does not look at it.
// Whoever needs the page at rest goes on with Wait.
func (d *Driver) Load(ctx context.Context, address string) error {
	defer d.rest()
	b := d.newBatch()
	result, err := b.runStep(ctx, OpenStep(address))
	if err != nil {
		return err
	}
	if result.stayed {
		return fault.New(
			fault.LoadFailed,
			"%s gave no page to show: it is a download, or answered 204",
			scrub.Address(address),
		)
	}

	ctx, cancel := context.WithTimeout(ctx, StepTimeout)
	defer cancel()
	return cmp.Or(b.land(ctx), b.Tab().Location().Failure)
}

// Page describes the current page as if it had just been opened.
func (d *Driver) Page(ctx context.Context) (Page, error) { return d.newBatch().page(ctx) }

func (b *batch) page(ctx context.Context) (Page, error) {
	ctx, cancel := context.WithTimeout(ctx, StepTimeout)
	defer cancel()
	if err := b.land(ctx); err != nil {
		return Page{}, err
	}
	taken, err := b.take(ctx, snapshot.Options{Lines: snapshot.DefaultLines, OneReply: true, FromViewport: true})
	if err != nil {
		return Page{}, err
	}

	at := b.Tab().Location()
	page := Page{
		URL:      taken.URL,
		Title:    taken.Title,
		Status:   at.Status,
		Viewport: taken.Viewport,
		Events:   b.events(ctx, taken),
		tree:     taken.Window(-1, 0).Text,
	}
	if at.Status >= http.StatusBadRequest {
		page.tellFirst(fmt.Sprintf("status %d %s", at.Status, http.StatusText(at.Status)))
	}
	return page, at.Failure
}
