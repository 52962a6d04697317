// Package snapshot shows a page as text: a tree of roles and names, refs to act on, diffs, and plain reading.
package snapshot

import (
	"maps"
	"slices"

	"sightline/browser"
	"sightline/internal/base/scrub"
)

// Observer looks at the tabs of one browser context. It numbers their elements, and never uses a number twice.
// The zero value is ready. Calls must not overlap.
type Observer struct {
	// last is the highest ref so far.
	last  int
	spans []span
	// known is the ref after the last that each document has handed out.
	known   map[*browser.Document]int
	secrets scrub.Secrets
	// editions are what each large document last sent, so that it need send only what has changed.
	editions map[*browser.Document]edition
}

// span is a run of refs that belong to one document.
type span struct {
	from, to int
	document *browser.Document
}

func (o *Observer) leaseFor(d *browser.Document) lease {
	if _, ok := o.known[d]; !ok {
		o.forgetGone()
		o.known[d] = o.last + 1
	}
	return lease{Known: o.known[d], Next: o.last + 1}
}

// noteRefsUsed records that a document has handed out the refs that it was lent, up to but not including next.
func (o *Observer) noteRefsUsed(d *browser.Document, next int) {
	first, last := o.last+1, next-1
	if last < first {
		return
	}
	o.last = last
	o.known[d] = next

	if len(o.spans) > 0 {
		latest := &o.spans[len(o.spans)-1]
		if latest.document == d && latest.to == first-1 {
			latest.to = last
			return
		}
	}
	o.spans = append(o.spans, span{from: first, to: last, document: d})
}

func (o *Observer) forgetGone() {
	if o.known == nil {
		o.known = map[*browser.Document]int{}
		o.editions = map[*browser.Document]edition{}
	}
	maps.DeleteFunc(o.editions, func(d *browser.Document, _ edition) bool { return d.Gone() })
	maps.DeleteFunc(o.known, func(d *browser.Document, _ int) bool { return d.Gone() })
	o.spans = slices.DeleteFunc(o.spans, func(s span) bool { return s.document.Gone() })
}

// documentOf returns the living document that a ref was made in, or nil.
func (o *Observer) documentOf(ref int) *browser.Document {
	for _, s := range o.spans {
		if ref >= s.from && ref <= s.to && !s.document.Gone() {
			return s.document
		}
	}
	return nil
}
