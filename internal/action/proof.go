package action

import (
	"context"
	"errors"
	"time"

	"sightline/internal/base/scrub"
	"sightline/internal/notes/annotation"
	"sightline/internal/notes/proof"
	"sightline/internal/page/picture"
	"sightline/internal/session"
)

// proofTime stays under the minute that agents allow a tool.
const proofTime = 45 * time.Second

// resolveAs closes a note, and then adds its proof: what has changed, and how its element looks now.
func (s *Service) resolveAs(ctx context.Context, id, role, summary string) (*annotation.Annotation, error) {
	resolved, err := s.notes.Post(ctx, id, role, annotation.Resolve, summary)
	if err != nil {
		return nil, err
	}
	// Automatic mode resolves outside any call, so it has no scrubber yet to learn the secrets of the proof's sessions.
	scrubber := scrub.From(ctx)
	ctx = scrub.With(ctx, scrubber)
	result := s.prove(ctx, resolved)

	pictures := annotation.Pictures{}
	// The note is resolved even if the caller has gone, so it must not stay without an outcome.
	ctx = context.WithoutCancel(ctx)
	return s.notes.Change(ctx, resolved.ID, annotation.Updated, pictures, func(a *annotation.Annotation) error {
		if a.ReopenedSince(resolved) {
			return nil // the proof is of an earlier fix
		}

		a.Outcome = result.Outcome
		if result.After == nil {
			return a.Post(annotation.System, annotation.Proof, "No after picture: "+scrubber.Text(result.NoPicture))
		}
		a.AfterURL = annotation.PictureURL(a.ID, annotation.AfterName)
		pictures[annotation.AfterName] = picture.PNG(result.After).Data
		return nil
	})
}

func (s *Service) prove(ctx context.Context, a *annotation.Annotation) proof.Result {
	limit := proofTime
	if deadline, ok := ctx.Deadline(); ok {
		limit = min(limit, time.Until(deadline)*3/4) // the rest is for saving it
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()

	if other := s.otherProject(ctx, a); other != "" {
		return proof.NotChecked(a, other)
	}
	rendering, renderingErr := s.pictureIfAny(ctx, a, annotation.RenderingName)
	crop, cropErr := s.pictureIfAny(ctx, a, annotation.CropName)
	if err := errors.Join(renderingErr, cropErr); err != nil {
		return proof.NotChecked(a, "the note's pictures cannot be read: "+err.Error())
	}

	login := s.loginKeptFor(ctx, a)
	return s.prover.Prove(ctx, proof.Case{Note: a, Rendering: rendering, Crop: crop, KeptLogin: login})
}

// loginKeptFor is the person's kept login, for a note of their own. An agent's note must not be shown what it opens.
func (s *Service) loginKeptFor(ctx context.Context, a *annotation.Annotation) *session.SavedLogin {
	if !a.Revisit.ByPerson || !a.Revisit.HadPrivate {
		return nil
	}
	return s.keptFor(ctx, Call{Client: Workbench}, session.Page{URL: a.Revisit.Address}).login
}

func (s *Service) pictureIfAny(ctx context.Context, a *annotation.Annotation, name string) ([]byte, error) {
	data, err := s.notes.Picture(ctx, a.ID, name)
	if errors.Is(err, annotation.ErrNoPicture) {
		return nil, nil
	}
	return data, err
}
