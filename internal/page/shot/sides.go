package shot

import (
	"bytes"
	"image"
	"image/draw"
)

// sides are what stands left and right of a pane that is pictured screen by screen.
// Each grows at its plainest row, so that its top stays up and its bottom goes down.
type sides struct {
	first, last screen
	columns     []sideColumn
}

type sideColumn struct {
	image.Rectangle
	// seam is the row that is repeated.
	seam int
}

func newSides(first, last screen) sides {
	s := sides{first: first, last: last}
	pane := first.pane
	left := image.Rect(0, pane.Min.Y, pane.Min.X, pane.Max.Y)
	right := image.Rect(pane.Max.X, pane.Min.Y, first.Rect.Dx(), pane.Max.Y)
	for _, column := range []image.Rectangle{left, right} {
		if !column.Empty() {
			s.columns = append(s.columns, sideColumn{Rectangle: column, seam: plainestRow(first.RGBA, column)})
		}
	}
	return s
}

// plainestRow is the middle of the longest run of like rows. Lower runs count for more, so that a list is not torn apart.
func plainestRow(img *image.RGBA, column image.Rectangle) int {
	row := func(y int) []byte {
		return img.Pix[img.PixOffset(column.Min.X, y):img.PixOffset(column.Max.X, y)]
	}

	seam := column.Max.Y - 1
	bestScore := 0
	runStart := column.Min.Y
	for y := column.Min.Y + 1; y < column.Max.Y; y++ {
		if !bytes.Equal(row(y), row(y-1)) {
			runStart = y
			continue
		}
		if score := (y - runStart) * (y - column.Min.Y); score > bestScore {
			seam = (runStart + y) / 2
			bestScore = score
		}
	}
	return seam
}

// paint draws the sides over some rows of the unfolded page, and returns those.
func (s sides) paint(rows *image.RGBA) *image.RGBA {
	growth := s.last.shift
	for _, column := range s.columns {
		grown := column.Rectangle
		grown.Max.Y += growth
		grown = grown.Intersect(rows.Rect)

		for y := grown.Min.Y; y < grown.Max.Y; y++ {
			source, sourceRow := s.first, min(y, column.seam)
			if y-growth > column.seam {
				source, sourceRow = s.last, y-growth
			}
			line := image.Rect(column.Min.X, y, column.Max.X, y+1)
			draw.Draw(rows, line, source.RGBA, image.Pt(column.Min.X, sourceRow), draw.Src)
		}
	}
	return rows
}
