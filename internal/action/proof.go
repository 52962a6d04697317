package action

import (
	"context"
	"errors"
	"image"
	"slices"
	"time"

	"sightline/internal/base/fault"
	"sightline/internal/notes/annotation"
	"sightline/internal/page/compare"
	"sightline/internal/page/drive"
	"sightline/internal/page/explain"
	"sightline/internal/page/picture"
	"sightline/internal/session"
	"sightline/pick"
)

const (
	proofTimeout = 20 * time.Second
	// An agent resolves a note right after its edit, and a hot update takes a moment to arrive.
	hotUpdateTime = 1200 * time.Millisecond
)

// resolveAs closes a note, and then adds the picture of how its element looks now, or says why there is none.
func (s *Service) resolveAs(ctx context.Context, id, role, summary string) (*annotation.Annotation, error) {
	a, err := s.notes.Post(ctx, id, role, "resolve", summary)
	if err != nil {
		return nil, err
	}
	limit := proofTimeout
	if deadline, ok := ctx.Deadline(); ok {
		limit = min(limit, time.Until(deadline)*3/4)
	}
	bounded, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	found, failure := s.prove(bounded, a)
	pictures := annotation.Pictures{}
	if failure == nil {
		pictures["after"] = picture.PNG(found.after).Data
	}
	return s.notes.Change(
		context.WithoutCancel(ctx),
		a.ID,
		annotation.Updated,
		pictures,
		func(a *annotation.Annotation) error {
			if a.Status == annotation.Resolved {
				a.Outcome = found.outcome
			}
			if failure != nil {
				return a.Post(annotation.System, "proof", "No after picture: "+fault.From(failure).Message)
			} else if a.Status == annotation.Resolved {
				a.AfterURL = annotation.PictureURL(a.ID, "after")
				if found.doubtful {
					return a.Post(
						annotation.System,
						"proof",
						"The after picture is from the open tab, which may still show the old code, because "+pick.ErrNotThere.Error(),
					)
				}
			}
			return nil
		},
	)
}

// proof is how a note's element and its page are now.
type proof struct {
	after   *image.NRGBA
	outcome *annotation.Outcome
	// doubtful is true when only the person's tab has the element, and no change to it was seen.
	doubtful bool
}

// prove prefers the person's own tab, which has their state, once a hot update has shown there.
// A page that does not update itself still shows the old code, so then it is loaded afresh beside theirs.
func (s *Service) prove(ctx context.Context, a *annotation.Annotation) (proof, error) {
	options := session.Options{
		Page:     session.Page{URL: a.Revisit.Address},
		Viewport: drive.Viewport{Given: true, Size: a.Viewport},
		Emulation: session.Emulation{
			Device:      a.Revisit.Device,
			ColorScheme: a.Revisit.ColorScheme,
			Locale:      a.Revisit.Locale,
		},
	}
	if a.Revisit.Address == "" {
		return proof{}, fault.New(fault.Conflict, "the note is on a pasted picture, and has no page")
	} else if other := s.otherProject(ctx, a); other != "" {
		return proof{}, fault.New(fault.Conflict, "%s", other)
	}
	var own proof
	live, err := s.Sessions.Find(a.Session)
	if err == nil {
		var updated bool
		options.Emulation = live.Options.Emulation
		_ = live.Do(ctx, func(ctx context.Context, live *session.Turn) error {
			own, updated = s.inOwnTab(ctx, live, a)
			if updated {
				return nil
			}
			login, err := live.Driver.Context.Storage(ctx)
			options.StorageState = (*session.SavedLogin)(&login)
			return err
		})
		if updated {
			return own, nil
		}
	}
	if s.Settings.AllowRoots {
		options.ProjectRoot = a.ProjectRoot
	}
	var found proof
	err = s.Sessions.InScratch(ctx, options, func(ctx context.Context, fresh *session.Turn) (err error) {
		found, err = s.proveAfresh(ctx, fresh, a, live != nil, own)
		return err
	})
	return found, err
}

func (s *Service) proveAfresh(
	ctx context.Context,
	fresh *session.Turn,
	a *annotation.Annotation,
	isLive bool,
	own proof,
) (_ proof, err error) {
	if isLive {
		err = fresh.Load(ctx, session.Page{URL: a.Revisit.Address})
	} else {
		err = loadPageOf(ctx, fresh, a)
	}
	if err != nil {
		return proof{}, err
	}
	if status := fresh.Driver.Tab().Location().Status; status >= 400 {
		return proof{}, fault.New(fault.LoadFailed, "the page now answers with status %d", status)
	}
	if err := fresh.Driver.Rest(ctx, maxRestTime); err != nil {
		return proof{}, err
	}
	// A hover changes nothing, so it is safe to repeat unasked.
	_ = repeat(ctx, fresh.Driver, a, func(step drive.Step) bool { return step.Name() == "hover" })
	found := proof{outcome: s.outcome(ctx, fresh, a)}
	found.after, err = fresh.Picker.Again(ctx, fresh.Driver.Tab(), &a.Pick)
	if errors.Is(err, pick.ErrNotThere) && own.after != nil {
		return proof{after: own.after, doubtful: true}, nil
	}
	return found, err
}

// inOwnTab reports whether an edit has shown in the person's tab: on the element, or in a style sheet.
func (s *Service) inOwnTab(
	ctx context.Context,
	live *session.Turn,
	a *annotation.Annotation,
) (found proof, updated bool) {
	tab := live.Driver.Tab()
	if live.URL() != a.Revisit.Address || live.Driver.Context.Device().Viewport != a.Viewport {
		return found, false
	} else if shown := live.Project(ctx, a.Revisit.Address); a.Revisit.Server != "" && shown.Server != a.Revisit.Server {
		return found, false // the tab has loaded another project's page since
	} else if a.IsArea() && !pick.IsInView(ctx, tab, &a.Pick) {
		return found, false // the person would not want it scrolled to
	}
	for _, d := range tab.Documents() {
		_, _ = explain.Reset(ctx, d, 0) // what was only tried is no edit
	}
	for deadline := time.Now().Add(hotUpdateTime); !updated && ctx.Err() == nil && time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		updated, _ = live.Picker.Changed(ctx, tab, &a.Pick)
	}
	found.outcome = s.outcome(ctx, live, a)
	isEdit := func(c compare.Change) bool {
		return c.OnSubject || c.Edited || a.IsArea() && c.Kind == "text" && c.Line > 0
	}
	updated = updated || found.outcome != nil && slices.ContainsFunc(found.outcome.Changes, isEdit)
	var err error
	found.after, err = live.Picker.Again(ctx, tab, &a.Pick)
	return found, updated && err == nil
}
