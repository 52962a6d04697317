package action

import (
	"context"

	"sightline/internal/base/fault"
	"sightline/internal/base/schema"
	"sightline/internal/check"
)

// trimming leaves steps out of a recording.
type trimming struct {
	Omit []int `json:"omit,omitzero" jsonschema:"Steps to leave out, by their places in the whole recording. The first is 0."`
}

func (s *Service) replay(ctx context.Context, call Call, in trimming) (check.Result, error) {
	var request check.Request
	err := s.inSession(ctx, call, func(ctx context.Context, p page) error {
		recorded, err := p.record(ctx, in)
		if err != nil {
			return err
		}
		if err := schema.Decode(recorded.Filled(), &request.Check); err != nil {
			return fault.New(
				fault.Invalid,
				"the recording cannot be replayed here, as when it uploads a large file: %s",
				fault.From(err).Message,
			)
		}
		request.StorageState = p.Options.StorageState
		return nil
	})
	if err != nil {
		return check.Result{}, err
	}
	return s.check(ctx, call, request)
}
