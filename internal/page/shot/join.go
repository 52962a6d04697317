package shot

import (
	"context"
	"image"
	"iter"
	"runtime"

	"golang.org/x/sync/semaphore"

	"sightline/browser"
	"sightline/internal/page/picture"
)

// joining bounds how many pictures this process puts together at once.
var joining = semaphore.NewWeighted(4)

// strip decodes a part of a picture. It stays compressed until the encoder needs it, which saves most of its memory.
type strip func() (*image.RGBA, error)

func ready(img *image.RGBA, err error) strip {
	return func() (*image.RGBA, error) { return img, err }
}

func (s strip) movedDown(rows int) strip {
	return func() (*image.RGBA, error) {
		img, err := s()
		if err == nil {
			img.Rect = img.Rect.Add(image.Pt(0, rows))
		}
		return img, err
	}
}

// join encodes strips while the next is being taken. The first one's width gives the scale.
func (c *camera) join(ctx context.Context, area browser.Box, strips iter.Seq[strip]) (picture.Picture, error) {
	if err := joining.Acquire(ctx, 1); err != nil {
		return picture.Picture{}, err
	}
	defer joining.Release(1)
	ahead := make(chan strip)
	go func() {
		defer close(ahead)
		for next := range strips {
			ahead <- next
		}
	}()
	defer func() {
		for range ahead { //nolint:revive // the page is put back only after the last strip
		}
	}()
	first, err := (<-ahead)()
	if err != nil {
		return picture.Picture{}, err
	}
	width := first.Rect.Dx()
	size := image.Pt(width, max(first.Rect.Dy(), int(area.Height*float64(width)/area.Width)))
	isLarge := width*first.Rect.Dy() > stripPixels/2
	all := func(yield func(*image.RGBA, error) bool) {
		if !yield(first, nil) {
			return
		}
		first = nil // so that it can be freed
		for next := range ahead {
			if isLarge {
				runtime.GC() // so that this strip takes the memory of the last one
			}
			if !yield(next()) {
				return
			}
		}
	}
	encoded, err := picture.EncodeStrips(
		size,
		!c.Transparent,
		all,
		func(img image.Image) picture.Picture { return encode(img, c.Format, c.Quality) },
	)
	if err != nil {
		return encoded, err
	}
	return toFormat(ctx, c.top, encoded, c.Format, c.Quality)
}
