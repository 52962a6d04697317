package browser

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"sightline/internal/base/fault"
	"sightline/internal/chromium"
)

// ErrClosed is the error of a browser that Close has ended.
var ErrClosed = fault.New(fault.Crashed, "the browser was closed and this session was lost with it; open a new session")

var (
	errBrowserStuck = fault.New(
		fault.Crashed,
		"the browser stopped answering and was given up, and this session was lost with it; open a new session",
	)
	errBrowserLost = fault.New(
		fault.Crashed,
		"the browser ended and this session was lost with it; open a new session",
	)
	errPageCrashed = fault.New(fault.Crashed, "the page's renderer crashed; navigate or reload to go on")
	errDetached    = errors.New("the target is gone")
)

// conn carries the commands and events of every target over one chromedp transport.
//
// chromedp's own Browser cannot hold a new frame or popup until it is set up, and queues events without bound.
// Here handlers run on the reading goroutine, in the browser's order, so when a command returns,
// every earlier event has been applied. A handler must therefore never wait for a reply.
type conn struct {
	transport chromedp.Transport
	outbox    chan *cdproto.Message
	root      *session
	heard     atomic.Int64 // counts messages

	lost    chan struct{}
	cause   error // set before lost is closed
	endOnce sync.Once

	mu       sync.Mutex
	lastID   int64
	waiting  map[int64]pendingCall
	sessions map[target.SessionID]*session
}

type pendingCall struct {
	session *session
	done    chan<- outcome
	limit   int
}

type outcome struct {
	result jsonv2.Value
	err    error
}

// session is the channel to one target: the browser, a tab, a cross-site frame or a worker.
type session struct {
	conn     *conn
	id       target.SessionID
	handlers map[string]func(jsonv2.Value) // guarded by conn.mu
}

func newConn(transport *chromium.Transport) *conn {
	c := &conn{
		transport: transport,
		outbox:    make(chan *cdproto.Message, 4096),
		lost:      make(chan struct{}),
		waiting:   map[int64]pendingCall{},
		sessions:  map[target.SessionID]*session{},
	}
	c.root = c.attach("")
	transport.LimitReplies(c.limitOf)
	go c.read()
	go c.write()
	return c
}

// limitOf is how large the reply to a command may be. One that nobody awaits is of no use at any size.
func (c *conn) limitOf(id int64) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.waiting[id].limit
}

func (c *conn) attach(id target.SessionID) *session {
	s := &session{conn: c, id: id, handlers: map[string]func(jsonv2.Value){}}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sessions[id] = s
	return s
}

// close ends the connection. The first cause stands.
func (c *conn) close(cause error) {
	c.endOnce.Do(func() {
		c.cause = cause
		close(c.lost)
		_ = c.transport.Close()
	})
}

func (c *conn) err() error {
	select {
	case <-c.lost:
		return c.cause
	default:
		return nil
	}
}

func (c *conn) read() {
	defer c.close(errBrowserLost)
	for {
		var message cdproto.Message
		if err := c.transport.Read(context.Background(), &message); err != nil {
			return
		}
		c.heard.Add(1)
		c.mu.Lock()
		call, awaited := c.waiting[message.ID]
		delete(c.waiting, message.ID)
		var handle func(jsonv2.Value)
		if s := c.sessions[message.SessionID]; s != nil {
			handle = s.handlers[string(message.Method)]
		}
		c.mu.Unlock()
		switch {
		case awaited && message.Error != nil && message.Error.Code == chromium.TooLargeCode:
			call.done <- outcome{err: fault.New(fault.TooLarge, "the page's answer is over the limit of %s; ask for less, or for a part of the page", message.Error.Message)}
		case awaited && message.Error != nil:
			call.done <- outcome{err: message.Error}
		case awaited:
			call.done <- outcome{result: message.Result}
		case handle != nil:
			handle(message.Params)
		}
	}
}

