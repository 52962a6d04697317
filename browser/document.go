package browser

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/chromium/devtools"
	"sightline/internal/inpage"
)

// ErrGone is the error of a call to a document that another has replaced.
var ErrGone = fault.New(fault.Conflict, "the page navigated during the call; take a new snapshot")

// Document is one HTML document in one frame. A navigation makes a new Document and ends this one.
type Document struct {
	tab     *Tab
	frame   *frame
	session *devtools.Session
	created time.Time

	// Guarded by tab.state.
	own, isolated world
	modules       map[string]bool
	boundFrames   map[cdp.FrameID]bool
	rootsSought   bool
	failed        []Request
}

// world is a JavaScript global scope over the document: the page's own, or ours, which the page cannot touch.
type world struct {
	id     runtime.ExecutionContextID
	unique string // ids repeat across processes, and this does not
}

func newDocument(t *Tab, f *frame, s *devtools.Session) *Document {
	return &Document{
		tab:         t,
		frame:       f,
		session:     s,
		created:     time.Now(),
		modules:     map[string]bool{"watch": true},
		boundFrames: map[cdp.FrameID]bool{},
	}
}

func (d *Document) usable() bool { return d != nil && d.isolated.unique != "" }

// Tab is the tab that shows the document.
func (d *Document) Tab() *Tab { return d.tab }

// FrameID identifies the document's frame.
func (d *Document) FrameID() string { return string(d.frame.id) }

// IsTop reports the document of the tab itself.
func (d *Document) IsTop() bool { return d.tab.isMain(d.frame.id) }

// URL is the address that the document was loaded from.
func (d *Document) URL() string { return view(d.tab.state, func() string { return d.frame.url }) }

// Gone reports whether the document has been replaced or removed.
func (d *Document) Gone() bool {
	return view(d.tab.state, func() bool { return d.frame.document != d })
}

// Call runs one of Sightline's in-page functions, named "module.function", in the isolated world.
// Arguments and the awaited result travel as JSON; result may be nil.
func (d *Document) Call(ctx context.Context, result any, function string, args ...any) error {
	d.findDeclaredRoots(ctx)
	d.bindFrames(ctx)
	reply, err := d.invoke(ctx, function, "", true, args)
	if err != nil {
		return err
	}
	return decodeResult(reply, result)
}

// Element runs an in-page function that returns a node, and gives a handle to that.
func (d *Document) Element(ctx context.Context, function string, args ...any) (Element, error) {
	reply, err := d.invoke(ctx, function, "", false, args)
	if err != nil {
		return Element{}, err
	}
	if reply.ObjectID == "" {
		return Element{}, fault.New(fault.StaleRef, "the element is no longer on the page; take a new snapshot")
	}
	defer d.release(reply.ObjectID)
	described, err := devtools.Call(ctx, d.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: reply.ObjectID})
	if err != nil {
		return Element{}, d.explain(err)
	}
	return Element{d, described.Node.BackendNodeID}, nil
}

// invoke calls an in-page function, after loading the modules that the world still lacks.
// A receiver becomes the first argument.
func (d *Document) invoke(
	ctx context.Context,
	function string,
	receiver runtime.RemoteObjectID,
	asJSON bool,
	args []any,
) (*runtime.RemoteObject, error) {
	if !inpage.Has(function) {
		return nil, fault.New(fault.Invalid, "there is no in-page function %s", scrub.Quote(function))
	}
	encoded, err := jsonv2.Marshal(args, chromedp.DefaultMarshalOptions)
	if err != nil {
		return nil, err
	}
	var in world
	var unusable error
	loaded := view(d.tab.state, func() map[string]bool {
		in, unusable = d.isolated, d.tab.unusable()
		return maps.Clone(d.modules)
	})
	if unusable != nil {
		return nil, unusable
	}
	module, name, _ := strings.Cut(function, ".")
	params := runtime.CallFunctionOnParams{
		ObjectID:     receiver,
		AwaitPromise: new(true),
		Silent:       new(true),
		Arguments:    []*runtime.CallArgument{{Value: encoded}},
	}
	expression := fmt.Sprintf("await %s[%q].%s(this, ...args)", inpage.Registry, module, name)
	if receiver == "" {
		params.UniqueContextID, expression = in.unique, strings.Replace(expression, "this, ", "", 1)
	}
	if asJSON {
		// One string crosses the protocol several times faster than the same data as objects.
		expression = "JSON.stringify(" + expression + ")?.toWellFormed()"
	}
	definitions := inpage.Load(module, loaded)
	params.FunctionDeclaration = "async function(args) {" + definitions + "return " + expression + "}"
	reply, err := devtools.Call(ctx, d.session, runtime.CallFunctionOn, params)
	if err != nil {
		return nil, d.explain(err)
	}
	if reply.ExceptionDetails != nil {
		return nil, fmt.Errorf(
			"%s failed in the page: %s",
			function,
			scrub.Line(exceptionText(reply.ExceptionDetails), 400),
		)
	}
	if definitions != "" {
		d.tab.state.Lock()
		maps.Copy(d.modules, loaded)
		d.tab.state.Unlock()
	}
	return reply.Result, nil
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

// explain turns the protocol's many ways of saying "that document is gone" into one.
func (d *Document) explain(err error) error {
	refused, isProtocol := errors.AsType[*cdproto.Error](err)
	if !isProtocol && !errors.Is(err, devtools.ErrDetached) {
		return err
	}
	if unusable := d.tab.Err(); unusable != nil {
		return unusable
	}
	if !isProtocol || d.Gone() || refused.Code != methodNotFound && !d.answers() {
		return ErrGone
	}
	return err
}

// methodNotFound is JSON-RPC's code for a command that the browser does not have.
const methodNotFound = -32601

// answers asks the document's own world. The protocol has one code for most refusals, and may refuse before it reports a navigation.
func (d *Document) answers() bool {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	world := view(d.tab.state, func() string { return d.isolated.unique })
	_, err := devtools.Call(
		ctx,
		d.session,
		runtime.Evaluate,
		runtime.EvaluateParams{Expression: "0", UniqueContextID: world},
	)
	// A page that is merely slow is still there.
	return (err == nil || ctx.Err() != nil) && !d.Gone()
}

func (d *Document) release(id runtime.RemoteObjectID) {
	if id != "" {
		devtools.Send(d.session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: id})
	}
}

// Element is a handle to a DOM node that is good in either world.
type Element struct {
	document *Document
	node     cdp.BackendNodeID
}

// Document is the document that holds the element.
func (e Element) Document() *Document { return e.document }

func (e Element) resolve(ctx context.Context, in *world) (runtime.RemoteObjectID, error) {
	d := e.document
	id := view(d.tab.state, func() runtime.ExecutionContextID { return in.id })
	resolved, err := devtools.Call(
		ctx,
		d.session,
		dom.ResolveNode,
		dom.ResolveNodeParams{BackendNodeID: e.node, ExecutionContextID: id},
	)
	if err != nil {
		return "", d.explain(err)
	}
	return resolved.Object.ObjectID, nil
}

// Call is Document.Call with the element as the first argument.
func (e Element) Call(ctx context.Context, result any, function string, args ...any) error {
	object, err := e.resolve(ctx, &e.document.isolated)
	if err != nil {
		return err
	}
	defer e.document.release(object)
	reply, err := e.document.invoke(ctx, function, object, true, args)
	if err != nil {
		return err
	}
	return decodeResult(reply, result)
}
