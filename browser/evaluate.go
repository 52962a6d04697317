package browser

import (
	"context"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/runtime"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/chromium/devtools"
	"sightline/internal/inpage"
)

var presentFunction = sync.OnceValue(func() string {
	return "function(value, element) { return " + inpage.Private(
		"present",
	) + ".present(value, element, " + strconv.Itoa(
		MaxValueBytes,
	) + ") }"
})

// MaxValueBytes is the size of the largest value that Evaluate gives, as JSON.
const MaxValueBytes = 4 << 20

// ErrValueTooLarge is the error of an expression whose value is larger.
var ErrValueTooLarge = fault.New(
	fault.TooLarge,
	"the value is over the limit of %d MiB of JSON; return less",
	MaxValueBytes>>20,
)

// tooLargeValue is what present.js gives for such a value. It gives no other that JSON lacks.
const tooLargeValue = "Infinity"

// holdBack keeps a long string in the page, behind a function, for present.js to refuse. The protocol would send all of it.
var holdBack = `((value) => typeof value === "string" && value.length > ` + strconv.Itoa(
	MaxValueBytes,
) + ` ? () => value : value)`

// These would mean something else inside brackets.
var declaration = regexp.MustCompile(`^(?:\s|//.*|(?s:/\*.*?\*/))*(?:\{|(?:async\s+)?function\b|class\b|let\b)`)

// guardSize passes a plain expression's value through holdBack. Statements stay as they are, and rely on the reply's limit.
func (d *Document) guardSize(ctx context.Context, expression string) string {
	guarded := holdBack + "((" + strings.TrimRight(expression, "; \n\t") + "\n))"
	if declaration.MatchString(expression) {
		return expression
	}
	compiled, err := devtools.Call(
		ctx,
		d.session,
		runtime.CompileScript,
		runtime.CompileScriptParams{Expression: "async () => " + guarded},
	)
	if err != nil || compiled.ExceptionDetails != nil {
		return expression
	}
	return guarded
}

// Evaluate runs an expression in the page's own world, awaits it, and returns its value as JSON.
// A function is called. With an element, that is its argument, and also `this` and `el` in a plain expression.
func (d *Document) Evaluate(ctx context.Context, expression string, element *Element) ([]byte, error) {
	const group = "evaluate"
	defer devtools.Send(d.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: group})
	// A character takes up to three times as many bytes in the protocol as in JSON.
	ctx = WithReplyLimit(ctx, 3*MaxValueBytes+64<<10)
	own := view(d.tab.state, func() string { return d.own.unique })
	subject := &runtime.CallArgument{}
	var reply runtime.EvaluateResult
	var err error
	if element == nil {
		// Console mode allows statements, top-level await, and declaring the same name in a later call.
		reply, err = devtools.Call(ctx, d.session, runtime.Evaluate, runtime.EvaluateParams{
			Expression: d.guardSize(
				ctx,
				expression,
			),
			UniqueContextID: own,
			ReplMode:        new(true),
			AwaitPromise:    new(true),
			ObjectGroup:     group,
		})
	} else if subject.ObjectID, err = element.resolve(ctx, &d.own); err == nil {
		defer d.release(subject.ObjectID)
		var called runtime.CallFunctionOnResult
		called, err = devtools.Call(ctx, d.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
			FunctionDeclaration: "async function(el) { return " + holdBack + "(await (" + expression + "\n)) }",
			ObjectID:            subject.ObjectID,
			Arguments:           []*runtime.CallArgument{subject},
			AwaitPromise:        new(true),
			ObjectGroup:         group,
		})
		reply = runtime.EvaluateResult(called)
	}
	if err == nil && reply.ExceptionDetails == nil &&
		(reply.Result.ObjectID != "" || reply.Result.UnserializableValue != "") {
		var called runtime.CallFunctionOnResult
		called, err = devtools.Call(ctx, d.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
			FunctionDeclaration: presentFunction(),
			UniqueContextID:     own,
			Arguments:           []*runtime.CallArgument{asArgument(reply.Result), subject},
			AwaitPromise:        new(true),
			ReturnByValue:       new(true),
		})
		reply = runtime.EvaluateResult(called)
	}
	switch {
	case fault.Is(err, fault.TooLarge),
		err == nil && reply.ExceptionDetails == nil && reply.Result.UnserializableValue == tooLargeValue:
		return nil, ErrValueTooLarge
	case errors.Is(err, context.DeadlineExceeded):
		devtools.Send(d.session, runtime.TerminateExecution, cdp.Empty{})
		return nil, fault.New(fault.Timeout, "the expression did not finish in time, and was stopped")
	case err != nil:
		return nil, d.explain(err)
	case reply.ExceptionDetails != nil:
		return nil, fault.New(
			fault.ScriptError,
			"the expression threw %s",
			scrub.Quote(scrub.Line(exceptionText(reply.ExceptionDetails), 500)),
		)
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
