// Package snapshot shows a page as text: a tree of roles and names, refs to act on, diffs, and plain reading.
package snapshot

import (
	"context"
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

// Args are the named arguments of an in-page function.
type Args map[string]any

// Receipt is the part of an in-page result that is for the Observer. Embed it in the results of Call.
type Receipt struct {
	Next    int      `json:"next"`
	Secrets []string `json:"secrets"`
}

// Result is a pointer to a struct that embeds Receipt.
type Result interface{ receipt() *Receipt }

func (r *Receipt) receipt() *Receipt { return r }

// Call runs an in-page function that may hand out refs or come across secrets.
func (o *Observer) Call(ctx context.Context, d *browser.Document, result Result, function string, args Args) error {
	lent := o.leaseFor(d)
	request := Args{"next": [2]int{lent.Known, lent.Next}}
	maps.Copy(request, args)
	if err := d.Call(ctx, result, function, request); err != nil {
		return err
	}
	receipt := result.receipt()
	o.learn(receipt.Secrets...)
	o.noteRefsUsed(d, receipt.Next)
	return nil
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
