package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"
	"slices"
	"testing"
)

func gifOf(t *testing.T, frames int) []byte {
	frame := image.NewPaletted(image.Rect(0, 0, 2, 2), color.Palette{color.Black})
	all := &gif.GIF{Image: slices.Repeat([]*image.Paletted{frame}, frames), Delay: slices.Repeat([]int{5}, frames)}
	var out bytes.Buffer
	if err := gif.EncodeAll(&out, all); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestMovingImagesAreToldFromStillOnes(t *testing.T) {
	const endOfHeader = 33
	still := PNG(image.NewGray(image.Rect(0, 0, 2, 2))).Data
	moving := slices.Concat(still[:endOfHeader], []byte("\x00\x00\x00\x08acTL12345678sum!"), still[endOfHeader:])
	const webP = "RIFF1234WEBPVP8X1234"

	for _, data := range [][]byte{gifOf(t, 2), moving, []byte(webP + "\x12"), []byte("1234ftypavis")} {
		if !IsAnimated(data) {
			t.Errorf("%q is taken for still", data)
		}
	}
	for _, data := range [][]byte{gifOf(t, 1), still, []byte(webP + "\x10"), []byte(webP), nil} {
		if IsAnimated(data) {
			t.Errorf("%q is taken for moving", data)
		}
	}
}

func FuzzIsAnimated(f *testing.F) {
	f.Add([]byte("\xff\xff\xff\xffIHDR12345678"))
	f.Fuzz(func(t *testing.T, chunks []byte) {
		if IsAnimated(append([]byte(pngSignature), chunks...)) && !bytes.Contains(chunks, []byte("acTL")) {
			t.Fatal("a PNG with no animation chunk is taken for moving")
		}
	})
}
