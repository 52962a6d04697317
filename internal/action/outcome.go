package action

import (
	"context"
	"time"

	"sightline/internal/base/fault"
	"sightline/internal/notes/annotation"
	"sightline/internal/page/compare"
	"sightline/internal/page/explain"
	"sightline/internal/page/picture"
	"sightline/internal/session"
)

const (
	// A note is saved without its page's rendering sooner than it is kept waiting.
	maxRecordTime                       = 3 * time.Second
	maxWantedText, maxKeptRenderingSize = 2000, 2 << 20
)

// keepPage stores what resolving will compare with. What is wanted is tried once more, for its picture and its lines.
func (p page) keepPage(
	ctx context.Context,
	a *annotation.Annotation,
	pictures annotation.Pictures,
	wanted *annotation.Wanted,
) error {
	if wanted != nil && (len(wanted.CSS) > 0 || wanted.Text != nil) {
		e, err := p.Picker.Element(ctx, p.Driver.Tab(), &a.Pick)
		if err != nil || wanted.Text != nil && len(*wanted.Text) > maxWantedText {
			return fault.New(
				fault.Invalid,
				"wanted goes with one element that is still on the page, and a text of up to %d bytes",
				maxWantedText,
			)
		}
		if wanted.Edits, err = p.Driver.Finder().Try(ctx, e, wanted.CSS, wanted.Text); err != nil {
			return err
		}
		if img, err := p.Picker.Picture(ctx, e); err == nil {
			a.WantedURL, pictures["wanted"] = annotation.PictureURL(a.ID, "wanted"), picture.PNG(img).Data
		}
		a.Wanted = wanted
		if _, err := explain.Reset(ctx, e.Document, e.Ref); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, maxRecordTime)
	defer cancel()
	if a.ImageOnly {
		return nil
	} else if r, err := compare.Record(ctx, p.Driver.Observer, p.Driver.Tab(), p.Driver.Observer.Hide); err == nil {
		if encoded := r.Encode(); len(encoded) <= maxKeptRenderingSize {
			pictures[annotation.RenderingName] = encoded
		}
	}
	return nil
}

// outcome compares a session's page with the one that a note was made on. It is nil if that cannot be done.
func (s *Service) outcome(ctx context.Context, in *session.Turn, a *annotation.Annotation) *annotation.Outcome {
	stored, _ := s.notes.Picture(ctx, a.ID, annotation.RenderingName)
	before, finder := compare.Decode(stored), in.Driver.Finder()
	if before == nil {
		return nil
	}
	now, err := compare.Record(ctx, finder.Observer, in.Driver.Tab(), finder.Observer.Hide)
	if err != nil {
		return nil
	}
	outcome, options := &annotation.Outcome{Afresh: in.ID != a.Session}, compare.Options{Stateless: true}
	e, err := in.Picker.Element(ctx, in.Driver.Tab(), &a.Pick)
	if err == nil {
		options.Subject = &e
	}
	if a.Wanted != nil && err == nil {
		outcome.Unmet, err = finder.Unmet(ctx, e, a.Wanted.CSS, a.Wanted.Text)
	}
	if a.Wanted != nil && err != nil {
		outcome.Unmet = []string{"the element was not found to check"}
	}
	result, err := compare.Renderings(ctx, finder, before, now, options)
	if err != nil {
		return nil
	}
	outcome.Changes = result.Changes
	outcome.Summarize(a)
	return outcome
}
