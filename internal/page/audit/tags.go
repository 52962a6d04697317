package audit

import (
	"image"

	"sightline/internal/page/picture"
)

// What a tag costs for each pixel that it hides: of letters, of a box, and of another tag.
const (
	costOfDetail = 8
	costOfBox    = 1
	costOfTag    = 50
)

// mark is an area to outline, and what to write beside it.
type mark struct {
	label string
	area  image.Rectangle
}

// drawMarks outlines each area from outside, and puts its label where that hides least.
func drawMarks(img *image.RGBA, marks []mark, scale float64) {
	penScale := 2 * scale
	clearance := 2 * max(1, int(penScale+0.5))
	var areas, outlines []image.Rectangle
	for _, m := range marks {
		areas = append(areas, m.area)
		outlines = append(outlines, m.area.Inset(-clearance).Intersect(img.Rect))
	}

	// All the tags are placed before anything is drawn, since an outline would count as detail.
	var tags []image.Rectangle
	for i, m := range marks {
		places := placesAround(outlines[i], picture.TagSize(m.label, penScale), img.Rect)
		tags = append(tags, cheapestPlace(img, places, areas, tags))
	}

	for _, outline := range outlines {
		picture.Outline(img, outline, penScale)
	}
	for i, tag := range tags {
		foot := image.Pt(tag.Min.X, tag.Max.Y)
		picture.Label(img, image.Rectangle{Min: foot, Max: foot}, marks[i].label, penScale)
	}
}

// placesAround lists the places for a tag that touch an outline, the preferred ones first.
func placesAround(outline image.Rectangle, size image.Point, bounds image.Rectangle) []image.Rectangle {
	left, top := outline.Min.X, outline.Min.Y
	right, bottom := outline.Max.X, outline.Max.Y
	above := top - size.Y
	before := left - size.X
	middle := (left + right) / 2
	corners := []image.Point{
		{left, above},
		{before, top},
		{right, top},
		{right - size.X, above},
		{left, bottom},
		{right - size.X, bottom},
		{before, above},
		{right, above},
		{before, bottom},
		{right, bottom},
		{middle, above},
		{middle, bottom},
	}

	var places []image.Rectangle
	for _, corner := range corners {
		corner.X = max(0, min(corner.X, bounds.Max.X-size.X))
		corner.Y = max(0, min(corner.Y, bounds.Max.Y-size.Y))
		places = append(places, image.Rectangle{Min: corner, Max: corner.Add(size)})
	}
	return places
}

func cheapestPlace(img *image.RGBA, places, boxes, tags []image.Rectangle) image.Rectangle {
	var best image.Rectangle
	var leastCost int
	for i, place := range places {
		cost := costOfDetail * detailIn(img, place)
		cost += costOfBox * sharedPixels(place, boxes)
		cost += costOfTag * sharedPixels(place, tags)
		if i == 0 || cost < leastCost {
			best = place
			leastCost = cost
		}
	}
	return best
}

func sharedPixels(area image.Rectangle, others []image.Rectangle) int {
	pixels := 0
	for _, other := range others {
		size := area.Intersect(other).Size()
		pixels += size.X * size.Y
	}
	return pixels
}

// detailIn counts the pixels that differ from the one before them, as those of letters do.
func detailIn(img *image.RGBA, area image.Rectangle) int {
	const leastEdge = 13
	edges := 0
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X + 1; x < area.Max.X; x++ {
			if distance(img.RGBAAt(x-1, y).G, img.RGBAAt(x, y).G) >= leastEdge {
				edges++
			}
		}
	}
	return edges
}
