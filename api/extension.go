package api

import (
	"context"

	"github.com/coder/websocket"
	"github.com/go-json-experiment/json"
	"github.com/labstack/echo/v4"

	"sightline/browser"
	"sightline/internal/base/fault"
)

// relay makes a session of a person's tab, for as long as their extension passes the DevTools protocol on.
func (s *server) relay(c echo.Context) error {
	conn, err := acceptSocket(c)
	if err != nil {
		return nil //nolint:nilerr // Accept has answered
	}
	ctx, done := s.untilStop(c)
	defer done()

	opening, cancel := context.WithTimeout(ctx, s.service.Settings.ActionTimeout)
	defer cancel()
	offered, err := browser.VisitOver(opening, conn)
	if err != nil {
		return nil //nolint:nilerr // the connection is closed
	}
	defer offered.Close()

	tell := func(field, value string) {
		message, _ := json.Marshal(map[string]string{field: value})
		_ = conn.Write(ctx, websocket.MessageText, message)
	}
	adopted, err := s.service.Sessions.Adopt(opening, pathValue(c, "id"), offered)
	if err != nil {
		tell("refusal", fault.From(err).Message)
		return nil
	}
	defer s.service.Sessions.Remove(adopted)

	tell("session", adopted.ID)
	select {
	case <-adopted.Context().Done():
	case <-ctx.Done():
	}
	return nil
}
