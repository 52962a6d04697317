package netpolicy

import (
	"encoding/binary"
	"errors"
	"io"
	"net/netip"
)

// The parts of SOCKS5 (RFC 1928) that Chromium speaks.
const (
	socksVersion   = 5
	methodNone     = 0
	commandConnect = 1
	addressIPv4    = 1
	addressName    = 3
	addressIPv6    = 4
	replyOK        = 0
	replyFailure   = 1
)

var errNotConnect = errors.New("not a SOCKS5 connect request")

// socksReader keeps its first error, and gives zeros from then on.
type socksReader struct {
	in  io.Reader
	err error
}

func (r *socksReader) bytes(count byte) []byte {
	buffer := make([]byte, count)
	if r.err == nil {
		_, r.err = io.ReadFull(r.in, buffer)
	}
	return buffer
}

func (r *socksReader) byte() byte { return r.bytes(1)[0] }

// counted reads a length, and then that many bytes.
func (r *socksReader) counted() []byte { return r.bytes(r.byte()) }

func (r *socksReader) host() string {
	switch r.byte() {
	case addressIPv4:
		return netip.AddrFrom4([4]byte(r.bytes(4))).String()
	case addressIPv6:
		return netip.AddrFrom16([16]byte(r.bytes(16))).String()
	case addressName:
		return string(r.counted())
	}
	return ""
}

// handshake greets a client, and reads where it wants to connect.
func handshake(conn io.ReadWriter) (host string, port int, err error) {
	r := &socksReader{in: conn}
	r.byte()    // the version, which the request repeats
	r.counted() // the offered methods, of which "none" is always one
	if r.err != nil {
		return "", 0, r.err
	}
	if _, err := conn.Write([]byte{socksVersion, methodNone}); err != nil {
		return "", 0, err
	}

	version := r.byte()
	command := r.byte()
	r.byte() // reserved
	host = r.host()
	port = int(binary.BigEndian.Uint16(r.bytes(2)))
	if r.err != nil {
		return "", 0, r.err
	}
	if version != socksVersion || command != commandConnect || host == "" {
		return "", 0, errNotConnect
	}
	return host, port, nil
}

// writeReply ends the handshake. Chromium has no use for the address that a reply carries.
func writeReply(conn io.Writer, status byte) error {
	_, err := conn.Write([]byte{socksVersion, status, 0, addressIPv4, 0, 0, 0, 0, 0, 0})
	return err
}
