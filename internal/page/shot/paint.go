package shot

import (
	"cmp"
	"context"
	"encoding/base64"
	"image"
	"math"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/page/picture"
)

const (
	// Chromium cannot paint a taller picture in one piece on every GPU.
	tallestPiece = 8000
	// stripPixels is the size of the strips of a picture that is taller, or is drawn on.
	// Chromium lays out the whole page for each, so few and large ones are quicker.
	stripPixels = 10 << 20
)

var maxSides = map[string]float64{"jpeg": 65_500, "webp": 16_383, "png": math.MaxInt32}

func (c *camera) ratio() float64 { return max(1, c.top.Tab().Context().Device().Scale) }

func (c *camera) scale() float64 { return cmp.Or(c.Scale, c.ratio()) }

func (c *camera) checkSize(area browser.Box) error {
	width, height := area.Width*c.scale(), area.Height*c.scale()
	if err := browser.CheckPixels(width, height); err != nil {
		return err
	} else if max(width, height) > maxSides[c.Format] {
		return fault.New(
			fault.TooLarge,
			"the picture would be %.0fx%.0f, and a side of a %s is at most %.0f; use png",
			width,
			height,
			c.Format,
			maxSides[c.Format],
		)
	}
	return nil
}

func (c *camera) paint(ctx context.Context, area browser.Box) (shot Shot, err error) {
	if shot.Area, err = area, c.checkSize(area); err != nil {
		return shot, err
	}
	if area.Height*c.scale() <= tallestPiece {
		// Most pages show no secret, and their picture then needs no decoding.
		if marks, err := c.survey(ctx); err != nil {
			return shot, err
		} else if len(marks) == 0 {
			shot.Type = "image/" + c.Format
			shot.Data, err = c.capture(ctx, area, c.Format)
			if marks, _ = c.survey(ctx); len(marks) == 0 {
				return shot, err
			}
		}
	}
	// A multiple of 8 CSS pixels is a whole number of the picture's at every usual ratio, so strips meet exactly.
	step := max(8, math.Floor(min(stripPixels/(area.Width*c.scale()), tallestPiece)/c.scale()/8)*8)
	shot.Picture, err = c.join(ctx, area, func(yield func(strip) bool) {
		for y := 0.0; y < area.Height; y += step {
			decode, err := c.captureMarked(
				ctx,
				browser.Box{X: area.X, Y: area.Y + y, Width: area.Width, Height: min(step, area.Height-y)},
			)
			if err != nil {
				yield(ready(nil, err))
				return
			} else if !yield(decode.movedDown(int(math.Round(y * c.scale())))) {
				return
			}
		}
	})
	return shot, err
}

func (c *camera) capture(ctx context.Context, area browser.Box, format string) ([]byte, error) {
	shot := browser.Shot{Format: format, Quality: c.Quality, Transparent: c.Transparent, Zoom: c.scale() / c.ratio()}
	if area != c.page.viewport() || shot.Zoom != 1 {
		shot.Clip, shot.Beyond = &area, c.isBeyond(area)
	}
	return c.top.Tab().Screenshot(ctx, shot)
}

func (c *camera) isBeyond(area browser.Box) bool {
	return area.Intersect(c.page.viewport().Grow(1)) != area
}

// Encode writes a picture as jpeg, png or webp.
func Encode(
	ctx context.Context,
	d *browser.Document,
	img image.Image,
	format string,
	quality int,
) (picture.Picture, error) {
	return toFormat(ctx, d, encode(img, format, quality), format, quality)
}

func encode(img image.Image, format string, quality int) picture.Picture {
	if format == "jpeg" {
		return picture.JPEG(img, quality)
	}
	return picture.PNG(img)
}

// toFormat has a document write a WebP, which Go cannot.
func toFormat(
	ctx context.Context,
	d *browser.Document,
	encoded picture.Picture,
	format string,
	quality int,
) (_ picture.Picture, err error) {
	if format == "webp" {
		encoded.Type = "image/webp"
		err = d.Call(
			browser.WithReplyLimit(ctx, 128<<20),
			&encoded.Data,
			"picture.toWebP",
			base64.StdEncoding.EncodeToString(encoded.Data),
			quality,
		)
	}
	return encoded, err
}
