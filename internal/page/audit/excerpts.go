package audit

import (
	"cmp"
	"math"
	"slices"

	"sightline/browser"
)

const (
	maxExcerpts    = 12
	excerptMargin  = 80
	tallestExcerpt = 800
	// leastShown is as much of a box's height as lets a reader find it in a picture.
	leastShown = 24
)

// excerpt is a strip of the page that the picture of its top does not show.
type excerpt struct {
	area browser.Box
	jpeg []byte
}

// surroundings is the strip of the page's width around a box. Of a tall box, it has the top.
func surroundings(box browser.Box, page metrics, width float64) browser.Box {
	from := math.Floor(box.Y - excerptMargin)
	to := math.Ceil(box.Y + min(box.Height, page.Height/2) + excerptMargin)
	strip := browser.Box{Y: from, Width: width, Height: to - from}
	return strip.Intersect(browser.Box{Width: width, Height: page.PageHeight})
}

// stripsBelow gives the strips that show the boxes below the top of a page. Boxes that are close share one.
func stripsBelow(top browser.Box, boxes []browser.Box, page metrics) []browser.Box {
	boxes = slices.SortedFunc(slices.Values(boxes), func(a, b browser.Box) int { return cmp.Compare(a.Y, b.Y) })

	var strips []browser.Box
	shownTo := top.Height
	for _, box := range boxes {
		strip := surroundings(box, page, top.Width)
		end := strip.Y + strip.Height
		showsInTop := box.Y+min(box.Height, leastShown) <= top.Height
		if showsInTop || end <= shownTo || box.Y >= page.PageHeight {
			continue
		}

		last := len(strips) - 1
		joinsLast := last >= 0 && strip.Y <= shownTo && end-strips[last].Y <= tallestExcerpt
		if joinsLast {
			strips[last].Height = end - strips[last].Y
		} else {
			strips = append(strips, strip)
		}
		shownTo = end
	}
	return strips
}
