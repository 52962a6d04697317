package compare

import (
	"cmp"
	"context"
	"slices"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/inpage"
)

var (
	jsFirstInvalid    = inpage.Func1[[]string, int]("target.firstInvalid")
	jsIndexesMatching = inpage.Func1[[]string, []int]("render.indexesMatching")
	jsIndexOfRef      = inpage.Func1[int, int]("render.indexOfRef")
)

// top is the document of the later rendering. Its nodes come first, so their indexes are the same in the page.
func (c *comparison) top() *browser.Document { return c.after.Nodes[0].live.document }

// findScope finds the subject, and marks what is not to be reported.
func (c *comparison) findScope(ctx context.Context) error {
	ignored, err := c.findIgnored(ctx)
	if err != nil {
		return err
	}
	if err := c.findSubject(ctx); err != nil {
		return err
	}
	c.exclude(ignored)
	return nil
}

func (c *comparison) findIgnored(ctx context.Context) ([]int, error) {
	if len(c.Ignore) == 0 {
		return nil, nil
	}
	invalid, err := jsFirstInvalid(ctx, c.top(), c.Ignore)
	if err != nil {
		return nil, err
	}
	if invalid >= 0 {
		return nil, fault.New(fault.Invalid, "in ignore, %q is not a CSS selector", c.Ignore[invalid])
	}
	return jsIndexesMatching(ctx, c.top(), c.Ignore)
}

func (c *comparison) findSubject(ctx context.Context) error {
	chosen := cmp.Or(c.Only, c.Subject)
	if chosen == nil {
		return nil
	}
	index, err := jsIndexOfRef(ctx, chosen.Document, chosen.Ref)
	if err != nil {
		return err
	}
	c.subject = slices.IndexFunc(c.after.Nodes, func(n node) bool {
		return n.live.document == chosen.Document && n.live.index == index
	})
	// With nothing inside the scope, nothing would be found to have changed.
	if c.subject == noNode && c.Only != nil {
		return fault.New(fault.StaleRef, "%s was not on the page when that was recorded; compare again", chosen)
	}
	return nil
}

func (c *comparison) exclude(ignored []int) {
	for _, i := range ignored {
		c.excluded[i] = true
	}
	for i, n := range c.after.Nodes {
		if i > 0 && c.excluded[n.Parent] {
			c.excluded[i] = true
		}
		if c.excluded[i] {
			c.claim(i, cellSide)
		}
	}
	if c.Only == nil {
		return
	}

	// What lies around the subject stays, since the subject inherits from it.
	for i := range c.after.Nodes {
		if !c.after.holds(c.subject, i) && !c.after.holds(i, c.subject) {
			c.excluded[i] = true
		}
	}
}
