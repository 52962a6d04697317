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
	"sightline/internal/base/poll"
	"sightline/internal/page/drive"
	"sightline/internal/page/picture"
	"sightline/internal/page/settle"
	"sightline/internal/page/shot"
	"sightline/internal/page/story"
	"sightline/internal/session"
)

// Preview is a picture, and how its page answered.
type Preview struct {
	shot.Shot
	Status int
	// StoryFailure says why the page, which is a story of a Storybook, failed.
	StoryFailure string
}

// visit is one preview's use of its session.
type visit struct {
	Request
	turn   *session.Turn
	script *drive.Script
}

// Take loads the page in a blank session, and pictures it. Several viewports give a ZIP.
func Take(ctx context.Context, turn *session.Turn, r Request) (Preview, error) {
	v := visit{Request: r, turn: turn, script: turn.Driver.NewScript()}
	told, err := v.open(ctx)
	if err != nil {
		return Preview{}, err
	}
	if err := v.runSteps(ctx, r.Steps); err != nil {
		return Preview{}, err
	}
	if err := v.wait(ctx); err != nil {
		return Preview{}, err
	}

	take := v.takeOne
	if len(r.Viewports) > 0 {
		take = v.takeEachSize
	}
	taken, err := take(ctx)
	if err != nil {
		return Preview{}, err
	}

	taken.Incomplete.Merge(v.script.Incomplete())
	if !told.Ended {
		taken.Incomplete.Add(story.Unfinished)
	}
	// A sheet that the request itself blocks is meant to be missing.
	if len(r.Block) == 0 {
		taken.Notes = append(taken.Notes, shot.MissingStyles(turn.Tab())...)
	}
	return Preview{Shot: taken, Status: turn.Tab().Location().Status, StoryFailure: told.Problem()}, nil
}

func (v visit) open(ctx context.Context) (story.Outcome, error) {
	if err := v.turn.Driver.Context.Block(ctx, v.Block); err != nil {
		return story.Outcome{}, err
	}
	if err := v.turn.Load(ctx, v.Page); err != nil {
		return story.Outcome{}, err
	}
	return story.Await(ctx, v.turn.Tab())
}

func (v visit) runSteps(ctx context.Context, steps []drive.Step) error {
	for i, step := range steps {
		if _, err := v.script.Run(ctx, step); err != nil {
			return fault.From(err).AtStep(i)
		}
	}
	return nil
}

func (v visit) wait(ctx context.Context) error {
	if v.Wait.Condition == nil {
		return poll.Sleep(ctx, v.Wait.Delay)
	}
	_, err := v.script.Run(ctx, v.Wait.Condition.Step())
	return err
}

func (v visit) takeOne(ctx context.Context) (shot.Shot, error) {
	driver := v.turn.Driver
	request := v.Request.Request
	request.Steady = true
	request.Fresh = len(v.Steps) == 0
	if v.Thumbnail.Width > 0 {
		request.Format = "png" // it is encoded again
	}

	pending, err := v.script.WaitForPicture(ctx, settle.AfterLoad(driver.Tab()).Limit, request)
	if err != nil {
		return shot.Shot{}, err
	}
	taken, err := driver.Screenshot(ctx, request)
	if err != nil {
		return shot.Shot{}, err
	}
	taken.Incomplete.Merge(pending)

	if v.Thumbnail.Width > 0 {
		taken.Picture, err = v.shrink(ctx, taken.Picture)
	}
	return taken, err
}

func (v visit) shrink(ctx context.Context, whole picture.Picture) (picture.Picture, error) {
	img, err := picture.Decode(whole.Data)
	if err != nil {
		return picture.Picture{}, err
	}
	top, err := v.turn.Tab().Document(ctx)
	if err != nil {
		return picture.Picture{}, err
	}
	small := picture.Thumbnail(img, v.Thumbnail.Width, v.Thumbnail.Height)
	return shot.Encode(ctx, top, small, v.Request.Request)
}

func (v visit) takeEachSize(ctx context.Context) (shot.Shot, error) {
	var all shot.Shot
	var archive bytes.Buffer
	files := zip.NewWriter(&archive)

	for _, size := range v.sizes() {
		if err := v.resize(ctx, size); err != nil {
			return shot.Shot{}, err
		}
		taken, err := v.takeOne(ctx)
		if err != nil {
			return shot.Shot{}, err
		}

		name := fmt.Sprintf("%dx%d", size.Width, size.Height)
		if err := store(files, name+Extension(taken.Type), taken.Data); err != nil {
			return shot.Shot{}, err
		}
		for _, note := range taken.Notes {
			all.Notes = append(all.Notes, name+": "+note)
		}
		for _, sentence := range taken.Incomplete {
			all.Incomplete.Add("%s: %s", name, sentence)
		}
	}

	err := files.Close()
	all.Picture = picture.Picture{Data: archive.Bytes(), Type: "application/zip"}
	return all, err
}

// sizes lists each of the viewports once.
func (r Request) sizes() []browser.Size {
	var sizes []browser.Size
	for _, viewport := range r.Viewports {
		size := cmp.Or(viewport.Size, browser.DefaultViewport)
		if !slices.Contains(sizes, size) {
			sizes = append(sizes, size)
		}
	}
	return sizes
}

func (v visit) resize(ctx context.Context, size browser.Size) error {
	if size == v.turn.Driver.Context.Device().Viewport {
		return nil
	}
	_, err := v.script.Run(ctx, drive.ResizeStep(size))
	return err
}

// store adds a file as it is, since pictures are compressed already.
func store(files *zip.Writer, name string, data []byte) error {
	file, err := files.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store, Modified: time.Now()})
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return err
}

// Extension is the ending of a file of one of a preview's media types.
func Extension(mediaType string) string {
	_, kind, _ := strings.Cut(mediaType, "/")
	return "." + strings.Replace(kind, "jpeg", "jpg", 1)
}
