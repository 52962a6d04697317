package action

import (
	"cmp"
	"context"
	"fmt"
	"regexp"

	"sightline/internal/base/fault"
	"sightline/internal/base/incomplete"
	"sightline/internal/base/match"
	"sightline/internal/base/scrub"
	"sightline/internal/base/weburl"
	"sightline/internal/page/compare"
	"sightline/internal/page/drive"
	"sightline/internal/page/settle"
	"sightline/internal/page/shot"
	"sightline/internal/session"
)

const (
	defaultRenderingName = "last"
	maxRenderingName     = 64
)

var renderingName = regexp.MustCompile(`^[\pL\pN][\pL\pN _./-]*$`)

// render records the page once it has come to rest. A sign of loading does not count in what is to be ignored.
func render(ctx context.Context, d *drive.Driver, ignored []string) (*compare.Rendering, error) {
	policy := settle.BeforePicture(d.Tab())
	// If they cannot be found, every sign counts. The comparison itself names a wrong selector.
	if except, err := shot.Covered(ctx, d.Observer, d.Tab(), shot.Request{Hide: ignored}); err == nil {
		policy.Except = except
	}

	pending, err := d.Wait(ctx, policy)
	if err != nil {
		return nil, err
	}
	rendering, err := compare.Take(ctx, d.Observer, d.Tab())
	if err != nil {
		return nil, err
	}
	rendering.Loading = len(pending) > 0
	rendering.Incomplete.Merge(pending)
	return rendering, nil
}

type rememberRequest struct {
	Name string `json:"name,omitzero" jsonschema:"What to keep it as. Default: last."`
}

type remembered struct {
	Name       string          `json:"name"`
	Elements   int             `json:"elements"`
	Incomplete incomplete.List `json:"incomplete,omitempty"`
}

func (r remembered) Text() string {
	const text = "remembered %d elements as %s; edit, reload if the page does not update itself, and compare"
	return r.Incomplete.After(fmt.Sprintf(text, r.Elements, r.Name))
}

func (p page) remember(ctx context.Context, in rememberRequest) (remembered, error) {
	name := cmp.Or(in.Name, defaultRenderingName)
	if len(name) > maxRenderingName || !renderingName.MatchString(name) {
		return remembered{}, fault.New(fault.Invalid, "name must be up to 64 letters, digits, spaces, dots and hyphens")
	}
	rendering, err := render(ctx, p.Driver, nil)
	if err != nil {
		return remembered{}, err
	}
	rendering.Scroll, err = compare.ScrollPosition(ctx, p.Driver.Tab(), nil)
	if err != nil {
		return remembered{}, err
	}
	p.Memory.Keep(name, rendering)
	return remembered{Name: name, Elements: len(rendering.Nodes), Incomplete: rendering.Incomplete}, nil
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
	after, err := render(ctx, d, in.Ignore)
	if err != nil {
		return compare.Result{}, err
	}
	only, err := d.Resolve(ctx, in.Target, in.Within)
	if err != nil {
		return compare.Result{}, err
	}
	return compare.Renderings(ctx, d.Finder(), before, after, compare.Options{Only: only, Ignore: in.Ignore})
}

func (p page) compare(ctx context.Context, in compareRequest) (Compared, error) {
	before, err := p.Memory.Find(cmp.Or(in.With, defaultRenderingName))
	if err != nil {
		return Compared{}, err
	}

	// After an edit, a reload may end at another position, and many pages restyle their bar as they scroll.
	position, err := compare.ScrollPosition(ctx, p.Driver.Tab(), &before.Scroll)
	if err != nil {
		return Compared{}, err
	}
	result, compareErr := compareNow(ctx, p.Driver, before, in.narrowing)
	_, scrollErr := compare.ScrollPosition(ctx, p.Driver.Tab(), &position)
	if err := cmp.Or(compareErr, scrollErr); err != nil {
		return Compared{}, err
	}

	if now := p.Driver.Tab().Location().URL; !match.SameAddress(before.Address, now) {
		const moved = "the page was remembered at %s, and is now at %s"
		result.Notes = append(result.Notes, fmt.Sprintf(moved, shownAddress(before.Address), shownAddress(now)))
	}
	return Compared{Result: result, ImageURL: p.pictureURL(p.KeepUndrawn(result.Size(), result.Draw))}, nil
}

func shownAddress(address string) string { return scrub.Clip(scrub.Address(address), 200) }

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
		before, err = render(ctx, turn.Driver, in.Ignore)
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
		doubtIfSentElsewhere(&result, "before", in.Before.URL, before.Address)
		doubtIfSentElsewhere(&result, "after", in.After.URL, turn.Tab().Location().URL)

		name := s.pictureCache.KeepUndrawn(result.Size(), result.Draw)
		compared = Compared{Result: result, ImageURL: scratchPictureURL(turn, name)}
		return nil
	})
	return compared, err
}

// doubtIfSentElsewhere keeps two apps that both show their sign-in page from passing for the same.
func doubtIfSentElsewhere(result *compare.Result, side, typed, shown string) {
	if typed == "" {
		return
	}
	asked, err := weburl.Resolve(typed, "")
	if err == nil && !match.SamePage(asked, shown) {
		result.Doubt("%s: %s led to %s, and that page was compared", side, shownAddress(asked), shownAddress(shown))
	}
}
