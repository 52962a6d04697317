package check

import (
	"context"

	"sightline/internal/base/fault"
	"sightline/internal/page/compare"
	"sightline/internal/page/shot"
)

// RenderingSuffix follows a baseline's name in that of the file which holds its elements and rules.
const RenderingSuffix = ".page.gz"

const maxNamedCauses = 5

// record notes how the page is rendered for its picture. A page that is too large for that is compared without causes.
func (s *sitting) record(ctx context.Context, stage shot.Stage) error {
	rendering, err := compare.RecordStage(ctx, s.driver.Observer, s.driver.Tab(), stage)
	s.rendering = rendering
	if fault.Is(err, fault.TooLarge) {
		return nil
	}
	return err
}

// causes names what has changed since the baseline was made, if its rendering was kept with it.
func (s *sitting) causes(ctx context.Context) ([]compare.Change, error) {
	stored, err := s.baselineFile(s.comparison.Name + RenderingSuffix)
	if err != nil {
		return nil, err
	}

	before := compare.Decode(stored)
	now := s.rendering
	hasBothRenderings := before != nil && now != nil
	if !hasBothRenderings {
		return nil, nil
	}
	before.Picture = s.expected
	now.Picture = s.taken.Data

	result, err := compare.Renderings(ctx, s.driver.Finder(), before, now, compare.Options{Pictured: true})
	if err != nil {
		return nil, err
	}
	named := min(len(result.Changes), maxNamedCauses)
	return result.Changes[:named], nil
}
