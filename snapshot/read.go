package snapshot

import (
	"bytes"
	"context"
	"strings"

	"sightline/browser"
	"sightline/internal/base/scrub"
)

// Text returns the visible text of the tab's page, or of one element, with white space collapsed.
// Preformatted text and code editors keep their lines.
// The values of fields are not part of it.
func (o *Observer) Text(ctx context.Context, tab *browser.Tab, scope *Element) (string, error) {
	var text string
	var err error
	if scope != nil {
		text, err = o.textOf(ctx, scope.Document, scope.Ref)
	} else {
		text, err = OnTop(ctx, tab, func(d *browser.Document) (string, error) { return o.textOf(ctx, d, 0) })
	}
	return strings.Trim(text, "\n"), err
}

func (o *Observer) textOf(ctx context.Context, d *browser.Document, scope int) (string, error) {
	var read struct {
		Receipt
		Pieces []struct {
			Text  string `json:"text"`
			Lines string `json:"lines"`
			Frame string `json:"frame"`
		} `json:"pieces"`
	}
	if err := o.Call(ctx, d, &read, "snapshot.read", Args{"scope": scope}); err != nil {
		return "", err
	}
	var whole []byte
	for _, piece := range read.Pieces {
		text := scrub.Flatten(piece.Text)
		if piece.Lines != "" {
			text = "\n" + scrub.Lines(piece.Lines) + "\n"
		}
		inFrame(ctx, d, piece.Frame, func(ctx context.Context, child *browser.Document) (err error) {
			text, err = o.textOf(ctx, child, 0)
			return err
		})
		if bytes.HasSuffix(whole, []byte("\n")) {
			text = strings.TrimPrefix(text, "\n")
		} else if len(whole) > 0 && text != "" && text[0] != '\n' {
			whole = append(whole, ' ')
		}
		whole = append(whole, text...)
	}
	return string(whole), nil
}
