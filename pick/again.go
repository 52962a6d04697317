package pick

import (
	"context"
	"errors"
	"image"
	"maps"
	"slices"

	"sightline/browser"
	"sightline/internal/base/scrub"
	"sightline/internal/page/picture"
	"sightline/internal/page/shot"
	"sightline/snapshot"
)

// ErrNotThere is the error of looking again for an element that the page no longer shows.
var ErrNotThere = errors.New(
	"the element is not on the page as it loads now: it may have been removed, or show only after some steps",
)

// IsArea is true for a pick that has a place, and no element to follow.
func (p *Pick) IsArea() bool { return len(p.Elements) == 0 || p.Kind == "region" || p.Kind == "page" }

func (e Element) isIn(d *browser.Document) bool {
	return d.IsTop() == (e.Frame == "") && (d.IsTop() || scrub.URL(d.URL()) == e.Frame)
}

func (e Element) clue() snapshot.Args {
	return snapshot.Args{"selector": e.Selector, "tag": e.Tag, "text": e.Text, "nearby": e.NearbyText}
}

// Again pictures what an earlier pick was of, as it is now.
// An area has no element to follow, so the tab is scrolled to where it was and that place is pictured.
func (p *Picker) Again(ctx context.Context, tab *browser.Tab, earlier *Pick) (*image.NRGBA, error) {
	if earlier.IsArea() {
		return p.areaAgain(ctx, tab, earlier)
	}
	live, err := p.Element(ctx, tab, earlier)
	if err != nil {
		return nil, err
	}
	whole, err := p.Picture(ctx, live)
	if err != nil || earlier.Kind != "text" {
		return whole, err
	}
	return samePart(whole, earlier, max(1, tab.Context().Device().Scale)), nil
}

// samePart cuts, from a picture of an element, the part where a quotation was.
func samePart(whole *image.NRGBA, earlier *Pick, scale float64) *image.NRGBA {
	holder := earlier.Elements[0].Box
	// The picture has the element's surroundings, as far as the page goes.
	origin := browser.Point{
		X: max(holder.X-surroundings, -earlier.Scroll.X),
		Y: max(holder.Y-surroundings, -earlier.Scroll.Y),
	}
	if part := picture.Crop(
		whole,
		picture.View{Origin: origin, Scale: scale},
		earlier.Box.Grow(surroundings),
	); !part.Rect.Empty() {
		return part
	}
	return whole
}

// Reveal scrolls a tab to where an earlier pick was made. It gives ErrNotThere if the page lacks what was picked.
func (p *Picker) Reveal(ctx context.Context, tab *browser.Tab, earlier *Pick) error {
	top, err := tab.Document(ctx)
	if err == nil {
		err = top.Call(ctx, nil, "scroll.to", earlier.Scroll)
	}
	if err != nil || earlier.ImageOnly {
		return err
	}
	// A region is known by the elements that lay in it. One of those that a dialog adds tells that the dialog is missing.
	inside := slices.DeleteFunc(
		slices.Clone(earlier.Elements),
		func(e Element) bool { return e.Box.Intersect(earlier.Box).Area() < e.Box.Area()/2 },
	)
	if !earlier.IsArea() {
		inside = earlier.Elements[:1]
	}
	inside = inside[:min(len(inside), 8)]
	missing := 0
	for i, e := range inside {
		live, err := p.Element(ctx, tab, &Pick{Elements: []Element{e}})
		if err != nil {
			missing++
		} else if i == missing {
			_ = live.Document.Call(ctx, nil, "pick.reveal", live.Ref)
		}
	}
	if 2*missing > len(inside) {
		return ErrNotThere
	}
	return nil
}

// Changed reports whether the first element of an earlier pick now has other text, styles or attributes.
func (p *Picker) Changed(ctx context.Context, tab *browser.Tab, earlier *Pick) (bool, error) {
	live, err := p.Element(ctx, tab, earlier)
	if err != nil {
		return false, err
	}
	now, err := p.describe(ctx, live)
	was := earlier.Elements[0]
	return err == nil &&
		(now.Text != was.Text || !maps.Equal(now.Styles, was.Styles) || !maps.Equal(now.Attributes, was.Attributes)), err
}

