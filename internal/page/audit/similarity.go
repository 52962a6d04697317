package audit

import (
	"image"
	"math"

	"sightline/internal/page/picture"
)

const (
	thumbnailSide = 128
	// A thumbnail's pixel is the mean of this many samples, across and down.
	samplesAcross = 4
	windowSide    = 8
)

// thumbnail is the first screen, small and grey. It is nil if the picture does not decode.
func (s screenshot) thumbnail() *image.Gray {
	decoded, err := picture.Decode(s.jpeg)
	full, isYCbCr := decoded.(*image.YCbCr)
	if err != nil || !isYCbCr {
		return nil
	}

	size := s.firstScreen.Intersect(full.Rect).Size()
	small := image.NewGray(image.Rect(0, 0, thumbnailSide, thumbnailSide))
	for y := range thumbnailSide {
		for x := range thumbnailSide {
			small.Pix[small.PixOffset(x, y)] = meanLuma(full, size, image.Pt(x, y))
		}
	}
	return small
}

// meanLuma is the brightness of one of a thumbnail's pixels, in the part of a picture that has this size.
func meanLuma(full *image.YCbCr, size, pixel image.Point) uint8 {
	const grid = thumbnailSide * samplesAcross
	sum := 0
	for down := range samplesAcross {
		for across := range samplesAcross {
			x := (pixel.X*samplesAcross + across) * size.X / grid
			y := (pixel.Y*samplesAcross + down) * size.Y / grid
			sum += int(full.Y[full.YOffset(x, y)])
		}
	}
	return uint8(sum / (samplesAcross * samplesAcross))
}

// similarity is the mean SSIM (Wang and others, 2004) over square windows of two thumbnails.
func similarity(a, b *image.Gray) float64 {
	total := 0.0
	windows := 0
	for y := 0; y < thumbnailSide; y += windowSide {
		for x := 0; x < thumbnailSide; x += windowSide {
			total += windowSimilarity(a, b, image.Pt(x, y))
			windows++
		}
	}
	return math.Round(total/float64(windows)*1000) / 1000
}

func windowSimilarity(a, b *image.Gray, corner image.Point) float64 {
	const (
		pixels = windowSide * windowSide
		// The paper's constants, which keep a dark or a flat window from dividing by nothing.
		c1 = (0.01 * 255) * (0.01 * 255)
		c2 = (0.03 * 255) * (0.03 * 255)
	)

	var meanA, meanB, meanSquareA, meanSquareB, meanProduct float64
	for y := corner.Y; y < corner.Y+windowSide; y++ {
		for x := corner.X; x < corner.X+windowSide; x++ {
			inA := float64(a.GrayAt(x, y).Y)
			inB := float64(b.GrayAt(x, y).Y)
			meanA += inA / pixels
			meanB += inB / pixels
			meanSquareA += inA * inA / pixels
			meanSquareB += inB * inB / pixels
			meanProduct += inA * inB / pixels
		}
	}

	varianceA := meanSquareA - meanA*meanA
	varianceB := meanSquareB - meanB*meanB
	covariance := meanProduct - meanA*meanB
	luminance := (2*meanA*meanB + c1) / (meanA*meanA + meanB*meanB + c1)
	structure := (2*covariance + c2) / (varianceA + varianceB + c2)
	return luminance * structure
}
