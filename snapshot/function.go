package snapshot

import (
	"context"
	"errors"

	"sightline/browser"
	"sightline/internal/inpage"
)

// Func declares an in-page function that may hand out refs or come across secrets. It is inpage.Func with an Observer,
// which lends the page its next free ref and learns the secrets, so the JavaScript deals with neither.
//
//	var jsLabels = snapshot.Func[[]label]("marks.labels")
//
//	labels, err := jsLabels(ctx, observer, document)
func Func[Result any](name string) func(context.Context, *Observer, *browser.Document) (Result, error) {
	function := inpage.Func[Result](name)
	return func(ctx context.Context, o *Observer, d *browser.Document) (Result, error) {
		return function(ctx, observedScope{o, d})
	}
}

// Func1 is Func with one argument. A function that needs more takes a struct.
func Func1[A, Result any](name string) func(context.Context, *Observer, *browser.Document, A) (Result, error) {
	function := inpage.Func1[A, Result](name)
	return func(ctx context.Context, o *Observer, d *browser.Document, a A) (Result, error) {
		return function(ctx, observedScope{o, d}, a)
	}
}

// observedScope runs in-page functions through js/dom/observed.js.
type observedScope struct {
	observer *Observer
	document *browser.Document
}

// lease lends a document the refs from Next on.
type lease struct {
	// Known is where this document's refs ended, as far as Go has heard.
	Known int `json:"known"`
	Next  int `json:"next"`
}

// observedReply is a function's result, and what the Observer must know of the call.
type observedReply struct {
	Result  any      `json:"result"`
	Next    int      `json:"next"`
	Secrets []string `json:"secrets"`
}

func (s observedScope) Call(ctx context.Context, result any, function string, args ...any) error {
	o, d := s.observer, s.document
	reply := observedReply{Result: result}
	args = append([]any{o.leaseFor(d)}, args...)
	if err := d.Call(ctx, &reply, inpage.Observed(function), args...); err != nil {
		return err
	}
	if reply.Next == 0 {
		return errors.New(function + " gave no answer")
	}
	o.learn(reply.Secrets...)
	o.noteRefsUsed(d, reply.Next)
	return nil
}
