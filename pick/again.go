package pick

import (
	"context"
	"errors"
	"image"

	"sightline/browser"
	"sightline/internal/picture"
	"sightline/internal/scrub"
	"sightline/internal/shot"
	"sightline/snapshot"
)

// ErrNotThere is the error of looking again for an element that the page no longer shows.
var ErrNotThere = errors.New("the element is not on the page as it loads now: it may have been removed, or show only after some steps")

func (p *Pick) isArea() bool { return len(p.Elements) == 0 || p.Kind == "region" || p.Kind == "page" }

func (e Element) isIn(d *browser.Document) bool {
	return d.IsTop() == (e.Frame == "") && (d.IsTop() || scrub.URL(d.URL()) == e.Frame)
}

func (e Element) clue() snapshot.Args {
	return snapshot.Args{"selector": e.Selector, "tag": e.Tag, "text": e.Text}
}

// Again pictures what an earlier pick was of, as it is now, and describes its first element.
// An area has no element to follow, so it is pictured where it was, after scrolling there if that is allowed.
func (p *Picker) Again(ctx context.Context, tab *browser.Tab, earlier *Pick, mayScroll bool) (*image.NRGBA, *Element, error) {
	if earlier.isArea() {
		crop, err := p.areaAgain(ctx, tab, earlier, mayScroll)
		return crop, nil, err
	}
	for _, d := range tab.Documents() {
		var found struct {
			snapshot.Receipt
			Ref int `json:"ref"`
		}
		if !earlier.Elements[0].isIn(d) || p.observer.Call(ctx, d, &found, "pick.again", earlier.Elements[0].clue()) != nil || found.Ref == 0 {
			continue
		}
		live := snapshot.Element{Ref: found.Ref, Document: d}
		now, err := p.describe(ctx, live)
		if err != nil {
			return nil, nil, err
		}
		crop, err := p.picture(ctx, live)
		return crop, &now, err
	}
	return nil, nil, ErrNotThere
}

func (p *Picker) areaAgain(ctx context.Context, tab *browser.Tab, earlier *Pick, mayScroll bool) (*image.NRGBA, error) {
	if !mayScroll {
		return nil, ErrNotThere
	}
	_, err := snapshot.OnTop(ctx, tab, func(top *browser.Document) (any, error) { return nil, top.Call(ctx, nil, "scroll.to", earlier.Scroll) })
	if err != nil {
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
	return picture.Crop(img, picture.View{Scale: float64(img.Bounds().Dx()) / float64(earlier.Viewport.Width)}, earlier.Box), nil
}

// Whereabouts is where an earlier pick lies in the viewport now.
type Whereabouts struct {
	Box browser.Box `json:"box"`
	// Gone is true when its element is not there, and Box is then the place where it was.
	Gone bool `json:"gone"`
}

// Follow finds earlier picks in a tab. It hands out no refs, so it may run beside any other call.
func Follow(ctx context.Context, tab *browser.Tab, picks []*Pick) ([]Whereabouts, error) {
	found := make([]Whereabouts, len(picks))
	for _, d := range tab.Documents() {
		var clues []snapshot.Args
		var owners []int
		for i, p := range picks {
			if !p.isArea() && p.Elements[0].isIn(d) {
				clues, owners = append(clues, p.Elements[0].clue()), append(owners, i)
			}
		}
		if len(clues) == 0 && !d.IsTop() {
			continue
		}
		var reply struct {
			Scroll browser.Point  `json:"scroll"`
			Boxes  []*browser.Box `json:"boxes"`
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
				moved := browser.Placement{X: p.Scroll.X - reply.Scroll.X, Y: p.Scroll.Y - reply.Scroll.Y, ScaleX: 1, ScaleY: 1}
				found[i] = Whereabouts{moved.Box(p.Box).Rounded(), !p.isArea()}
			}
		}
		for i, box := range reply.Boxes {
			if box != nil {
				found[owners[i]] = Whereabouts{Box: placement.Box(*box).Rounded()}
			}
		}
	}
	return found, nil
}
