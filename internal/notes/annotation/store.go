package annotation

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/base32"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/page/source/project"
)

// PageSize is how many notes one call lists.
const PageSize = 200

// Store keeps notes in SQLite. It is safe for concurrent use.
type Store struct {
	db *sql.DB

	mu      sync.Mutex
	changed chan struct{}
}

// OpenStore opens, and if need be creates or migrates, the store in a folder.
func OpenStore(ctx context.Context, dir string) (*Store, error) {
	db, err := openDatabase(ctx, dir)
	if err != nil {
		return nil, unusable(err)
	}
	return &Store{db: db, changed: make(chan struct{})}, nil
}

// Unavailable returns a store whose every call fails with an error, so that all else can go on without notes.
func Unavailable(cause error) *Store {
	return &Store{db: sql.OpenDB(failing{cause}), changed: make(chan struct{})}
}

// Verify reads the whole file, to find damage that opening it does not.
func (s *Store) Verify(ctx context.Context) error {
	var verdict string
	if err := s.db.QueryRowContext(ctx, "PRAGMA quick_check(1)").Scan(&verdict); err != nil {
		return Explain(err)
	}
	if verdict != "ok" {
		return damaged(verdict)
	}
	return nil
}

// Close closes the store.
func (s *Store) Close() error { return s.db.Close() }

// NewID makes the id of a note, which its pictures' addresses need before it is stored.
func NewID() string { return "n" + strings.ToLower(rand.Text()[:9]) }

// IDOf makes the same id for each try to save one draft.
func IDOf(key string) string {
	sum := sha256.Sum256([]byte(key))
	return "n" + strings.ToLower(base32.StdEncoding.EncodeToString(sum[:])[:9])
}

// Pictures are PNG files by name.
type Pictures map[string][]byte

// Add stores a new note with its pictures, and gives it its number. It is on disk when Add returns.
func (s *Store) Add(ctx context.Context, a *Annotation, pictures Pictures) error {
	a.Status, a.CreatedAt, a.Project = Pending, time.Now().UTC(), project.Name(a.ProjectRoot)
	revisit, err := json.Marshal(a.Revisit)
	if err != nil {
		return err
	}
	return s.write(ctx, func(tx *sql.Tx) error {
		err := tx.QueryRowContext(ctx, "INSERT INTO notes (id, status, page_id, first_page_id, project, url, body, revisit) VALUES (?1, ?2, ?3, ?3, ?4, ?5, '', ?6) RETURNING number",
			a.ID, a.Status, a.PageID, a.ProjectRoot, a.URL, string(revisit)).
			Scan(&a.Number)
		if err != nil {
			return err
		}
		if a.Held {
			return save(ctx, tx, a, Updated, pictures)
		}
		return save(ctx, tx, a, Created, pictures)
	})
}

// Change applies an edit to a note in one transaction, and announces it as an event of a kind.
func (s *Store) Change(
	ctx context.Context,
	id, kind string,
	pictures Pictures,
	edit func(*Annotation) error,
) (a *Annotation, err error) {
	err = s.write(ctx, func(tx *sql.Tx) error {
		if a, err = get(ctx, tx, id); err != nil {
			return err
		} else if err := edit(a); err != nil {
			return err
		}
		return save(ctx, tx, a, kind, pictures)
	})
	return a, err
}

// Post adds a message to a note's thread. See Annotation.Post.
func (s *Store) Post(ctx context.Context, id, role, kind, body string) (*Annotation, error) {
	event := Updated
	if kind == "reopen" || role == Person && kind == "reply" {
		event = Renewed
	}
	return s.Change(ctx, id, event, nil, func(a *Annotation) error { return a.Post(role, kind, body) })
}

func save(ctx context.Context, tx *sql.Tx, a *Annotation, kind string, pictures Pictures) error {
	a.UpdatedAt = time.Now().UTC()
	body, err := json.Marshal(a)
	if err != nil {
		return err
	}
	if _, err := tx.ExecContext(
		ctx,
		"UPDATE notes SET status = ?, body = ? WHERE number = ?",
		a.Status,
		string(body),
		a.Number,
	); err != nil {
		return err
	}
	for name, png := range pictures {
		if _, err := tx.ExecContext(ctx, "REPLACE INTO pictures VALUES (?, ?, ?)", a.Number, name, png); err != nil {
			return err
		}
	}
	return announce(ctx, tx, kind, a.ID)
}

