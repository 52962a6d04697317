package drive

import (
	"context"
	"fmt"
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
	text, err := d.Observer.Text(ctx, d.Tab(), scope)
	var r Reading
	r.Content, r.to, r.Total = excerpt(text, request.Offset)
	r.from = min(request.Offset, r.Total)
	if r.to < r.Total {
		r.NextOffset = r.to
	}
	return r, err
}

// excerpt returns the window of text that starts at offset, where it ends, and the length of the whole, all in code points.
func excerpt(text string, offset int) (content string, end, total int) {
	points := []rune(text)
	from := min(offset, len(points))
	end = min(from+readLength, len(points))
	return string(points[from:end]), end, len(points)
}
