package browser

import (
	"context"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/debugger"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/domdebugger"
	"github.com/chromedp/cdproto/runtime"

	"sightline/internal/chromium/devtools"
	"sightline/internal/inpage"
)

const (
	deepestCreation = 60
	deepestWrapping = 4
	maxHints        = 64
	maxHintBytes    = 64 << 10
)

var hintsFunction = sync.OnceValue(func() string {
	return "function() { return " + inpage.Private("hints") + ".hints(this) }"
})

// Hints is what the page's framework says about an element. It comes from the page's own world, so none of it is trusted.
type Hints struct {
	// JSON refers to Places by index.
	JSON []byte
	// Places holds the stack of each Error that the framework kept, and the places of each function.
	Places [][]CallSite
}

// Hints asks the page's own world about the element.
func (e Element) Hints(ctx context.Context) (Hints, error) {
	const group = "hints"
	d, s := e.document, e.document.session
	object, err := e.resolve(ctx, &d.own)
	if err != nil {
		return Hints{}, err
	}
	defer d.release(object)
	defer devtools.Send(s, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: group})
	reply, err := devtools.Call(ctx, s, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: hintsFunction(), ObjectID: object, ObjectGroup: group, Silent: new(true),
	})
	if err != nil || reply.ExceptionDetails != nil || reply.Result == nil {
		return Hints{}, errors.Join(err, errors.New("the page gave no hints"))
	}
	list, err := devtools.Call(
		ctx,
		s,
		runtime.GetProperties,
		runtime.GetPropertiesParams{ObjectID: reply.Result.ObjectID, OwnProperties: new(true)},
	)
	if err != nil {
		return Hints{}, err
	}
	var hints Hints
	pending := make([]func(context.Context) []CallSite, maxHints)
	for _, property := range list.Result {
		index, err := strconv.Atoi(property.Name)
		switch {
		case property.Value == nil:
		case property.Name == "json" && len(property.Value.Value) <= maxHintBytes:
			hints.JSON = []byte(describe(property.Value))
		case err == nil && index >= 0 && index < maxHints && property.Value.ObjectID != "":
			pending[index] = d.beginPlace(property.Value)
		}
	}
	hints.Places = make([][]CallSite, maxHints)
	for i, wait := range pending {
		if wait != nil {
			hints.Places[i] = wait(ctx)
		}
	}
	return hints, nil
}

// beginPlace asks V8, not the object, so a page's own Error.prepareStackTrace changes nothing.
func (d *Document) beginPlace(object *runtime.RemoteObject) func(context.Context) []CallSite {
	if object.Type == "function" {
		return func(ctx context.Context) []CallSite { return d.functionPlaces(ctx, object, deepestWrapping) }
	}
	wait := devtools.Begin(
		d.session,
		runtime.GetExceptionDetails,
		runtime.GetExceptionDetailsParams{ErrorObjectID: object.ObjectID},
	)
	return func(ctx context.Context) []CallSite {
		got, err := wait(ctx)
		if err != nil || got.ExceptionDetails == nil {
			return nil
		}
		return d.tab.callSites(d.session, got.ExceptionDetails.StackTrace, deepestStack)
	}
}

// Frameworks wrap a handler in a closure, which holds it under one of these names.
var wrappedName = regexp.MustCompile(`\b(?:handler|fn|listenerFn)\b`)

// functionPlaces is where a function was written, and then each one that it wraps.
func (d *Document) functionPlaces(ctx context.Context, function *runtime.RemoteObject, depth int) []CallSite {
	var places, wrapped []CallSite
	for _, property := range d.properties(ctx, function).InternalProperties {
		var at debugger.Location
		switch {
		case property.Value == nil:
		case property.Name == "[[TargetFunction]]" && depth > 0:
			return d.functionPlaces(ctx, property.Value, depth-1)
		case property.Name == "[[FunctionLocation]]" && jsonv2.Unmarshal(property.Value.Value, &at) == nil && at.ColumnNumber != nil:
			places = []CallSite{
				{
					Script: d.tab.script(d.session, at.ScriptID, ""),
					Line:   int(at.LineNumber),
					Column: int(*at.ColumnNumber),
				},
			}
		case property.Name == "[[Scopes]]" && depth > 0 && wrappedName.MatchString(function.Description):
			scopes := d.properties(ctx, property.Value).Result
			if len(scopes) == 0 || scopes[0].Value == nil ||
				!strings.HasPrefix(scopes[0].Value.Description, "Closure") {
				continue
			}
			for _, variable := range d.properties(ctx, scopes[0].Value).Result {
				if wrapped == nil && wrappedName.MatchString(variable.Name) && variable.Value != nil &&
					variable.Value.Type == "function" {
					wrapped = d.functionPlaces(ctx, variable.Value, depth-1)
				}
			}
		}
	}
	return append(places, wrapped...)
}

func (d *Document) properties(ctx context.Context, object *runtime.RemoteObject) runtime.GetPropertiesResult {
	got, _ := devtools.Call(
		ctx,
		d.session,
		runtime.GetProperties,
		runtime.GetPropertiesParams{ObjectID: object.ObjectID, OwnProperties: new(true)},
	)
	return got
}

// Traced reports whether CreationStacks can tell the parser's elements from those of scripts.
func (d *Document) Traced() bool {
	return view(d.tab.state, func() bool { return d.tab.context.options.Trace })
}

// CreationStack is the call stack that created the element. It is empty for one that the HTML parser made.
func (e Element) CreationStack(ctx context.Context) ([]CallSite, error) {
	d := e.document
	id, err := e.nodeID(ctx)
	if err != nil {
		return nil, err
	}
	got, err := devtools.Call(ctx, d.session, dom.GetNodeStackTraces, dom.GetNodeStackTracesParams{NodeID: id})
	return d.tab.callSites(d.session, got.Creation, deepestCreation), err
}

// Listener is an event listener on an element.
type Listener struct {
	Event string
	// At is where its function was written, and then each one that it wraps.
	At []CallSite
}

// Listeners lists what the page has added to the element itself.
func (e Element) Listeners(ctx context.Context) ([]Listener, error) {
	d := e.document
	object, err := e.resolve(ctx, &d.own)
	if err != nil {
		return nil, err
	}
	defer d.release(object)
	// The listeners' functions come only with an object that is in a group.
	const group = "listeners"
	defer devtools.Send(d.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: group})
	grouped, err := devtools.Call(ctx, d.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: "function() { return this }", ObjectID: object, ObjectGroup: group,
	})
	if err != nil || grouped.Result == nil {
		return nil, err
	}
	got, err := devtools.Call(
		ctx,
		d.session,
		domdebugger.GetEventListeners,
		domdebugger.GetEventListenersParams{ObjectID: grouped.Result.ObjectID},
	)
	var listeners []Listener
	for _, l := range got.Listeners[:min(len(got.Listeners), maxHints)] {
		at := []CallSite{
			{Script: d.tab.script(d.session, l.ScriptID, ""), Line: int(l.LineNumber), Column: int(l.ColumnNumber)},
		}
		if l.Handler != nil && wrappedName.MatchString(l.Handler.Description) {
			at = d.functionPlaces(ctx, l.Handler, deepestWrapping)
		}
		listeners = append(listeners, Listener{l.Type, at})
	}
	return listeners, err
}
