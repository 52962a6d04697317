package compare

import (
	"bytes"
	"cmp"
	"image"
	"sync"

	"sightline/browser"
	"sightline/internal/page/picture"
)

const (
	cellSide = 8
	// A colour may be off by this much of 255 through rounding. Such a difference counts only if something explains it.
	rounding = 3
)

// grid says, for each small square of the pictures, how much they differ there. A nil grid stands for no pictures.
type grid struct {
	before, after *image.RGBA
	view          picture.View
	size          image.Point
	cells         []uint8
	// sums counts the differing cells above and to the left of each corner.
	sums []int32
	// claims marks the corners of the boxes that causes explain, and is summed up once.
	claims []int32
}

func newGrid(before, after *Rendering) (*grid, error) {
	if before.Picture == nil || after.Picture == nil {
		return nil, nil
	}
	g := &grid{view: picture.View{Scale: 1}, sums: []int32{0}, claims: []int32{0}}
	if bytes.Equal(before.Picture, after.Picture) {
		return g, nil
	}
	var errs [2]error
	var decoding sync.WaitGroup
	decoding.Go(func() { g.before, errs[0] = picture.DecodeRGBA(before.Picture) })
	g.after, errs[1] = picture.DecodeRGBA(after.Picture)
	if decoding.Wait(); errs != [2]error{} {
		return nil, cmp.Or(errs[:]...)
	}
	g.view = picture.View{
		Origin: browser.Point{X: after.Area.X, Y: after.Area.Y},
		Scale:  float64(g.after.Rect.Dx()) / max(after.Area.Width, 1),
	}
	all, shared := g.before.Rect.Union(g.after.Rect), g.before.Rect.Intersect(g.after.Rect)
	g.size = all.Max.Add(image.Pt(cellSide-1, cellSide-1)).Div(cellSide)
	g.cells = make([]uint8, g.size.X*g.size.Y)
	for y := range all.Dy() {
		cells, width := g.cells[y/cellSide*g.size.X:][:g.size.X], 0
		if y < shared.Dy() {
			width = shared.Dx()
			compareRow(cells, g.before.Pix[y*g.before.Stride:][:width*4], g.after.Pix[y*g.after.Stride:][:width*4])
		}
		for x := width; x < all.Dx(); x += cellSide {
			cells[x/cellSide] = 255
		}
	}
	stride := g.size.X + 1
	g.sums, g.claims = make([]int32, stride*(g.size.Y+1)), make([]int32, stride*(g.size.Y+1))
	for i, difference := range g.cells {
		at := (i/g.size.X+1)*stride + i%g.size.X + 1
		g.sums[at] = int32(min(difference, 1)) + g.sums[at-1] + g.sums[at-stride] - g.sums[at-stride-1]
	}
	return g, nil
}

func compareRow(cells, a, b []uint8) {
	if bytes.Equal(a, b) {
		return
	}
	for i := range a {
		if a[i] != b[i] {
			cells[i/4/cellSide] = max(cells[i/4/cellSide], max(a[i], b[i])-min(a[i], b[i]))
		}
	}
}

// corners gives the indexes of a box's top left, top right, bottom left and bottom right corners.
func (g *grid) corners(box browser.Box) (a, b, c, d int) {
	r := g.view.Rect(box)
	r = image.Rectangle{
		r.Min.Div(cellSide),
		r.Max.Add(image.Pt(cellSide-1, cellSide-1)).Div(cellSide),
	}.Intersect(
		image.Rectangle{Max: g.size},
	)
	stride := g.size.X + 1
	return r.Min.Y*stride + r.Min.X, r.Min.Y*stride + r.Max.X, r.Max.Y*stride + r.Min.X, r.Max.Y*stride + r.Max.X
}

// changed counts the cells of a box that differ. With no pictures, all may.
func (g *grid) changed(box browser.Box) int {
	if g == nil {
		return int(box.Area()/cellSide/cellSide) + 1
	}
	a, b, c, d := g.corners(box)
	return int(g.sums[a] - g.sums[b] - g.sums[c] + g.sums[d])
}

func (g *grid) isSame() bool { return g != nil && g.sums[len(g.sums)-1] == 0 }

// claim notes that something explains a box.
func (g *grid) claim(box browser.Box) {
	if g != nil && !box.Empty() {
		a, b, c, d := g.corners(box)
		g.claims[a]++
		g.claims[b]--
		g.claims[c]--
		g.claims[d]++
	}
}

// unclaimed gives boxes around the cells that differ and that nothing explains. Cells that lie close together share a box.
func (g *grid) unclaimed() (boxes []browser.Box) {
	if g == nil {
		return nil
	}
	const near, maxOpen = 4, 16
	var areas []image.Rectangle
	stride, above := g.size.X+1, make([]int32, g.size.X)
	for y := range g.size.Y {
		var row int32
	cells:
		for x := range g.size.X {
			row += g.claims[y*stride+x]
			if above[x] += row; above[x] > 0 || g.cells[y*g.size.X+x] <= rounding {
				continue
			}
			cell := image.Rect(x, y, x+1, y+1)
			for i := len(areas) - 1; i >= max(0, len(areas)-maxOpen); i-- {
				if areas[i].Inset(-near).Overlaps(cell) {
					areas[i] = areas[i].Union(cell)
					continue cells
				}
			}
			areas = append(areas, cell)
		}
	}
	side := cellSide / g.view.Scale
	toPage := browser.Placement{X: g.view.Origin.X, Y: g.view.Origin.Y, ScaleX: side, ScaleY: side}
	for _, r := range areas {
		boxes = append(
			boxes,
			toPage.Box(
				browser.Box{X: float64(r.Min.X), Y: float64(r.Min.Y), Width: float64(r.Dx()), Height: float64(r.Dy())},
			),
		)
	}
	return boxes
}

// repainted reports an image or a canvas that has only moved, and yet shows something else. A move by a part of a pixel blurs it a little.
func (g *grid) repainted(was, is browser.Box) bool {
	if g == nil || g.before == nil || was.Width != is.Width || was.Height != is.Height {
		return false
	}
	a, b := g.view.Rect(was.Grow(-1)), g.view.Rect(is.Grow(-1))
	if !a.In(g.before.Rect) || !b.In(g.after.Rect) {
		return false
	}
	width, height, differing := min(a.Dx(), b.Dx()), min(a.Dy(), b.Dy()), 0
	for y := range height {
		one, other := g.before.Pix[g.before.PixOffset(a.Min.X, a.Min.Y+y):], g.after.Pix[g.after.PixOffset(b.Min.X, b.Min.Y+y):]
		for i := range width * 4 {
			if max(one[i], other[i])-min(one[i], other[i]) > 48 {
				differing++
			}
		}
	}
	return differing*4 > width*height*3
}
