package proof

import (
	"context"
	"slices"
	"sync"

	"sightline/browser"
	"sightline/internal/base/scrub"
	"sightline/internal/session"
)

// The oldest notes lose their private part beyond these.
const (
	maxPrivateNotes = 500
	maxPrivateBytes = 64 << 20
)

// private is the part of a note's state that may hold secrets. It is kept in memory, and never stored or shown.
type private struct {
	noteID string
	// login is nil if it is not known.
	login       *session.SavedLogin
	headers     map[string]string
	credentials *browser.Credentials
	conditions  browser.Conditions
	mocks       []browser.Mock
	// secrets are those that the note's session has met, which the page may show again.
	secrets *scrub.Secrets
}

func loginOf(ctx context.Context, tab *browser.Tab) (*session.SavedLogin, error) {
	stored, err := tab.Login(ctx)
	if err != nil {
		return nil, err
	}
	return (*session.SavedLogin)(&stored), nil
}

// bytes is about how much memory it holds.
func (p private) bytes() int {
	size := 0
	for _, mock := range p.mocks {
		size += len(mock.Body)
	}
	if p.login == nil {
		return size
	}

	for _, cookie := range p.login.Cookies {
		size += len(cookie.Value)
	}
	for _, origin := range p.login.Origins {
		size += len(origin.IndexedDB)
		for _, item := range slices.Concat(origin.LocalStorage, origin.SessionStorage) {
			size += len(item.Name) + len(item.Value)
		}
	}
	return size
}

// privateTable holds the private parts of the newest notes. The zero value is ready.
type privateTable struct {
	mu sync.Mutex
	// parts has the oldest first, and size is the sum of their bytes.
	parts []private
	size  int
}

func (t *privateTable) keep(part private) {
	t.mu.Lock()
	defer t.mu.Unlock()

	t.parts = append(t.parts, part)
	t.size += part.bytes()
	for len(t.parts) > maxPrivateNotes || t.size > maxPrivateBytes {
		t.remove(0)
	}
}

// find gives the zero value for a note that it does not hold.
func (t *privateTable) find(noteID string) private {
	t.mu.Lock()
	defer t.mu.Unlock()
	if i := t.index(noteID); i >= 0 {
		return t.parts[i]
	}
	return private{}
}

func (t *privateTable) forget(noteID string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if i := t.index(noteID); i >= 0 {
		t.remove(i)
	}
}

func (t *privateTable) index(noteID string) int {
	return slices.IndexFunc(t.parts, func(part private) bool { return part.noteID == noteID })
}

func (t *privateTable) remove(i int) {
	t.size -= t.parts[i].bytes()
	t.parts = slices.Delete(t.parts, i, i+1)
}

// Forget drops the login of a note that has been deleted.
func (p *Prover) Forget(noteID string) { p.private.forget(noteID) }
