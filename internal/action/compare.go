package action

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"time"

	"sightline/internal/base/fault"
	"sightline/internal/page/compare"
	"sightline/internal/page/drive"
	"sightline/internal/session"
)

const maxRestTime = 3 * time.Second

var renderingName = regexp.MustCompile(`^[\pL\pN][\pL\pN _./-]*$`)

type rememberRequest struct {
	Name string `json:"name,omitzero" jsonschema:"What to keep it as. Default: last."`
}

type remembered struct {
	Name     string `json:"name"`
	Elements int    `json:"elements"`
}

func (r remembered) Text() string {
	return fmt.Sprintf(
		"remembered %d elements as %s; edit, reload if the page does not update itself, and compare",
		r.Elements,
		r.Name,
	)
}

func render(ctx context.Context, d *drive.Driver) (*compare.Rendering, error) {
	if err := d.Rest(ctx, maxRestTime); err != nil {
		return nil, err
	}
	return compare.Take(ctx, d.Observer, d.Tab())
}

func (p page) remember(ctx context.Context, in rememberRequest) (remembered, error) {
	name := cmp.Or(in.Name, "last")
	if len(name) > 64 || !renderingName.MatchString(name) {
		return remembered{}, fault.New(fault.Invalid, "name must be up to 64 letters, digits, spaces, dots and hyphens")
	}
	r, err := render(ctx, p.Driver)
	if err == nil {
		r.Scroll, err = compare.ScrollPosition(ctx, p.Driver.Tab(), nil)
	}
	if err != nil {
		return remembered{}, err
	}
	p.Memory.Keep(name, r)
	return remembered{name, len(r.Nodes)}, nil
}

type narrowing struct {
	drive.Scope
	Ignore drive.Values `json:"ignore,omitzero" jsonschema:"CSS selectors of elements to leave out, such as a clock."`
}

type compareRequest struct {
	With string `json:"with,omitzero" jsonschema:"The name that it was remembered as. Default: last."`
	narrowing
}

// Compared is what changed, with the address of its picture.
type Compared struct {
	compare.Result
	ImageURL string `json:"image_url"`
}

func compareNow(ctx context.Context, d *drive.Driver, before *compare.Rendering, in narrowing) (compare.Result, error) {
	after, err := render(ctx, d)
	options := compare.Options{Ignore: in.Ignore}
	if err == nil {
		options.Only, err = d.Resolve(ctx, in.Target, in.Within)
	}
	if err != nil {
		return compare.Result{}, err
	}
	return compare.Renderings(ctx, d.Finder(), before, after, options)
}

func (p page) compare(ctx context.Context, in compareRequest) (Compared, error) {
	before, err := p.Memory.Find(cmp.Or(in.With, "last"))
	if err != nil {
		return Compared{}, err
	}
	// After an edit, a reload may end at another position, and many pages restyle their bar as they scroll.
	now, err := compare.ScrollPosition(ctx, p.Driver.Tab(), &before.Scroll)
	if err != nil {
		return Compared{}, err
	}
	defer func() { _, _ = compare.ScrollPosition(ctx, p.Driver.Tab(), &now) }()
	result, err := compareNow(ctx, p.Driver, before, in.narrowing)
	if err != nil {
		return Compared{}, err
	}
	return Compared{result, p.pictureURL(p.KeepUndrawn(result.Size(), result.Draw))}, nil
}

type compareOnceRequest struct {
	Before session.Options `json:"before" jsonschema:"The first page, as a session's options."`
	After  session.Options `json:"after" jsonschema:"The second, whose source gives the lines."`
	narrowing
}

func (s *Service) compareOnce(ctx context.Context, _ Call, in compareOnceRequest) (Compared, error) {
	if err := cmp.Or(in.Before.Validate(), in.After.Validate()); err != nil {
		return Compared{}, err
	}

	in.Before.Source = new(false)
	var before *compare.Rendering
	err := s.onScratchPage(ctx, in.Before, func(ctx context.Context, turn *session.Turn) (err error) {
		before, err = render(ctx, turn.Driver)
		return err
	})
	if err != nil {
		return Compared{}, err
	}

	var compared Compared
	err = s.onScratchPage(ctx, in.After, func(ctx context.Context, turn *session.Turn) error {
		result, err := compareNow(ctx, turn.Driver, before, in.narrowing)
		if err != nil {
			return err
		}
		name := s.pictureCache.KeepUndrawn(result.Size(), result.Draw)
		compared = Compared{Result: result, ImageURL: scratchPictureURL(turn, name)}
		return nil
	})
	return compared, err
}
