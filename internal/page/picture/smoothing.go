package picture

import "image"

const (
	// Filters that smooth text spread this much of it into the pixels around.
	faint = 24
	// An edge that moves by half a pixel changes the pixels on it by about half of its contrast. More is new ink.
	smoothingShare = 0.62
	// How far the edge that a pixel lies on is looked for, and how far the tones of its word.
	edgeReach, wordReach = 2, 6
)

// span is the range of tones in a part of a picture.
type span struct{ low, high rgb }

func spanOf(img *image.NRGBA, area image.Rectangle) span {
	s := span{low: rgb{255, 255, 255}}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			for i, value := range tone(img, x, y) {
				s.low[i], s.high[i] = min(s.low[i], value), max(s.high[i], value)
			}
		}
	}
	return s
}

func (s span) contrast() int { return distance(s.low, s.high) }

func (s span) beyond(t rgb) (most int) {
	for i, value := range t {
		most = max(most, s.low[i]-value, value-s.high[i])
	}
	return most
}

// isSmoothing reports a pixel whose change an edge explains that has moved by less than a pixel.
func isSmoothing(a, b *image.NRGBA, at image.Point, shared image.Rectangle) bool {
	pixel := image.Rectangle{at, at.Add(image.Pt(1, 1))}
	before, after := tone(a, at.X, at.Y), tone(b, at.X, at.Y)
	edge := pixel.Inset(-edgeReach).Intersect(shared)
	contrast := max(spanOf(a, edge).contrast(), spanOf(b, edge).contrast())
	// The tail of a comma is faint, and close to an edge, but a full stop has nothing there that could have moved.
	beside := pixel.Inset(-1).Intersect(shared)
	if change := distance(
		before,
		after,
	); float64(change) > smoothingShare*float64(contrast) ||
		change > 2*min(spanOf(a, beside).contrast(), spanOf(b, beside).contrast())+faint {
		return false
	}
	// Text in another shade changes each pixel only a little, but brings a tone that was not there, and all one way.
	word := pixel.Inset(-wordReach).Intersect(shared)
	newTone := max(spanOf(a, word).beyond(after), spanOf(b, word).beyond(before)) > rounding+contrast/8
	return !newTone || !changesOneWay(a, b, word)
}

// changesOneWay tells a change of colour from a move, which takes ink from one pixel and gives it to the next.
func changesOneWay(a, b *image.NRGBA, area image.Rectangle) bool {
	var net rgb
	total := 0
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			after := tone(b, x, y)
			for i, value := range tone(a, x, y) {
				net[i], total = net[i]+after[i]-value, total+abs(after[i]-value)
			}
		}
	}
	return (abs(net[0])+abs(net[1])+abs(net[2]))*10 > total*9
}
