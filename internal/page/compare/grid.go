package compare

import (
	"bytes"
	"image"

	"golang.org/x/sync/errgroup"

	"sightline/browser"
	"sightline/internal/page/picture"
)

const (
	cellSide      = 8
	bytesPerPixel = 4
	// A colour may be off by this much of 255 through rounding. Such a difference counts only if something explains it.
	rounding = 3
)

// grid says, for each small square of the pictures, how much they differ there. A nil grid stands for no pictures.
type grid struct {
	// before and after are nil if the pictures are the same.
	before, after *image.RGBA
	view          picture.View
	// size is in cells. cells holds the largest difference in each, row by row.
	size  image.Point
	cells []uint8

	// These two have an entry for each corner of a cell, so that a box of any size takes four look-ups.
	// sums counts the differing cells above and to the left of the corner.
	sums []int32
	// claims marks the corners of the boxes that causes explain. Summed like that, it counts the boxes over each cell.
	claims []int32
}

func newGrid(before, after *Rendering) (*grid, error) {
	if before.Picture == nil || after.Picture == nil {
		return nil, nil
	}
	g := &grid{view: picture.View{Scale: 1}}
	if !bytes.Equal(before.Picture, after.Picture) {
		if err := g.decode(before.Picture, after.Picture); err != nil {
			return nil, err
		}
		g.view = picture.ViewOf(g.after.Rect.Dx(), after.Area)
		g.compareCells()
	}
	g.sumCells()
	return g, nil
}

func (g *grid) decode(before, after []byte) error {
	var decoding errgroup.Group
	decoding.Go(func() (err error) {
		g.before, err = picture.DecodeRGBA(before)
		return err
	})
	decoding.Go(func() (err error) {
		g.after, err = picture.DecodeRGBA(after)
		return err
	})
	return decoding.Wait()
}

// cellsOver gives the cells that hold any of some pixels.
func cellsOver(pixels image.Rectangle) image.Rectangle {
	roundUp := image.Pt(cellSide-1, cellSide-1)
	return image.Rectangle{Min: pixels.Min.Div(cellSide), Max: pixels.Max.Add(roundUp).Div(cellSide)}
}

func (g *grid) compareCells() {
	all := g.before.Rect.Union(g.after.Rect)
	shared := g.before.Rect.Intersect(g.after.Rect)
	g.size = cellsOver(all).Max
	g.cells = make([]uint8, g.size.X*g.size.Y)

	for y := range all.Dy() {
		cells := g.cellsOfRow(y / cellSide)
		sharedWidth := 0
		if y < shared.Dy() {
			sharedWidth = shared.Dx()
			start := image.Pt(0, y)
			compareRow(cells, pixelsFrom(g.before, start, sharedWidth), pixelsFrom(g.after, start, sharedWidth))
		}
		// What only one picture has differs as much as anything can.
		for x := sharedWidth; x < all.Dx(); x += cellSide {
			cells[x/cellSide] = 255
		}
	}
}

func (g *grid) cellsOfRow(y int) []uint8 { return g.cells[y*g.size.X : (y+1)*g.size.X] }

// pixelsFrom gives the bytes of so many pixels of one row.
func pixelsFrom(img *image.RGBA, start image.Point, count int) []uint8 {
	offset := img.PixOffset(start.X, start.Y)
	return img.Pix[offset : offset+count*bytesPerPixel]
}

func distance(a, b uint8) uint8 { return max(a, b) - min(a, b) }

func compareRow(cells, before, after []uint8) {
	if bytes.Equal(before, after) {
		return
	}
	for i := range before {
		cell := i / bytesPerPixel / cellSide
		cells[cell] = max(cells[cell], distance(before[i], after[i]))
	}
}

// corner is the index of the top left corner of a cell.
func (g *grid) corner(x, y int) int { return y*(g.size.X+1) + x }

func (g *grid) sumCells() {
	corners := g.corner(g.size.X, g.size.Y) + 1
	g.sums = make([]int32, corners)
	g.claims = make([]int32, corners)

	for y := range g.size.Y {
		var inRow int32
		for x, difference := range g.cellsOfRow(y) {
			if difference > 0 {
				inRow++
			}
			g.sums[g.corner(x+1, y+1)] = g.sums[g.corner(x+1, y)] + inRow
		}
	}
}

