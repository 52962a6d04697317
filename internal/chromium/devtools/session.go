package devtools

import (
	"context"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// Session is the channel to one target: the browser, a tab, a cross-site frame or a worker.
// Its commands run in the order in which they were sent.
type Session struct {
	Conn *Conn
	ID   target.SessionID

	handlers map[string]func(jsonv2.Value) // guarded by Conn.mu
}

// Abort fails the calls that await this session. Chromium never answers them once their renderer is gone.
func (s *Session) Abort(err error) {
	c := s.Conn
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, call := range c.waiting {
		if call.session == s {
			delete(c.waiting, id)
			call.done <- outcome{err: err}
		}
	}
}

// Detach fails the session's calls, present and future, with ErrDetached.
func (s *Session) Detach() {
	s.Conn.mu.Lock()
	delete(s.Conn.sessions, s.ID)
	s.Conn.mu.Unlock()
	s.Abort(ErrDetached)
}

// post queues a command, and returns its id. The outcome goes to done, unless that is nil.
func (s *Session) post(method string, params any, done chan<- outcome, replyLimit int) (int64, error) {
	encoded, err := jsonv2.Marshal(params, chromedp.DefaultMarshalOptions)
	if err != nil {
		return 0, err
	}

	c := s.Conn
	c.mu.Lock()
	if c.sessions[s.ID] != s {
		c.mu.Unlock()
		return 0, ErrDetached
	}
	c.lastID++
	id := c.lastID
	if done != nil {
		c.waiting[id] = pendingCall{session: s, done: done, replyLimit: replyLimit}
	}
	c.mu.Unlock()

	return id, c.enqueue(&cdproto.Message{ID: id, SessionID: s.ID, Method: cdproto.MethodType(method), Params: encoded})
}

// Reply waits for the result of a command that has been sent. Call it once.
type Reply[R any] func(context.Context) (R, error)

// Begin sends a command now, and does not wait, so handlers may use it.
func Begin[P, R any](s *Session, command cdp.Command[P, R], params P) Reply[R] {
	return BeginLimited(s, command, params, defaultReplyLimit(command.Method))
}

// BeginLimited is Begin with a limit on the bytes of the reply.
func BeginLimited[P, R any](s *Session, command cdp.Command[P, R], params P, limit int) Reply[R] {
	done := make(chan outcome, 1)
	id, sendErr := s.post(command.Method, params, done, limit)

	return func(ctx context.Context) (R, error) {
		var result R
		if sendErr != nil {
			return result, sendErr
		}
		select {
		case got := <-done:
			if got.err != nil {
				return result, got.err
			}
			err := jsonv2.Unmarshal(got.result, &result, chromedp.DefaultUnmarshalOptions)
			return result, err
		case <-s.Conn.done:
			return result, s.Conn.cause
		case <-ctx.Done():
			s.Conn.takeCall(id)
			return result, context.Cause(ctx)
		}
	}
}

// Call sends a command, and waits for its result.
func Call[P, R any](ctx context.Context, s *Session, command cdp.Command[P, R], params P) (R, error) {
	if ctx.Err() != nil {
		var none R
		return none, context.Cause(ctx)
	}
	reply := BeginLimited(s, command, params, replyLimit(ctx, command.Method))
	return reply(ctx)
}

// Do is Call for a command whose result is of no use.
func Do[P, R any](ctx context.Context, s *Session, command cdp.Command[P, R], params P) error {
	_, err := Call(ctx, s, command, params)
	return err
}

// Send never learns whether the command worked. It is for clean-up, and for a command whose failure shows by itself.
// Where a result depends on the command, use a Batch.
func Send[P, R any](s *Session, command cdp.Command[P, R], params P) {
	_, _ = s.post(command.Method, params, nil, 0)
}

// On sets the session's one handler of an event. It runs with lock held.
func On[E any](s *Session, lock sync.Locker, event cdp.Event[E], handle func(*E)) {
	s.Conn.mu.Lock()
	defer s.Conn.mu.Unlock()
	s.handlers[event.Method] = func(raw jsonv2.Value) {
		var payload E
		if jsonv2.Unmarshal(raw, &payload, chromedp.DefaultUnmarshalOptions) != nil {
			return // not the event that these types describe
		}
		lock.Lock()
		defer lock.Unlock()
		handle(&payload)
	}
}

// Insist is Send for a command that undoes something, or that a page waits for: if it is refused, it is sent once more.
// The command must be one that later commands do not contradict, since they may overtake its second sending.
func Insist[P, R any](s *Session, command cdp.Command[P, R], params P) {
	reply := Begin(s, command, params)
	go func() {
		if _, err := reply(context.Background()); IsRefusal(err) { // it ends with the session
			Send(s, command, params)
		}
	}()
}
