package pick

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"sightline/browser"
	"sightline/internal/base/scrub"
	"sightline/internal/inpage"
	"sightline/snapshot"
)

// ErrNotThere is the error of looking again for an element that the page no longer shows.
var ErrNotThere = errors.New(
	"the element is not on the page as it loads now: it may have been removed, or show only after some steps",
)

// An area is known by this many of the elements in it.
const maxAreaAnchors = 8

// Anchor is an element by which a pick is found again. It may be stored as JSON.
type Anchor struct {
	// Index is its place in the pick's Elements.
	Index    int               `json:"index"`
	Identity snapshot.Identity `json:"identity"`
}

// IsArea is true for a pick that is of a place, and not of elements.
func (p *Pick) IsArea() bool {
	return len(p.Elements) == 0 || p.Kind == KindRegion || p.Kind == KindPage
}

// anchorIndexes chooses the elements that stand for a pick: all that were chosen, or some that lie in its area.
func (p *Pick) anchorIndexes() []int {
	if p.ImageOnly {
		return nil
	}

	var indexes []int
	innermostAround := -1
	for i, e := range p.Elements {
		shared := e.Box.Intersect(p.Box).Area()
		switch {
		case !p.IsArea(), shared > e.Box.Area()/2:
			indexes = append(indexes, i)
		case shared > p.Box.Area()/2:
			innermostAround = i
		}
	}

	switch {
	case !p.IsArea():
		return indexes
	case len(indexes) == 0 && innermostAround >= 0:
		return []int{innermostAround}
	}
	return firstOf(indexes, maxAreaAnchors)
}

// SetAnchors describes the elements of a pick that was just made, so that they can be found in a later page.
// One that cannot be described any more is known by its selector and its words.
func (p *Pick) SetAnchors(ctx context.Context) {
	p.Anchors = p.anchorsFromClues()
	for i, anchor := range p.Anchors {
		identity, err := snapshot.Identify(ctx, p.Elements[anchor.Index].live)
		if err == nil {
			p.Anchors[i].Identity = identity
		}
	}
}

func (p *Pick) anchorsFromClues() []Anchor {
	var anchors []Anchor
	for _, i := range p.anchorIndexes() {
		anchors = append(anchors, Anchor{Index: i, Identity: p.Elements[i].identityFromClue()})
	}
	return anchors
}

func (e Element) identityFromClue() snapshot.Identity {
	return snapshot.IdentityFromClue(
		snapshot.Clue{Selector: e.Selector, Tag: e.Tag, Text: e.Text, Nearby: e.NearbyText},
	)
}

func (p *Pick) anchors() []Anchor {
	if len(p.Anchors) > 0 {
		return p.Anchors
	}
	return p.anchorsFromClues()
}

// isIn reports whether a document may be the one that an element was picked in.
// A frame is known by its path, since a local app may come back on another port.
func (e Element) isIn(d *browser.Document) bool {
	if d.IsTop() || e.Frame == "" {
		return d.IsTop() && e.Frame == ""
	}
	return pathOf(scrub.URL(d.URL())) == pathOf(e.Frame)
}

func pathOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return address
	}
	return parsed.Path
}

// Sighting is one element of an earlier pick, as a page has it now.
type Sighting struct {
	// Was is the element as it was picked.
	Was Element
	snapshot.Finding
}

// Sightings are those of a pick's anchors, in order.
type Sightings []Sighting

// Found keeps the elements that are there.
func (s Sightings) Found() Sightings {
	return slices.DeleteFunc(slices.Clone(s), func(one Sighting) bool { return one.Answer != snapshot.Found })
}

// isEnough says whether enough of a pick's anchors were found. An area may lose some of what lay in it.
func (p *Pick) isEnough(found, all int) bool {
	if p.IsArea() {
		return 2*found >= all
	}
	return found > 0
}

// IsThere says whether a page has what a pick was of.
func (p *Pick) IsThere(sightings Sightings) bool {
	return p.isEnough(len(sightings.Found()), len(sightings))
}

// Search looks in a tab for the elements of an earlier pick.
func (p *Picker) Search(ctx context.Context, tab *browser.Tab, earlier *Pick) (Sightings, error) {
	var sightings Sightings
	for _, anchor := range earlier.anchors() {
		was := earlier.Elements[anchor.Index]
		finding, err := p.searchFor(ctx, tab, was, anchor.Identity)
		if err != nil {
			return nil, err
		}
		if finding.Answer != snapshot.Found && isNamedBySelector(was, anchor.Identity) {
			bySelector, err := p.searchFor(ctx, tab, was, was.identityFromClue())
			if err != nil {
				return nil, err
			}
			if bySelector.Answer == snapshot.Found {
				finding = bySelector
			}
		}
		sightings = append(sightings, Sighting{Was: was, Finding: finding})
	}
	return sightings, nil
}

// isNamedBySelector reports an element that its selector still means after an edit to its words and its neighbours,
// such as the page's only h1. In a row, or where it counts siblings, a selector may come to mean another element.
func isNamedBySelector(e Element, identity snapshot.Identity) bool {
	return identity.Clue == nil && identity.Record == nil && !strings.Contains(e.Selector, ":nth-of-type")
}

func (p *Picker) searchFor(
	ctx context.Context,
	tab *browser.Tab,
	was Element,
	identity snapshot.Identity,
) (snapshot.Finding, error) {
	best := snapshot.Finding{Answer: snapshot.Gone, Reason: "its frame is not on the page"}
	for _, d := range tab.Documents() {
		if !was.isIn(d) {
			continue
		}
		finding, err := p.observer.Find(ctx, d, identity)
		if err != nil || finding.Answer == snapshot.Found {
			return finding, err
		}
		if best.Answer != snapshot.Unsure {
			best = finding
		}
	}
	return best, nil
}

var (
	jsScrollTo = inpage.Func1[browser.Point, inpage.Nothing]("markers.scrollPage")
	jsReveal   = inpage.Func1[int, inpage.Nothing]("markers.reveal")
)

// Reveal scrolls a tab to where an earlier pick was made. It gives ErrNotThere if the page lacks what was picked.
func (p *Picker) Reveal(ctx context.Context, tab *browser.Tab, earlier *Pick) error {
	top, err := tab.Document(ctx)
	if err != nil {
		return err
	}
	if _, err := jsScrollTo(ctx, top, earlier.Scroll); err != nil {
		return err
	}

	sightings, err := p.Search(ctx, tab, earlier)
	if err != nil {
		return err
	}
	found := sightings.Found()
	if !earlier.IsThere(sightings) {
		return ErrNotThere
	}
	if len(found) == 0 {
		return nil // it is an area with nothing in it
	}
	first := found[0].Element
	_, err = jsReveal(ctx, first.Document, first.Ref)
	return err
}
