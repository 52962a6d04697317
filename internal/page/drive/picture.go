package drive

import (
	"context"

	"sightline/internal/base/fault"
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

	// Steady stops animations and the caret first.
	Steady bool `json:"-"`
	// Secrets are painted over wherever the page shows them.
	Secrets []string `json:"-"`
}

func (p Picturing) request() shot.Request {
	request := shot.Request{FullPage: p.FullPage, Format: p.Format, Quality: p.Quality, Labels: p.Labels, Steady: p.Steady, Secrets: p.Secrets}
	if p.Target != "" {
		request.Element = &snapshot.Element{}
	}
	request.Masks = make([]snapshot.Element, len(p.Mask))
	return request
}

// FormatName is the format as its media type spells it.
func (p Picturing) FormatName() string {
	request := p.request()
	_ = request.Check()
	return request.Format
}

// Validate finds every mistake that can be found without a page, and returns the targets.
func (p Picturing) Validate() ([]snapshot.Target, error) {
	if request := p.request(); p.Within != "" && p.Target == "" {
		return nil, invalid("within narrows a target, and there is none")
	} else if err := request.Check(); err != nil {
		return nil, err
	}
	return parseTargets(append(append([]string{p.Target, p.Within}, p.Mask...), p.Hide...))
}

// Screenshot pictures the current tab.
func (d *Driver) Screenshot(ctx context.Context, p Picturing) (shot.Shot, error) {
	request, notes := p.request(), []string(nil)
	_, err := p.Validate()
	if err == nil {
		request.Element, err = d.Resolve(ctx, p.Target, p.Within)
	}
	if err == nil {
		request.Masks, err = d.matchAll(ctx, "mask", p.Mask, &notes)
	}
	if err == nil {
		request.Hidden, err = d.matchAll(ctx, "hidden target", p.Hide, &notes)
	}
	if err != nil {
		return shot.Shot{}, err
	}
	taken, err := shot.Take(ctx, d.Observer, d.Tab(), request)
	taken.Notes = append(notes, taken.Notes...)
	return taken, err
}

// matchAll finds all that some targets match, and notes those that match nothing.
func (d *Driver) matchAll(ctx context.Context, kind string, targets []string, notes *[]string) (all []snapshot.Element, err error) {
	parsed, _ := parseTargets(targets)
	for _, target := range parsed {
		target.Listed = maxCovered
		found, err := d.Observer.Match(ctx, d.Tab(), target)
		if err != nil {
			return nil, err
		} else if found.Total > maxCovered {
			return nil, fault.New(fault.TooLarge, "the %s %s matches over %d elements; name what holds them", kind, target, maxCovered)
		} else if found.Total == 0 {
			*notes = append(*notes, "the "+kind+" "+target.String()+" matches nothing")
		}
		all = append(all, found.Elements...)
	}
	return all, nil
}
