package picture

import (
	"image"
	"image/color"
	"image/draw"
	"iter"
	"slices"
)

// An encoder reads from the top down, and a JPEG's reads this many rows at once.
const rowsAtOnce = 16

// stripImage is a tall picture that is made while it is encoded, so that only a strip or two is in memory.
type stripImage struct {
	bounds image.Rectangle
	opaque bool
	// next is nil once the strips have ended or failed.
	next func() (*image.RGBA, error, bool)
	err  error
	// held are the newest strip, and the last rows of those before it.
	held []*image.RGBA
	// pixel is what At last gave.
	pixel color.RGBA
}

// EncodeStrips writes a picture of a size with an encoder that reads it once, from the top down.
// Each strip has its place in the picture as its bounds.
func EncodeStrips(
	size image.Point,
	opaque bool,
	strips iter.Seq2[*image.RGBA, error],
	encode func(image.Image) Picture,
) (Picture, error) {
	next, stop := iter.Pull2(strips)
	defer stop()
	img := &stripImage{bounds: image.Rectangle{Max: size}, opaque: opaque, next: next}
	encoded := encode(img)
	return encoded, img.err
}

func (s *stripImage) ColorModel() color.Model { return color.RGBAModel }

func (s *stripImage) Bounds() image.Rectangle { return s.bounds }

// Opaque spares the PNG encoder a reading of its own.
func (s *stripImage) Opaque() bool { return s.opaque }

// At gives a colour that holds until the next call, since a new one for each pixel would take most of the time.
func (s *stripImage) At(x, y int) color.Color {
	for s.next != nil && y >= s.bottom() {
		s.advance(y)
	}
	for i := len(s.held) - 1; i >= 0; i-- {
		if strip := s.held[i]; y >= strip.Rect.Min.Y {
			// At a fractional scale the last strip may be a row short.
			s.pixel = strip.RGBAAt(min(x, strip.Rect.Max.X-1), min(y, strip.Rect.Max.Y-1))
			break
		}
	}
	return &s.pixel
}

func (s *stripImage) bottom() int {
	if len(s.held) == 0 {
		return 0
	}
	return s.held[len(s.held)-1].Rect.Max.Y
}

// advance takes the next strip, for a reader that has reached a row.
func (s *stripImage) advance(row int) {
	// Only the last rows are read again, so the rest is let go before the next strip is made.
	s.held = slices.DeleteFunc(s.held, func(strip *image.RGBA) bool { return strip.Rect.Max.Y <= row-rowsAtOnce })
	for i, strip := range s.held {
		s.held[i] = lastRows(strip)
	}

	strip, err, more := s.next()
	if err != nil || !more {
		s.err = err
		s.next = nil
		return
	}
	if !strip.Rect.Empty() {
		s.held = append(s.held, strip)
	}
}

func lastRows(strip *image.RGBA) *image.RGBA {
	bounds := strip.Rect
	bounds.Min.Y = max(bounds.Min.Y, bounds.Max.Y-rowsAtOnce)
	rows := image.NewRGBA(bounds)
	draw.Draw(rows, bounds, strip, bounds.Min, draw.Src)
	return rows
}
