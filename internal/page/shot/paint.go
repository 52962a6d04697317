package shot

import (
	"context"
	"image"
	"math"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/page/picture"
)

const (
	// MaxPixels is the size of the largest picture.
	MaxPixels = 100_000_000
	// Chromium cannot paint a taller picture in one piece on every GPU.
	tallestPiece = 8000
	// stripPixels is the size of the strips of a picture that is taller.
	// Chromium lays out the whole page for each, so few and large ones are quicker.
	stripPixels = 10 << 20
	// A multiple of this many CSS pixels is a whole number of the picture's at every usual scale, so strips meet exactly.
	stripUnit = 8
)

var maxSides = map[string]float64{"jpeg": 65_500, "webp": 16_383, "png": math.MaxInt32}

// checkSize refuses a picture that is too large, before any of it is painted.
func (c *camera) checkSize(area browser.Box) error {
	width, height := area.Width*c.scale(), area.Height*c.scale()
	if width*height > MaxPixels {
		const overLimit = "the picture would be %.0fx%.0f, over the limit of 100 megapixels; " +
			"picture a smaller part, or at a smaller scale"
		return fault.New(fault.TooLarge, overLimit, width, height)
	}
	if maxSide := maxSides[c.Format]; max(width, height) > maxSide {
		const tooLong = "the picture would be %.0fx%.0f, and a side of a %s is at most %.0f; use png"
		return fault.New(fault.TooLarge, tooLong, width, height, c.Format, maxSide)
	}
	return nil
}

// paint pictures an area that Chromium can paint with no scrolling.
func (c *camera) paint(ctx context.Context, area browser.Box) (Shot, error) {
	if err := c.checkSize(area); err != nil {
		return Shot{}, err
	}
	if err := c.stage(ctx, area); err != nil {
		return Shot{}, err
	}

	paint := c.paintPiece
	if area.Height*c.scale() > tallestPiece {
		paint = c.paintStrips
	}
	painted, err := paint(ctx, area)
	return Shot{Picture: painted, Area: area}, err
}

func (c *camera) paintPiece(ctx context.Context, area browser.Box) (picture.Picture, error) {
	taken, err := c.capture(ctx, area, c.Format)
	if err != nil {
		return picture.Picture{}, err
	}
	// Most pictures have nothing drawn on them, and need no decoding.
	if len(taken.marks) == 0 {
		return picture.Picture{Data: taken.data, Type: "image/" + c.Format}, nil
	}
	return c.join(ctx, area, func(emit func(strip) bool) error {
		emit(func() (*image.RGBA, error) { return c.develop(taken) })
		return nil
	})
}

func (c *camera) paintStrips(ctx context.Context, area browser.Box) (picture.Picture, error) {
	// Strips are developed in order, and each goes below the last.
	bottom := 0
	below := func(taken exposure) strip {
		return func() (*image.RGBA, error) {
			img, err := c.develop(taken)
			if err != nil {
				return nil, err
			}
			img.Rect = img.Rect.Add(image.Pt(0, bottom))
			bottom = img.Rect.Max.Y
			return img, nil
		}
	}

	return c.join(ctx, area, func(emit func(strip) bool) error {
		for _, part := range cutIntoStrips(area, c.scale()) {
			taken, err := c.capture(ctx, part, "png")
			if err != nil {
				return err
			}
			if !emit(below(taken)) {
				break
			}
		}
		return nil
	})
}

func cutIntoStrips(area browser.Box, scale float64) []browser.Box {
	rows := min(stripPixels/(area.Width*scale), tallestPiece)
	height := max(1, math.Floor(rows/scale/stripUnit)) * stripUnit

	var strips []browser.Box
	for y := 0.0; y < area.Height; y += height {
		strips = append(
			strips,
			browser.Box{X: area.X, Y: area.Y + y, Width: area.Width, Height: min(height, area.Height-y)},
		)
	}
	return strips
}
