package testkit

import (
	"image"
	"testing"

	"sightline/internal/page/picture"
)

// RGB is a colour.
type RGB [3]int

// Picture is the decoded picture of a reply.
type Picture struct {
	image.Image

	t testing.TB
}

// Picture decodes the body of a reply that must be a success.
func (r Reply) Picture() Picture {
	r.t.Helper()
	img, err := picture.Decode(r.OK().Body)
	if err != nil {
		r.t.Fatal(err)
	}
	return Picture{img, r.t}
}

// Crop fetches the picture of a pick.
func (s *Service) Crop(picked Reply) Picture {
	picked.t.Helper()
	return s.Do(picked.t, "GET", picked.String("crop_url"), nil).Picture()
}

// Shows checks a pixel, within what a JPEG may lose.
func (p Picture) Shows(x, y int, want RGB) {
	p.t.Helper()
	r, g, b, _ := p.At(x, y).RGBA()
	for i, got := range (RGB{int(r >> 8), int(g >> 8), int(b >> 8)}) {
		if max(got-want[i], want[i]-got) > 24 {
			p.t.Fatalf("the pixel %d,%d of %v is %d,%d,%d, want %v", x, y, p.Bounds(), r>>8, g>>8, b>>8, want)
		}
	}
}
