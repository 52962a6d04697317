package browser

import (
	"context"
	"errors"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/runtime"

	"sightline/internal/fault"
	"sightline/internal/inpage"
	"sightline/internal/scrub"
)

var presentFunction = sync.OnceValue(func() string {
	return "function(value, element) { return " + inpage.Private("present") + ".present(value, element) }"
})

// Evaluate runs an expression in the page's own world, awaits it, and returns its value as JSON.
// A function is called. With an element, that is its argument, and also `this` and `el` in a plain expression.
func (d *Document) Evaluate(ctx context.Context, expression string, element *Element) ([]byte, error) {
	const group = "evaluate"
	defer send(d.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: group})
	own := view(d.tab.state, func() string { return d.own.unique })
	subject := &runtime.CallArgument{}
	var reply runtime.EvaluateResult
	var err error
	if element == nil {
		// Console mode allows statements, top-level await, and declaring the same name in a later call.
		reply, err = call(ctx, d.session, runtime.Evaluate, runtime.EvaluateParams{
			Expression: expression, UniqueContextID: own, ReplMode: new(true), AwaitPromise: new(true), ObjectGroup: group,
		})
	} else if subject.ObjectID, err = element.resolve(ctx, &d.own); err == nil {
		defer d.release(subject.ObjectID)
		var called runtime.CallFunctionOnResult
		called, err = call(ctx, d.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
			FunctionDeclaration: "async function(el) { return (" + expression + "\n) }", ObjectID: subject.ObjectID,
			Arguments: []*runtime.CallArgument{subject}, AwaitPromise: new(true), ObjectGroup: group,
		})
		reply = runtime.EvaluateResult(called)
	}
	if err == nil && reply.ExceptionDetails == nil && (reply.Result.ObjectID != "" || reply.Result.UnserializableValue != "") {
		var called runtime.CallFunctionOnResult
		called, err = call(ctx, d.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
			FunctionDeclaration: presentFunction(), UniqueContextID: own, Arguments: []*runtime.CallArgument{asArgument(reply.Result), subject},
			AwaitPromise: new(true), ReturnByValue: new(true),
		})
		reply = runtime.EvaluateResult(called)
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		send(d.session, runtime.TerminateExecution, cdp.Empty{})
		return nil, fault.New(fault.Timeout, "the expression did not finish in time, and was stopped")
	case err != nil:
		return nil, d.explain(err)
	case reply.ExceptionDetails != nil:
		return nil, fault.New(fault.ScriptError, "the expression threw %s", scrub.Quote(scrub.Line(exceptionText(reply.ExceptionDetails), 500)))
	case len(reply.Result.Value) == 0:
		return jsonv2.Value("null"), nil
	}
	return reply.Result.Value, nil
}

func asArgument(object *runtime.RemoteObject) *runtime.CallArgument {
	if object.ObjectID != "" {
		return &runtime.CallArgument{ObjectID: object.ObjectID}
	}
	return &runtime.CallArgument{Value: object.Value, UnserializableValue: object.UnserializableValue}
}
