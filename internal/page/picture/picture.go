// Package picture decodes, cuts and draws on screenshots. It never touches a page.
package picture

import (
	"bytes"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math"

	"github.com/disintegration/imaging"
	"golang.org/x/image/webp"

	"sightline/browser"
)

// DefaultQuality keeps small text legible in a JPEG.
const DefaultQuality = 80

// Picture is an encoded image.
type Picture struct {
	Data []byte
	// Type is its media type.
	Type string
}

// Decode reads a PNG, JPEG or WebP, which are all that the browser is asked for.
func Decode(data []byte) (image.Image, error) {
	if bytes.HasPrefix(data, []byte("\x89PNG")) {
		return png.Decode(bytes.NewReader(data))
	} else if bytes.HasPrefix(data, []byte("RIFF")) {
		return webp.Decode(bytes.NewReader(data))
	}
	return jpeg.Decode(bytes.NewReader(data))
}

// Dimensions reads the size of a picture without decoding it.
func Dimensions(data []byte) (image.Config, error) {
	if bytes.HasPrefix(data, []byte("\x89PNG")) {
		return png.DecodeConfig(bytes.NewReader(data))
	} else if bytes.HasPrefix(data, []byte("RIFF")) {
		return webp.DecodeConfig(bytes.NewReader(data))
	}
	return jpeg.DecodeConfig(bytes.NewReader(data))
}

// PNG encodes without loss.
func PNG(img image.Image) Picture {
	var out bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, img) // writing to memory cannot fail
	return Picture{out.Bytes(), "image/png"}
}

// JPEG encodes with a quality from 1 to 100.
func JPEG(img image.Image, quality int) Picture {
	var out bytes.Buffer
	_ = jpeg.Encode(&out, img, &jpeg.Options{Quality: quality})
	return Picture{out.Bytes(), "image/jpeg"}
}

// View says which part of a page a picture shows.
type View struct {
	// Origin is the page's point at the picture's top left corner.
	Origin browser.Point
	// Scale is the number of the picture's pixels in a CSS pixel.
	Scale float64
}

// Rect gives the pixels that show a box.
func (v View) Rect(box browser.Box) image.Rectangle {
	x, y := (box.X-v.Origin.X)*v.Scale, (box.Y-v.Origin.Y)*v.Scale
	return image.Rect(
		int(math.Floor(x+0.01)),
		int(math.Floor(y+0.01)),
		int(math.Ceil(x+box.Width*v.Scale-0.01)),
		int(math.Ceil(y+box.Height*v.Scale-0.01)),
	)
}

// Crop copies the part of a picture that shows a box.
func Crop(img image.Image, view View, box browser.Box) *image.NRGBA {
	return imaging.Crop(img, view.Rect(box))
}

// DecodeForDrawing is Decode into pixels that can be drawn on.
func DecodeForDrawing(data []byte) (*image.NRGBA, error) {
	img, err := Decode(data)
	if err != nil {
		return nil, err
	}
	return imaging.Clone(img), nil
}

// Thumbnail scales a picture down to a width. With a height it fills exactly that size, from the picture's top.
func Thumbnail(img image.Image, width, height int) image.Image {
	if height > 0 {
		return imaging.Fill(img, width, height, imaging.Top, imaging.CatmullRom)
	}
	return imaging.Resize(img, min(width, img.Bounds().Dx()), 0, imaging.CatmullRom)
}

// DecodeRGBA gives the one kind of image that is quick both to draw on and to encode.
func DecodeRGBA(data []byte) (*image.RGBA, error) {
	img, err := Decode(data)
	if ready, ok := img.(*image.RGBA); ok || err != nil {
		return ready, err
	}
	converted := image.NewRGBA(img.Bounds())
	draw.Draw(converted, converted.Rect, img, image.Point{}, draw.Src)
	return converted, nil
}
