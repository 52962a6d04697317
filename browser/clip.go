package browser

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"regexp"
	"strconv"
	"strings"

	"github.com/chromedp/chromedp"
)

const (
	// A message up to this size is passed on unread.
	plainMessage = 64 << 10
	// Both are far more than a log keeps of an event.
	longestEventString, longestEvent = 16 << 10, 1 << 20
	// A script's reply holds what the page chose, and any other a picture, a PDF or a source file.
	maxScriptReply, maxReply = 24 << 20, 192 << 20
	// tooLargeCode marks the error that stands in for a reply over its limit. Chromium's own codes are negative.
	tooLargeCode = 413
)

// wholeEvents are of no use once cut: they carry a picture or a source map. Each has its limit.
var wholeEvents = map[string]int{
	"Page.screencastFrame": maxScriptReply, "Debugger.scriptParsed": maxScriptReply * 2, "CSS.styleSheetAdded": maxScriptReply,
}

type replyLimitKey struct{}

// WithReplyLimit sets how many bytes the browser may answer to each command that is sent with the context.
func WithReplyLimit(ctx context.Context, bytes int) context.Context {
	return context.WithValue(ctx, replyLimitKey{}, bytes)
}

func replyLimit(ctx context.Context, method string) int {
	if limit, ok := ctx.Value(replyLimitKey{}).(int); ok {
		return limit
	}
	if strings.HasPrefix(method, "Runtime.") || strings.HasPrefix(method, "DOM.") {
		return maxScriptReply
	}
	return maxReply
}

// transport speaks CDP over a stream of messages that each end with a zero byte.
type transport struct {
	chromedp.Transport
	clipper *clipper
}

func newTransport(in io.ReadCloser, out io.WriteCloser) *transport {
	c := &clipper{Closer: in, in: bufio.NewReaderSize(in, plainMessage), limitOf: func(int64) int { return maxReply }}
	return &transport{chromedp.NewPipeConn(c, out), c}
}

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

var messageStart = regexp.MustCompile(`^\{"(?:id":(\d+)|method":"([\w.]+))`)

// readLong reads the rest of a message. A reply over its limit becomes an error, and such an event is dropped.
func (c *clipper) readLong(first []byte) (net.Buffers, error) {
	start := messageStart.FindSubmatch(first[:100])
	if start == nil {
		return c.collect(first, maxReply, bytes.Clone)
	}
	if id, err := strconv.ParseInt(string(start[1]), 10, 64); err == nil {
		limit := c.limitOf(id)
		parts, err := c.collect(first, limit, bytes.Clone)
		if parts == nil {
			parts = net.Buffers{fmt.Appendf(nil, `{"id":%d,"error":{"code":%d,"message":"%d MiB"}}`+"\x00", id, tooLargeCode, limit>>20)}
		}
		return parts, err
	}
	if limit, ok := wholeEvents[string(start[2])]; ok {
		return c.collect(first, limit, bytes.Clone)
	}
	var cutter stringCutter
	return c.collect(first, longestEvent, func(part []byte) []byte { return cutter.append(nil, part, longestEventString) })
}

// collect keeps what copyOf makes of each part of a message. It gives nil if that is over a limit.
func (c *clipper) collect(part []byte, limit int, copyOf func([]byte) []byte) (parts net.Buffers, err error) {
	size := 0
	for err = bufio.ErrBufferFull; ; part, err = c.in.ReadSlice(0) {
		if size <= limit {
			kept := copyOf(part)
			if size += len(kept); len(kept) > 0 {
				parts = append(parts, kept)
			}
		}
		if size > limit {
			parts = nil
		}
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
			if s.escaped = false; b == 'u' {
				s.hexDigits = 4
			}
		case s.hexDigits > 0:
			s.hexDigits--
		case b == '"':
			*s = stringCutter{inside: !s.inside}
		case s.inside:
			s.cut = s.cut || s.length >= longest && b&0xC0 != 0x80
			s.escaped = b == '\\'
		}
		if s.length++; !s.cut {
			out = append(out, b)
		}
	}
	return out
}
