package client

import (
	"bufio"
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json"

	"sightline/internal/notes/annotation"
)

// Follow passes on the changes to notes after a cursor, or from now if that is empty, until the stream breaks.
// It returns the cursor to resume from, and never starts a service.
func (c *Client) Follow(
	ctx context.Context,
	cursor string,
	handle func(annotation.Event, *annotation.Annotation),
) string {
	response, err := c.send(ctx, http.MethodGet, "/v1/events?since="+url.QueryEscape(cursor), nil, "")
	if err != nil {
		return cursor
	}
	defer response.Body.Close()

	lines := bufio.NewScanner(response.Body)
	lines.Buffer(nil, 128<<20)
	// The cursor moves on only at the empty line that ends an event.
	next := cursor
	for lines.Scan() {
		var event struct {
			annotation.Event
			Annotation *annotation.Annotation `json:"annotation"`
		}
		field, value, _ := strings.Cut(lines.Text(), ": ")
		switch {
		case field == "id":
			next = value
		case field == "data" && json.Unmarshal([]byte(value), &event) == nil:
			handle(event.Event, event.Annotation)
		case lines.Text() == "":
			cursor = next
		}
	}
	return cursor
}
