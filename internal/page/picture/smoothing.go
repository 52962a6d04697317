package picture

import "image"

const (
	// Filters that smooth text spread this much of it into the pixels around.
	faint = 24
	// An edge that moves by half a pixel changes the pixels on it by about half of its contrast. More is new ink.
	smoothingShare = 0.62
	// How far the edge that a pixel lies on is looked for, and how far the tones of its word.
	edgeReach = 2
	wordReach = 6
	// Changes of which this share goes one way are a change of colour.
	oneWayShare = 0.9
)

// toneRange holds the lowest and the highest value of each channel in a part of a picture.
type toneRange struct{ low, high tone }

func toneRangeOf(img *image.NRGBA, area image.Rectangle) toneRange {
	r := toneRange{low: tone{255, 255, 255}}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			for i, value := range toneAt(img, image.Pt(x, y)) {
				r.low[i] = min(r.low[i], value)
				r.high[i] = max(r.high[i], value)
			}
		}
	}
	return r
}

func (r toneRange) contrast() int { return distance(r.low, r.high) }

// excess is how far a tone lies outside the range.
func (r toneRange) excess(t tone) int {
	most := 0
	for i, value := range t {
		most = max(most, r.low[i]-value, value-r.high[i])
	}
	return most
}

func (p picturePair) around(at image.Point, reach int) image.Rectangle {
	return pixelAt(at).Inset(-reach).Intersect(p.shared)
}

func (p picturePair) contrasts(area image.Rectangle) (before, after int) {
	return toneRangeOf(p.before, area).contrast(), toneRangeOf(p.after, area).contrast()
}

// isSmoothing reports a pixel whose change an edge explains that has moved by less than a pixel.
func (p picturePair) isSmoothing(at image.Point) bool {
	before := toneAt(p.before, at)
	after := toneAt(p.after, at)
	change := distance(before, after)

	edgeBefore, edgeAfter := p.contrasts(p.around(at, edgeReach))
	edgeContrast := max(edgeBefore, edgeAfter)
	if float64(change) > smoothingShare*float64(edgeContrast) {
		return false
	}

	// The tail of a comma is faint, and close to an edge, but a full stop has nothing there that could have moved.
	besideBefore, besideAfter := p.contrasts(p.around(at, 1))
	if change > 2*min(besideBefore, besideAfter)+faint {
		return false
	}

	// Text in another shade changes each pixel only a little, but brings a tone that was not there, and all one way.
	word := p.around(at, wordReach)
	novelty := max(toneRangeOf(p.before, word).excess(after), toneRangeOf(p.after, word).excess(before))
	isNewTone := novelty > rounding+edgeContrast/8
	return !isNewTone || !p.changesOneWay(word)
}

// changesOneWay tells a change of colour from a move, which takes ink from one pixel and gives it to the next.
func (p picturePair) changesOneWay(area image.Rectangle) bool {
	var netByChannel tone
	total := 0
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			before := toneAt(p.before, image.Pt(x, y))
			after := toneAt(p.after, image.Pt(x, y))
			for i := range before {
				netByChannel[i] += after[i] - before[i]
				total += abs(after[i] - before[i])
			}
		}
	}

	net := 0
	for _, change := range netByChannel {
		net += abs(change)
	}
	return float64(net) > oneWayShare*float64(total)
}