func (c *conn) write() {
	for {
		select {
		case message := <-c.outbox:
			if err := c.transport.Write(context.Background(), message); err != nil {
				c.close(errBrowserLost)
			}
		case <-c.lost:
			return
		}
	}
}

// abort fails the calls that await this session. Chromium never answers them once their renderer is gone.
func (s *session) abort(err error) {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	for id, call := range s.conn.waiting {
		if call.session == s {
			delete(s.conn.waiting, id)
			call.done <- outcome{err: err}
		}
	}
}

func (s *session) detach() {
	s.conn.mu.Lock()
	delete(s.conn.sessions, s.id)
	s.conn.mu.Unlock()
	s.abort(errDetached)
}

// post queues a command, and returns its id. The outcome goes to done, unless that is nil.
func (s *session) post(method string, params any, done chan<- outcome, limit int) (int64, error) {
	raw, err := jsonv2.Marshal(params, chromedp.DefaultMarshalOptions)
	if err != nil {
		return 0, err
	}
	c := s.conn
	c.mu.Lock()
	if c.sessions[s.id] != s {
		c.mu.Unlock()
		return 0, errDetached
	}
	c.lastID++
	id := c.lastID
	if done != nil {
		c.waiting[id] = pendingCall{s, done, limit}
	}
	c.mu.Unlock()
	message := &cdproto.Message{ID: id, SessionID: s.id, Method: cdproto.MethodType(method), Params: raw}
	// The caller may hold a lock, so it waits only so long for a browser that takes no commands.
	select {
	case c.outbox <- message:
		return id, nil
	case <-c.lost:
	case <-time.After(heartbeatInterval * maxMissedHeartbeats):
		c.close(errBrowserStuck)
	}
	return id, c.cause
}

// begin sends a command now, and returns the function that waits for its result.
func begin[P, R any](s *session, command cdp.Command[P, R], params P) func(context.Context) (R, error) {
	return beginLimited(s, command, params, replyLimit(context.Background(), command.Method))
}

func beginLimited[P, R any](
	s *session,
	command cdp.Command[P, R],
	params P,
	limit int,
) func(context.Context) (R, error) {
	done := make(chan outcome, 1)
	id, err := s.post(command.Method, params, done, limit)
	return func(ctx context.Context) (result R, _ error) {
		if err != nil {
			return result, err
		}
		select {
		case got := <-done:
			if got.err != nil {
				return result, got.err
			}
			return result, jsonv2.Unmarshal(got.result, &result, chromedp.DefaultUnmarshalOptions)
		case <-s.conn.lost:
			return result, s.conn.cause
		case <-ctx.Done():
			s.conn.mu.Lock()
			delete(s.conn.waiting, id)
			s.conn.mu.Unlock()
			return result, context.Cause(ctx)
		}
	}
}

func call[P, R any](ctx context.Context, s *session, command cdp.Command[P, R], params P) (R, error) {
	if ctx.Err() != nil {
		var none R
		return none, context.Cause(ctx)
	}
	return beginLimited(s, command, params, replyLimit(ctx, command.Method))(ctx)
}

// do is call for a command whose result is of no use.
func do[P, R any](ctx context.Context, s *session, command cdp.Command[P, R], params P) error {
	_, err := call(ctx, s, command, params)
	return err
}

// send does not wait, so handlers may use it. Commands of one session run in the order sent.
func send[P, R any](s *session, command cdp.Command[P, R], params P) {
	_, _ = s.post(command.Method, params, nil, 0)
}

// on sets the session's one handler of an event. It runs with lock held.
func on[E any](s *session, lock sync.Locker, event cdp.Event[E], handle func(*E)) {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	s.handlers[event.Method] = func(raw jsonv2.Value) {
		var payload E
		if jsonv2.Unmarshal(raw, &payload, chromedp.DefaultUnmarshalOptions) == nil {
			lock.Lock()
			defer lock.Unlock()
			handle(&payload)
		}
	}
}
