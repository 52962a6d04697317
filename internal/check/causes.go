package check

import (
	"context"
	"encoding/base64"
	"slices"

	"sightline/internal/page/compare"
	"sightline/internal/page/drive"
	"sightline/internal/page/shot"
)

// RenderingSuffix follows a baseline's name in that of the file which holds its elements and rules.
const RenderingSuffix = ".page.gz"

const maxNamedCauses = 5

// render records the page as a screenshot step pictures it. It is nil if that fails, since causes can be done without.
func (r *run) render(ctx context.Context, step *ScreenshotStep) (now *compare.Rendering) {
	picturing := step.picturing()
	picturing.OnStage = func(ctx context.Context, stage shot.Stage) (err error) {
		now, err = compare.Record(
			ctx,
			r.driver.Observer,
			r.driver.Tab(),
			r.driver.Observer.Hide,
			stage.Covered...)
		return err
	}
	taken, err := r.driver.Screenshot(ctx, picturing)
	if err != nil {
		return nil
	}
	now.Picture, now.Area = taken.Data, taken.Area
	return now
}

// causes names what has changed since a baseline was made, if its rendering was kept with it.
func (r *run) causes(ctx context.Context, step *ScreenshotStep, expected []byte) []compare.Change {
	at := slices.IndexFunc(r.Baselines, func(f drive.File) bool { return f.Name == step.Baseline()+RenderingSuffix })
	if at < 0 {
		return nil
	}
	stored, _ := base64.StdEncoding.DecodeString(r.Baselines[at].Content)
	before, now := compare.Decode(stored), r.render(ctx, step)
	if before == nil || now == nil {
		return nil
	}
	before.Picture = expected
	result, _ := compare.Renderings(ctx, r.driver.Finder(), before, now, compare.Options{Pictured: true})
	return result.Changes[:min(len(result.Changes), maxNamedCauses)]
}
