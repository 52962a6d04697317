package browser

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/chromium/console"
	"sightline/internal/chromium/devtools"
	"sightline/internal/inpage"
)

const (
	// MaxValueBytes is the size of the largest value that Evaluate gives, as JSON.
	MaxValueBytes = 4 << 20
	// A character takes up to three times as many bytes in the protocol as in JSON.
	maxValueReply = 3*MaxValueBytes + 64<<10
	// tooLargeValue is what present.js gives for a larger value. It gives no other that JSON lacks.
	tooLargeValue = "Infinity"

	evaluateGroup = "evaluate"
)

// ErrValueTooLarge is the error of an expression whose value is larger.
var ErrValueTooLarge = fault.New(
	fault.TooLarge,
	"the value is over the limit of %d MiB of JSON; return less",
	MaxValueBytes>>20,
)

var presentFunction = sync.OnceValue(func() string {
	const format = "function(value, element) { return %s.present(value, element, %d) }"
	return fmt.Sprintf(format, inpage.Private("present"), MaxValueBytes)
})

// holdBack keeps a long string in the page, behind a function, for present.js to refuse. The protocol would send all of it.
var holdBack = fmt.Sprintf(
	`((value) => typeof value === "string" && value.length > %d ? () => value : value)`,
	MaxValueBytes,
)

// A block, a function, a class or a let would mean something else inside brackets. Comments may come first.
var startsWithDeclaration = regexp.MustCompile(
	`^(?:\s|//.*|(?s:/\*.*?\*/))*(?:\{|(?:async\s+)?function\b|class\b|let\b)`,
)

// Evaluate runs an expression in the page's own world, awaits it, and returns its value as JSON.
// A function is called. With an element, that is its argument, and also `this` and `el` in a plain expression.
func (d *Document) Evaluate(ctx context.Context, expression string, element *Element) ([]byte, error) {
	if err := d.awaitSetUp(ctx); err != nil {
		return nil, err
	}
	defer d.releaseGroup(evaluateGroup)

	reply, err := d.evaluateAndPresent(WithReplyLimit(ctx, maxValueReply), expression, element)
	switch {
	case fault.Is(err, fault.TooLarge):
		return nil, ErrValueTooLarge
	case errors.Is(err, context.DeadlineExceeded):
		devtools.Send(d.session, runtime.TerminateExecution, cdp.Empty{})
		return nil, fault.New(fault.Timeout, "the expression did not finish in time, and was stopped")
	case err != nil:
		return nil, d.explain(err)
	case reply.ExceptionDetails != nil:
		thrown := scrub.Line(console.ExceptionText(reply.ExceptionDetails), 500)
		return nil, fault.New(fault.ScriptError, "the expression threw %s", scrub.Quote(thrown))
	case reply.Result.UnserializableValue == tooLargeValue:
		return nil, ErrValueTooLarge
	case len(reply.Result.Value) == 0:
		return []byte("null"), nil
	}
	return reply.Result.Value, nil
}

func (d *Document) evaluateAndPresent(
	ctx context.Context,
	expression string,
	element *Element,
) (runtime.EvaluateResult, error) {
	var subject runtime.RemoteObjectID
	var reply runtime.EvaluateResult
	var err error
	if element == nil {
		reply, err = d.evaluateInPage(ctx, expression)
	} else {
		subject, err = element.resolve(ctx, d.ownWorld())
		if err != nil {
			return reply, err
		}
		defer d.release(subject)
		reply, err = d.evaluateOn(ctx, subject, expression)
	}
	if err != nil || reply.ExceptionDetails != nil {
		return reply, err
	}

	isJSONAlready := reply.Result.ObjectID == "" && reply.Result.UnserializableValue == ""
	if isJSONAlready {
		return reply, nil
	}
	return d.present(ctx, reply.Result, subject)
}

func (d *Document) evaluateInPage(ctx context.Context, expression string) (runtime.EvaluateResult, error) {
	return devtools.Call(ctx, d.session, runtime.Evaluate, runtime.EvaluateParams{
		Expression:      d.guardSize(ctx, expression),
		UniqueContextID: d.ownWorld().unique,
		// Console mode allows statements, top-level await, and declaring the same name in a later call.
		ReplMode:     new(true),
		AwaitPromise: new(true),
		ObjectGroup:  evaluateGroup,
	})
}

// guardSize passes a plain expression's value through holdBack. Anything else stays as it is, and relies on the reply's limit.
func (d *Document) guardSize(ctx context.Context, expression string) string {
	if startsWithDeclaration.MatchString(expression) {
		return expression
	}
	guarded := holdBack + "((" + strings.TrimRight(expression, "; \n\t") + "\n))"
	trial := runtime.CompileScriptParams{Expression: "async () => " + guarded}
	compiled, err := devtools.Call(ctx, d.session, runtime.CompileScript, trial)
	if err != nil || compiled.ExceptionDetails != nil {
		return expression
	}
	return guarded
}

func (d *Document) evaluateOn(
	ctx context.Context,
	subject runtime.RemoteObjectID,
	expression string,
) (runtime.EvaluateResult, error) {
	called, err := devtools.Call(ctx, d.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: "async function(el) { return " + holdBack + "(await (" + expression + "\n)) }",
		ObjectID:            subject,
		Arguments:           []*runtime.CallArgument{{ObjectID: subject}},
		AwaitPromise:        new(true),
		ObjectGroup:         evaluateGroup,
	})
	return runtime.EvaluateResult(called), err
}

// present turns a value that JSON cannot carry as it is into one that it can. The subject may be empty.
func (d *Document) present(
	ctx context.Context,
	value *runtime.RemoteObject,
	subject runtime.RemoteObjectID,
) (runtime.EvaluateResult, error) {
	argument := &runtime.CallArgument{ObjectID: value.ObjectID}
	if value.ObjectID == "" {
		argument = &runtime.CallArgument{Value: value.Value, UnserializableValue: value.UnserializableValue}
	}
	called, err := devtools.Call(ctx, d.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: presentFunction(),
		UniqueContextID:     d.ownWorld().unique,
		Arguments:           []*runtime.CallArgument{argument, {ObjectID: subject}},
		AwaitPromise:        new(true),
		ReturnByValue:       new(true),
	})
	return runtime.EvaluateResult(called), err
}
