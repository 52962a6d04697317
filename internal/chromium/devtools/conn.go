// Package devtools carries the commands and events of the Chrome DevTools Protocol (CDP) over one connection.
package devtools

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"sightline/internal/base/fault"
	"sightline/internal/chromium"
)

const (
	outboxSize = 4096
	// A sender may hold a lock, so it waits only this long for a browser that takes no commands.
	maxSendWait = 20 * time.Second
)

// Conn carries the commands and events of every target over one chromedp transport. It is safe for concurrent use.
//
// chromedp's own Browser cannot hold a new frame or popup until it is set up, and queues events without bound.
// Here handlers run on the reading goroutine, in the browser's order, so when a command returns,
// every earlier event has been applied. A handler must therefore never wait for a reply.
type Conn struct {
	// Root is the session of the browser itself.
	Root *Session

	transport chromedp.Transport
	outbox    chan *cdproto.Message
	received  atomic.Int64

	done      chan struct{}
	cause     error // set before done is closed
	closeOnce sync.Once

	mu       sync.Mutex
	lastID   int64
	waiting  map[int64]pendingCall
	sessions map[target.SessionID]*Session
}

type pendingCall struct {
	session    *Session
	done       chan<- outcome
	replyLimit int
}

type outcome struct {
	result jsonv2.Value
	err    error
}

// NewConn takes over a transport, until Close.
func NewConn(transport *chromium.Transport) *Conn {
	c := &Conn{
		transport: transport,
		outbox:    make(chan *cdproto.Message, outboxSize),
		done:      make(chan struct{}),
		waiting:   map[int64]pendingCall{},
		sessions:  map[target.SessionID]*Session{},
	}
	c.Root = c.Attach("")
	transport.LimitReplies(c.replyLimitOf)
	go c.read()
	go c.write()
	return c
}

// Attach makes the channel to a target that the browser has attached.
func (c *Conn) Attach(id target.SessionID) *Session {
	s := &Session{Conn: c, ID: id, handlers: map[string]func(jsonv2.Value){}}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sessions[id] = s
	return s
}

// Close ends the connection, and every call with it. The first cause stands.
func (c *Conn) Close(cause error) {
	c.closeOnce.Do(func() {
		c.cause = cause
		close(c.done)
		_ = c.transport.Close() // nothing more is read or written
	})
}

// Done is closed when the connection has ended.
func (c *Conn) Done() <-chan struct{} { return c.done }

// Err says why the connection has ended, or is nil.
func (c *Conn) Err() error {
	select {
	case <-c.done:
		return c.cause
	default:
		return nil
	}
}

// Received counts the browser's messages so far.
func (c *Conn) Received() int64 { return c.received.Load() }

// replyLimitOf is how large the reply to a command may be. One that nobody awaits is of no use at any size.
func (c *Conn) replyLimitOf(id int64) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.waiting[id].replyLimit
}

func (c *Conn) read() {
	defer c.Close(ErrBrowserLost)
	for {
		var message cdproto.Message
		if err := c.transport.Read(context.Background(), &message); err != nil {
			return
		}
		c.received.Add(1)

		if call, awaited := c.takeCall(message.ID); awaited {
			call.done <- outcomeOf(&message)
		} else if handle := c.handlerOf(&message); handle != nil {
			handle(message.Params)
		}
	}
}

func (c *Conn) takeCall(id int64) (call pendingCall, awaited bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	call, awaited = c.waiting[id]
	delete(c.waiting, id)
	return call, awaited
}

func (c *Conn) handlerOf(event *cdproto.Message) func(jsonv2.Value) {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := c.sessions[event.SessionID]
	if s == nil {
		return nil
	}
	return s.handlers[string(event.Method)]
}

func outcomeOf(reply *cdproto.Message) outcome {
	switch {
	case reply.Error == nil:
		return outcome{result: reply.Result}
	case reply.Error.Code == chromium.TooLargeCode:
		const format = "the page's answer is over the limit of %s; ask for less, or for a part of the page"
		return outcome{err: fault.New(fault.TooLarge, format, reply.Error.Message)}
	default:
		return outcome{err: reply.Error}
	}
}

func (c *Conn) write() {
	for {
		select {
		case message := <-c.outbox:
			if err := c.transport.Write(context.Background(), message); err != nil {
				c.Close(ErrBrowserLost)
			}
		case <-c.done:
			return
		}
	}
}

func (c *Conn) enqueue(message *cdproto.Message) error {
	select {
	case c.outbox <- message:
		return nil
	case <-c.done:
	case <-time.After(maxSendWait):
		c.Close(ErrBrowserStuck)
	}
	return c.cause
}
