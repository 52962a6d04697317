package drive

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
	"sightline/internal/page/shot"
	"sightline/snapshot"
)

const maxCovered = 1000

// Picturing asks for a picture of the current tab.
type Picturing struct {
	Scope
	FullPage bool   `json:"full_page,omitzero" jsonschema:"The whole page, not just the viewport."`
	Format   string `json:"format,omitzero" jsonschema:"jpeg (the default), png, webp or pdf."`
	Quality  int    `json:"quality,omitzero" jsonschema:"From 1 to 100, for jpeg and webp. Default: 80."`
	Labels   bool   `json:"labels,omitzero" jsonschema:"Draw the refs on the picture."`
	Mask     Values `json:"mask,omitzero" jsonschema:"Targets to paint over."`
	Hide     Values `json:"hide,omitzero" jsonschema:"Targets to leave out. They keep their room."`

	Clip        *Clip   `json:"clip,omitzero" jsonschema:"A part of the full page, in CSS pixels: {x, y, width, height} or X,Y,WIDTH,HEIGHT."`
	Scale       float64 `json:"scale,omitzero" jsonschema:"The picture's pixels for each CSS pixel, from 0.1 to 4. Default: the device's."`
	Transparent bool    `json:"transparent,omitzero" jsonschema:"Leave out the white behind a page that has no background. For png and webp."`
	CSS         string  `json:"css,omitzero" jsonschema:"A style sheet to add for the picture."`
	HideConsent bool    `json:"hide_consent,omitzero" jsonschema:"Leave out cookie and consent boxes. Nothing is accepted."`
	Paper

	// Steady stops animations and the caret first.
	Steady bool `json:"-"`
	// Secrets are painted over wherever the page shows them.
	Secrets []string `json:"-"`
	// Unfolded, when set, is called once the page stands as it will be pictured, with what is masked or hidden.
	Unfolded func(context.Context, []snapshot.Element) error `json:"-"`
	// Fresh and Folded are those of a shot.Request.
	Fresh, Folded bool `json:"-"`
}

// Clip is a box that may be written as text.
type Clip browser.Box

// JSONSchema lists the forms that it reads.
func (Clip) JSONSchema() *schema.Schema {
	return schema.AnyOf(schema.For(reflect.TypeFor[browser.Box]()), schema.Of("string"))
}

// UnmarshalJSON accepts each form.
func (c *Clip) UnmarshalJSON(data []byte) error {
	var text string
	err := json.Unmarshal(data, &text)
	if err == nil {
		_, err = fmt.Sscanf(strings.ReplaceAll(text, ",", " ")+" $", "%f %f %f %f $", &c.X, &c.Y, &c.Width, &c.Height)
	} else {
		err = json.Unmarshal(data, (*browser.Box)(c), json.RejectUnknownMembers(true))
	}
	if sum := c.X + c.Y + c.Width + c.Height; err != nil || math.IsNaN(sum) || math.IsInf(sum, 0) {
		return errors.New("must be {x, y, width, height} or X,Y,WIDTH,HEIGHT")
	}
	return nil
}

func (p Picturing) request() (shot.Request, error) {
	request := shot.Request{
		FullPage:    p.FullPage,
		Clip:        (*browser.Box)(p.Clip),
		Format:      p.Format,
		Quality:     p.Quality,
		Scale:       p.Scale,
		Transparent: p.Transparent,
		Labels:      p.Labels,
		Secrets:     p.Secrets,
		HideConsent: p.HideConsent,
		CSS:         p.CSS,
		Steady:      p.Steady,
		Fresh:       p.Fresh,
		Folded:      p.Folded,
	}
	if p.Target != "" {
		request.Element = &snapshot.Element{}
	}
	if len(p.Mask) > 0 {
		request.Masks = func(context.Context) ([]snapshot.Element, error) { return nil, nil }
	}
	var err error
	request.Printing, err = p.printing()
	return request, cmp.Or(err, request.Check())
}

// FormatName is the format as its media type spells it.
func (p Picturing) FormatName() string {
	request, _ := p.request()
	return request.Format
}

// Validate finds every mistake that can be found without a page, and returns the targets.
func (p Picturing) Validate() ([]snapshot.Target, error) {
	if p.Within != "" && p.Target == "" {
		return nil, invalid("within narrows a target, and there is none")
	} else if _, err := p.request(); err != nil {
		return nil, err
	}
	return parseTargets(append(append([]string{p.Target, p.Within}, p.Mask...), p.Hide...))
}

// Screenshot pictures the current tab.
func (d *Driver) Screenshot(ctx context.Context, p Picturing) (shot.Shot, error) {
	request, _ := p.request()
	_, err := p.Validate()
	if err == nil {
		request.Element, err = d.Resolve(ctx, p.Target, p.Within)
	}
	// A mask may match only further down a list that makes its rows as they come into view.
	unmatched := slices.Clone(p.Mask)
	if len(p.Mask) > 0 {
		request.Masks = func(ctx context.Context) ([]snapshot.Element, error) {
			found, missing, err := d.matchAll(ctx, "mask", p.Mask)
			unmatched = slices.DeleteFunc(
				unmatched,
				func(target string) bool { return !slices.Contains(missing, target) },
			)
			return found, err
		}
	}
	var notHidden []string
	if err == nil {
		request.Hidden, notHidden, err = d.matchAll(ctx, "hidden target", p.Hide)
	}
	if err != nil {
		return shot.Shot{}, err
	}
	if p.Unfolded != nil {
		request.Unfolded = func(ctx context.Context) error {
			masked, _, err := d.matchAll(ctx, "mask", p.Mask)
			return cmp.Or(err, p.Unfolded(ctx, append(masked, request.Hidden...)))
		}
	}
	taken, err := shot.Take(ctx, d.Observer, d.Tab(), request)
	taken.Notes = slices.Concat(matchNothing("mask", unmatched), matchNothing("hidden target", notHidden), taken.Notes)
	return taken, err
}

// matchAll finds all that some targets match, and those of them that match nothing.
func (d *Driver) matchAll(
	ctx context.Context,
	kind string,
	targets []string,
) (all []snapshot.Element, unmatched []string, err error) {
	for _, written := range slices.DeleteFunc(slices.Clone(targets), func(target string) bool { return target == "" }) {
		target, _ := snapshot.ParseTarget(written, "")
		target.Listed = maxCovered
		found, err := d.Observer.Match(ctx, d.Tab(), target)
		if err != nil {
			return nil, nil, err
		} else if found.Total > maxCovered {
			return nil, nil, fault.New(
				fault.TooLarge,
				"the %s %s matches over %d elements; name what holds them",
				kind,
				target,
				maxCovered,
			)
		} else if found.Total == 0 {
			unmatched = append(unmatched, written)
		}
		all = append(all, found.Elements...)
	}
	return all, unmatched, nil
}

func matchNothing(kind string, targets []string) (notes []string) {
	parsed, _ := parseTargets(targets)
	for _, target := range parsed {
		notes = append(notes, "the "+kind+" "+target.String()+" matches nothing")
	}
	return notes
}
