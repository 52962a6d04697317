package proof

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"sightline/browser"
	"sightline/internal/base/match"
	"sightline/internal/session"
	"sightline/internal/state"
)

// isLoginInForce reports whether the server is shown to accept a login, with which an address has just been let in.
// It loads that address without the cookies that no script can read. If it is turned away then, the server went by them.
func (t *trial) isLoginInForce(ctx context.Context, address string, login *session.SavedLogin) bool {
	if login == nil {
		return false
	}
	without := *login
	without.Cookies = slices.DeleteFunc(slices.Clone(login.Cookies), func(c browser.Cookie) bool { return c.HTTPOnly })
	if len(without.Cookies) == len(login.Cookies) {
		return false
	}

	wanted := t.stateBy(route{address: address}, &without)
	mode := state.Mode{WithholdWrites: true}
	err := state.Open(ctx, t.Sessions, wanted, mode, func(ctx context.Context, visit *state.Visit) error {
		if err := t.loadPage(ctx, visit); err != nil {
			return err
		}
		isInside, err := isPlainlyInside(ctx, visit, address)
		if err == nil && !isInside {
			return errTurnedAway
		}
		return err
	})
	return errors.Is(err, errTurnedAway)
}

// isPlainlyInside reports a page that has loaded with no sign of a missing login.
func isPlainlyInside(ctx context.Context, visit *state.Visit, address string) (bool, error) {
	now, err := situationOf(ctx, visit.Tab())
	if err != nil {
		return false, err
	}
	isElsewhere := !match.SamePage(address, visit.Tab().Location().URL)
	return !now.AsksPassword && !isElsewhere && !wasRefused(visit), nil
}

func wasRefused(visit *state.Visit) bool {
	requests, _ := visit.Context().Requests()
	return slices.ContainsFunc(requests, func(request browser.Request) bool {
		return request.Status == http.StatusUnauthorized || request.Status == http.StatusForbidden
	})
}
