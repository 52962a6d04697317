package shot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/schema"
	"sightline/internal/page/picture"
	"sightline/snapshot"
)

const (
	minScale = 0.1
	maxScale = 4
)

var formats = []string{"jpeg", "png", "webp", "pdf"}

// Request describes a picture. Users give the fields that have a JSON name, and other packages the rest.
type Request struct {
	Target   string       `json:"target,omitzero" jsonschema:"One element: a ref (e3), a role and name (button \"Save\"), text=Save, or a CSS selector."`
	Within   string       `json:"within,omitzero" jsonschema:"A second target that holds the first."`
	FullPage bool         `json:"full_page,omitzero" jsonschema:"The whole page, not just the viewport."`
	Format   string       `json:"format,omitzero" jsonschema:"jpeg (the default), png, webp or pdf."`
	Quality  int          `json:"quality,omitzero" jsonschema:"From 1 to 100, for jpeg and webp. Default: 80."`
	Labels   bool         `json:"labels,omitzero" jsonschema:"Draw the refs on the picture."`
	Mask     schema.Texts `json:"mask,omitzero" jsonschema:"Targets to paint over."`
	Hide     schema.Texts `json:"hide,omitzero" jsonschema:"Targets to leave out. They keep their room."`

	Clip        *Clip   `json:"clip,omitzero" jsonschema:"A part of the full page, in CSS pixels: {x, y, width, height} or X,Y,WIDTH,HEIGHT."`
	Scale       float64 `json:"scale,omitzero" jsonschema:"The picture's pixels for each CSS pixel, from 0.1 to 4. Default: the device's."`
	Transparent bool    `json:"transparent,omitzero" jsonschema:"Leave out the white behind a page that has no background. For png and webp."`
	CSS         string  `json:"css,omitzero" jsonschema:"A style sheet to add for the picture."`
	HideConsent bool    `json:"hide_consent,omitzero" jsonschema:"Leave out cookie and consent boxes. Nothing is accepted."`
	Paper

	// Element is what to picture. Whoever gives a Target resolves it into this, as a step would.
	Element *snapshot.Element `json:"-"`
	// Surroundings is a margin around the Element, which is then pictured with whatever covers it.
	Surroundings float64 `json:"-"`
	// AsItIs pictures the viewport or the Clip at once: nothing is waited for, scrolled through or unfolded.
	AsItIs bool `json:"-"`
	// Steady stops animations, videos, moving images and the caret.
	Steady bool `json:"-"`
	// Fresh says that the page was opened for this picture, so it has no state to lose.
	Fresh bool `json:"-"`
	// OnStage, when set, is called once the page stands as it will be pictured.
	OnStage func(context.Context, Stage) error `json:"-"`
}

// Stage describes a picture that is about to be taken.
type Stage struct {
	// Area is the part of the page that it will show.
	Area browser.Box
	// Covered are the elements that it will mask or hide.
	Covered []snapshot.Element
}

// FormatName is the format as its media type spells it.
func (r Request) FormatName() string {
	name := strings.ToLower(r.Format)
	switch {
	case name == "" && r.Transparent:
		return "png"
	case name == "", name == "jpg":
		return "jpeg"
	}
	return name
}

func (r Request) withDefaults() Request {
	r.Format = r.FormatName()
	r.Quality = cmp.Or(r.Quality, picture.DefaultQuality)
	return r
}

// Validate finds every mistake that can be found without a page, and returns the request's targets.
func (r Request) Validate() ([]snapshot.Target, error) {
	r = r.withDefaults()
	if err := cmp.Or(r.checkArea(), r.checkFormat(), r.checkPaper()); err != nil {
		return nil, err
	}

	var targets []snapshot.Target
	for _, written := range slices.Concat([]string{r.Target, r.Within}, r.Mask, r.Hide) {
		if written == "" {
			continue
		}
		target, err := snapshot.ParseTarget(written, "")
		if err != nil {
			return nil, err
		}
		targets = append(targets, target)
	}
	return targets, nil
}

func (r Request) namesElement() bool { return r.Target != "" || r.Element != nil }

func (r Request) checkArea() error {
	switch {
	case r.Within != "" && r.Target == "":
		return invalid("within narrows a target, and there is none")
	case r.namesElement() && r.FullPage:
		return invalid("give either target or full_page")
	case r.namesElement() && r.Clip != nil:
		return invalid("give either target or clip")
	case r.Clip != nil && !r.AsItIs && !r.Clip.isValid():
		return invalid("clip needs an x and y of 0 or more, and a width and height of 1 or more")
	}
	return nil
}

func (r Request) checkFormat() error {
	hasAlpha := r.Format == "png" || r.Format == "webp"
	switch {
	case !slices.Contains(formats, r.Format):
		return invalid("format must be jpeg, png, webp or pdf")
	case r.Quality < 1 || r.Quality > 100:
		return invalid("quality must be from 1 to 100")
	case r.Scale != 0 && (r.Scale < minScale || r.Scale > maxScale):
		return invalid("scale must be from %g to %d", minScale, maxScale)
	case r.Transparent && !hasAlpha:
		return invalid("a %s cannot be transparent; use png or webp", r.Format)
	}
	return nil
}

func (r Request) checkPaper() error {
	if _, err := r.printing(); err != nil {
		return err
	}
	if r.Format != "pdf" {
		if r.Paper != (Paper{}) {
			return invalid("paper, landscape, margin, pages, header and footer are for the format pdf")
		}
		return nil
	}

	isPart := r.namesElement() || r.Clip != nil
	isDrawnOn := r.Labels || len(r.Mask) > 0
	if isPart || isDrawnOn || r.Scale != 0 {
		return invalid("a pdf prints the whole page, so it cannot go with target, labels, mask, clip or scale")
	}
	return nil
}

func invalid(format string, args ...any) error { return fault.New(fault.Invalid, format, args...) }

// Clip is a part of the full page. It may be written as text.
type Clip browser.Box

var errClipForm = errors.New("must be {x, y, width, height} or X,Y,WIDTH,HEIGHT")

func (c Clip) box() browser.Box { return browser.Box(c) }

func (c Clip) isValid() bool { return min(c.X, c.Y) >= 0 && min(c.Width, c.Height) >= 1 }

// JSONSchema lists the forms that it reads.
func (Clip) JSONSchema() *schema.Schema {
	return schema.AnyOf(schema.For(reflect.TypeFor[browser.Box]()), schema.Of("string"))
}

// UnmarshalJSON accepts each form.
func (c *Clip) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		return c.parse(text)
	}
	if json.Unmarshal(data, (*browser.Box)(c), json.RejectUnknownMembers(true)) != nil {
		return errClipForm
	}
	return nil
}

func (c *Clip) parse(text string) error {
	// The dollar sign must match too, so nothing may follow the fourth number.
	spaced := strings.ReplaceAll(text, ",", " ") + " $"
	if _, err := fmt.Sscanf(spaced, "%f %f %f %f $", &c.X, &c.Y, &c.Width, &c.Height); err != nil {
		return errClipForm
	}
	sum := c.X + c.Y + c.Width + c.Height
	if math.IsNaN(sum) || math.IsInf(sum, 0) {
		return errClipForm
	}
	return nil
}
