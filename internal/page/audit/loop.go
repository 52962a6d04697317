package audit

import (
	"image"
	"math"
	"slices"
	"sync"

	"sightline/internal/page/picture"
)

// compare decides the loop's state by the set of issues alone.
func (a *Auditor) compare(report *Report, shown screenshot) {
	var now []string
	for _, issue := range report.Issues {
		// A model words the same defect anew each time, and a loop that counted its issues could never be stuck.
		if issue.Source != "vision" {
			now = append(now, issue.Kind+" "+issue.Message)
		}
	}
	missing := func(from, in []string) int {
		return len(slices.DeleteFunc(slices.Clone(from), func(key string) bool { return slices.Contains(in, key) }))
	}
	a.iteration++
	loop, thumbnail := Loop{Iteration: a.iteration, State: "progressed"}, sync.OnceValue(shown.thumbnail)
	if a.iteration > 1 {
		loop.Fixed, loop.New = missing(a.last, now), missing(now, a.last)
		if before, after := a.thumbnail(), thumbnail(); before != nil && after != nil {
			loop.SSIM = new(similarity(before, after))
		}
	}
	switch {
	case report.Verdict == "pass":
		loop.State = "passed"
	case a.iteration == 1:
		loop.State = "first"
	case loop.Fixed+loop.New == 0:
		loop.State = "stuck"
	}
	report.Loop, a.last, a.thumbnail = loop, now, thumbnail
}

const thumbnailSide, window = 128, 8

// thumbnail averages sixteen samples of the first screen for each pixel. It is nil if the picture does not decode.
func (s screenshot) thumbnail() *image.Gray {
	const samples, grid = 4, 4 * thumbnailSide
	decoded, _ := picture.Decode(s.jpeg)
	img, ok := decoded.(*image.YCbCr)
	if !ok {
		return nil
	}
	size, gray := s.firstScreen.Intersect(img.Rect).
		Size(),
		image.NewGray(
			image.Rect(0, 0, thumbnailSide, thumbnailSide),
		)
	for i := range gray.Pix {
		sum := 0
		for n := range samples * samples {
			x, y := i%thumbnailSide*samples+n%samples, i/thumbnailSide*samples+n/samples
			sum += int(img.Y[img.YOffset(x*size.X/grid, y*size.Y/grid)])
		}
		gray.Pix[i] = uint8(sum / (samples * samples))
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
