package action

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"

	"sightline/internal/base/fault"
	"sightline/internal/page/drive"
	"sightline/internal/page/source/project"
	"sightline/internal/session"
)

// loginPath is where the login of a project at an address is kept. Another project on the same port has another.
func (s *Service) loginPath(site project.Site) string {
	return filepath.Join(
		s.Settings.DataDir,
		"logins",
		fmt.Sprintf("%.12x.json", sha256.Sum256([]byte(site.Origin+"\n"+site.Root.Dir))),
	)
}

func (s *Service) keptLogin(ctx context.Context, typed string) (login *session.SavedLogin) {
	address, err := drive.Address(typed, "")
	if err != nil || s.Settings.DataDir == "" {
		return nil
	}
	stored, err := os.ReadFile(s.loginPath(s.projectAt(ctx, address)))
	if err != nil || json.Unmarshal(stored, &login) != nil {
		return nil
	}
	return login
}

func (s *Service) saveLogin(ctx context.Context, from *session.Turn, path string) error {
	state, err := from.Driver.Context.Storage(ctx)
	if err != nil {
		return err
	}
	encoded, _ := json.Marshal(state)
	_ = os.MkdirAll(filepath.Dir(path), 0o700) // the write says what is wrong
	if err = os.WriteFile(path+".partial", encoded, 0o600); err == nil {
		err = os.Rename(path+".partial", path)
	}
	if err != nil {
		return fault.New(fault.StorageFailed, "the login cannot be kept: %v", err)
	}
	return nil
}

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
	path := p.service.loginPath(p.Project(ctx, p.URL()))
	if in.Keep != nil && *in.Keep {
		return loginState{true}, p.service.saveLogin(ctx, p.Turn, path)
	} else if in.Keep != nil {
		os.Remove(path)
	}
	_, err := os.Stat(path)
	return loginState{err == nil}, nil
}

// refreshLogins stores again, before the service stops, the kept logins that people have gone on using. A site may have renewed its cookies.
func (s *Service) refreshLogins() {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	if _, err := os.Stat(filepath.Join(s.Settings.DataDir, "logins")); err != nil || s.Settings.DataDir == "" {
		return
	}
	for _, open := range s.Sessions.List() {
		path := s.loginPath(open.Project(ctx, open.URL()))
		if _, err := os.Stat(path); err == nil && open.WasWatched() && !open.Context().Borrowed() {
			_ = open.Do(
				ctx,
				func(ctx context.Context, turn *session.Turn) error { return s.saveLogin(ctx, turn, path) },
			)
		}
	}
}
