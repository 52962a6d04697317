package compare

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"sightline/internal/base/fault"
	"sightline/internal/page/explain"
	"sightline/snapshot"
)

const (
	maxChanges = 20
	// A shadow or an outline reaches about this far beyond its box.
	reach = 48
)

// Options narrow a comparison.
type Options struct {
	// Only, when set, leaves out what lies outside it. Subject only marks the changes that touch it.
	Only, Subject *snapshot.Element
	// Ignore are selectors of elements to leave out.
	Ignore []string
	// Pictured leaves out what does not show in the pictures.
	Pictured bool
	// Stateless leaves out what comes of the mouse and the focus.
	Stateless bool
}

// cause is a change with its evidence.
type cause struct {
	Change
	// elements are those that changed alike, and felt those further in that changed with them. gone are nodes of the page before.
	elements, felt, gone []int
	moves                bool
	// needsPixels marks one that counts only if the pictures differ there, and onlyIfFelt one that must have changed something further in.
	needsPixels, onlyIfFelt bool
	size                    int
	longhands               []string

	// These are set for an edited declaration.
	edit    *edit
	rule    *ruleDifference
	written string
}

type comparison struct {
	*explain.Finder
	Options
	before, after *side
	grid          *grid
	causes        []*cause
	byKey         map[string]*cause
	// edited holds the edited declarations of each element, and governor the cause that may stand behind any of its values.
	edited        map[int][]*cause
	governor      []*cause
	hasLayoutEdit bool
	// only is the index of the Only element. touched marks the elements of causes.
	only              int
	excluded, touched []bool
	repaints          []int
	unseen            []string
}

// nodes and styles give those of a paired element, before and after.
func (c *comparison) nodes(i int) (was, is *node) {
	return &c.before.Nodes[c.after.twin[i]], &c.after.Nodes[i]
}

func (c *comparison) styles(i int) (was, is map[string]string) {
	return c.before.style(c.after.twin[i]), c.after.style(i)
}

// Renderings compares an earlier rendering with one that was just taken, whose page is asked for the lines.
func Renderings(
	ctx context.Context,
	finder *explain.Finder,
	before, after *Rendering,
	options Options,
) (Result, error) {
	g, err := newGrid(before, after)
	if err != nil {
		return Result{}, err
	}
	c := &comparison{
		Finder:   finder,
		Options:  options,
		before:   newSide(before),
		after:    newSide(after),
		grid:     g,
		byKey:    map[string]*cause{},
		edited:   map[int][]*cause{},
		governor: make([]*cause, len(after.Nodes)),
		touched:  make([]bool, len(after.Nodes)),
	}
	pair(c.before, c.after)
	subject, err := c.exclude(ctx)
	if err == nil {
		err = c.findEdits(ctx)
	}
	if err != nil {
		return Result{}, err
	}
	c.hasLayoutEdit = slices.ContainsFunc(c.causes, func(found *cause) bool { return found.moves })
	c.findElements()
	c.dropUnseen()
	c.keepVisible()
	c.countMoved()
	c.findPixels()
	c.causes = slices.DeleteFunc(
		c.causes,
		func(found *cause) bool { return found.Count == 0 || c.Stateless && found.Property == stateProperty },
	)
	// What has a cause comes before what has none.
	slices.SortStableFunc(
		c.causes,
		func(a, b *cause) int { return cmp.Or(cmp.Compare(rankOf(a), rankOf(b)), b.size-a.size) },
	)
	return c.result(ctx, subject), ctx.Err()
}

func rankOf(found *cause) int {
	switch {
	case found.Kind == "pixels":
		return 2
	// A chart may be drawn again for many reasons.
	case found.size <= 1 || found.Kind == "image" && found.Property == "":
		return 1
	}
	return 0
}

// exclude marks what is not to be reported, and returns the subject's index or -1.
func (c *comparison) exclude(ctx context.Context) (int, error) {
	c.excluded = make([]bool, len(c.after.Nodes))
	top, chosen := c.after.Nodes[0].document, cmp.Or(c.Only, c.Subject)
	var reply struct {
		Subject int   `json:"subject"`
		Ignored []int `json:"ignored"`
	}
	invalid := -1
	if len(c.Ignore) > 0 {
		if err := top.Call(ctx, &invalid, "target.firstInvalid", c.Ignore); err != nil {
			return 0, err
		} else if invalid >= 0 {
			return 0, fault.New(fault.Invalid, "in ignore, %q is not a CSS selector", c.Ignore[invalid])
		} else if err := top.Call(ctx, &reply, "render.indexesOf", 0, c.Ignore); err != nil {
			return 0, err
		}
	}
	for _, i := range slices.DeleteFunc(reply.Ignored, func(i int) bool { return i < 0 }) {
		c.excluded[i] = true
	}
	subject := -1
	if chosen != nil && chosen.Document.Call(ctx, &reply, "render.indexesOf", chosen.Ref, []string{}) == nil {
		subject = slices.IndexFunc(
			c.after.Nodes,
			func(n node) bool { return n.document == chosen.Document && n.index == reply.Subject },
		)
	}
	c.only = subject
	inside := make([]bool, len(c.excluded))
	for i, n := range c.after.Nodes {
		inside[i] = c.Only == nil || i == subject || i > 0 && inside[n.Parent]
		if c.excluded[i] = c.excluded[i] || i > 0 && c.excluded[n.Parent]; c.excluded[i] {
			c.claim(i, cellSide)
		}
	}
	for i := range inside {
		c.excluded[i] = c.excluded[i] || !inside[i] && !c.holds(i, subject)
	}
	return subject, nil
}

// holds reports whether one element is, or lies around, another.
func (c *comparison) holds(outer, inner int) bool {
	for inner > outer {
		inner = c.after.Nodes[inner].Parent
	}
	return inner == outer && outer >= 0
}

func (c *comparison) result(ctx context.Context, subject int) Result {
	result := Result{
		Same:    len(c.causes) == 0,
		Changes: []Change{},
		Notes:   c.after.Notes,
		before:  c.before.Rendering,
		after:   c.after.Rendering,
	}
	for n, found := range c.causes {
		if len(result.Changes) == maxChanges || n == 3*maxChanges {
			result.Notes = append(result.Notes, fmt.Sprintf("%d smaller changes are left out", len(c.causes)-n))
			break
		}
		if !c.describe(ctx, found) && len(c.causes) > 1 && (len(result.Changes) > 0 || n < len(c.causes)-1) {
			continue
		}
		for _, i := range found.elements {
			if c.holds(subject, i) || c.holds(i, subject) && found.Kind == "style" && explain.Inherits(found.Property) {
				found.OnSubject = true
			} else if subject >= 0 {
				found.Elsewhere++
			}
		}
		result.add(found.Change)
	}
	if was, is := c.before.Viewport, c.after.Viewport; was != is {
		result.Notes = append(
			result.Notes,
			fmt.Sprintf("the viewport was %dx%d, and is %dx%d", was.Width, was.Height, is.Width, is.Height),
		)
	}
	if result.Same && len(c.unseen) > 0 {
		result.Notes = append(
			result.Notes,
			"these were edited, but do not show in this state: "+c.Clean(strings.Join(c.unseen, ", "), 300),
		)
	}
	return result
}
