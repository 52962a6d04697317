package drive

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"sightline/browser"
	"sightline/internal/page/settle"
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
func (p Page) Text() string { return withEvents(p.tree, p.lines) }

// withEvents puts events after a snapshot's header, so that its first and last lines keep their meaning.
func withEvents(tree string, events []string) string {
	header, rest, _ := strings.Cut(tree, "\n")
	return joinLines(slices.Concat([]string{header}, events, []string{rest})...)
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
	if at.Status >= 400 {
		page.lines = append([]string{fmt.Sprintf("status %d %s", at.Status, http.StatusText(at.Status))}, page.lines...)
	}
	return page, at.Failure
}

// Rest waits for the page's requests and for a hot update, for so long at most. A picture that will be compared needs that.
func (d *Driver) Rest(ctx context.Context, longest time.Duration) error {
	policy := settle.BeforePicture(d.Tab())
	policy.Limit = longest
	_, err := d.Wait(ctx, policy)
	return err
}
