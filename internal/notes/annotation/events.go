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

// IsForAgents reports a note that is new, or that the person has reopened or replied to.
func (e Event) IsForAgents() bool { return e.Kind == Created || e.Kind == Renewed }

func announce(ctx context.Context, tx *sql.Tx, kind, id string) error {
	var seq int64
	row := tx.QueryRowContext(ctx, "INSERT INTO events (kind, note_id) VALUES (?, ?) RETURNING seq", kind, id)
	if err := row.Scan(&seq); err != nil {
		return err
	}
	_, err := tx.ExecContext(ctx, "DELETE FROM events WHERE seq <= ?", seq-keptEvents)
	return err
}

// write runs a transaction, and then wakes those who wait for events.
func (s *Store) write(ctx context.Context, work func(*sql.Tx) error) error {
	if err := transact(ctx, s.db, work); err != nil {
		return err
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.changed)
	s.changed = make(chan struct{})
	return nil
}

// nextWrite is closed when the store is next written to.
func (s *Store) nextWrite() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.changed
}

// LastEvent is the cursor that gives only what happens from now on.
func (s *Store) LastEvent(ctx context.Context) (seq int64, err error) {
	err = s.db.QueryRowContext(ctx, "SELECT coalesce(max(seq), 0) FROM events").Scan(&seq)
	return seq, err
}

// Events returns the next events after a cursor, waiting for one until ctx ends. Then it returns none, and no error.
func (s *Store) Events(ctx context.Context, after int64) ([]Event, error) {
	const query = "SELECT seq, kind, note_id FROM events WHERE seq > ? ORDER BY seq LIMIT ?"
	for {
		written := s.nextWrite()
		// A caller who will not wait at all still gets the events that there are.
		events, err := collect(context.WithoutCancel(ctx), s.db, scanEvent, query, after, PageSize)
		if err != nil || len(events) > 0 {
			return events, err
		}

		select {
		case <-written:
		case <-ctx.Done():
			return nil, nil
		}
	}
}

func scanEvent(rows *sql.Rows) (Event, error) {
	var event Event
	err := rows.Scan(&event.Seq, &event.Kind, &event.NoteID)
	return event, err
}
