package action

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"go.uber.org/zap"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/session"
)

const (
	loginsFolder = "logins"
	// maxRefreshTime bounds the saving of a login while its session ends.
	maxRefreshTime = 5 * time.Second
)

type loginChoice struct {
	Keep *bool `json:"keep,omitzero" jsonschema:"true keeps the session's cookies and storage, and false forgets them. Default: only ask."`
}

type loginState struct {
	Kept bool `json:"kept"`
}

func (l loginState) Text() string { return fmt.Sprint("kept: ", l.Kept) }

func (p page) login(ctx context.Context, in loginChoice) (loginState, error) {
	if p.service.Settings.DataDir == "" {
		return loginState{}, fault.New(fault.Forbidden, "this service has no data folder to keep a login in")
	}

	path := p.service.sitePath(loginsFolder, p.Project(ctx, p.URL()))
	switch {
	case in.Keep == nil:
		return loginState{Kept: isKept(path)}, nil
	case *in.Keep:
		return loginState{Kept: true}, saveLogin(ctx, p.Session, path)
	default:
		return loginState{Kept: false}, forgetLogin(path)
	}
}

func isKept(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func saveLogin(ctx context.Context, from *session.Session, path string) error {
	state, err := from.Context().Storage(ctx)
	if err != nil {
		return err
	}
	if err := writeKept(path, state); err != nil {
		return fault.New(fault.StorageFailed, "the login cannot be kept: %v", err)
	}
	from.HoldLogin(path)
	return nil
}

func forgetLogin(path string) error {
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fault.New(fault.StorageFailed, "the login cannot be forgotten: %v", err)
	}
	return nil
}

// addLogin gives an open session a kept login, unless the session has a state of its own for that site.
func addLogin(ctx context.Context, to *session.Session, kept keptForSite) error {
	if kept.login == nil || to.HoldsLogin(kept.loginPath) || to.Context().Borrowed() {
		return nil
	}

	login := browser.StorageState(*kept.login)
	own, err := to.Context().Storage(ctx)
	if err != nil || wouldReplace(login, own) {
		return err
	}
	if err := to.Context().Restore(ctx, login); err != nil {
		return err
	}
	to.HoldLogin(kept.loginPath)
	return nil
}

// wouldReplace reports whether a login has a cookie, or the storage of an origin, that a session has too.
func wouldReplace(login, own browser.StorageState) bool {
	for _, cookie := range own.Cookies {
		isSame := func(other browser.Cookie) bool { return other.Name == cookie.Name && other.Domain == cookie.Domain }
		if slices.ContainsFunc(login.Cookies, isSame) {
			return true
		}
	}
	for _, stored := range own.Origins {
		isSame := func(other browser.OriginStorage) bool { return other.Origin == stored.Origin }
		if slices.ContainsFunc(login.Origins, isSame) {
			return true
		}
	}
	return false
}

// refreshLogins is refreshLogin for every session, before the service stops.
func (s *Service) refreshLogins() {
	for _, open := range s.Sessions.List() {
		s.refreshLogin(context.Background(), open)
	}
}

// refreshLogin stores again, before a session ends, the kept login that a person has gone on using in it.
// The site may have renewed its cookies.
func (s *Service) refreshLogin(ctx context.Context, open *session.Session) {
	if !open.WasWatched() || open.Err() != nil || open.Context().Borrowed() {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, maxRefreshTime)
	defer cancel()

	// A session that began without the login is signed out, and must not replace it.
	path := s.sitePath(loginsFolder, open.Project(ctx, open.URL()))
	if !open.HoldsLogin(path) || !isKept(path) {
		return
	}
	if err := saveLogin(ctx, open, path); err != nil {
		s.Log.Warn("a kept login stays as it was", zap.String("session", open.ID), zap.Error(err))
	}
}
