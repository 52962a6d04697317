package browser

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/chromium/console"
	"sightline/internal/chromium/devtools"
	"sightline/internal/inpage"
)

// Call runs one of Sightline's in-page functions, named "module.function", in the isolated world.
// Arguments and the awaited result travel as JSON. The result may be nil, or an *Element for a function that returns a node.
func (d *Document) Call(ctx context.Context, result any, function string, args ...any) error {
	if err := d.awaitSetUp(ctx); err != nil {
		return err
	}
	if err := d.findDeclaredRoots(ctx); err != nil {
		return err
	}
	if err := d.bindFrames(ctx); err != nil {
		return err
	}
	return d.invoke(ctx, invocation{function: function, args: args, result: result})
}

// Call is Document.Call with the element as the first argument.
func (e Element) Call(ctx context.Context, result any, function string, args ...any) error {
	d := e.document
	object, err := e.resolve(ctx, d.isolatedWorld())
	if err != nil {
		return err
	}
	defer d.release(object)
	return d.invoke(ctx, invocation{function: function, receiver: object, args: args, result: result})
}

// invocation is one call of an in-page function.
type invocation struct {
	function string
	// receiver, if it is set, becomes the first argument.
	receiver runtime.RemoteObjectID
	args     []any
	result   any
}

// split gives the function's module and its name there.
func (call invocation) split() (module, name string, err error) {
	if !inpage.Has(call.function) {
		return "", "", fault.New(fault.Invalid, "there is no in-page function %s", scrub.Quote(call.function))
	}
	module, name, _ = strings.Cut(call.function, ".")
	return module, name, nil
}

// invoke calls a function in the isolated world, after defining the modules that the world still lacks.
func (d *Document) invoke(ctx context.Context, call invocation) error {
	module, name, err := call.split()
	if err != nil {
		return err
	}
	loaded := view(d.tab.state, func() map[string]bool { return maps.Clone(d.modules) })
	definitions := inpage.Load(module, loaded)
	callee := fmt.Sprintf("%s[%q].%s", inpage.Registry, module, name)

	if err := d.run(ctx, d.isolatedWorld(), call, definitions, callee); err != nil {
		return err
	}
	if definitions != "" {
		d.tab.state.Lock()
		defer d.tab.state.Unlock()
		maps.Copy(d.modules, loaded)
	}
	return nil
}

// run calls the function that the expression callee gives, after some statements, and stores its result.
func (d *Document) run(ctx context.Context, in world, call invocation, statements, callee string) error {
	if err := d.tab.Err(); err != nil {
		return err
	}
	encodedArgs, err := jsonv2.Marshal(call.args, chromedp.DefaultMarshalOptions)
	if err != nil {
		return err
	}
	params := runtime.CallFunctionOnParams{
		Arguments:    []*runtime.CallArgument{{Value: encodedArgs}},
		AwaitPromise: new(true),
		Silent:       new(true),
	}

	var expression string
	if call.receiver == "" {
		params.UniqueContextID = in.unique
		expression = "await " + callee + "(...args)"
	} else {
		params.ObjectID = call.receiver
		expression = "await " + callee + "(this, ...args)"
	}
	handle, wantsHandle := call.result.(*Element)
	if !wantsHandle {
		// One string crosses the protocol several times faster than the same data as objects.
		expression = "JSON.stringify(" + expression + ")?.toWellFormed()"
	}
	params.FunctionDeclaration = "async function(args) {" + statements + "return " + expression + "}"

	reply, err := devtools.Call(ctx, d.session, runtime.CallFunctionOn, params)
	if err != nil {
		return d.explain(err)
	}
	if reply.ExceptionDetails != nil {
		thrown := scrub.Line(console.ExceptionText(reply.ExceptionDetails), 400)
		return fmt.Errorf("%s failed in the page: %s", call.function, thrown)
	}
	if wantsHandle {
		*handle, err = d.elementOf(ctx, reply.Result)
		return err
	}
	return decodeResult(reply.Result, call.result)
}

func decodeResult(reply *runtime.RemoteObject, result any) error {
	if result == nil || reply.Type != "string" {
		return nil
	}
	var text string
	if err := jsonv2.Unmarshal(reply.Value, &text, chromedp.DefaultUnmarshalOptions); err != nil {
		return err
	}
	// JSON.stringify escapes half a surrogate pair; these options turn it into U+FFFD.
	return jsonv2.Unmarshal([]byte(text), result, chromedp.DefaultUnmarshalOptions)
}

// OwnWorld is where the functions of js/own run: among the page's own scripts, which can change what they return.
// The module is defined anew for each call, and leaves no global behind.
func (d *Document) OwnWorld() inpage.Scope { return ownWorldScope{document: d} }

type ownWorldScope struct{ document *Document }

func (s ownWorldScope) Call(ctx context.Context, result any, function string, args ...any) error {
	d := s.document
	call := invocation{function: function, args: args, result: result}
	module, name, err := call.split()
	if err != nil {
		return err
	}
	if err := d.awaitSetUp(ctx); err != nil {
		return err
	}
	return d.run(ctx, d.ownWorld(), call, "", inpage.Private(module)+"."+name)
}

// everyDocument is the scope of a function of js/own that runs in each document of a session, present and future.
// It gives no result, and its batch says whether it worked.
type everyDocument struct{ batch *devtools.Batch }

func (s everyDocument) Call(_ context.Context, _ any, function string, args ...any) error {
	module, name, err := invocation{function: function}.split()
	if err != nil {
		return err
	}
	encodedArgs, err := jsonv2.Marshal(args, chromedp.DefaultMarshalOptions)
	if err != nil {
		return err
	}
	addScriptNow(s.batch, "", fmt.Sprintf("%s.%s(...%s);%s", inpage.Private(module), name, encodedArgs, ownScriptMark))
	return nil
}

// LoadLibrary runs a script in the isolated world, where the page cannot see it and its content security policy does not apply.
func (d *Document) LoadLibrary(ctx context.Context, source string) error {
	if err := d.awaitSetUp(ctx); err != nil {
		return err
	}
	isolated := d.isolatedWorld().unique
	if isolated == "" {
		return ErrGone // with no world named, the script would run in the page's own
	}
	params := runtime.EvaluateParams{Expression: source + "\n;0", UniqueContextID: isolated, Silent: new(true)}
	reply, err := devtools.Call(ctx, d.session, runtime.Evaluate, params)
	if err != nil {
		return d.explain(err)
	}
	if reply.ExceptionDetails != nil {
		return fmt.Errorf("the script failed: %s", scrub.Line(console.ExceptionText(reply.ExceptionDetails), 200))
	}
	return nil
}