// Element finds the first element of an earlier pick, or gives ErrNotThere.
func (p *Picker) Element(ctx context.Context, tab *browser.Tab, earlier *Pick) (snapshot.Element, error) {
	for _, d := range tab.Documents() {
		var found struct {
			snapshot.Receipt
			Ref int `json:"ref"`
		}
		if !earlier.IsArea() && earlier.Elements[0].isIn(d) &&
			p.observer.Call(ctx, d, &found, "pick.again", earlier.Elements[0].clue()) == nil &&
			found.Ref != 0 {
			return snapshot.Element{Ref: found.Ref, Document: d}, nil
		}
	}
	return snapshot.Element{}, ErrNotThere
}

func (p *Picker) areaAgain(ctx context.Context, tab *browser.Tab, earlier *Pick) (*image.NRGBA, error) {
	if err := p.Reveal(ctx, tab, earlier); err != nil {
		return nil, err
	}
	taken, err := shot.Take(ctx, p.observer, tab, shot.Request{Format: "png"})
	if err != nil {
		return nil, err
	}
	img, err := picture.Decode(taken.Data)
	if err != nil {
		return nil, err
	}
	return picture.Crop(
		img,
		picture.View{Scale: float64(img.Bounds().Dx()) / float64(earlier.Viewport.Width)},
		earlier.Box,
	), nil
}

// Whereabouts is where an earlier pick lies in the viewport now.
type Whereabouts struct {
	Box browser.Box `json:"box"`
	// Gone is true when its element is not there, and Box is then the place where it was.
	Gone bool `json:"gone"`
	// Hidden is true when a pane has scrolled it out of sight.
	Hidden bool `json:"hidden,omitzero"`
}

// anchor is the element that a pick moves with. For an area, that is one which lies in it.
func (p *Pick) anchor() *Element {
	for i, e := range p.Elements {
		if !p.IsArea() || !e.Box.Empty() && e.Box.Intersect(p.Box).Area() > 0.9*e.Box.Area() {
			return &p.Elements[i]
		}
	}
	return nil
}

// Follow finds earlier picks in a tab. It hands out no refs, so it may run beside any other call.
func Follow(ctx context.Context, tab *browser.Tab, picks []*Pick) ([]Whereabouts, error) {
	found := make([]Whereabouts, len(picks))
	for _, d := range tab.Documents() {
		var clues []snapshot.Args
		var owners []int
		for i, p := range picks {
			if anchor := p.anchor(); anchor != nil && anchor.isIn(d) {
				clues, owners = append(clues, anchor.clue()), append(owners, i)
			}
		}
		if len(clues) == 0 && !d.IsTop() {
			continue
		}
		var reply struct {
			Scroll browser.Point  `json:"scroll"`
			Boxes  []*browser.Box `json:"boxes"`
			Hidden []bool         `json:"hidden"`
		}
		placement, _, err := d.Placement(ctx)
		if err == nil {
			err = d.Call(ctx, &reply, "pick.locate", clues)
		}
		if err != nil {
			return nil, err
		}
		for i, p := range picks {
			if d.IsTop() {
				moved := browser.Placement{
					X:      p.Scroll.X - reply.Scroll.X,
					Y:      p.Scroll.Y - reply.Scroll.Y,
					ScaleX: 1,
					ScaleY: 1,
				}
				found[i] = Whereabouts{Box: moved.Box(p.Box).Rounded(), Gone: !p.IsArea()}
			}
		}
		for i, box := range reply.Boxes {
			if box == nil {
				continue
			}
			now := placement.Box(*box)
			if p := picks[owners[i]]; p.IsArea() {
				now = browser.Placement{
					X:      now.X - p.anchor().Box.X,
					Y:      now.Y - p.anchor().Box.Y,
					ScaleX: 1,
					ScaleY: 1,
				}.Box(
					p.Box,
				)
			}
			found[owners[i]] = Whereabouts{Box: now.Rounded(), Hidden: reply.Hidden[i]}
		}
	}
	return found, nil
}

// IsInView reports whether a tab is scrolled as it was at an earlier pick.
func IsInView(ctx context.Context, tab *browser.Tab, earlier *Pick) bool {
	var now Capture
	top, err := tab.Document(ctx)
	return err == nil && top.Call(ctx, &now, "capture.metrics") == nil && now.Scroll == earlier.Scroll
}
