package session

import (
	"sightline/browser"
	"sightline/internal/base/scrub"
)

// Secrets are what must not leave the session. It may be called at any time.
func (s *Session) Secrets() *scrub.Secrets { return s.driver.Observer.Secrets() }

// learnSecrets is told of the credentials that the caller has opened the session with.
func (s *Session) learnSecrets(options Options) {
	s.driver.Credentials.NoteOwnHeaders(options.Headers)
	if options.StorageState != nil {
		s.driver.Credentials.NoteLogin(browser.StorageState(*options.StorageState))
	}
}
