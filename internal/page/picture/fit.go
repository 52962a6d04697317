package picture

import (
	"image"

	"github.com/disintegration/imaging"
)

const (
	// A PNG that is larger than this is likely a photograph, which a JPEG holds in a fraction of the bytes.
	largePNG = 150_000
	// A picture is not made worse or smaller than this, whatever its bytes.
	lowQuality   = 55
	shortestSide = 64
)

// Fit brings a picture within a longest side and some bytes, and returns the factor by which it shrank.
func Fit(p Picture, maxSide, maxBytes int) (Picture, float64, error) {
	size, err := Dimensions(p.Data)
	if err != nil {
		return p, 1, err
	}
	side := max(size.Width, size.Height)
	fits := side <= maxSide && len(p.Data) <= maxBytes
	mayBePhotograph := p.Type == "image/png" && len(p.Data) > largePNG
	if fits && !mayBePhotograph {
		return p, 1, nil
	}

	img, err := Decode(p.Data)
	if err != nil {
		return p, 1, err
	}
	fitted, newSide := fitJPEG(img, min(side, maxSide), maxBytes)
	if fits && len(p.Data) < 2*len(fitted.Data) {
		return p, 1, nil // text and flat colours, which a PNG keeps sharp
	}
	return fitted, float64(newSide) / float64(side), nil
}

// fitJPEG gives up some quality first, and then size. It returns the longest side that is left.
func fitJPEG(img image.Image, side, maxBytes int) (Picture, int) {
	bounds := img.Bounds()
	quality := DefaultQuality
	for {
		scaled := img
		if side < max(bounds.Dx(), bounds.Dy()) {
			scaled = imaging.Fit(img, side, side, imaging.Box)
		}
		encoded := JPEG(scaled, quality)
		if len(encoded.Data) <= maxBytes || side <= shortestSide {
			return encoded, side
		}

		qualityMayDo := quality != lowQuality && len(encoded.Data) <= 2*maxBytes
		if !qualityMayDo {
			side = side * 3 / 4
		}
		quality = lowQuality
	}
}

// Pieces is the top of a tall picture, in parts.
type Pieces struct {
	Parts []Picture
	// Shown is how many of the picture's Height rows the parts hold.
	Shown, Height int
}

// Cut divides a picture into at most count JPEGs of at most a width and a height, and of some bytes in all.
func Cut(data []byte, width, height, count, maxBytes int) (Pieces, error) {
	img, err := Decode(data)
	if err != nil {
		return Pieces{}, err
	}
	bounds := img.Bounds()
	// A wider picture is scaled down, so each of its parts can hold more rows.
	partRows := max(height, height*bounds.Dx()/width)
	partsNeeded := (bounds.Dy() + partRows - 1) / partRows
	count = min(count, partsNeeded)

	pieces := Pieces{Shown: min(bounds.Dy(), count*partRows), Height: bounds.Dy()}
	for top := 0; top < pieces.Shown; top += partRows {
		part := imaging.Crop(img, image.Rect(0, top, bounds.Dx(), top+partRows))
		side := min(width, max(part.Rect.Dx(), part.Rect.Dy()))
		encoded, _ := fitJPEG(part, side, maxBytes/count)
		pieces.Parts = append(pieces.Parts, encoded)
	}
	return pieces, nil
}
