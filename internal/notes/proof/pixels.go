package proof

import (
	"image"

	"github.com/disintegration/imaging"

	"sightline/internal/notes/annotation"
	"sightline/internal/page/picture"
	"sightline/pick"
)

// The crop came from a JPEG, and text may lie a part of a pixel further on. So cells are compared, by their mean colour.
const (
	cellSide = 8
	// A cell differs if one of its channels does by more than this.
	maxChannelDifference = 48
	// A picture differs if more than this share of its cells do.
	maxDifferentShare = 0.1
)

// looksDifferent catches what elements and styles do not show, such as another image at the same address.
func looksDifferent(note *annotation.Annotation, crop []byte, after *image.NRGBA) bool {
	// Another browser draws with other fonts, and the person's marks are in a region's picture.
	if note.Revisit.OwnTab || len(note.Regions) > 0 || note.Kind == pick.KindMulti {
		return false
	}
	before, err := picture.Decode(crop)
	if err != nil || before.Bounds().Size() != after.Bounds().Size() {
		return false
	}

	margin := 0
	if !note.IsArea() {
		margin = int(pick.Surroundings * max(1, note.Revisit.PixelRatio))
	}
	return cellsDiffer(cellsOf(before, margin), cellsOf(after, margin))
}

// cellsOf shrinks what lies inside a picture's margin to one pixel a cell.
func cellsOf(whole image.Image, margin int) *image.NRGBA {
	inner := whole.Bounds().Inset(margin)
	return imaging.Resize(imaging.Crop(whole, inner), inner.Dx()/cellSide, inner.Dy()/cellSide, imaging.Box)
}

func cellsDiffer(before, after *image.NRGBA) bool {
	const channels = 4
	different := 0
	for cell := 0; cell < len(before.Pix); cell += channels {
		for channel := cell; channel < cell+channels; channel++ {
			was, now := before.Pix[channel], after.Pix[channel]
			if max(was, now)-min(was, now) > maxChannelDifference {
				different++
				break
			}
		}
	}
	return float64(different) > maxDifferentShare*float64(len(before.Pix)/channels)
}
