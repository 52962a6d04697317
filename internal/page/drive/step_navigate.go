package drive

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"sightline/internal/base/fault"
)

func init() {
	register[NavigateStep](Kind{
		Name:    "navigate",
		Summary: "Open an address, or go back, forward or reload",
		Loads:   true,
	})
}

// NavigateStep opens an address, or moves in the history.
type NavigateStep struct {
	Navigation
}

// OpenStep is the step that opens an address.
func OpenStep(address string) Step { return Step{Action: &NavigateStep{Navigation{URL: address}}} }

// Navigation says where to go.
type Navigation struct {
	URL     string `json:"url,omitzero" jsonschema:"An address, as people type it, or a path on the current site."`
	History string `json:"history,omitzero" jsonschema:"back, forward or reload."`
}

// Validate checks the fields.
func (s *NavigateStep) Validate() error {
	if (s.URL == "") == (s.History == "") {
		return invalid("navigate needs either url or history")
	}
	if s.URL == "" && !slices.Contains([]string{"back", "forward", "reload"}, s.History) {
		return invalid("history must be back, forward or reload")
	}
	_, err := Address(cmp.Or(s.URL, "/"), "http://localhost")
	return err
}

// Run goes there.
func (s *NavigateStep) Run(ctx context.Context, b *batch) (StepResult, error) {
	tab := b.Tab()
	var moved bool
	var err error
	if tab.Closed() {
		if tab, err = b.Context.NewTab(ctx); err != nil {
			return StepResult{}, err
		}
		b.tab.Store(tab)
	}
	switch s.History {
	case "back":
		moved, err = tab.Go(ctx, -1)
	case "forward":
		moved, err = tab.Go(ctx, 1)
	case "reload":
		moved, err = tab.Reload(ctx)
	default:
		address, invalid := Address(s.URL, tab.Location().URL)
		if invalid != nil {
			return StepResult{}, invalid
		}
		moved, err = tab.Navigate(ctx, address)
	}
	b.paint = moved && !tab.Location().Since.After(b.since) // a move within the document scrolls
	if !moved {
		return StepResult{
			Text: "the tab stayed where it was: there was no page to show (a download, a 204, or a refused leave-page prompt)",
		}, err
	}
	return StepResult{Text: "navigate " + cmp.Or(s.History, b.address(s.URL))}, err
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
	if !strings.HasPrefix(result.Text, "navigate") {
		page.lines = append([]string{result.Text}, page.lines...)
	}
	return page, err
}

// Load opens an address and lets the page settle, but does not look at it.
func (d *Driver) Load(ctx context.Context, address string) error {
	defer d.rest()
	b := d.newBatch()
	result, err := b.runStep(ctx, OpenStep(address))
	if err != nil {
		return err
	} else if !strings.HasPrefix(result.Text, "navigate") {
		return fault.New(
			fault.LoadFailed,
			"%s gave no page to show: it is a download, or answered 204",
			b.address(address),
		)
	}
	ctx, cancel := context.WithTimeout(ctx, StepTimeout)
	defer cancel()
	return cmp.Or(b.land(ctx), b.Tab().Location().Failure)
}
