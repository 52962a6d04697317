package picture

import (
	"image"

	"github.com/disintegration/imaging"
)

// A PNG that is larger than this is likely a photograph, which a JPEG holds in a fraction of the bytes.
const largePNG = 150_000

// Fit brings a picture within a longest side and some bytes, and returns the factor by which it shrank.
func Fit(p Picture, longest, bytes int) (Picture, float64, error) {
	size, err := Dimensions(p.Data)
	side := max(size.Width, size.Height)
	fits := side <= longest && len(p.Data) <= bytes
	if err != nil || fits && (p.Type != "image/png" || len(p.Data) <= largePNG) {
		return p, 1, err
	}
	img, err := Decode(p.Data)
	if err != nil {
		return p, 1, err
	}
	fitted, newSide := fitJPEG(img, min(side, longest), bytes)
	if fits && len(p.Data) < 2*len(fitted.Data) {
		return p, 1, nil // text and flat colours, which a PNG keeps sharp
	}
	return fitted, float64(newSide) / float64(side), nil
}

// fitJPEG gives up some quality first, and then size. It returns the longest side that is left.
func fitJPEG(img image.Image, side, bytes int) (Picture, int) {
	const lowQuality, shortestSide = 55, 64
	for quality := DefaultQuality; ; quality = lowQuality {
		scaled := img
		if bounds := img.Bounds(); side < max(bounds.Dx(), bounds.Dy()) {
			scaled = imaging.Fit(img, side, side, imaging.Box)
		}
		encoded := JPEG(scaled, quality)
		if len(encoded.Data) <= bytes || side <= shortestSide {
			return encoded, side
		}
		if quality == lowQuality || len(encoded.Data) > 2*bytes {
			side = side * 3 / 4
		}
	}
}

// Pieces is the top of a tall picture, in parts.
type Pieces struct {
	Parts []Picture
	// Shown is how many of the picture's Height rows the parts hold.
	Shown, Height int
}

// Cut divides a picture into at most count JPEGs of at most a width and a height, and of some bytes in all.
func Cut(data []byte, width, height, count, bytes int) (Pieces, error) {
	img, err := Decode(data)
	if err != nil {
		return Pieces{}, err
	}
	bounds := img.Bounds()
	rows := max(height, height*bounds.Dx()/width)
	count = min(count, (bounds.Dy()+rows-1)/rows)
	cut := Pieces{Shown: min(bounds.Dy(), count*rows), Height: bounds.Dy()}
	for top := 0; top < cut.Shown; top += rows {
		part := imaging.Crop(img, image.Rect(0, top, bounds.Dx(), top+rows))
		encoded, _ := fitJPEG(part, min(width, max(part.Rect.Dx(), part.Rect.Dy())), bytes/count)
		cut.Parts = append(cut.Parts, encoded)
	}
	return cut, nil
}
