package chromium

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/coder/websocket"
	"github.com/go-json-experiment/json"
)

// Dial connects to a browser's WebSocket, or to the one that its HTTP endpoint names.
// Its errors never hold the address, whose path and query may be a fleet's key.
func Dial(ctx context.Context, address *url.URL) (*Transport, error) {
	client := &http.Client{Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true}}
	options := &websocket.DialOptions{HTTPClient: client}
	socketURL := *address
	if strings.HasPrefix(address.Scheme, "http") {
		named, err := discover(ctx, client, address, "")
		if errors.Is(err, errHostRefused) {
			options.Host = net.JoinHostPort("localhost", PortOf(address))
			named, err = discover(ctx, client, address, options.Host)
		}
		if err != nil {
			return nil, withoutAddress(err)
		}
		// The browser knows neither the name nor the port under which it is offered.
		socketURL.Path = named.Path
		socketURL.RawQuery = cmp.Or(address.RawQuery, named.RawQuery)
	}

	conn, _, err := websocket.Dial(ctx, socketURL.String(), options) //nolint:bodyclose // Dial closes it
	if err != nil {
		return nil, withoutAddress(err)
	}
	return Over(conn), nil
}

// Over speaks CDP over a WebSocket that is open already.
func Over(conn *websocket.Conn) *Transport {
	conn.SetReadLimit(-1)
	s := &socket{conn: conn}
	return newTransport(s, s)
}

// Chromium answers only under an IP address or localhost, and in a container network it is called by name.
var errHostRefused = errors.New("it refuses that host name")

func discover(ctx context.Context, client *http.Client, address *url.URL, host string) (*url.URL, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.JoinPath("json", "version").String(), nil)
	if err != nil {
		return nil, err
	}
	request.Host = host
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, 1<<16))
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(body, []byte("Host header is specified")) { // its status is that of any other failure
		return nil, errHostRefused
	}

	var version struct {
		WebSocketDebuggerURL string `json:"webSocketDebuggerUrl"`
	}
	if json.Unmarshal(body, &version) != nil || version.WebSocketDebuggerURL == "" {
		return nil, fmt.Errorf("its /json/version names no WebSocket, and has status %d", response.StatusCode)
	}
	return url.Parse(version.WebSocketDebuggerURL)
}

func withoutAddress(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}

// PortOf is the port of an address, or the usual one of its scheme.
func PortOf(address *url.URL) string {
	if address.Scheme == "https" || address.Scheme == "wss" {
		return cmp.Or(address.Port(), "443")
	}
	return cmp.Or(address.Port(), "80")
}

// socket gives a WebSocket the form of Chromium's pipe, in which each message ends with a zero byte.
type socket struct {
	conn    *websocket.Conn
	message io.Reader
}

func (s *socket) Read(into []byte) (int, error) {
	if s.message == nil {
		_, message, err := s.conn.Reader(context.Background()) // Close ends it
		if err != nil {
			return 0, err
		}
		s.message = io.MultiReader(message, bytes.NewReader([]byte{0}))
	}
	n, err := s.message.Read(into)
	if errors.Is(err, io.EOF) {
		s.message = nil
		return n, nil // it is only the end of one message
	}
	return n, err
}

// Write takes one whole message.
func (s *socket) Write(message []byte) (int, error) {
	text := bytes.TrimSuffix(message, []byte{0})
	return len(message), s.conn.Write(context.Background(), websocket.MessageText, text)
}

func (s *socket) Close() error { return s.conn.CloseNow() }
