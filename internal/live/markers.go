package live

import (
	"context"
	"time"

	"sightline/internal/base/poll"
	"sightline/internal/notes/annotation"
	"sightline/pick"
)

// Markers are placed after each picture, but within these bounds.
const (
	minMarkerInterval = 30 * time.Millisecond
	maxMarkerInterval = 2 * stateInterval
)

type marker struct {
	ID     string `json:"id"`
	Number int64  `json:"number"`
	pick.Whereabouts
}

// markers keeps the person told where the open notes of the page lie.
type markers struct {
	*view
	lastTold []byte

	// open are the notes of pageID, as they were at the store's event.
	open   []*annotation.Annotation
	pageID string
	event  int64
}

func newMarkers(v *view) *markers { return &markers{view: v} }

func (m *markers) run(ctx context.Context) {
	for ctx.Err() == nil && m.session.Err() == nil {
		// A page that is loading or stuck cannot be asked. Its markers stay as they are until the next round.
		if placed, err := m.place(ctx); err == nil {
			m.tellIfChanged(ctx, "markers", placed, &m.lastTold)
		}

		if poll.Sleep(ctx, minMarkerInterval) != nil {
			return
		}
		select {
		case <-ctx.Done():
		case <-m.repainted:
		case <-time.After(maxMarkerInterval):
		}
	}
}

// readNotes reads the page's notes again, if the page or any note has changed.
func (m *markers) readNotes(ctx context.Context) error {
	event, err := m.notes.LastEvent(ctx)
	if err != nil {
		return err
	}
	filter := m.notesOfPage(ctx)
	if filter.PageIDs[0] == m.pageID && event == m.event {
		return nil
	}

	filter.Statuses = annotation.Open
	filter.Held = true
	open, _, err := m.notes.List(ctx, filter)
	if err != nil {
		return err
	}
	m.open = open
	m.pageID = filter.PageIDs[0]
	m.event = event
	return nil
}

func (m *markers) place(ctx context.Context) ([]marker, error) {
	if err := m.readNotes(ctx); err != nil || len(m.open) == 0 {
		return nil, err
	}

	picks := make([]*pick.Pick, len(m.open))
	for i, note := range m.open {
		picks[i] = &note.Pick
	}
	ctx, cancel := context.WithTimeout(ctx, pageTimeout)
	defer cancel()
	found, err := pick.Follow(ctx, m.session.Tab(), picks)
	if err != nil {
		return nil, err
	}

	placed := make([]marker, len(found))
	for i, whereabouts := range found {
		placed[i] = marker{ID: m.open[i].ID, Number: m.open[i].Number, Whereabouts: whereabouts}
	}
	return placed, nil
}