type corners struct{ topLeft, topRight, bottomLeft, bottomRight int }

func (g *grid) cornersOf(box browser.Box) corners {
	cells := cellsOver(g.view.Rect(box)).Intersect(image.Rectangle{Max: g.size})
	return corners{
		topLeft:     g.corner(cells.Min.X, cells.Min.Y),
		topRight:    g.corner(cells.Max.X, cells.Min.Y),
		bottomLeft:  g.corner(cells.Min.X, cells.Max.Y),
		bottomRight: g.corner(cells.Max.X, cells.Max.Y),
	}
}

// changed counts the cells of a box that differ. With no pictures, all may.
func (g *grid) changed(box browser.Box) int {
	if g == nil {
		return int(box.Area()/(cellSide*cellSide)) + 1
	}
	at := g.cornersOf(box)
	return int(g.sums[at.bottomRight] - g.sums[at.bottomLeft] - g.sums[at.topRight] + g.sums[at.topLeft])
}

func (g *grid) isSame() bool { return g != nil && g.sums[len(g.sums)-1] == 0 }

// claim notes that something explains a box.
func (g *grid) claim(box browser.Box) {
	if g == nil || box.Empty() {
		return
	}
	at := g.cornersOf(box)
	g.claims[at.topLeft]++
	g.claims[at.topRight]--
	g.claims[at.bottomLeft]--
	g.claims[at.bottomRight]++
}

// unclaimed gives boxes around the cells that differ and that nothing explains.
func (g *grid) unclaimed() []browser.Box {
	if g == nil {
		return nil
	}
	var areas []image.Rectangle
	claimsOver := make([]int32, g.size.X)
	for y := range g.size.Y {
		var inRow int32
		for x, difference := range g.cellsOfRow(y) {
			inRow += g.claims[g.corner(x, y)]
			claimsOver[x] += inRow
			if claimsOver[x] == 0 && difference > rounding {
				areas = gather(areas, image.Rect(x, y, x+1, y+1))
			}
		}
	}

	side := cellSide / g.view.Scale
	toPage := browser.Placement{X: g.view.Origin.X, Y: g.view.Origin.Y, ScaleX: side, ScaleY: side}
	var boxes []browser.Box
	for _, area := range areas {
		inCells := browser.Box{
			X:      float64(area.Min.X),
			Y:      float64(area.Min.Y),
			Width:  float64(area.Dx()),
			Height: float64(area.Dy()),
		}
		boxes = append(boxes, toPage.Box(inCells))
	}
	return boxes
}

// gather adds a cell to one of the last few areas that it lies close to, or else begins an area.
func gather(areas []image.Rectangle, cell image.Rectangle) []image.Rectangle {
	const nearCells, openAreas = 4, 16
	for i := len(areas) - 1; i >= max(0, len(areas)-openAreas); i-- {
		if areas[i].Inset(-nearCells).Overlaps(cell) {
			areas[i] = areas[i].Union(cell)
			return areas
		}
	}
	return append(areas, cell)
}

// showsSomethingElse compares an image or a canvas that has only moved with itself.
// A move by a part of a pixel blurs it a little, so much of it must differ, and clearly.
func (g *grid) showsSomethingElse(was, is browser.Box) bool {
	const clearly, much = 48, 0.1875
	if g == nil || g.before == nil {
		return false
	}
	if was.Width != is.Width || was.Height != is.Height {
		return false
	}
	a := g.view.Rect(was.Grow(-1))
	b := g.view.Rect(is.Grow(-1))
	if !a.In(g.before.Rect) || !b.In(g.after.Rect) {
		return false
	}

	width := min(a.Dx(), b.Dx())
	height := min(a.Dy(), b.Dy())
	differing := 0
	for y := range height {
		down := image.Pt(0, y)
		before := pixelsFrom(g.before, a.Min.Add(down), width)
		after := pixelsFrom(g.after, b.Min.Add(down), width)
		for i := range before {
			if distance(before[i], after[i]) > clearly {
				differing++
			}
		}
	}
	return float64(differing) > much*float64(width*height*bytesPerPixel)
}
