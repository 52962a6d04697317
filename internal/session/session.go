// Package session keeps the table of sessions: each an isolated browser context, with what drives and pictures it.
package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"
	"sync"
	"time"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/page/audit"
	"sightline/internal/page/compare"
	"sightline/internal/page/drive"
	"sightline/internal/page/picture"
	"sightline/internal/page/recording"
	"sightline/internal/session/localsite"
	"sightline/pick"
	"sightline/snapshot"
)

var errClosed = fault.New(fault.NotFound, "the session was closed")

// Session is one isolated browser context. Its own methods may be called at any time, even while the page is stuck.
// All that drives or reads the page is in a Turn, which only Do and Look give out.
type Session struct {
	ID, Name string
	Opened   time.Time
	Options  Options
	PictureCache

	driver  *drive.Driver
	picker  *pick.Picker
	auditor *audit.Auditor
	memory  compare.Memory

	table *Table
	// taken holds a token while a call has its turn.
	taken chan struct{}
	// guests are received by the call that has the turn, while it only waits.
	guests chan func()
	life   context.Context //nolint:containedctx // it ends the calls that are running when the session closes
	end    context.CancelCauseFunc
	idled  bool // guarded by the table

	questions questions
	// heldLogins has the names of the kept logins that the session goes on from.
	heldLogins sync.Map

	mu       sync.Mutex
	lastUsed time.Time
	users    int
	watched  bool
	watchers map[chan Activity]bool
	pinnedBy string
	sites    map[string]*localsite.Site
}

// Context is the session's browser context.
func (s *Session) Context() *browser.Context { return s.driver.Context }

// Tab is the current tab.
func (s *Session) Tab() *browser.Tab { return s.driver.Tab() }

// ListTabs describes the open tabs, without asking their pages.
func (s *Session) ListTabs(ctx context.Context) []drive.TabInfo { return s.driver.ListTabs(ctx) }

// Observer is for the session's secrets. Snapshots need a Turn.
func (s *Session) Observer() *snapshot.Observer { return s.driver.Observer }

// Pinned reports whether a caller has set the size, so that it no longer follows a person's window.
func (s *Session) Pinned() bool { return s.driver.Pinned() }

// LiveRecorder records what a person does in the live view.
func (s *Session) LiveRecorder() recording.LiveRecorder {
	return recording.LiveRecorder{Journal: s.driver.Journal, Tab: s.driver.Tab}
}

// DownloadURL is the address at which the service gives a download.
func (s *Session) DownloadURL(id string) string { return "/v1/sessions/" + s.ID + "/downloads/" + id }

// Activity is what a person who watches is shown of an agent's work.
type Activity struct {
	// Action is what has begun, or empty when that has ended.
	Action string       `json:"action"`
	Box    *browser.Box `json:"box,omitzero"`
}

func newID() string { return strings.ToLower(rand.Text()[:12]) }

// Err says why the session can no longer be used, or is nil.
func (s *Session) Err() error {
	return cmp.Or(context.Cause(s.life), s.Context().Err())
}

// use keeps the session from counting as idle until the returned function is called.
func (s *Session) use() (done func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.users++
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.users--
		s.lastUsed = time.Now()
	}
}

// Done is closed when the session is.
func (s *Session) Done() <-chan struct{} { return s.life.Done() }

// Watch delivers activity until stop is called.
func (s *Session) Watch() (activity <-chan Activity, stop func()) {
	done := s.use()
	queue := make(chan Activity, 64)

	s.mu.Lock()
	defer s.mu.Unlock()
	s.watched = true
	s.watchers[queue] = true

	return queue, func() {
		s.mu.Lock()
		delete(s.watchers, queue)
		s.mu.Unlock()
		done()
	}
}

// WasWatched reports whether a person has ever had the session in view.
func (s *Session) WasWatched() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.watched
}

// Announce tells those who watch. One who has fallen behind misses it.
func (s *Session) Announce(activity Activity) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for queue := range s.watchers {
		select {
		case queue <- activity:
		default:
		}
	}
}

// NotePin records who pinned the viewport, so that it can be released when they leave.
func (s *Session) NotePin(client string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pinnedBy = client
}

// ReleasePin goes back to the default size, if it was this client that pinned another.
func (s *Session) ReleasePin(ctx context.Context, client string) {
	// Another client's session is not touched, or it would count as used.
	if !s.isPinnedBy(client) {
		return
	}
	_ = s.Do(ctx, func(ctx context.Context, turn *Turn) error {
		if !s.isPinnedBy(client) || !s.driver.Pinned() {
			return nil
		}
		_, err := turn.Driver.Resize(ctx, drive.Resizing{Viewport: drive.Viewport{Given: true}})
		return err
	})
}

func (s *Session) isPinnedBy(client string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.pinnedBy == client
}

// Picture returns a kept picture, or a capture's.
func (s *Session) Picture(id string) (picture.Picture, error) {
	if capture, err := s.picker.Find(id); err == nil {
		return picture.Picture{Data: capture.JPEG, Type: "image/jpeg"}, nil
	}
	return s.Find(id)
}
