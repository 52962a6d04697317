package shot

import (
	"context"
	"errors"
	"image"
	"runtime"

	"golang.org/x/sync/semaphore"

	"sightline/browser"
	"sightline/internal/page/picture"
)

// joining bounds how many pictures this process puts together at once.
var joining = semaphore.NewWeighted(4)

var errNoStrips = errors.New("no part of the picture was painted")

// strip decodes a part of a picture. It stays compressed until the encoder needs it, which saves most of its memory.
type strip func() (*image.RGBA, error)

// stripSource hands strips to emit, from the top down, until it has no more or emit returns false.
type stripSource func(emit func(strip) bool) error

// join encodes each strip while the next is being taken. It returns only after the source has, so that the page is not
// put back while it is still being pictured.
func (c *camera) join(ctx context.Context, area browser.Box, source stripSource) (picture.Picture, error) {
	if err := joining.Acquire(ctx, 1); err != nil {
		return picture.Picture{}, err
	}
	defer joining.Release(1)

	strips := make(chan strip)
	encoderDone := make(chan struct{})
	sourceErr := make(chan error, 1)
	go func() {
		defer close(strips)
		sourceErr <- source(func(next strip) bool {
			select {
			case strips <- next:
				return true
			case <-encoderDone:
				return false
			}
		})
	}()

	encoded, encodeErr := c.encodeStrips(area, strips)
	close(encoderDone)
	if err := <-sourceErr; err != nil {
		return picture.Picture{}, err
	}
	if encodeErr != nil {
		return picture.Picture{}, encodeErr
	}
	return finishEncoding(ctx, c.top, encoded, c.Request)
}

// encodeStrips takes the picture's scale from the width of the first strip.
func (c *camera) encodeStrips(area browser.Box, strips <-chan strip) (picture.Picture, error) {
	decodeFirst, ok := <-strips
	if !ok {
		return picture.Picture{}, errNoStrips
	}
	first, err := decodeFirst()
	if err != nil {
		return picture.Picture{}, err
	}
	width := first.Rect.Dx()
	height := max(first.Rect.Dy(), int(area.Height*float64(width)/area.Width))
	isLarge := width*first.Rect.Dy() > stripPixels/2

	decoded := func(yield func(*image.RGBA, error) bool) {
		if !yield(first, nil) {
			return
		}
		first = nil // so that it can be freed
		for decode := range strips {
			if isLarge {
				runtime.GC() // so that this strip takes the memory of the last one
			}
			if !yield(decode()) {
				return
			}
		}
	}
	encodeWhole := func(img image.Image) picture.Picture { return encodeInGo(img, c.Request) }
	return picture.EncodeStrips(image.Pt(width, height), !c.Transparent, decoded, encodeWhole)
}
