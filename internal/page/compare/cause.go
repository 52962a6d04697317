package compare

import (
	"cmp"

	"sightline/internal/page/css"
)

// The kinds of a Change.
const (
	kindStyle     = "style"
	kindText      = "text"
	kindAdded     = "added"
	kindRemoved   = "removed"
	kindAttribute = "attribute"
	kindImage     = "image"
	kindPixels    = "pixels"
)

// stateProperty is the Property of a change that comes of the mouse or the focus.
const stateProperty = "state"

// cause is a change with its evidence. Its indexes are those of the later rendering, but for removed.
type cause struct {
	Change
	// elements are those that changed alike. For a removal, each is the parent of the node in removed.
	elements []int
	removed  []int
	// affected are the descendants whose styles changed with them.
	affected []int
	// origins are the elements that changed, once those affected have taken their place in elements.
	origins []int

	// moves says that it can push other elements, and affectsLayout that it did change a descendant's size or place.
	moves         bool
	affectsLayout bool
	// needsPixels marks one that counts only if the pictures differ there.
	needsPixels bool
	// needsAffected marks one that counts only if it changed a descendant.
	needsAffected bool
	// hiddenByState marks an edit that would show if the mouse or the focus were elsewhere.
	hiddenByState bool
	// size is how many cells of the pictures it explains.
	size int

	// longhands are the properties of a changed style.
	longhands []string
	// edit is set for an edited declaration.
	edit *edit
}

// causeKey tells apart the causes that are not edits.
type causeKey struct{ kind, selector, property, from, to string }

// join adds an element to the cause that says the same, or makes that cause.
func (c *comparison) join(change Change, element int, moves bool) *cause {
	key := causeKey{change.Kind, change.Selector, change.Property, change.From, change.To}
	found := c.byKey[key]
	if found == nil {
		found = &cause{Change: change, moves: moves}
		c.byKey[key] = found
		c.causes = append(c.causes, found)
	}
	found.elements = append(found.elements, element)
	return found
}

func (found *cause) isVariable() bool { return css.IsVariable(found.Property) }

// byImportance puts what has a cause before what has none, and then the largest first.
func byImportance(a, b *cause) int {
	return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(b.size, a.size))
}

func (found *cause) rank() int {
	const evident, doubtful, unexplained = 0, 1, 2
	// A chart may be drawn again for many reasons.
	isRedrawn := found.Kind == kindImage && found.Property == ""
	switch {
	case found.Kind == kindPixels:
		return unexplained
	case found.size <= 1, isRedrawn:
		return doubtful
	}
	return evident
}
