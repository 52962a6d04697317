package picture

import (
	"image"
	"image/color"
	"image/draw"
	"iter"
)

// An encoder reads from the top down, and a JPEG's reads this many rows at once.
const rowsAtOnce = 16

// Strips is a tall picture that is made while it is encoded, so that only a strip or two is in memory.
// Each strip has its place in the picture as its bounds.
type Strips struct {
	size   image.Rectangle
	opaque bool
	next   func() (*image.RGBA, error, bool)
	held   []*image.RGBA
	pixel  color.RGBA
	err    error
}

// EncodeStrips writes a picture of a size with an encoder that reads it once, from the top down.
func EncodeStrips(
	size image.Point,
	opaque bool,
	strips iter.Seq2[*image.RGBA, error],
	encode func(image.Image) Picture,
) (Picture, error) {
	next, stop := iter.Pull2(strips)
	defer stop()
	s := &Strips{size: image.Rectangle{Max: size}, opaque: opaque, next: next}
	encoded := encode(s)
	return encoded, s.err
}

// ColorModel is RGBA.
func (s *Strips) ColorModel() color.Model { return color.RGBAModel }

// Bounds are the whole picture's.
func (s *Strips) Bounds() image.Rectangle { return s.size }

// Opaque spares the PNG encoder a reading of its own.
func (s *Strips) Opaque() bool { return s.opaque }

// At gives a colour that holds until the next call, since a new one for each pixel would take most of the time.
func (s *Strips) At(x, y int) color.Color {
	for s.next != nil && (len(s.held) == 0 || y >= s.held[len(s.held)-1].Rect.Max.Y) {
		s.advance()
	}
	for len(s.held) > 1 && s.held[0].Rect.Max.Y <= y-rowsAtOnce {
		s.held[0], s.held = nil, s.held[1:]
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

func (s *Strips) advance() {
	// Only the last rows are read again, so the rest is let go before the next strip is made.
	for i, held := range s.held {
		last := held.Rect
		last.Min.Y = max(last.Min.Y, last.Max.Y-rowsAtOnce)
		s.held[i] = image.NewRGBA(last)
		draw.Draw(s.held[i], last, held, last.Min, draw.Src)
	}
	strip, err, more := s.next()
	if s.err = err; err != nil || !more {
		s.next = nil
	} else if !strip.Rect.Empty() {
		s.held = append(s.held, strip)
	}
}
