package audit

import (
	"image"
	"strconv"

	"sightline/internal/page/picture"
)

// drawBoxes outlines each area from outside, and puts its number where that hides least.
func drawBoxes(img *image.RGBA, areas []image.Rectangle, scale float64) {
	zoom := max(1, int(2*scale+0.5))
	var taken []image.Rectangle
	for _, area := range areas {
		if area.Overlaps(img.Rect) {
			taken = append(taken, area)
		}
	}
	boxes := len(taken)
	var numbers []string
	for n, area := range areas {
		if area.Overlaps(img.Rect) {
			numbers = append(numbers, strconv.Itoa(n+1))
			size := picture.TagSize(numbers[len(numbers)-1], 2*scale)
			taken = append(taken, placeTag(img, area.Inset(-2*zoom), size, taken[:boxes], taken[boxes:]))
		}
	}
	for _, area := range taken[:boxes] {
		picture.Outline(img, area.Inset(-2*zoom).Intersect(img.Rect), 2*scale)
	}
	for i, tag := range taken[boxes:] {
		corner := image.Pt(tag.Min.X, tag.Max.Y)
		picture.Label(img, image.Rectangle{corner, corner}, numbers[i], 2*scale)
	}
}

// placeTag tries the places that touch an outline, and takes the one with the least detail under it.
func placeTag(
	img *image.RGBA,
	around image.Rectangle,
	size image.Point,
	boxes, tags []image.Rectangle,
) (best image.Rectangle) {
	around = around.Intersect(img.Rect)
	left, right, top, bottom := around.Min.X, around.Max.X, around.Min.Y, around.Max.Y
	least := -1
	for _, corner := range []image.Point{
		{left, top - size.Y},
		{left - size.X, top},
		{right, top},
		{right - size.X, top - size.Y},
		{left, bottom},
		{right - size.X, bottom},
		{left - size.X, top - size.Y},
		{right, top - size.Y},
		{left - size.X, bottom},
		{right, bottom},
		{(left + right) / 2, top - size.Y},
		{(left + right) / 2, bottom},
	} {
		corner = image.Pt(max(0, min(corner.X, img.Rect.Max.X-size.X)), max(0, min(corner.Y, img.Rect.Max.Y-size.Y)))
		tag := image.Rectangle{corner, corner.Add(size)}
		cost := 8*detail(img, tag) + shared(tag, boxes) + 50*shared(tag, tags)
		if least < 0 || cost < least {
			best, least = tag, cost
		}
	}
	return best
}

func shared(tag image.Rectangle, others []image.Rectangle) (pixels int) {
	for _, other := range others {
		size := tag.Intersect(other).Size()
		pixels += size.X * size.Y
	}
	return pixels
}

// detail counts the pixels that differ from the one before them, as those of letters do.
func detail(img *image.RGBA, area image.Rectangle) (edges int) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X + 1; x < area.Max.X; x++ {
			if a, b := img.RGBAAt(x-1, y).G, img.RGBAAt(x, y).G; max(a, b)-min(a, b) > 12 {
				edges++
			}
		}
	}
	return edges
}
