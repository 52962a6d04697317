package pick

import (
	"context"
	"errors"

	"sightline/browser"
	"sightline/internal/inpage"
	"sightline/snapshot"
)

// Whereabouts is where an earlier pick lies in the viewport now.
type Whereabouts struct {
	Box browser.Box `json:"box"`
	// Gone is true when its element is not surely there, and Box is then the place where it was.
	Gone bool `json:"gone"`
	// Hidden is true when a pane has scrolled it out of sight.
	Hidden bool `json:"hidden,omitzero"`
}

// position is where a document has an element.
type position struct {
	Box    browser.Box `json:"box"`
	Hidden bool        `json:"hidden"`
}

// positions has one entry for each identity that was asked for, which is nil unless it was found.
type positions struct {
	Scroll browser.Point `json:"scroll"`
	Each   []*position   `json:"each"`
}

var jsLocate = inpage.Func1[[]snapshot.Identity, positions]("markers.locate")

// followed is an anchor, with where it is in the tab's viewport, or nil.
type followed struct {
	was      Element
	identity snapshot.Identity
	now      *position
}

// Follow finds earlier picks in a tab. It hands out no refs, so it may run beside any other call.
func Follow(ctx context.Context, tab *browser.Tab, picks []*Pick) ([]Whereabouts, error) {
	var all []*followed
	byPick := make([][]*followed, len(picks))
	for i, p := range picks {
		for _, anchor := range p.anchors() {
			byPick[i] = append(byPick[i], &followed{was: p.Elements[anchor.Index], identity: anchor.Identity})
		}
		all = append(all, byPick[i]...)
	}

	documents := tab.Documents()
	if len(documents) == 0 || !documents[0].IsTop() {
		return nil, browser.ErrGone
	}
	scroll, err := locateIn(ctx, documents[0], all)
	if err != nil {
		return nil, err
	}
	for _, frame := range documents[1:] {
		if _, err := locateIn(ctx, frame, all); err != nil && !errors.Is(err, browser.ErrGone) {
			return nil, err
		}
	}

	whereabouts := make([]Whereabouts, len(picks))
	for i, p := range picks {
		whereabouts[i] = p.whereabouts(byPick[i], scroll)
	}
	return whereabouts, nil
}

// locateIn fills in the anchors that one document has, and gives how far that is scrolled.
func locateIn(ctx context.Context, d *browser.Document, anchors []*followed) (browser.Point, error) {
	var wanted []*followed
	var identities []snapshot.Identity
	for _, anchor := range anchors {
		if anchor.now == nil && anchor.was.isIn(d) {
			wanted = append(wanted, anchor)
			identities = append(identities, anchor.identity)
		}
	}
	if len(wanted) == 0 && !d.IsTop() {
		return browser.Point{}, nil
	}

	placement, _, err := d.Placement(ctx)
	if err != nil {
		return browser.Point{}, err
	}
	found, err := jsLocate(ctx, d, identities)
	if err != nil {
		return browser.Point{}, err
	}
	for i, at := range found.Each {
		if at != nil {
			wanted[i].now = &position{Box: placement.Box(at.Box), Hidden: at.Hidden}
		}
	}
	return found.Scroll, nil
}

// whereabouts places a pick by the first of its anchors that was found.
func (p *Pick) whereabouts(anchors []*followed, scroll browser.Point) Whereabouts {
	var found []*followed
	for _, anchor := range anchors {
		if anchor.now != nil {
			found = append(found, anchor)
		}
	}

	isThere := p.isEnough(len(found), len(anchors))
	if !isThere || len(found) == 0 {
		oldPlace := shifted(p.Box, p.Scroll.X-scroll.X, p.Scroll.Y-scroll.Y)
		return Whereabouts{Box: oldPlace, Gone: !isThere}
	}

	was, now := found[0].was, found[0].now
	if p.IsArea() {
		return Whereabouts{Box: shifted(p.Box, now.Box.X-was.Box.X, now.Box.Y-was.Box.Y), Hidden: now.Hidden}
	}
	return Whereabouts{Box: now.Box.Rounded(), Hidden: now.Hidden}
}

func shifted(box browser.Box, right, down float64) browser.Box {
	box.X += right
	box.Y += down
	return box.Rounded()
}
