package compare

import (
	"context"
	"fmt"
	"slices"

	"sightline/internal/page/css"
	"sightline/internal/page/explain"
	"sightline/snapshot"
)

const (
	maxChanges = 20
	// maxDescribed bounds the causes that are looked up, since some turn out to be one, or to lose.
	maxDescribed = 3 * maxChanges
	maxUnseen    = 5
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
	// Latent also fills in the result's Latent.
	Latent bool
}

// comparison is the state of one. An index is that of a node of the later rendering, unless it says otherwise.
type comparison struct {
	Options
	finder        *explain.Finder
	before, after *side
	grid          *grid

	// subject is the node of Only or Subject, or noNode. excluded marks what is not to be reported.
	subject  int
	excluded []bool

	causes []*cause
	byKey  map[causeKey]*cause
	// edits holds the edited declarations of each element.
	edits map[int][]*cause
	// inheritedCause is, for each node, the cause around it that may stand behind any of its values.
	inheritedCause []*cause
	hasLayoutEdit  bool
	// unseen names the edits that change nothing in this state.
	unseen []string

	// touched marks the elements of causes.
	touched []bool
	// repainted are images and canvases that show something else.
	repainted []int
}

// Renderings compares an earlier rendering with one that was just taken, whose page is asked for the lines.
func Renderings(
	ctx context.Context,
	finder *explain.Finder,
	before, after *Rendering,
	options Options,
) (Result, error) {
	c, err := newComparison(before, after, options)
	if err != nil {
		return Result{}, err
	}
	c.finder = finder
	if err := c.findScope(ctx); err != nil {
		return Result{}, err
	}
	if err := c.findEdits(ctx); err != nil {
		return Result{}, err
	}
	c.findCauses()
	return c.result(ctx)
}

func newComparison(before, after *Rendering, options Options) (*comparison, error) {
	differences, err := newGrid(before, after)
	if err != nil {
		return nil, err
	}
	c := &comparison{
		Options:        options,
		before:         newSide(before),
		after:          newSide(after),
		grid:           differences,
		subject:        noNode,
		excluded:       make([]bool, len(after.Nodes)),
		byKey:          map[causeKey]*cause{},
		edits:          map[int][]*cause{},
		inheritedCause: make([]*cause, len(after.Nodes)),
		touched:        make([]bool, len(after.Nodes)),
	}
	pair(c.before, c.after)
	return c, nil
}

// findCauses adds all that is not an edited rule, and puts the causes in order. It asks nothing of the page.
func (c *comparison) findCauses() {
	c.hasLayoutEdit = slices.ContainsFunc(c.causes, func(found *cause) bool { return found.moves })
	c.findElements()
	c.dropInvisibleElements()
	c.keepVisibleCauses()
	c.countMoved()
	c.findUnexplained()

	c.causes = slices.DeleteFunc(c.causes, c.isLeftOut)
	slices.SortStableFunc(c.causes, byImportance)
}

func (c *comparison) isLeftOut(found *cause) bool {
	switch {
	case found.Count == 0:
		return true
	case found.Property == stateProperty:
		return c.Stateless
	// What a page that is still loading lacks may only be late.
	case found.Kind == kindRemoved:
		return c.after.Loading
	case found.Kind == kindAdded:
		return c.before.Loading
	}
	return false
}

// nodes gives those of a paired element, before and after.
func (c *comparison) nodes(i int) (was, is *node) {
	return &c.before.Nodes[c.after.twin[i]], &c.after.Nodes[i]
}

// styles gives those of a paired element, before and after.
func (c *comparison) styles(i int) (was, is style) {
	return c.before.style(c.after.twin[i]), c.after.style(i)
}

func (c *comparison) isPaired(i int) bool { return c.after.twin[i] != noNode }

func (c *comparison) result(ctx context.Context) (Result, error) {
	result := Result{Changes: []Change{}, Notes: slices.Clone(c.after.Notes)}
	result.before, result.after = c.before.Rendering, c.after.Rendering

	for n, found := range c.causes {
		if len(result.Changes) == maxChanges || n == maxDescribed {
			result.note("%d smaller changes are left out", len(c.causes)-n)
			break
		}
		wins, err := c.describe(ctx, found)
		if err != nil {
			return Result{}, err
		}
		// An edit that loses is told only if nothing else explains the pictures.
		isLastResort := len(result.Changes) == 0 && n == len(c.causes)-1
		if !wins && !isLastResort {
			continue
		}
		if found.hiddenByState {
			result.note("%s of %s shows only once the mouse and the focus have left it", found.Property, found.Selector)
		}
		c.markSubject(found)
		result.add(found.Change)
	}

	if c.Latent {
		latent, err := c.latentEdits(ctx)
		if err != nil {
			return Result{}, err
		}
		result.Latent = latent
	}
	c.addRemarks(&result)
	result.Incomplete.Merge(c.finder.Incomplete)
	result.Same = len(c.causes) == 0 && len(result.Incomplete) == 0
	return result, context.Cause(ctx)
}

// markSubject notes whether a cause touches the subject, and how many other elements it does.
func (c *comparison) markSubject(found *cause) {
	if c.subject == noNode {
		return
	}
	isInherited := found.Kind == kindStyle && css.Inherits(found.Property)
	for _, i := range found.elements {
		if c.after.holds(c.subject, i) || (isInherited && c.after.holds(i, c.subject)) {
			found.OnSubject = true
		} else {
			found.Elsewhere++
		}
	}
}

func (c *comparison) addRemarks(result *Result) {
	if was, is := c.before.Viewport, c.after.Viewport; was != is {
		result.note("the viewport was %dx%d, and is %dx%d", was.Width, was.Height, is.Width, is.Height)
	}
	result.Unseen = nameSome(c.unseen)
	if len(c.causes) == 0 && result.Unseen != "" {
		result.note("these were edited, but do not show in this state: %s", result.Unseen)
	}

	for _, sentence := range c.before.Incomplete {
		result.Incomplete.Add("before: %s", sentence)
	}
	for _, sentence := range c.after.Incomplete {
		result.Incomplete.Add("after: %s", sentence)
	}
}

func (r *Result) note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}
