package action

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"sightline/internal/base/fault"
	"sightline/internal/notes/annotation"
)

const (
	maxWatchTime = 25 // seconds, to stay under the time limit that agents put on a tool
	maxWatched   = 10
	maxCursors   = 1000
)

type watchRequest struct {
	Selection
	TimeoutSeconds *float64 `json:"timeout_seconds,omitzero" jsonschema:"At most 25, which is the default."`
	Cursor         string   `json:"cursor,omitzero" jsonschema:"From the last reply. Default: where this client left off, or else all pending notes."`
}

// Watched is the notes that want attention, and where to go on from.
type Watched struct {
	Annotations []*annotation.Annotation `json:"annotations"`
	Cursor      string                   `json:"cursor"`
}

// Text is one line a note.
func (w Watched) Text() string {
	return linesOr("no new notes", w.Annotations, (*annotation.Annotation).Summary) + "\ncursor: " + w.Cursor
}

func (r watchRequest) patience() (time.Duration, error) {
	if r.TimeoutSeconds == nil {
		return maxWatchTime * time.Second, nil
	}
	if *r.TimeoutSeconds < 0 || *r.TimeoutSeconds > maxWatchTime {
		return 0, fault.New(fault.Invalid, "the timeout must be from 0 to %d seconds", maxWatchTime)
	}
	return time.Duration(*r.TimeoutSeconds * float64(time.Second)), nil
}

func (s *Service) watch(ctx context.Context, call Call, in watchRequest) (Watched, error) {
	patience, err := in.patience()
	if err != nil {
		return Watched{}, err
	}
	filter, err := s.pageFilter(ctx, in.Page)
	if err != nil {
		return Watched{}, err
	}
	cursor, err := parseCursor(in.Cursor)
	if err != nil {
		return Watched{}, err
	}
	key := cursorKey{client: call.Client, project: in.Project, pages: strings.Join(filter.PageIDs, " ")}
	if in.Cursor == "" {
		cursor = s.cursors.get(key)
	}

	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var notes []*annotation.Annotation
	for len(notes) == 0 {
		events, err := s.notes.Events(waiting, cursor)
		if err != nil {
			return Watched{}, err
		}
		if len(events) == 0 {
			break
		}

		// A project's first note may be among these, so its name is looked up anew.
		filter.Projects, err = s.projectsNamed(ctx, in.Project)
		if err != nil {
			return Watched{}, err
		}
		notes, cursor, err = s.notesToAttend(ctx, events, filter)
		if err != nil {
			return Watched{}, err
		}
	}

	// A caller that has gone will not get this reply, so for it nothing has been delivered.
	if err := context.Cause(ctx); err != nil {
		return Watched{}, err
	}
	s.cursors.set(key, cursor)
	return Watched{Annotations: notes, Cursor: fmt.Sprint(cursor)}, nil
}

// notesToAttend gives the notes that events bring to an agent's attention, and the cursor after the events that it took.
func (s *Service) notesToAttend(
	ctx context.Context,
	events []annotation.Event,
	filter annotation.Filter,
) (notes []*annotation.Annotation, cursor int64, _ error) {
	for _, event := range events {
		isListed := slices.ContainsFunc(notes, func(a *annotation.Annotation) bool { return a.ID == event.NoteID })
		if event.IsForAgents() && !isListed {
			a, err := s.notes.Get(ctx, event.NoteID)
			if err != nil && !fault.Is(err, fault.NotFound) {
				return nil, 0, err
			}
			if err == nil && wantsAttention(a, event) && filter.Selects(a) {
				if len(notes) == maxWatched {
					break
				}
				notes = append(notes, a)
			}
		}
		cursor = event.Seq
	}
	return notes, cursor, nil
}

// wantsAttention is false once an agent has taken the note up, or has answered the person's last word.
func wantsAttention(a *annotation.Annotation, event annotation.Event) bool {
	if event.Kind == annotation.Created {
		return a.Status == annotation.Pending
	}
	return a.IsOpen() && a.AwaitsAgent()
}

// cursorKey names one client's watching of some notes.
type cursorKey struct {
	client, project, pages string
}

// cursorTable remembers where each client left off. The zero value is ready, and safe for concurrent use.
type cursorTable struct {
	mu      sync.Mutex
	cursors map[cursorKey]int64
}

func (t *cursorTable) get(key cursorKey) int64 {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.cursors[key]
}

func (t *cursorTable) set(key cursorKey, cursor int64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.cursors == nil || len(t.cursors) > maxCursors {
		t.cursors = map[cursorKey]int64{}
	}
	t.cursors[key] = cursor
}

func (s *Service) forgetCursors(client string) {
	t := &s.cursors
	t.mu.Lock()
	defer t.mu.Unlock()
	maps.DeleteFunc(t.cursors, func(key cursorKey, _ int64) bool { return key.client == client })
}
