// Package session keeps the table of sessions: each an isolated browser context, with what drives and pictures it.
package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"sync"
	"time"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/page/audit"
	"sightline/internal/page/compare"
	"sightline/internal/page/drive"
	"sightline/internal/page/picture"
	"sightline/internal/session/localsite"
	"sightline/pick"
)

var errClosed = fault.New(fault.NotFound, "the session was closed")

// Session is one isolated browser context. Use its Driver, Picker, Auditor and Memory only inside Do.
type Session struct {
	ID, Name string
	Opened   time.Time
	Options  Options
	Driver   *drive.Driver
	Picker   *pick.Picker
	Auditor  *audit.Auditor
	Memory   compare.Memory
	PictureCache

	table  *Table
	turn   chan struct{}
	guests chan func()
	life   context.Context //nolint:containedctx // it ends the calls that are running when the session closes
	end    context.CancelCauseFunc
	idled  bool // guarded by the table

	mu       sync.Mutex
	lastUsed time.Time
	users    int
	watched  bool
	watchers map[chan Activity]bool
	pinnedBy string
	question *Question
	sites    map[string]*localsite.Site
}

// Activity is what a person who watches is shown of an agent's work.
type Activity struct {
	// Action is what has begun, or empty when that has ended.
	Action string       `json:"action"`
	Box    *browser.Box `json:"box,omitzero"`
}

func newID() string { return strings.ToLower(rand.Text()[:12]) }

// Do runs work when no other call is using the session. Its context ends if the session closes.
func (s *Session) Do(ctx context.Context, work func(context.Context) error) error {
	return s.do(ctx, nil, work)
}

// Look is Do for work that changes nothing in the page. It may also run while another call only waits.
func (s *Session) Look(ctx context.Context, work func(context.Context) error) error {
	return s.do(ctx, s.guests, work)
}

func (s *Session) do(ctx context.Context, asGuest chan<- func(), work func(context.Context) error) error {
	defer s.use()()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(s.life, func() { cancel(context.Cause(s.life)) })()
	left := make(chan struct{})
	defer close(left)
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
		ctx = drive.WithGuests(ctx, s.guests)
	case asGuest <- func() { <-left }:
	case <-ctx.Done():
		if errors.Is(context.Cause(ctx), context.DeadlineExceeded) {
			return fault.New(
				fault.Timeout,
				"another call had the session all that time, and this one did not run; try again, or close the session",
			)
		}
		return context.Cause(ctx)
	}
	if err := s.Err(); err != nil {
		return err
	}
	defer s.table.pool.RestockWhenIdle()
	err := work(ctx)
	if err != nil && s.life.Err() != nil {
		return context.Cause(s.life)
	} else if lost := s.Driver.Context.Err(); fault.Is(lost, fault.Crashed) && !fault.Is(err, fault.Crashed) {
		return lost // the work may have taken it for a closed tab, or for a page that did not change
	}
	return err
}

// Err says why the session can no longer be used, or is nil.
func (s *Session) Err() error {
	return cmp.Or(context.Cause(s.life), s.Driver.Context.Err())
}

// use keeps the session from counting as idle until the returned function is called.
func (s *Session) use() (done func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.users++
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.users, s.lastUsed = s.users-1, time.Now()
	}
}

// Done is closed when the session is.
func (s *Session) Done() <-chan struct{} { return s.life.Done() }

// Watch delivers activity until stop is called.
func (s *Session) Watch() (activity <-chan Activity, stop func()) {
	done, queue := s.use(), make(chan Activity, 64)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.watched, s.watchers[queue] = true, true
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
	_ = s.Do(ctx, func(ctx context.Context) error {
		if !s.isPinnedBy(client) || !s.Driver.Pinned() {
			return nil
		}
		_, err := s.Driver.Resize(ctx, drive.Resizing{Viewport: drive.Viewport{Given: true}})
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
	if capture, err := s.Picker.Find(id); err == nil {
		return picture.Picture{Data: capture.JPEG, Type: "image/jpeg"}, nil
	}
	return s.Find(id)
}

// Show opens a page in the current tab. Call it inside Do.
func (s *Session) Show(ctx context.Context, page Page) (drive.Page, error) {
	defer s.table.pool.RestockWhenIdle()
	address, err := s.addressOf(page)
	if err != nil {
		return drive.Page{}, err
	} else if address == "" {
		return s.Driver.Page(ctx)
	}
	return s.Driver.Navigate(ctx, drive.Navigation{URL: address})
}

// Load is Show for a caller that needs no snapshot.
func (s *Session) Load(ctx context.Context, page Page) error {
	defer s.table.pool.Restock() // not before, when it would slow this page down
	address, err := s.addressOf(page)
	if err != nil || address == "" {
		return err
	}
	return s.Driver.Load(ctx, address)
}

func (s *Session) addressOf(page Page) (string, error) {
	if err := page.check(); err != nil || page.FilePath == "" && page.HTML == "" {
		return page.URL, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := context.Cause(s.life); err != nil {
		return "", err
	}
	if s.Driver.Context.Browser().Remote() {
		return "", fault.New(
			fault.Forbidden,
			"html and file_path are served on loopback, which the browser at --cdp-url cannot reach; give a url",
		)
	}
	var dir, name string // of HTML, both are empty
	var err error
	if page.FilePath != "" {
		if !s.table.config.AllowFiles {
			return "", fault.New(
				fault.Forbidden,
				"this service does not open local files; send html instead, or start it with --allow-files",
			)
		} else if dir, name, err = localsite.SplitFile(page.FilePath); err != nil {
			return "", err
		}
	}
	site := s.sites[dir]
	if page.HTML != "" {
		if site != nil {
			s.Driver.Context.Revoke(site.Host) // another program may get its port
			site.Close()
		}
		site, err = localsite.ServeHTML(page.HTML)
	} else if site == nil {
		site, err = localsite.ServeFolder(dir)
	}
	if err != nil {
		return "", err
	}
	s.sites[dir] = site
	s.Driver.Context.Admit(site.Host)
	if opening := &s.Driver.Opening; opening.Served == "" {
		opening.FilePath, opening.HTML, opening.Served = page.FilePath, page.HTML, site.URL(name)
	}
	return site.URL(name), nil
}

func (s *Session) closeSites() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, site := range s.sites {
		site.Close()
	}
}
