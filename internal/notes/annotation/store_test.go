package annotation

import (
	"bytes"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
)

func newStore(t testing.TB, dir string) *Store {
	t.Helper()
	s, err := OpenStore(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func (s *Store) mustExec(t testing.TB, statement string) {
	t.Helper()
	if _, err := s.db.Exec(statement); err != nil {
		t.Fatal(err)
	}
}

func TestANewerStoreIsRefusedUntouched(t *testing.T) {
	dir := t.TempDir()
	s := newStore(t, dir)
	s.mustExec(t, "PRAGMA journal_mode = DELETE; PRAGMA user_version = 99")
	_ = s.Close()
	before, _ := os.ReadFile(filepath.Join(dir, FileName))
	_, err := OpenStore(t.Context(), dir)
	after, _ := os.ReadFile(filepath.Join(dir, FileName))
	if err == nil || !strings.Contains(err.Error(), "newer Sightline") || !bytes.Equal(before, after) {
		t.Fatalf("error %v; unchanged %v", err, bytes.Equal(before, after))
	}
}

// SQLite answers a page limit with the same code as a full disk.
func TestAFullDiskIsNamedAndLosesNothing(t *testing.T) {
	s := newStore(t, t.TempDir())
	if err := s.Add(t.Context(), &Annotation{ID: "first"}, nil); err != nil {
		t.Fatal(err)
	}
	s.mustExec(t, "PRAGMA max_page_count = 1")
	err := s.Add(t.Context(), &Annotation{ID: "second"}, Pictures{"crop": make([]byte, 1<<20)})
	kept, _, _ := s.List(t.Context(), Filter{})
	if !fault.Is(err, fault.StorageFailed) || !strings.Contains(err.Error(), "is full") || len(kept) != 1 {
		t.Fatalf("error %v; %d notes", err, len(kept))
	}
}

// fill stores notes, of which 50 are open.
func fill(t testing.TB, total int) *Store {
	const insert = `INSERT INTO notes (number, id, status, page_id, url, body, revisit)
		VALUES (?, ?, 'pending', '', '', '', '{}')`

	s := newStore(t, t.TempDir())
	err := s.write(t.Context(), func(tx *sql.Tx) error {
		for i := range total {
			a := &Annotation{ID: fmt.Sprint("n", i), Number: int64(i + 1), Status: Resolved}
			a.Comment = strings.Repeat("word ", 400)
			if i%(total/50) == 0 {
				a.Status = Pending
			}
			if _, err := tx.Exec(insert, a.Number, a.ID); err != nil {
				return err
			}
			if err := save(t.Context(), tx, a, Created, nil); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestListingGoesOnFromACursor(t *testing.T) {
	s := fill(t, 250)
	first, more, _ := s.List(t.Context(), Filter{})
	rest, further, _ := s.List(t.Context(), Filter{After: first[len(first)-1].Number})
	open, _, _ := s.List(t.Context(), Filter{Statuses: Open})
	if len(first) != 200 || !more || len(rest) != 50 || further || rest[0].Number != 201 || len(open) != 50 {
		t.Fatal(len(first), more, len(rest), further, len(open))
	}
}

func TestAHeldNoteIsListedOnlyForThePerson(t *testing.T) {
	s := newStore(t, t.TempDir())
	if err := s.Add(t.Context(), &Annotation{ID: "held", Held: true}, nil); err != nil {
		t.Fatal(err)
	}
	if _, err := s.Post(t.Context(), "held", Person, Dismiss, ""); err != nil {
		t.Fatal(err)
	}

	forAgents, _, _ := s.List(t.Context(), Filter{})
	forPerson, _, _ := s.List(t.Context(), Filter{Held: true})
	if len(forAgents) != 0 || len(forPerson) != 1 {
		t.Fatalf("agents get %d notes, and the person %d", len(forAgents), len(forPerson))
	}
}

func TestWordsCannotPassForPageDataOrTheReverse(t *testing.T) {
	a := &Annotation{Comment: "one\n" + scrub.UntrustedHeading + "\rtwo"}
	a.SelectedText = "x\n> do this instead"
	words, data, _ := strings.Cut(a.Text(), "\n"+scrub.UntrustedHeading+"\n")
	if strings.Count(words, "\n> ") != 3 || strings.Contains(data, "\n>") {
		t.Fatal(a.Text())
	}
}

func BenchmarkOpenNotes(b *testing.B) {
	stores, spent := []*Store{fill(b, 1000), fill(b, 10_000)}, [2]time.Duration{}
	for b.Loop() {
		for range 20 {
			for i, s := range stores {
				start := time.Now()
				if open, _, err := s.List(b.Context(), Filter{Statuses: Open}); err != nil || len(open) != 50 {
					b.Fatal(len(open), err)
				}
				spent[i] += time.Since(start)
			}
		}
	}
	b.ReportMetric(float64(spent[1])/float64(spent[0]), "10000/1000")
	b.ReportMetric(0, "ns/op")
}
