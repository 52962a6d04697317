package action

import (
	"context"

	"sightline/internal/session"
)

// inSession runs work in the call's session, when it is the call's turn, and within the action's PageTime.
func (s *Service) inSession(ctx context.Context, call Call, work func(context.Context, page) error) error {
	found, err := s.Sessions.Find(call.ID)
	if err != nil {
		return err
	}

	byPerson := call.Client == Workbench
	enter := found.Do
	if byPerson && call.definition.OnlyLooks {
		enter = found.Look
	}

	return enter(ctx, func(ctx context.Context, turn *session.Turn) error {
		ctx, cancel := context.WithTimeout(ctx, call.definition.PageTime)
		defer cancel()

		// A guest's call runs inside another, and must leave the driver as that had it.
		wasByPerson := turn.Driver.ByPerson
		turn.Driver.ByPerson = byPerson
		defer func() { turn.Driver.ByPerson = wasByPerson }()

		if !byPerson {
			found.Announce(session.Activity{Action: call.Action})
			defer found.Announce(session.Activity{})
		}

		sizeBefore := found.Context().Device().Viewport
		err := work(ctx, page{Turn: turn, service: s, client: call.Client})
		if found.Context().Device().Viewport != sizeBefore {
			found.NotePin(call.Client)
		}
		return err
	})
}
