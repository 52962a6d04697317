// Package picture decodes, cuts and draws on screenshots. It never touches a page.
package picture

import (
	"bytes"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io"

	"github.com/disintegration/imaging"
	"golang.org/x/image/webp"
)

// DefaultQuality keeps small text legible in a JPEG.
const DefaultQuality = 80

const pngSignature = "\x89PNG\r\n\x1a\n"

// Picture is an encoded image.
type Picture struct {
	Data []byte
	// Type is its media type.
	Type string
}

type decoder struct {
	pixels func(io.Reader) (image.Image, error)
	size   func(io.Reader) (image.Config, error)
}

// decoderFor knows only what the browser is asked for. image.Decode would also read a user's file as a TIFF or a BMP.
func decoderFor(data []byte) decoder {
	switch {
	case bytes.HasPrefix(data, []byte(pngSignature)):
		return decoder{pixels: png.Decode, size: png.DecodeConfig}
	case bytes.HasPrefix(data, []byte("RIFF")):
		return decoder{pixels: webp.Decode, size: webp.DecodeConfig}
	}
	return decoder{pixels: jpeg.Decode, size: jpeg.DecodeConfig}
}

// Decode reads a PNG, JPEG or WebP.
func Decode(data []byte) (image.Image, error) { return decoderFor(data).pixels(bytes.NewReader(data)) }

// Dimensions reads the size of a picture without decoding it.
func Dimensions(data []byte) (image.Config, error) {
	return decoderFor(data).size(bytes.NewReader(data))
}

// DecodeForDrawing is Decode into pixels that can be drawn on.
func DecodeForDrawing(data []byte) (*image.NRGBA, error) {
	img, err := Decode(data)
	if err != nil {
		return nil, err
	}
	return imaging.Clone(img), nil
}

// DecodeRGBA gives the one kind of image that is quick both to draw on and to encode.
func DecodeRGBA(data []byte) (*image.RGBA, error) {
	img, err := Decode(data)
	if err != nil {
		return nil, err
	}
	if ready, ok := img.(*image.RGBA); ok {
		return ready, nil
	}
	converted := image.NewRGBA(img.Bounds())
	draw.Draw(converted, converted.Rect, img, image.Point{}, draw.Src)
	return converted, nil
}

// PNG encodes without loss.
func PNG(img image.Image) Picture {
	var out bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	_ = encoder.Encode(&out, img) // writing to memory cannot fail
	return Picture{Data: out.Bytes(), Type: "image/png"}
}

// JPEG encodes with a quality from 1 to 100.
func JPEG(img image.Image, quality int) Picture {
	var out bytes.Buffer
	_ = jpeg.Encode(&out, img, &jpeg.Options{Quality: quality}) // writing to memory cannot fail
	return Picture{Data: out.Bytes(), Type: "image/jpeg"}
}

// Thumbnail scales a picture down to a width. With a height it fills exactly that size, from the picture's top.
func Thumbnail(img image.Image, width, height int) image.Image {
	if height > 0 {
		return imaging.Fill(img, width, height, imaging.Top, imaging.CatmullRom)
	}
	return imaging.Resize(img, min(width, img.Bounds().Dx()), 0, imaging.CatmullRom)
}
