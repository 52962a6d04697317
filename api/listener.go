package api

import (
	"net"
	"slices"
	"time"
)

// A client that takes less than one chunk in this time has gone, or means to hold a reply in memory.
const writeChunk, writeTimeout = 64 << 10, 30 * time.Second

// pacedListener puts a deadline on every write. http.Server's own would end a stream that is merely long.
type pacedListener struct{ net.Listener }

func (l pacedListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if tcp, ok := conn.(halfCloser); ok {
		conn = pacedConn{tcp}
	}
	return conn, err
}

// With CloseWrite, net/http gets a 413 through to a client that is still sending.
type halfCloser interface {
	net.Conn
	CloseWrite() error
}

type pacedConn struct{ halfCloser }

func (c pacedConn) Write(data []byte) (written int, _ error) {
	for chunk := range slices.Chunk(data, writeChunk) {
		_ = c.SetWriteDeadline(time.Now().Add(writeTimeout))
		n, err := c.halfCloser.Write(chunk)
		written += n
		if err != nil {
			return written, err
		}
	}
	return written, nil
}
