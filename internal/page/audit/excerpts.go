package audit

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"sightline/browser"
)

const maxExcerpts, excerptMargin, tallestExcerpt = 12, 80, 800

// excerpt is a strip of the page, below the part that a screenshot shows from the top.
type excerpt struct {
	area browser.Box
	jpeg []byte
}

// excerpts pictures the surroundings of the boxes that lie below an area.
func (r *run) excerpts(
	ctx context.Context,
	s *scene,
	top browser.Box,
	boxes []browser.Box,
) (strips []excerpt, err error) {
	slices.SortFunc(boxes, func(a, b browser.Box) int { return cmp.Compare(a.Y, b.Y) })
	shown := top.Height
	for _, box := range boxes {
		from, to := math.Floor(
			box.Y-excerptMargin,
		), min(
			math.Ceil(box.Y+min(box.Height, s.Height/2)+excerptMargin),
			s.PageHeight,
		)
		last := len(strips) - 1
		switch {
		case box.Y+min(box.Height, 24) <= top.Height || to <= shown || box.Y >= s.PageHeight:
			continue
		case last >= 0 && from <= shown && to-strips[last].area.Y <= tallestExcerpt:
			strips[last].area.Height = to - strips[last].area.Y
		case len(strips) == maxExcerpts:
			r.note(fmt.Sprintf("the picture shows only %d places below the top of the page", maxExcerpts))
			continue
		default:
			strips = append(strips, excerpt{area: browser.Box{Y: from, Width: top.Width, Height: to - from}})
		}
		shown = to
	}
	for i := range strips {
		if strips[i].jpeg, err = r.capture(ctx, s, strips[i].area, "jpeg"); err != nil {
			return nil, err
		}
	}
	return strips, nil
}
