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
	idleUnnamed          = 5 * time.Minute
	idleNamed            = time.Hour
	rememberedDepartures = 256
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
	cause := "the session " + s.Label() + " was lost with its browser"
	return departure{id: s.ID, name: s.Name, code: fault.Crashed, cause: cause}
}

func idleDeparture(s *Session, limit time.Duration) departure {
	cause := "the session " + s.Label() + " was closed after it had been idle for " + limit.String()
	return departure{id: s.ID, name: s.Name, code: fault.NotFound, cause: cause}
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

	if s := t.lookup(idOrName); s != nil {
		if s.Err() == nil {
			return ""
		}
		return lostDeparture(s).cause
	}
	if gone := t.departure(idOrName); gone != nil {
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

	ending := t.countEnding(s)
	if ending != Closed {
		t.config.Log.Info("session ended", zap.String("session", s.ID), zap.String("reason", string(ending)))
	}
	t.unlistOldestLost()

	lease.Release()
	if ending == Closed {
		t.pool.Restock()
	}
}

func (t *Table) countEnding(s *Session) Ending {
	t.mu.Lock()
	defer t.mu.Unlock()

	ending := Closed
	if s.idled {
		ending = Idle
	} else if s.life.Err() == nil {
		ending = Lost
	}
	t.ended[ending]++
	return ending
}

// unlistOldestLost keeps no more lost sessions listed than there can be open ones.
func (t *Table) unlistOldestLost() {
	lost := slices.DeleteFunc(t.List(), func(s *Session) bool { return s.Err() == nil })
	excess := max(0, len(lost)-t.config.MaxSessions)
	for _, oldest := range lost[:excess] {
		t.remove(oldest, new(lostDeparture(oldest)))
	}
}

// reapLoop closes idle sessions, and renews an old browser.
func (t *Table) reapLoop(ctx context.Context) {
	const shortest, longest = 10 * time.Millisecond, 10 * time.Second
	interval := cmp.Or(t.config.Idle, idleUnnamed) / 4
	ticker := time.NewTicker(min(max(interval, shortest), longest))
	defer ticker.Stop()

	// It begins below zero, so that the first sweep returns what starting up has used.
	openedAtLastSweep := -1
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		t.closeIdle()
		t.pool.RenewIfOld()
		// With nothing to allocate, Go would sit on its peak for minutes.
		if stats := t.Stats(); stats.Held == 0 && stats.Opened > openedAtLastSweep {
			openedAtLastSweep = stats.Opened
			runtime.GC() // the proxies' spare pipes close only at a second collection
			debug.FreeOSMemory()
		}
	}
}

func (t *Table) closeIdle() {
	for _, s := range t.List() {
		limit := t.idleLimit(s)
		if s.idleTime() <= limit {
			continue
		}
		gone := idleDeparture(s, limit)
		if s.Err() != nil {
			gone = lostDeparture(s)
		}
		t.remove(s, &gone)
	}
}

func (t *Table) idleLimit(s *Session) time.Duration {
	if s.Name != "" || s.WasWatched() {
		return cmp.Or(t.config.Idle, idleNamed)
	}
	return cmp.Or(t.config.Idle, idleUnnamed)
}

func (s *Session) idleTime() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.users > 0 {
		return 0
	}
	return time.Since(s.lastUsed)
}
