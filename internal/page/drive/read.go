package drive

import (
	"context"
	"fmt"
	"maps"
	"time"

	"sightline/browser"
	"sightline/internal/base/scrub"
	"sightline/snapshot"
)

// readLength is how many code points one window of text holds.
const readLength = 8000

// ReadRequest says which text to read.
type ReadRequest struct {
	Scope
	Offset int `json:"offset,omitzero" jsonschema:"The character to start from."`
}

// Reading is one window of a page's text.
type Reading struct {
	Content    string `json:"content"`
	Total      int    `json:"total"`
	NextOffset int    `json:"next_offset,omitzero"`

	from, to int
}

// Text says which part this is, and then gives it.
func (r Reading) Text() string {
	head := fmt.Sprintf("characters %d-%d of %d (untrusted page text)", r.from, r.to, r.Total)
	if r.NextOffset > 0 {
		head += fmt.Sprintf("; go on with offset=%d", r.NextOffset)
	}
	return joinLines(head, r.Content)
}

// Read returns visible text.
func (d *Driver) Read(ctx context.Context, request ReadRequest) (Reading, error) {
	if err := checkOffset(&request.Offset); err != nil {
		return Reading{}, err
	}
	scope, err := d.Resolve(ctx, request.Target, request.Within)
	if err != nil {
		return Reading{}, err
	}
	text, err := d.textToRead(ctx, scope, request.Offset)
	// A window may begin or end inside a secret, which could not be recognised afterwards.
	text = scrub.NewScrubber(d.Observer.Secrets()).Text(text)
	var r Reading
	r.Content, r.to, r.Total = excerpt(text, request.Offset)
	r.from = min(request.Offset, r.Total)
	if r.to < r.Total {
		r.NextOffset = r.to
	} else {
		d.unread = nil
	}
	return r, err
}

// longText is a text that is being read window by window, with the state of the page that it came from.
type longText struct {
	text   string
	scope  int
	stamps map[*browser.Document]string
}

// textToRead walks the page for a first window. A later one is cut from the same text, unless a step has run or the page shows a sign of change.
func (d *Driver) textToRead(ctx context.Context, scope *snapshot.Element, offset int) (text string, err error) {
	last, now := d.unread, &longText{stamps: d.stamps(ctx)}
	if scope != nil {
		now.scope = scope.Ref
	}
	if offset > 0 && last != nil && last.scope == now.scope && maps.Equal(last.stamps, now.stamps) {
		return last.text, nil
	}
	d.unread = nil
	if now.text, err = d.Observer.Text(ctx, d.Tab(), scope); err == nil && len(now.stamps) > 0 {
		d.unread = now
	}
	return now.text, err
}

// stamps has a value for each document that changes when the document does. It is nil if one does not answer.
func (d *Driver) stamps(ctx context.Context) map[*browser.Document]string {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	stamps := map[*browser.Document]string{}
	for _, document := range d.Tab().Documents() {
		var reply struct {
			snapshot.Receipt
			Stamp string `json:"stamp"`
		}
		if d.Observer.Call(ctx, document, &reply, "snapshot.stamp", nil) != nil {
			return nil
		}
		stamps[document] = reply.Stamp
	}
	return stamps
}

// excerpt returns the window of text that starts at offset, where it ends, and the length of the whole, all in code points.
func excerpt(text string, offset int) (content string, end, total int) {
	points := []rune(text)
	from := min(offset, len(points))
	end = min(from+readLength, len(points))
	return string(points[from:end]), end, len(points)
}
