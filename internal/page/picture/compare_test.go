package picture

import (
	"image"
	"image/color"
	"image/draw"
	"testing"

	"github.com/disintegration/imaging"
	"pgregory.net/rapid"
)

func TestCompareFindsExactlyAPaintedBox(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, y := rapid.IntRange(0, 30).Draw(t, "x"), rapid.IntRange(0, 30).Draw(t, "y")
		box := image.Rect(x, y, x+rapid.IntRange(3, 10).Draw(t, "width"), y+rapid.IntRange(3, 10).Draw(t, "height"))
		before, after := imaging.New(40, 40, color.White), imaging.New(40, 40, color.White)
		draw.Draw(after, box, image.Black, image.Point{}, draw.Src)
		if d := Compare(before, after, Tolerance{}); d.Area != box || d.Pixels != box.Dx()*box.Dy() {
			t.Fatalf("%d pixels differ in %v, not all of %v", d.Pixels, d.Area, box)
		}
		if d := Compare(after, after, Tolerance{}); d.Pixels != 0 {
			t.Fatalf("a picture differs from itself in %d pixels", d.Pixels)
		}
	})
}

func TestWhatOnlyOnePictureHasDiffers(t *testing.T) {
	d := Compare(imaging.New(10, 10, color.White), imaging.New(10, 12, color.White), Tolerance{})
	if d.Pixels != 20 || (Tolerance{Pixels: 100}).Allows(d) || d.Area != image.Rect(0, 10, 10, 12) {
		t.Fatalf("%d pixels differ in %v", d.Pixels, d.Area)
	}
}
