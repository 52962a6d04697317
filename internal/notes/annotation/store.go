package annotation

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/base32"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/page/source/project"
	"sightline/pick"
)

// Store keeps notes in SQLite. It is safe for concurrent use.
type Store struct {
	db *sql.DB

	mu sync.Mutex
	// changed is closed, and replaced, after each write.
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

const idLength = 9

// NewID makes the id of a note, which its pictures' addresses need before it is stored.
func NewID() string { return "n" + strings.ToLower(rand.Text()[:idLength]) }

// IDOf makes the same id for each try to save one draft.
func IDOf(key string) string {
	sum := sha256.Sum256([]byte(key))
	letters := base32.StdEncoding.EncodeToString(sum[:])
	return "n" + strings.ToLower(letters[:idLength])
}

// unshown is the part of a note that is stored, and in no reply.
type unshown struct {
	Revisit
	Anchors []pick.Anchor `json:"anchors,omitzero"`
}

// Add stores a new note with its pictures, and gives it its number. It is on disk when Add returns.
func (s *Store) Add(ctx context.Context, a *Annotation, pictures Pictures) error {
	const insert = `INSERT INTO notes (id, status, page_id, first_page_id, project, url, body, revisit)
		VALUES (?1, ?2, ?3, ?3, ?4, ?5, '', ?6) RETURNING number`

	a.Status = Pending
	a.CreatedAt = time.Now().UTC()
	a.Project = project.Name(a.ProjectRoot)
	a.URL = scrub.From(ctx).Text(a.URL)
	revisit, err := json.Marshal(unshown{a.Revisit, a.Anchors})
	if err != nil {
		return err
	}

	event := Created
	if a.Held {
		event = Updated // to agents it is created when it is sent
	}
	return s.write(ctx, func(tx *sql.Tx) error {
		row := tx.QueryRowContext(ctx, insert, a.ID, a.Status, a.PageID, a.ProjectRoot, a.URL, string(revisit))
		if err := row.Scan(&a.Number); err != nil {
			return err
		}
		return save(ctx, tx, a, event, pictures)
	})
}

// Change applies an edit to a note in one transaction, and announces it as an event of a kind.
// The edit may still add to the pictures, or take from them.
func (s *Store) Change(
	ctx context.Context,
	id, event string,
	pictures Pictures,
	edit func(*Annotation) error,
) (*Annotation, error) {
	var changed *Annotation
	err := s.write(ctx, func(tx *sql.Tx) error {
		a, err := get(ctx, tx, id)
		if err != nil {
			return err
		}
		if err := edit(a); err != nil {
			return err
		}
		changed = a
		return save(ctx, tx, a, event, pictures)
	})
	return changed, err
}

// Post adds a message to a note's thread. See Annotation.Post.
func (s *Store) Post(ctx context.Context, id, role, kind, body string) (*Annotation, error) {
	event := Updated
	if renews(role, kind) {
		event = Renewed
	}
	return s.Change(ctx, id, event, nil, func(a *Annotation) error { return a.Post(role, kind, body) })
}

func save(ctx context.Context, tx *sql.Tx, a *Annotation, event string, pictures Pictures) error {
	a.UpdatedAt = time.Now().UTC()
	body, err := json.Marshal(a)
	if err != nil {
		return err
	}

	// No later reply knows the secrets of the note's session, so they come out now. People's words stay as they are.
	body, err = scrub.From(ctx).JSON(body, scrub.Whole{Values: []string{"/comment", "/thread", "/wanted"}})
	if err != nil {
		return err
	}

	const update = "UPDATE notes SET status = ?, held = ?, body = ? WHERE number = ?"
	if _, err := tx.ExecContext(ctx, update, a.Status, a.Held, string(body), a.Number); err != nil {
		return err
	}
	for name, png := range pictures {
		if _, err := tx.ExecContext(ctx, "REPLACE INTO pictures VALUES (?, ?, ?)", a.Number, name, png); err != nil {
			return err
		}
	}
	return announce(ctx, tx, event, a.ID)
}

// Delete removes a note and its pictures.
func (s *Store) Delete(ctx context.Context, id string) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		a, err := get(ctx, tx, id)
		if err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, "DELETE FROM notes WHERE number = ?", a.Number); err != nil {
			return err
		}
		return announce(ctx, tx, Deleted, a.ID)
	})
}

// Get returns a note by its id or its number.
func (s *Store) Get(ctx context.Context, id string) (*Annotation, error) { return get(ctx, s.db, id) }

func get(ctx context.Context, db querier, id string) (*Annotation, error) {
	number, _ := strconv.ParseInt(strings.TrimPrefix(id, "#"), 10, 64) // an id gives 0, which no note has
	found, err := selectNotes(ctx, db, "id = ? OR number = ?", id, number)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		given := scrub.Quote(scrub.Clip(id, 40))
		return nil, fault.New(fault.NotFound, "there is no note %s; list the notes to see their ids", given)
	}
	return found[0], nil
}

func selectNotes(ctx context.Context, db querier, condition string, args ...any) ([]*Annotation, error) {
	return collect(ctx, db, scanNote, "SELECT body, revisit, page_id FROM notes WHERE "+condition, args...)
}

func scanNote(rows *sql.Rows) (*Annotation, error) {
	var body, revisit []byte
	var pageID string
	if err := rows.Scan(&body, &revisit, &pageID); err != nil {
		return nil, err
	}

	a := &Annotation{}
	if err := json.Unmarshal(body, a); err != nil {
		return nil, err
	}
	var rest unshown
	if err := json.Unmarshal(revisit, &rest); err != nil {
		return nil, err
	}

	a.Revisit = rest.Revisit
	a.Anchors = rest.Anchors
	a.Project = project.Name(a.ProjectRoot)
	if pageID != a.PageID {
		a.CurrentPageID = pageID
	}
	return a, nil
}
