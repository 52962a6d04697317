package drive

import (
	"context"
	"fmt"
	"maps"
	"time"

	"sightline/browser"
	"sightline/internal/base/incomplete"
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
	Content    string          `json:"content"`
	Total      int             `json:"total"`
	NextOffset int             `json:"next_offset,omitzero"`
	Incomplete incomplete.List `json:"incomplete,omitempty"`

	from, to int
}

// Text says which part this is, and then gives it.
func (r Reading) Text() string {
	head := fmt.Sprintf("characters %d-%d of %d (untrusted page text)", r.from, r.to, r.Total)
	if r.NextOffset > 0 {
		head += fmt.Sprintf("; go on with offset=%d", r.NextOffset)
	}
	return r.Incomplete.After(joinLines(head, r.Content))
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
	whole, err := d.textToRead(ctx, scope, request.Offset)
	if err != nil {
		return Reading{}, err
	}

	// A window may begin or end inside a secret, which could not be recognised afterwards.
	text := scrub.NewScrubber(d.Observer.Secrets()).Text(whole.Text)
	reading := excerpt(text, request.Offset)
	reading.Incomplete = whole.Incomplete
	if reading.NextOffset == 0 {
		d.unread = nil
	}
	return reading, nil
}

// longText is a text that is being read window by window, with the state of the page that it came from.
type longText struct {
	text   string
	scope  int
	stamps map[*browser.Document]string
}

// textToRead walks the page for a first window.
// A later one is cut from the same text, unless a step has run or the page shows a sign of change.
func (d *Driver) textToRead(ctx context.Context, scope *snapshot.Element, offset int) (snapshot.Reading, error) {
	now := &longText{stamps: d.stamps(ctx)}
	if scope != nil {
		now.scope = scope.Ref
	}
	last := d.unread
	isUnchanged := last != nil && last.scope == now.scope && maps.Equal(last.stamps, now.stamps)
	if offset > 0 && isUnchanged {
		return snapshot.Reading{Text: last.text}, nil
	}

	d.unread = nil
	reading, err := d.Observer.Read(ctx, d.Tab(), scope)
	if err != nil {
		return reading, err
	}
	if len(now.stamps) > 0 && len(reading.Incomplete) == 0 {
		now.text = reading.Text
		d.unread = now
	}
	return reading, nil
}

// stamps has a value for each document that changes when the document does. It is nil if one does not answer.
func (d *Driver) stamps(ctx context.Context) map[*browser.Document]string {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	stamps := map[*browser.Document]string{}
	for _, document := range d.Tab().Documents() {
		stamp, err := d.Observer.Stamp(ctx, document)
		if err != nil {
			return nil
		}
		stamps[document] = stamp
	}
	return stamps
}

// excerpt cuts the window that starts at offset from a text. It counts in code points.
func excerpt(text string, offset int) Reading {
	points := []rune(text)
	from := min(offset, len(points))
	to := min(from+readLength, len(points))
	reading := Reading{Content: string(points[from:to]), Total: len(points), from: from, to: to}
	if to < len(points) {
		reading.NextOffset = to
	}
	return reading
}
