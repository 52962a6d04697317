package config

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"sightline/internal/base/fault"
)

// ExplicitToken is the token that the environment gives, if any. It has no flag, since other users can read flags.
func ExplicitToken() string { return strings.TrimSpace(os.Getenv("SIGHTLINE_TOKEN")) }

// KnownToken returns the token without making one.
func (s *Settings) KnownToken() (string, error) {
	if token := ExplicitToken(); token != "" {
		return token, nil
	}
	stored, err := os.ReadFile(filepath.Join(s.DataDir, "token"))
	if err == nil && strings.TrimSpace(string(stored)) == "" {
		err = errors.New("its token file is empty")
	}
	return strings.TrimSpace(string(stored)), err
}

// Token returns the token, which is made once and kept in the data folder.
func (s *Settings) Token() (string, error) {
	token, err := s.KnownToken()
	if errors.Is(err, fs.ErrNotExist) {
		err = s.makeToken()
		if err == nil {
			token, err = s.KnownToken()
		}
	}
	if err != nil {
		return "", fault.New(
			fault.Invalid,
			"the data folder cannot be used (%v); mend it, or choose another with --data-dir",
			err,
		)
	}
	return token, nil
}

// makeToken links a finished file into place, so that of two processes that start at once, both read the same token.
func (s *Settings) makeToken() error {
	if err := os.MkdirAll(s.DataDir, 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(s.DataDir, "token-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.WriteString(rand.Text() + "\n")
	if err := errors.Join(err, draft.Close()); err != nil {
		return err
	}

	err = os.Link(draft.Name(), filepath.Join(s.DataDir, "token"))
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	return err
}
