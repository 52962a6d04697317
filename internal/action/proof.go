package action

import (
	"context"
	"errors"
	"image"
	"strings"
	"time"

	"sightline/internal/base/fault"
	"sightline/internal/notes/annotation"
	"sightline/internal/page/drive"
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
	after, doubtful, failure := s.prove(bounded, a)
	pictures := annotation.Pictures{}
	if failure == nil {
		pictures["after"] = picture.PNG(after).Data
	}
	return s.notes.Change(context.WithoutCancel(ctx), a.ID, annotation.Updated, pictures, func(a *annotation.Annotation) error {
		if failure != nil {
			return a.Post(annotation.System, "proof", "No after picture: "+fault.From(failure).Message)
		} else if a.Status == annotation.Resolved {
			a.AfterURL = annotation.PictureURL(a.ID, "after")
			if doubtful {
				return a.Post(annotation.System, "proof", "The after picture is from the open tab, which may still show the old code, because "+pick.ErrNotThere.Error())
			}
		}
		return nil
	})
}

// prove prefers the person's own tab, which has their state, once a hot update has shown there.
// A page that does not update itself still shows the old code, so then it is loaded afresh beside theirs.
// A picture is doubtful when only their tab has the element, and no change to it was seen.
func (s *Service) prove(ctx context.Context, a *annotation.Annotation) (after *image.NRGBA, doubtful bool, _ error) {
	options := session.Options{
		Page:      session.Page{URL: a.Revisit.Address},
		Viewport:  drive.Viewport{Given: true, Size: a.Viewport},
		Emulation: session.Emulation{Device: a.Revisit.Device, ColorScheme: a.Revisit.ColorScheme, Locale: a.Revisit.Locale},
	}
	if other := s.otherProject(ctx, a); other != "" {
		return nil, false, fault.New(fault.Conflict, "%s", other)
	}
	var unchanged *image.NRGBA
	live, err := s.Sessions.Find(a.Session)
	if err != nil && a.Revisit.FilePath != "" {
		options.Page = session.Page{FilePath: a.Revisit.FilePath}
	} else if err == nil {
		var updated bool
		options.Emulation = live.Options.Emulation
		_ = live.Do(ctx, func(ctx context.Context) error {
			unchanged, updated = inOwnTab(ctx, live, a)
			if updated {
				return nil
			}
			login, err := live.Driver.Context.Storage(ctx)
			options.StorageState = (*session.SavedLogin)(&login)
			return err
		})
		if updated {
			return unchanged, false, nil
		}
	}
	options.Source = new(false)
	fresh, err := s.scratch(ctx, options)
	if err != nil {
		return nil, false, err
	}
	defer s.Sessions.Remove(fresh)
	// A file is opened by its path, which has no query and no fragment.
	if cut := strings.IndexAny(a.Revisit.Address, "?#"); cut >= 0 && options.FilePath != "" {
		if err := fresh.Driver.Load(ctx, fresh.URL()+a.Revisit.Address[cut:]); err != nil {
			return nil, false, err
		}
	}
	if status := fresh.Driver.Tab().Location().Status; status >= 400 {
		return nil, false, fault.New(fault.LoadFailed, "the page now answers with status %d", status)
	}
	after, err = fresh.Picker.Again(ctx, fresh.Driver.Tab(), &a.Pick)
	if errors.Is(err, pick.ErrNotThere) && unchanged != nil {
		return unchanged, true, nil
	}
	return after, false, err
}

func inOwnTab(ctx context.Context, live *session.Session, a *annotation.Annotation) (after *image.NRGBA, updated bool) {
	// An area is pictured by scrolling to it, which the person would not want.
	if a.IsArea() || live.URL() != a.Revisit.Address || live.Driver.Context.Device().Viewport != a.Viewport {
		return nil, false
	}
	if shown := live.Project(ctx, a.Revisit.Address); a.Revisit.Server != "" && shown.Server != a.Revisit.Server {
		return nil, false // the tab has loaded another project's page since
	}
	for deadline := time.Now().Add(hotUpdateTime); ctx.Err() == nil && time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		updated, _ = live.Picker.Changed(ctx, live.Driver.Tab(), &a.Pick)
		if updated {
			break
		}
	}
	after, err := live.Picker.Again(ctx, live.Driver.Tab(), &a.Pick)
	return after, updated && err == nil
}
