package api

import (
	"cmp"
	"context"
	"fmt"
	"mime"
	"net/http"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/labstack/echo/v4"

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

func write(c echo.Context, format string, args ...any) {
	c.Response().Header().Set("Content-Type", "text/event-stream")
	_, _ = fmt.Fprintf(c.Response(), format, args...) // a broken connection ends the request's context
	_ = http.NewResponseController(c.Response()).Flush()
}

func (s *server) download(c echo.Context) error {
	about, file, err := s.service.OpenDownload(c.Request().Context(), pathValue(c, "id"), pathValue(c, "name"))
	if err != nil {
		return err
	}
	defer file.Close()
	header := c.Response().Header()
	// It is the page's content, and must never run with the workbench's origin.
	header.Set("Content-Security-Policy", "sandbox")
	header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": about.Name}))
	header.Set("Content-Type", about.Type)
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
	notes := s.service.Notes()
	cursor, err := notes.LastEvent(ctx)
	if given := cmp.Or(c.Request().Header.Get("Last-Event-ID"), c.QueryParam("since")); given != "" {
		resumed, invalid := strconv.ParseInt(given, 10, 64)
		cursor = min(cursor, resumed)
		if invalid != nil {
			return fault.New(fault.Invalid, "Last-Event-ID must be the id of an earlier event")
		}
	}
	if err != nil {
		return annotation.Explain(err)
	}
	send := func(format string, args ...any) { write(c, format, args...) }
	// A browser has six connections for all its tabs of one site, and WebSockets do not count among them.
	if c.IsWebSocket() {
		conn, err := acceptSocket(c)
		if err != nil {
			return nil //nolint:nilerr // Accept has answered
		}
		defer func() { _ = conn.CloseNow() }()
		ctx = conn.CloseRead(ctx)
		send = func(format string, args ...any) { _ = socket{conn}.Send(ctx, fmt.Appendf(nil, format, args...), false) }
	}
	send(": connected\nid: %d\n\n", cursor)
	for ctx.Err() == nil {
		waiting, cancel := context.WithTimeout(ctx, heartbeat)
		events, err := notes.Events(waiting, cursor)
		cancel()
		if err != nil {
			return err
		} else if len(events) == 0 {
			send(": still here\n\n")
		}
		for _, event := range events {
			a, _ := notes.Get(ctx, event.NoteID)
			data, _ := json.Marshal(noteEvent{event, a})
			send("id: %d\nevent: annotation.%s\ndata: %s\n\n", event.Seq, event.Kind, data)
			cursor = event.Seq
		}
	}
	return nil
}

// presence stays open while a client lives. However that ends, the service then releases what it had pinned.
func (s *server) presence(c echo.Context) error {
	ctx, done := s.untilStop(c)
	defer done()
	for ctx.Err() == nil {
		write(c, ": here\n\n")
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
