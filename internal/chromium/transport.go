package chromium

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"regexp"
	"strconv"
	"unicode/utf8"

	"github.com/chromedp/chromedp"
)

const (
	// A message up to this size is passed on unread.
	plainMessage = 64 << 10
	// Both are far more than a log keeps of an event.
	maxEventStringBytes, maxEventBytes = 16 << 10, 1 << 20
	// MaxScriptReply bounds a reply that holds what the page chose.
	MaxScriptReply = 24 << 20
	// MaxReply bounds any other, which may hold a picture, a PDF or a source file.
	MaxReply = 192 << 20
	// TooLargeCode marks the error that stands in for a reply over its limit. Chromium's own codes are negative.
	TooLargeCode = 413
)

// wholeEvents are of no use once cut: they carry a picture, a source map, a clipboard or a request's headers. Each has its limit.
var wholeEvents = map[string]int{
	"Page.screencastFrame":  MaxScriptReply,
	"Debugger.scriptParsed": MaxScriptReply * 2,
	"CSS.styleSheetAdded":   MaxScriptReply,
	"Runtime.bindingCalled": 4 << 20,
	"Fetch.requestPaused":   MaxReply,
}

// Transport speaks CDP over a stream of messages that each end with a zero byte.
type Transport struct {
	chromedp.Transport
	clipper *clipper
}

func newTransport(in io.ReadCloser, out io.WriteCloser) *Transport {
	c := &clipper{Closer: in, in: bufio.NewReaderSize(in, plainMessage), limitOf: func(int64) int { return MaxReply }}
	return &Transport{chromedp.NewPipeConn(c, out), c}
}

// LimitReplies names the function that gives the limit, in bytes, of the reply with an id. Call it before the first Read.
func (t *Transport) LimitReplies(limitOf func(id int64) int) { t.clipper.limitOf = limitOf }

// clipper bounds messages as they stream by, so that nothing a page does can fill the memory.
type clipper struct {
	io.Closer
	in *bufio.Reader
	// limitOf gives the limit of the reply with an id.
	limitOf func(id int64) int
	pending net.Buffers
}

func (c *clipper) Read(into []byte) (int, error) {
	for len(c.pending) == 0 {
		part, err := c.in.ReadSlice(0)
		c.pending = net.Buffers{part}
		if errors.Is(err, bufio.ErrBufferFull) {
			c.pending, err = c.readLong(part)
		}
		if err != nil {
			return 0, err
		}
	}
	n, _ := c.pending.Read(into) // its EOF is only the end of one message
	return n, nil
}

// Chromium begins a reply with its id, and an event with its method.
var (
	replyStart = regexp.MustCompile(`^\{"id":(\d+)`)
	eventStart = regexp.MustCompile(`^\{"method":"([\w.]+)`)
)

// readLong reads the rest of a message. A reply over its limit becomes an error, and such an event is dropped.
func (c *clipper) readLong(first []byte) (net.Buffers, error) {
	if start := replyStart.FindSubmatch(first); start != nil {
		id, err := strconv.ParseInt(string(start[1]), 10, 64)
		if err != nil {
			return nil, err
		}
		return c.readReply(first, id)
	}
	if start := eventStart.FindSubmatch(first); start != nil {
		return c.readEvent(first, string(start[1]))
	}
	return c.collect(first, MaxReply, bytes.Clone)
}

func (c *clipper) readReply(first []byte, id int64) (net.Buffers, error) {
	limit := c.limitOf(id)
	parts, err := c.collect(first, limit, bytes.Clone)
	if parts == nil {
		const format = `{"id":%d,"error":{"code":%d,"message":"%d MiB"}}` + "\x00"
		parts = net.Buffers{fmt.Appendf(nil, format, id, TooLargeCode, limit>>20)}
	}
	return parts, err
}

func (c *clipper) readEvent(first []byte, method string) (net.Buffers, error) {
	if limit, mustBeWhole := wholeEvents[method]; mustBeWhole {
		return c.collect(first, limit, bytes.Clone)
	}
	var cutter stringCutter
	withShortStrings := func(part []byte) []byte { return cutter.append(nil, part, maxEventStringBytes) }
	return c.collect(first, maxEventBytes, withShortStrings)
}

// collect keeps what copyOf makes of each part of a message. It gives nil if that is over a limit, and still reads to
// the message's end.
func (c *clipper) collect(first []byte, limit int, copyOf func([]byte) []byte) (net.Buffers, error) {
	var parts net.Buffers
	size := 0
	keep := func(part []byte) {
		if size > limit {
			return
		}
		kept := copyOf(part)
		size += len(kept)
		if size > limit {
			parts = nil
		} else if len(kept) > 0 {
			parts = append(parts, kept)
		}
	}

	keep(first)
	for {
		part, err := c.in.ReadSlice(0)
		keep(part)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return parts, err
		}
	}
}

// stringCutter copies JSON, part by part, without the ends of its long strings. It never cuts an escape or a character.
type stringCutter struct {
	inside, escaped, cut bool
	length, hexDigits    int
}

func (s *stringCutter) append(out, part []byte, longest int) []byte {
	for _, b := range part {
		switch {
		case s.escaped:
			s.escaped = false
			if b == 'u' {
				s.hexDigits = 4
			}
		case s.hexDigits > 0:
			s.hexDigits--
		case b == '"':
			*s = stringCutter{inside: !s.inside}
		case s.inside:
			if s.length >= longest && utf8.RuneStart(b) {
				s.cut = true
			}
			s.escaped = b == '\\'
		}

		s.length++
		if !s.cut {
			out = append(out, b)
		}
	}
	return out
}
