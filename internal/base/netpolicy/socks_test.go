package netpolicy

import (
	"io"
	"strings"
	"testing"
)

func greet(bytes string) (host string, port int, err error) {
	return handshake(struct {
		io.Reader
		io.Writer
	}{strings.NewReader(bytes), io.Discard})
}

const connectByName = "\x05\x01\x00" + "\x05\x01\x00\x03\x06a.test\x1f\x90"

func TestAHandshakeNamesItsDestination(t *testing.T) {
	if host, port, err := greet(connectByName); host != "a.test" || port != 8080 || err != nil {
		t.Fatal(host, port, err)
	}
	for length := range len(connectByName) {
		if _, _, err := greet(connectByName[:length]); err == nil {
			t.Errorf("its first %d bytes are taken for all of it", length)
		}
	}
}
