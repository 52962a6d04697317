package action

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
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

func (s *Service) watch(ctx context.Context, call Call, in watchRequest) (watched Watched, err error) {
	seconds := *cmp.Or(in.TimeoutSeconds, new(float64(maxWatchTime)))
	if seconds < 0 || seconds > maxWatchTime {
		return watched, fault.New(fault.Invalid, "the timeout must be from 0 to %d seconds", maxWatchTime)
	}
	page, err := s.pageFilter(ctx, in.Page)
	if err != nil {
		return watched, err
	}
	key := strings.Join(slices.Concat([]string{call.Client, in.Project}, page.PageIDs), " ")
	cursor, err := parseCursor(in.Cursor)
	if err != nil {
		return watched, err
	} else if in.Cursor == "" {
		s.mu.Lock()
		cursor = s.cursors[key]
		s.mu.Unlock()
	}
	waiting, cancel := context.WithTimeout(ctx, time.Duration(seconds*float64(time.Second)))
	defer cancel()
	for len(watched.Annotations) == 0 {
		events, err := s.notes.Events(waiting, cursor)
		if err != nil {
			return watched, err
		} else if len(events) == 0 {
			break
		}
		// A project's first note may be among these, so its name is looked up anew.
		filter, err := s.filterOf(ctx, Selection{Project: in.Project})
		if err != nil {
			return watched, err
		}
		filter.PageIDs = page.PageIDs
		cursor = s.gather(ctx, &watched, events, filter)
	}
	watched.Cursor = fmt.Sprint(cursor)
	// A caller that has gone will not get this reply, so for it nothing has been delivered.
	if ctx.Err() == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		if len(s.cursors) > maxCursors {
			clear(s.cursors)
		}
		s.cursors[key] = cursor
	}
	return watched, context.Cause(ctx)
}

// gather adds the notes that events bring to an agent's attention, and returns the cursor after those that it took.
func (s *Service) gather(
	ctx context.Context,
	watched *Watched,
	events []annotation.Event,
	filter annotation.Filter,
) (cursor int64) {
	for _, event := range events {
		if event.Kind == annotation.Created || event.Kind == annotation.Renewed {
			a, err := s.notes.Get(ctx, event.NoteID)
			listed := slices.ContainsFunc(
				watched.Annotations,
				func(other *annotation.Annotation) bool { return other.ID == event.NoteID },
			)
			if err == nil && !listed && wantsAttention(a, event) && filter.Selects(a) {
				if len(watched.Annotations) == maxWatched {
					break
				}
				watched.Annotations = append(watched.Annotations, a)
			}
		}
		cursor = event.Seq
	}
	return cursor
}

// wantsAttention is false once an agent has taken the note up, or has answered the person's last word.
func wantsAttention(a *annotation.Annotation, event annotation.Event) bool {
	if event.Kind == annotation.Created {
		return a.Status == annotation.Pending
	}
	return a.IsOpen() && a.Thread[len(a.Thread)-1].Role != annotation.Agent
}

func (s *Service) forgetCursors(client string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.cursors, func(key string, _ int64) bool { return strings.HasPrefix(key, client+" ") })
}
