package snapshot

import (
	"context"
	"strings"

	"sightline/browser"
	"sightline/internal/base/scrub"
)

// Text returns the visible text of the tab's page, or of one element, with white space collapsed.
// The values of fields are not part of it.
func (o *Observer) Text(ctx context.Context, tab *browser.Tab, scope *Element) (string, error) {
	var text string
	var err error
	if scope != nil {
		text, err = o.textOf(ctx, scope.Document, scope.Ref)
	} else {
		text, err = OnTop(ctx, tab, func(d *browser.Document) (string, error) { return o.textOf(ctx, d, 0) })
	}
	return o.Hide(scrub.Flatten(text)), err
}

func (o *Observer) textOf(ctx context.Context, d *browser.Document, scope int) (string, error) {
	var read struct {
		Receipt
		Pieces []struct {
			Text  string `json:"text"`
			Frame string `json:"frame"`
		} `json:"pieces"`
	}
	if err := o.Call(ctx, d, &read, "snapshot.read", Args{"scope": scope}); err != nil {
		return "", err
	}
	var texts []string
	for _, piece := range read.Pieces {
		inFrame(ctx, d, piece.Frame, func(ctx context.Context, child *browser.Document) (err error) {
			piece.Text, err = o.textOf(ctx, child, 0)
			return err
		})
		texts = append(texts, piece.Text)
	}
	return strings.Join(texts, " "), nil
}
