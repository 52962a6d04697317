package drive

import (
	"context"
	"time"

	"sightline/internal/base/incomplete"
	"sightline/internal/page/shot"
)

// Screenshot pictures the current tab. A target is allowed a moment to appear, as a step's is.
func (d *Driver) Screenshot(ctx context.Context, request shot.Request) (shot.Shot, error) {
	if _, err := request.Validate(); err != nil {
		return shot.Shot{}, err
	}
	if request.Target != "" {
		element, err := d.Resolve(ctx, request.Target, request.Within)
		if err != nil {
			return shot.Shot{}, err
		}
		request.Element = element
	}
	return shot.Take(ctx, d.Observer, d.Tab(), request)
}

// WaitForPicture is Wait, in which a sign of loading does not count where a picture masks or hides it.
func (s *Script) WaitForPicture(ctx context.Context, limit time.Duration, r shot.Request) (incomplete.List, error) {
	if err := s.Settle(ctx); err != nil {
		return nil, err
	}
	covered, err := shot.Covered(ctx, s.batch.Observer, s.batch.Tab(), r)
	if err != nil {
		return nil, err
	}
	return s.Wait(ctx, limit, covered...)
}
