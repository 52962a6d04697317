package drive

import (
	"cmp"
	"context"
	"slices"

	"sightline/browser"
	"sightline/internal/base/scrub"
	"sightline/internal/base/weburl"
)

func init() {
	register[NavigateStep](
		Kind{Name: "navigate", Summary: "Open an address, or go back, forward or reload", Loads: true},
	)
}

// Navigation says where to go.
type Navigation struct {
	URL     string `json:"url,omitzero" jsonschema:"An address, as people type it, or a path on the current site."`
	History string `json:"history,omitzero" jsonschema:"back, forward or reload."`
}

// NavigateStep opens an address, or moves in the history.
type NavigateStep struct{ Navigation }

// OpenStep is the step that opens an address.
func OpenStep(address string) Step { return Step{Action: &NavigateStep{Navigation{URL: address}}} }

// Validate checks the fields.
func (s *NavigateStep) Validate() error {
	hasURL, hasHistory := s.URL != "", s.History != ""
	if hasURL == hasHistory {
		return invalid("navigate needs either url or history")
	}
	if hasURL {
		// Whether there is a page for a path to be relative to shows only when the step runs.
		_, err := weburl.Resolve(s.URL, "http://localhost")
		return err
	}
	if !slices.Contains([]string{"back", "forward", "reload"}, s.History) {
		return invalid("history must be back, forward or reload")
	}
	return nil
}

// Run goes there, in a new tab if the last one has closed.
func (s *NavigateStep) Run(ctx context.Context, b *batch) (StepResult, error) {
	if b.Tab().Closed() {
		tab, err := b.Context.NewTab(ctx)
		if err != nil {
			return StepResult{}, err
		}
		b.tab.Store(tab)
	}

	tab := b.Tab()
	moved, err := s.travel(ctx, tab)
	if !moved {
		const text = "the tab stayed where it was: there was no page to show " +
			"(a download, a 204, or a refused leave-page prompt)"
		return StepResult{Text: text, stayed: true}, err
	}

	// A move within the document scrolls, which takes a frame.
	b.paint = !tab.Location().Since.After(b.since)
	return StepResult{Text: "navigate " + cmp.Or(s.History, scrub.Address(s.URL))}, err
}

func (n Navigation) travel(ctx context.Context, tab *browser.Tab) (moved bool, err error) {
	switch n.History {
	case "back":
		return tab.Go(ctx, -1)
	case "forward":
		return tab.Go(ctx, 1)
	case "reload":
		return tab.Reload(ctx)
	}

	address, err := weburl.Resolve(n.URL, tab.Location().URL)
	if err != nil {
		return false, err
	}
	return tab.Navigate(ctx, address)
}
