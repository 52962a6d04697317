package shot

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/page/picture"
	"sightline/snapshot"
)

const minScale, maxScale = 0.1, 4

// Request describes a picture.
type Request struct {
	// Element, when set, is pictured with Margin around it.
	Element  *snapshot.Element
	Margin   float64
	FullPage bool
	// Clip is a part of the full page.
	Clip    *browser.Box
	Format  string
	Quality int
	// Scale is the number of the picture's pixels in a CSS pixel. Zero means the device's.
	Scale       float64
	Transparent bool
	Printing    browser.Printing

	Labels bool
	// Masks finds what is painted over. It is asked for each strip, since a page may make its elements anew.
	Masks func(context.Context) ([]snapshot.Element, error)
	// Whatever shows one of the Secrets is painted over too.
	Secrets []string

	Hidden      []snapshot.Element
	HideConsent bool
	CSS         string
	// Steady stops animations, videos and the caret.
	Steady bool
	// Fresh says that the page was opened for this picture, so it has no state to lose.
	Fresh bool
	// Unfolded, when set, is called once the page stands as it will be pictured.
	Unfolded func(context.Context) error
	// Folded asks for Shot.Folded.
	Folded bool
}

// Check finds the mistakes in a request, and fills in its defaults.
func (r *Request) Check() error {
	if r.Format = strings.ToLower(r.Format); r.Transparent {
		r.Format = cmp.Or(r.Format, "png")
	}
	r.Format, r.Quality = cmp.Or(
		map[string]string{"": "jpeg", "jpg": "jpeg"}[r.Format],
		r.Format,
	), cmp.Or(
		r.Quality,
		picture.DefaultQuality,
	)
	isPDF := r.Format == "pdf"
	switch {
	case !slices.Contains([]string{"jpeg", "png", "webp", "pdf"}, r.Format):
		return fault.New(fault.Invalid, "format must be jpeg, png, webp or pdf")
	case r.Quality < 1 || r.Quality > 100:
		return fault.New(fault.Invalid, "quality must be from 1 to 100")
	case r.Element != nil && r.FullPage:
		return fault.New(fault.Invalid, "give either target or full_page")
	case r.Element != nil && r.Clip != nil:
		return fault.New(fault.Invalid, "give either target or clip")
	case r.Clip != nil && (r.Clip.X < 0 || r.Clip.Y < 0 || r.Clip.Width < 1 || r.Clip.Height < 1):
		return fault.New(fault.Invalid, "clip needs an x and y of 0 or more, and a width and height of 1 or more")
	case r.Scale != 0 && (r.Scale < minScale || r.Scale > maxScale):
		return fault.New(fault.Invalid, "scale must be from %g to %d", minScale, maxScale)
	case r.Transparent && (isPDF || r.Format == "jpeg"):
		return fault.New(fault.Invalid, "a %s cannot be transparent; use png or webp", r.Format)
	case isPDF && (r.Element != nil || r.Labels || r.Masks != nil || r.Clip != nil || r.Scale != 0):
		return fault.New(
			fault.Invalid,
			"a pdf prints the whole page, so it cannot go with target, labels, mask, clip or scale",
		)
	case !isPDF && r.Printing != browser.Printing{}:
		return fault.New(fault.Invalid, "paper, landscape, margin, pages, header and footer are for the format pdf")
	}
	return nil
}
