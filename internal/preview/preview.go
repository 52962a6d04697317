package preview

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/page/drive"
	"sightline/internal/page/picture"
	"sightline/internal/page/shot"
	"sightline/internal/session"
)

// A picture of a spinner is of no use, so requests get longer than a step gives them.
const maxRestTime = 3 * time.Second

// Take loads the page in a blank session, and pictures it. Several viewports give a ZIP.
func Take(ctx context.Context, s *session.Turn, r Request) (shot.Shot, error) {
	script := s.Driver.NewScript()
	if err := s.Driver.Context.Block(ctx, r.Block); err != nil {
		return shot.Shot{}, err
	} else if err := s.Load(ctx, r.Page); err != nil {
		return shot.Shot{}, err
	} else if err := r.prepare(ctx, script); err != nil {
		return shot.Shot{}, err
	} else if len(r.Viewports) == 0 {
		return r.take(ctx, s.Driver, script)
	}
	var all shot.Shot
	var archive bytes.Buffer
	var sizes []browser.Size
	files := zip.NewWriter(&archive)
	for _, viewport := range r.Viewports {
		size := cmp.Or(viewport.Size, browser.DefaultViewport)
		if slices.Contains(sizes, size) {
			continue
		} else if sizes = append(sizes, size); size != s.Driver.Context.Device().Viewport {
			if _, err := script.Run(ctx, drive.ResizeStep(size)); err != nil {
				return all, err
			}
		}
		taken, err := r.take(ctx, s.Driver, script)
		if err != nil {
			return all, err
		}
		name := fmt.Sprintf("%dx%d", size.Width, size.Height)
		for _, note := range taken.Notes {
			all.Notes = append(all.Notes, name+": "+note)
		}
		// Writing to memory cannot fail, and pictures are compressed already.
		file, _ := files.CreateHeader(
			&zip.FileHeader{Name: name + Extension(taken.Type), Method: zip.Store, Modified: time.Now()},
		)
		_, _ = file.Write(taken.Data)
	}
	err := files.Close()
	all.Picture = picture.Picture{Data: archive.Bytes(), Type: "application/zip"}
	return all, err
}

// Extension is the ending of a file of one of a preview's media types.
func Extension(mediaType string) string {
	_, kind, _ := strings.Cut(mediaType, "/")
	return "." + strings.Replace(kind, "jpeg", "jpg", 1)
}

func (r Request) prepare(ctx context.Context, script *drive.Script) error {
	for i, step := range r.Steps {
		if _, err := script.Run(ctx, step); err != nil {
			return fault.From(err).AtStep(i)
		}
	}
	if r.Wait.Condition != nil {
		_, err := script.Run(ctx, r.Wait.Condition.Step())
		return err
	}
	select {
	case <-time.After(r.Wait.Delay):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (r Request) take(ctx context.Context, d *drive.Driver, script *drive.Script) (shot.Shot, error) {
	rested, err := script.Rest(ctx, maxRestTime)
	if err != nil {
		return shot.Shot{}, err
	}
	picturing := r.Picturing
	picturing.Steady, picturing.Fresh = true, len(r.Steps) == 0
	if r.Thumbnail.Width > 0 {
		picturing.Format = "png"
	}
	taken, err := d.Screenshot(ctx, picturing)
	if !rested {
		taken.Notes = append(taken.Notes, "some requests were still unanswered")
	}
	if err == nil && r.Thumbnail.Width > 0 {
		taken.Picture, err = r.shrink(ctx, d, taken.Picture)
	}
	return taken, err
}

func (r Request) shrink(ctx context.Context, d *drive.Driver, whole picture.Picture) (picture.Picture, error) {
	img, err := picture.Decode(whole.Data)
	if err != nil {
		return whole, err
	}
	top, err := d.Tab().Document(ctx)
	if err != nil {
		return whole, err
	}
	small := picture.Thumbnail(img, r.Thumbnail.Width, r.Thumbnail.Height)
	return shot.Encode(ctx, top, small, r.FormatName(), cmp.Or(r.Quality, picture.DefaultQuality))
}
