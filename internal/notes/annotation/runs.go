package annotation

import (
	"context"
	"database/sql"
)

// The queue of automatic mode is in the store, so that a restart loses no note.

// RunCursor is the last event that automatic mode has seen.
func (s *Store) RunCursor(ctx context.Context) (cursor int64, err error) {
	err = s.db.QueryRowContext(ctx, "SELECT cursor FROM automatic").Scan(&cursor)
	return cursor, err
}

// Enqueue marks notes as due for a run, and moves the cursor past the events that brought them.
func (s *Store) Enqueue(ctx context.Context, due []*Annotation, cursor int64) error {
	return transact(ctx, s.db, func(tx *sql.Tx) error {
		for _, a := range due {
			const mark = "INSERT INTO runs SELECT number, 1, 0 FROM notes WHERE number = ? ON CONFLICT DO UPDATE SET due = 1"
			if _, err := tx.ExecContext(ctx, mark, a.Number); err != nil {
				return err
			}
		}
		_, err := tx.ExecContext(ctx, "UPDATE automatic SET cursor = ?", cursor)
		return err
	})
}

// Due lists the notes that wait for a run.
func (s *Store) Due(ctx context.Context) ([]*Annotation, error) {
	return selectNotes(ctx, s.db, "number IN (SELECT note FROM runs WHERE due) ORDER BY number")
}

// Going lists the notes whose run has begun and not ended.
func (s *Store) Going(ctx context.Context) ([]*Annotation, error) {
	return selectNotes(ctx, s.db, "number IN (SELECT note FROM runs WHERE going) ORDER BY number")
}

// BeginRun takes a note from the queue. It is false if the note was not due.
func (s *Store) BeginRun(ctx context.Context, a *Annotation) (bool, error) {
	result, err := s.db.ExecContext(ctx, "UPDATE runs SET due = 0, going = 1 WHERE note = ? AND due", a.Number)
	if err != nil {
		return false, Explain(err)
	}
	changed, err := result.RowsAffected()
	return changed == 1, err
}

// EndRun records that a note's run is over. The note stays queued if it has become due again.
func (s *Store) EndRun(ctx context.Context, a *Annotation) error {
	const end = "UPDATE runs SET going = 0 WHERE note = ?1; DELETE FROM runs WHERE note = ?1 AND NOT due"
	return transact(ctx, s.db, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, end, a.Number)
		return err
	})
}
