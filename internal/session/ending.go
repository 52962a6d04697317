package session

import (
	"cmp"
	"context"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"go.uber.org/zap"

	"sightline/internal/base/fault"
	"sightline/internal/session/pool"
)

const (
	idleUnnamed, idleNamed = 5 * time.Minute, time.Hour
	rememberedDepartures   = 256
)

// Ending is the way in which a session ended.
type Ending string

// A caller closes a session, or it idles out, or it is lost with its browser.
const (
	Closed Ending = "closed"
	Idle   Ending = "idle"
	Lost   Ending = "lost"
)

// departure is what is remembered of a session that went without being asked to, so that its next call can be told.
type departure struct {
	id, name string
	code     fault.Code
	cause    string
}

func lostDeparture(s *Session) departure {
	return departure{s.ID, s.Name, fault.Crashed, "the session " + s.Label() + " was lost with its browser"}
}

// departure is called with the lock held.
func (t *Table) departure(idOrName string) *departure {
	for _, gone := range slices.Backward(t.departed) {
		if gone.id == idOrName || gone.name == idOrName && gone.name != "" {
			return &gone
		}
	}
	return nil
}

// forgetDeparture is called with the lock held, when a name is in use again.
func (t *Table) forgetDeparture(name string) {
	for i := range t.departed {
		if t.departed[i].name == name {
			t.departed[i].name = ""
		}
	}
}

// EndReason says what became of a session that was lost or idled out. It is empty for any other.
func (t *Table) EndReason(idOrName string) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if s := t.lookup(idOrName); s != nil && s.Err() != nil {
		return lostDeparture(s).cause
	} else if gone := t.departure(idOrName); s == nil && gone != nil {
		return gone.cause
	}
	return ""
}

// Remove closes a session, and cancels whatever is running in it. It does not wait for the browser to clear up.
func (t *Table) Remove(s *Session) { t.remove(s, nil) }

func (t *Table) remove(s *Session, gone *departure) {
	t.mu.Lock()
	t.sessions = slices.DeleteFunc(t.sessions, func(other *Session) bool { return other == s })
	if gone != nil && s.life.Err() == nil {
		t.departed = append(t.departed[max(0, len(t.departed)-rememberedDepartures+1):], *gone)
		s.idled = gone.code != fault.Crashed
		s.end(fault.New(gone.code, "%s; open it again", gone.cause))
	}
	s.end(errClosed)
	t.mu.Unlock()
	s.closeSites()
}

// dispose gives back what a session held, as soon as it is closed or lost.
// A lost one stays listed, to say so, but takes no room from the sessions that replace it.
func (t *Table) dispose(s *Session, lease pool.Lease) {
	defer t.slots.give()
	select {
	case <-s.life.Done():
	case <-s.Context().Done():
	case <-t.stopped:
		t.Remove(s)
	}
	t.mu.Lock()
	ending := Closed
	if s.idled {
		ending = Idle
	} else if s.life.Err() == nil {
		ending = Lost
	}
	t.ended[ending]++
	lost := slices.DeleteFunc(slices.Clone(t.sessions), func(s *Session) bool { return s.Err() == nil })
	t.mu.Unlock()
	if ending != Closed {
		t.config.Log.Info("session ended", zap.String("session", s.ID), zap.String("reason", string(ending)))
	}
	for _, oldest := range lost[:max(0, len(lost)-t.config.MaxSessions)] {
		t.remove(oldest, new(lostDeparture(oldest)))
	}
	lease.Release()
	if ending == Closed {
		t.pool.Restock()
	}
}

// reapLoop closes idle sessions, and renews an old browser.
func (t *Table) reapLoop(ctx context.Context) {
	ticker := time.NewTicker(max(min(cmp.Or(t.config.Idle, idleUnnamed)/4, 10*time.Second), 10*time.Millisecond))
	defer ticker.Stop()
	for swept := -1; ; { // so that the first sweep returns what starting up has used
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		t.closeIdle()
		t.pool.RenewIfOld()
		// With nothing to allocate, Go would sit on its peak for minutes.
		if stats := t.Stats(); stats.Held == 0 && stats.Opened > swept {
			swept = stats.Opened
			runtime.GC() // the proxies' spare pipes close only at a second collection
			debug.FreeOSMemory()
		}
	}
}

func (t *Table) closeIdle() {
	for _, s := range t.List() {
		s.mu.Lock()
		usual := idleUnnamed
		if s.Name != "" || s.watched {
			usual = idleNamed
		}
		limit := cmp.Or(t.config.Idle, usual)
		idle := s.users == 0 && time.Since(s.lastUsed) > limit
		s.mu.Unlock()
		if idle && s.Err() != nil {
			t.remove(s, new(lostDeparture(s)))
		} else if idle {
			t.remove(
				s,
				&departure{
					s.ID,
					s.Name,
					fault.NotFound,
					"the session " + s.Label() + " was closed after it had been idle for " + limit.String(),
				},
			)
		}
	}
}
