package api

import (
	"context"
	"time"

	"github.com/coder/websocket"
	"github.com/labstack/echo/v4"

	"sightline/internal/live"
)

// live carries a person's view of a session: pictures and state one way, mouse and keyboard the other.
func (s *server) live(c echo.Context) error {
	found, err := s.service.Sessions.Find(pathValue(c, "id"))
	if err != nil {
		return err
	}
	conn, err := acceptSocket(c)
	if err != nil {
		return nil //nolint:nilerr // Accept has answered
	}
	defer func() { _ = conn.CloseNow() }()
	conn.SetReadLimit(maxBodyBytes)
	ctx, done := s.untilStop(c)
	defer done()
	if c.QueryParam("only") == "markers" {
		live.ShowMarkers(conn.CloseRead(ctx), found, s.service.Notes(), socket{conn})
	} else {
		live.Show(ctx, found, s.service.Notes(), socket{conn})
	}
	return nil
}

// acceptSocket checks no origin: the guard has, and knows the names of proxies too.
func acceptSocket(c echo.Context) (*websocket.Conn, error) {
	return websocket.Accept(
		c.Response(),
		c.Request(),
		&websocket.AcceptOptions{Subprotocols: []string{"sightline"}, InsecureSkipVerify: true},
	)
}

type socket struct{ conn *websocket.Conn }

func (s socket) Receive(ctx context.Context) ([]byte, error) {
	_, message, err := s.conn.Read(ctx)
	return message, err
}

func (s socket) Send(ctx context.Context, message []byte, isPicture bool) error {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	if isPicture {
		return s.conn.Write(ctx, websocket.MessageBinary, message)
	}
	return s.conn.Write(ctx, websocket.MessageText, message)
}