// Delete removes a note and its pictures.
func (s *Store) Delete(ctx context.Context, id string) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		a, err := get(ctx, tx, id)
		if err == nil {
			_, err = tx.ExecContext(ctx, "DELETE FROM notes WHERE number = ?", a.Number)
		}
		if err != nil {
			return err
		}
		return announce(ctx, tx, Deleted, a.ID)
	})
}

type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// each runs a query, and gives each row to scan.
func each(ctx context.Context, db querier, scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

func notes(ctx context.Context, db querier, condition string, args ...any) (found []*Annotation, err error) {
	err = each(ctx, db, func(rows *sql.Rows) error {
		var body, revisit []byte
		var pageID string
		a := &Annotation{}
		found = append(found, a)
		if err := rows.Scan(&body, &revisit, &pageID); err != nil {
			return err
		}
		if err := errors.Join(json.Unmarshal(body, a), json.Unmarshal(revisit, &a.Revisit)); err != nil {
			return err
		}
		a.Project = project.Name(a.ProjectRoot)
		if pageID != a.PageID {
			a.CurrentPageID = pageID
		}
		return nil
	}, "SELECT body, revisit, page_id FROM notes WHERE "+condition, args...)
	return found, err
}

func get(ctx context.Context, db querier, id string) (*Annotation, error) {
	number, _ := strconv.ParseInt(strings.TrimPrefix(id, "#"), 10, 64)
	found, err := notes(ctx, db, "id = ? OR number = ?", id, number)
	if err != nil {
		return nil, err
	} else if len(found) == 0 {
		return nil, fault.New(
			fault.NotFound,
			"there is no note %s; list the notes to see their ids",
			scrub.Quote(scrub.Clip(id, 40)),
		)
	}
	return found[0], nil
}

// Get returns a note by its id or its number.
func (s *Store) Get(ctx context.Context, id string) (*Annotation, error) { return get(ctx, s.db, id) }

// Filter selects notes. Its zero value selects all.
type Filter struct {
	Statuses []string
	// PageIDs are the ids that the notes' page has, or had when they were made.
	PageIDs []string
	// Projects are roots. An empty list that is not nil selects nothing.
	Projects []string
	// Held also selects the notes that a person has not sent yet.
	Held bool
	// After is the number of the last note already seen.
	After int64
}

// Selects reports whether a note is of the filter's pages and projects.
func (f Filter) Selects(a *Annotation) bool {
	onPage := len(f.PageIDs) == 0 || slices.Contains(f.PageIDs, a.Page()) || slices.Contains(f.PageIDs, a.PageID)
	return onPage && (f.Held || !a.Held) && (f.Projects == nil || slices.Contains(f.Projects, a.ProjectRoot))
}

// List returns up to PageSize notes, oldest first, and whether more follow.
func (s *Store) List(ctx context.Context, f Filter) (found []*Annotation, more bool, err error) {
	condition, args := "number > ?", []any{f.After}
	among := func(column string, values []string) string {
		for _, value := range values {
			args = append(args, value)
		}
		return column + " IN (" + strings.TrimPrefix(strings.Repeat(", ?", len(values)), ", ") + ")"
	}
	if len(f.PageIDs) > 0 {
		condition += " AND (" + among("page_id", f.PageIDs) + " OR " + among("first_page_id", f.PageIDs) + ")"
	}
	if len(f.Statuses) > 0 {
		condition += " AND " + among("status", f.Statuses)
	}
	if f.Projects != nil {
		condition += " AND " + among("project", f.Projects)
	}
	if !f.Held {
		condition += " AND number NOT IN (SELECT number FROM notes WHERE status = 'pending' AND instr(body, '\"held\":true'))"
	}
	// The inner query needs only indexes, so the cost does not grow with the closed notes that it passes over.
	found, err = notes(
		ctx,
		s.db,
		"number IN (SELECT number FROM notes WHERE "+condition+" ORDER BY +number LIMIT ?) ORDER BY number",
		append(args, PageSize+1)...)
	return found[:min(len(found), PageSize)], len(found) > PageSize, err
}

// Picture returns one of a note's pictures.
func (s *Store) Picture(ctx context.Context, id, name string) ([]byte, error) {
	var png []byte
	err := s.db.QueryRowContext(ctx, "SELECT png FROM pictures JOIN notes ON note = number WHERE (id = ?1 OR number = ?1) AND name = ?2", id, name).
		Scan(&png)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, fault.New(fault.NotFound, "there is no such note, or it has no such picture")
	}
	return png, err
}
