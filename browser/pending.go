package browser

import (
	"cmp"
	"slices"
	"time"
)

// Changed gives a channel that is closed at the next event in the context, such as an answer or a navigation.
func (c *Context) Changed() <-chan struct{} {
	return view(&c.state, func() <-chan struct{} {
		if c.state.changed == nil {
			c.state.changed = make(chan struct{})
		}
		return c.state.changed
	})
}

// Unanswered lists the tab's requests that began at or after since and are worth waiting for, oldest first.
// Streams and beacons are not, nor is a long poll that only renews one that was open before.
func (t *Tab) Unanswered(since time.Time) []Request {
	return view(t.state, func() []Request {
		var requests []Request
		for _, r := range t.inFlight {
			switch {
			case r.streamed, r.started.Before(since):
			case slices.Contains([]string{"eventsource", "ping", "media", "prefetch", "other"}, r.Type):
			case r.Type == "document" && t.isMain(r.frame) && r.Status != 0: // Location covers the rest of it
			case (r.Type == "fetch" || r.Type == "xhr") && t.renews(r, since):
			default:
				requests = append(requests, *r)
			}
		}
		slices.SortFunc(requests, func(a, b Request) int { return cmp.Compare(a.Seq, b.Seq) })
		return requests
	})
}
