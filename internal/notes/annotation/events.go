package annotation

import (
	"context"
	"database/sql"
)

// The kinds of event.
const (
	Created = "created"
	// Renewed is a note that a person has reopened or replied to, and so wants an agent's attention again.
	Renewed = "renewed"
	Updated = "updated"
	Deleted = "deleted"
)

const keptEvents = 100_000

// Event is one change to a note. Seq only grows, across restarts too, so it serves as a cursor.
type Event struct {
	Seq    int64  `json:"seq"`
	Kind   string `json:"kind"`
	NoteID string `json:"id"`
}

func announce(ctx context.Context, tx *sql.Tx, kind, id string) error {
	var seq int64
	err := tx.QueryRowContext(ctx, "INSERT INTO events (kind, note_id) VALUES (?, ?) RETURNING seq", kind, id).
		Scan(&seq)
	if err == nil {
		_, err = tx.ExecContext(ctx, "DELETE FROM events WHERE seq <= ?", seq-keptEvents)
	}
	return err
}

// write runs a transaction, and then wakes those who wait for events.
func (s *Store) write(ctx context.Context, work func(*sql.Tx) error) error {
	err := transact(ctx, s.db, work)
	if err == nil {
		s.mu.Lock()
		close(s.changed)
		s.changed = make(chan struct{})
		s.mu.Unlock()
	}
	return err
}

// LastEvent is the cursor that gives only what happens from now on.
func (s *Store) LastEvent(ctx context.Context) (seq int64, err error) {
	err = s.db.QueryRowContext(ctx, "SELECT coalesce(max(seq), 0) FROM events").Scan(&seq)
	return seq, err
}

// Events returns the next events after a cursor, waiting for one until ctx ends. Then it returns none, and no error.
func (s *Store) Events(ctx context.Context, after int64) (events []Event, err error) {
	for {
		s.mu.Lock()
		changed := s.changed
		s.mu.Unlock()
		err = each(context.WithoutCancel(ctx), s.db, func(rows *sql.Rows) error {
			events = append(events, Event{})
			last := &events[len(events)-1]
			return rows.Scan(&last.Seq, &last.Kind, &last.NoteID)
		}, "SELECT seq, kind, note_id FROM events WHERE seq > ? ORDER BY seq LIMIT ?", after, PageSize)
		if err != nil || len(events) > 0 {
			return events, err
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil, nil
		}
	}
}
