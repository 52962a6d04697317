package api

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/labstack/echo/v4"

	"sightline/internal/action"
	"sightline/internal/base/fault"
	"sightline/internal/notes/annotation"
)

// Proxies close a connection that stays silent.
const heartbeat = 15 * time.Second

// untilStop is the request's context, which also ends when the service begins to stop.
func (s *server) untilStop(c echo.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancel(c.Request().Context())
	unhook := context.AfterFunc(s.streams, cancel)
	return ctx, func() {
		unhook()
		cancel()
	}
}

func writeEvent(c echo.Context, event string) {
	c.Response().Header().Set("Content-Type", "text/event-stream")
	_, _ = fmt.Fprint(c.Response(), event) // a broken connection ends the request's context
	_ = http.NewResponseController(c.Response()).Flush()
}

func (s *server) download(c echo.Context) error {
	about, file, err := s.service.OpenDownload(c.Request().Context(), pathValue(c, "id"), pathValue(c, "name"))
	if err != nil {
		return err
	}
	defer file.Close()

	describeFile(c.Response().Header(), &action.File{Name: about.Name, Type: about.Type})
	http.ServeContent(c.Response(), c.Request(), "", time.Time{}, file)
	return nil
}

type noteEvent struct {
	annotation.Event
	// Annotation is the note as it is now, unless it has been deleted.
	Annotation *annotation.Annotation `json:"annotation,omitzero"`
}

// events streams changes to notes. Each comes from the store, so a slow reader holds no memory, and any can resume.
func (s *server) events(c echo.Context) error {
	ctx, done := s.untilStop(c)
	defer done()
	cursor, err := s.firstCursor(ctx, c)
	if err != nil {
		return err
	}

	// A browser has six connections for all its tabs of one site, and WebSockets do not count among them.
	if !c.IsWebSocket() {
		return s.sendEvents(ctx, cursor, func(event string) { writeEvent(c, event) })
	}
	conn, err := acceptSocket(c)
	if err != nil {
		return nil //nolint:nilerr // Accept has answered
	}
	defer func() { _ = conn.CloseNow() }()

	ctx = conn.CloseRead(ctx)
	return s.sendEvents(ctx, cursor, func(event string) {
		_ = socket{conn}.Send(ctx, []byte(event), false) // a broken connection ends ctx
	})
}

// firstCursor is the event that a reader resumes after, or else the newest.
func (s *server) firstCursor(ctx context.Context, c echo.Context) (int64, error) {
	newest, err := s.service.Notes().LastEvent(ctx)
	if err != nil {
		return 0, annotation.Explain(err)
	}
	given := cmp.Or(c.Request().Header.Get("Last-Event-ID"), c.QueryParam("since"))
	if given == "" {
		return newest, nil
	}

	resumed, err := strconv.ParseInt(given, 10, 64)
	if err != nil {
		return 0, fault.New(fault.Invalid, "Last-Event-ID must be the id of an earlier event")
	}
	return min(newest, resumed), nil
}

func (s *server) sendEvents(ctx context.Context, cursor int64, send func(event string)) error {
	send(fmt.Sprintf(": connected\nid: %d\n\n", cursor))
	for ctx.Err() == nil {
		waiting, cancel := context.WithTimeout(ctx, heartbeat)
		events, err := s.service.Notes().Events(waiting, cursor)
		cancel()
		if err != nil {
			return err
		}
		if len(events) == 0 {
			send(": still here\n\n")
		}

		for _, event := range events {
			data, err := s.encodeEvent(ctx, event)
			if err != nil {
				return err
			}
			send(fmt.Sprintf("id: %d\nevent: annotation.%s\ndata: %s\n\n", event.Seq, event.Kind, data))
			cursor = event.Seq
		}
	}
	return nil
}

// encodeEvent fails for a note that cannot be read, which a reader would otherwise take for deleted.
func (s *server) encodeEvent(ctx context.Context, event annotation.Event) ([]byte, error) {
	note, err := s.service.Notes().Get(ctx, event.NoteID)
	if err != nil && !fault.Is(err, fault.NotFound) {
		return nil, err
	}
	return json.Marshal(noteEvent{Event: event, Annotation: note})
}

// presence stays open while a client lives. However that ends, the service then releases what it had pinned.
func (s *server) presence(c echo.Context) error {
	ctx, done := s.untilStop(c)
	defer done()
	for ctx.Err() == nil {
		writeEvent(c, ": here\n\n")
		select {
		case <-ctx.Done():
		case <-time.After(heartbeat):
		}
	}
	if client := clientOf(c); client != "" {
		leaving, cancel := context.WithTimeout(s.streams, time.Minute)
		defer cancel()
		s.service.Depart(leaving, client)
	}
	return nil
}
