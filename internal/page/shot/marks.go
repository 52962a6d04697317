package shot

import (
	"context"
	"fmt"
	"image"

	"sightline/browser"
	"sightline/internal/page/picture"
	"sightline/snapshot"
)

// mark is a box of the viewport to label with a ref or, with none, to paint over.
// Marks are drawn on the picture, so that the page never has to show them.
type mark struct {
	Ref int         `json:"ref"`
	Box browser.Box `json:"box"`
}

func (p painter) survey(ctx context.Context) (all []mark, err error) {
	if !p.Labels && len(p.Masks)+len(p.Secrets) == 0 {
		return nil, nil
	}
	for _, d := range p.top.Tab().Documents() {
		placement, window, err := d.Placement(ctx)
		var marks []mark
		if err == nil {
			marks, err = p.marksIn(ctx, d)
		}
		if err != nil && (d.IsTop() || len(refsIn(d, p.Masks)) > 0) {
			return nil, err
		}
		for _, m := range marks {
			all = append(all, mark{m.Ref, placement.Box(m.Box).Intersect(window)})
		}
	}
	return all, nil
}

func (p painter) marksIn(ctx context.Context, d *browser.Document) (marks []mark, err error) {
	var masked, secret []browser.Box
	var labelled struct {
		snapshot.Receipt
		Labels []mark `json:"labels"`
	}
	if refs := refsIn(d, p.Masks); len(refs) > 0 {
		err = d.Call(ctx, &masked, "marks.boxes", refs)
	}
	if err == nil && len(p.Secrets) > 0 {
		err = d.Call(ctx, &secret, "marks.boxesShowing", p.Secrets)
	}
	if err == nil && p.Labels {
		err = p.observer.Call(ctx, d, &labelled, "marks.labels", nil)
	}
	for _, box := range append(masked, secret...) {
		marks = append(marks, mark{Box: box})
	}
	return append(marks, labelled.Labels...), err
}

func (p painter) draw(img *image.RGBA, marks []mark) {
	origin := browser.Point{X: p.area.X - p.page.Scroll.X, Y: p.area.Y - p.page.Scroll.Y}
	view := picture.View{Origin: origin, Scale: float64(img.Rect.Dx()) / p.area.Width}
	for _, m := range marks {
		if area := view.Rect(m.Box); m.Ref == 0 {
			picture.Mask(img, area)
		} else if area.Overlaps(img.Rect) {
			picture.Label(img, area, fmt.Sprintf("e%d", m.Ref), view.Scale)
		}
	}
}
