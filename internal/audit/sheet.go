package audit

import (
	"context"
	"image"
	"image/color"
	"math"
	"strconv"

	"github.com/disintegration/imaging"

	"sightline/browser"
	"sightline/internal/picture"
)

const tallestPicture, sheetGap = 2400, 24

// frame is the page at one width, with the boxes of the causes that show there.
type frame struct {
	width   int
	picture *image.NRGBA
	scale   float64
	boxes   map[string]browser.Box
}

func (r *run) picture(ctx context.Context, s *scene) (*image.NRGBA, float64, error) {
	area := browser.Box{Width: min(s.PageWidth, float64(s.Width)+200), Height: min(s.PageHeight, tallestPicture)}
	img, err := r.capture(ctx, s, area, "jpeg")
	if err != nil {
		return nil, 0, err
	}
	return img, float64(img.Rect.Dx()) / area.Width, nil
}

// drawIssues numbers the boxes as the report does, and puts several widths side by side.
func drawIssues(frames []frame, issues []Issue) picture.Picture {
	width, height := sheetGap, 0
	for _, f := range frames {
		for n, issue := range issues {
			if box, shows := f.boxes[issue.cause]; shows && !box.Empty() {
				picture.Label(f.picture, picture.View{Scale: f.scale}.Rect(box), strconv.Itoa(n+1), 2*f.scale)
			}
		}
		width, height = width+f.picture.Rect.Dx()+sheetGap, max(height, f.picture.Rect.Dy())
	}
	if len(frames) == 1 {
		return picture.JPEG(frames[0].picture, picture.DefaultQuality)
	}
	sheet, corner := imaging.New(width, height+3*sheetGap, color.Gray{Y: 0x50}), image.Pt(sheetGap, 2*sheetGap)
	for _, f := range frames {
		sheet = imaging.Paste(sheet, f.picture, corner)
		picture.Label(sheet, image.Rectangle{corner, corner}, widthLabel(f.width), 2)
		corner.X += f.picture.Rect.Dx() + sheetGap
	}
	return picture.JPEG(sheet, picture.DefaultQuality)
}

const thumbnailSide, window = 128, 8

func thumbnailOf(img image.Image) *image.Gray {
	small, gray := imaging.Resize(img, thumbnailSide, thumbnailSide, imaging.Box), image.NewGray(image.Rect(0, 0, thumbnailSide, thumbnailSide))
	for i := range gray.Pix {
		gray.Set(i%thumbnailSide, i/thumbnailSide, small.At(i%thumbnailSide, i/thumbnailSide))
	}
	return gray
}

// similarity is the mean SSIM (Wang and others, 2004) over square windows of two thumbnails.
func similarity(a, b *image.Gray) float64 {
	const c1, c2, n, across = 6.5025, 58.5225, window * window, thumbnailSide / window
	total := 0.0
	for w := range across * across {
		var meanA, meanB, squareA, squareB, product float64
		for i := range n {
			at := (w/across*window+i/window)*thumbnailSide + w%across*window + i%window
			x, y := float64(a.Pix[at]), float64(b.Pix[at])
			meanA, meanB, squareA, squareB, product = meanA+x/n, meanB+y/n, squareA+x*x/n, squareB+y*y/n, product+x*y/n
		}
		total += (2*meanA*meanB + c1) * (2*(product-meanA*meanB) + c2) / ((meanA*meanA + meanB*meanB + c1) * (squareA - meanA*meanA + squareB - meanB*meanB + c2))
	}
	return math.Round(total/(across*across)*1000) / 1000
}
