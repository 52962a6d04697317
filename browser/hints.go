package browser

import (
	"context"
	"errors"
	"strconv"
	"sync"

	"github.com/chromedp/cdproto/domdebugger"
	"github.com/chromedp/cdproto/runtime"

	"sightline/internal/chromium/console"
	"sightline/internal/chromium/devtools"
	"sightline/internal/chromium/inspect"
	"sightline/internal/inpage"
)

const (
	maxHints     = 64
	maxHintBytes = 64 << 10
	maxListeners = 64
)

// ErrNoHints is the error of a page whose own scripts kept the question from being answered.
var ErrNoHints = errors.New("the page gave no hints")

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

// callInOwnWorld calls a function with the element as `this`. What it returns stays alive until its group is released.
func (e Element) callInOwnWorld(ctx context.Context, function, group string) (runtime.CallFunctionOnResult, error) {
	d := e.document
	object, err := e.resolve(ctx, d.ownWorld())
	if err != nil {
		return runtime.CallFunctionOnResult{}, err
	}
	defer d.release(object)
	reply, err := devtools.Call(ctx, d.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: function,
		ObjectID:            object,
		ObjectGroup:         group,
		Silent:              new(true),
	})
	return reply, d.explain(err)
}

// Hints asks the page's own world about the element.
func (e Element) Hints(ctx context.Context) (Hints, error) {
	const group = "hints"
	d := e.document
	defer d.releaseGroup(group)
	reply, err := e.callInOwnWorld(ctx, hintsFunction(), group)
	if err != nil {
		return Hints{}, err
	}
	if reply.ExceptionDetails != nil || reply.Result == nil {
		return Hints{}, ErrNoHints
	}
	list, err := d.part.inspector.Properties(ctx, reply.Result)
	if err != nil {
		return Hints{}, d.explain(err)
	}

	// The answer holds the JSON under that name, and the Errors and functions under their indexes.
	var hints Hints
	kept := map[int]*runtime.RemoteObject{}
	for _, property := range list.Result {
		value := property.Value
		if value == nil {
			continue
		}
		if property.Name == "json" && len(value.Value) <= maxHintBytes {
			hints.JSON = []byte(console.Describe(value))
		}
		if index, err := strconv.Atoi(property.Name); err == nil && index >= 0 && index < maxHints {
			kept[index] = value
		}
	}
	hints.Places, err = d.placesOf(ctx, kept)
	return hints, d.explain(err)
}

// placesOf asks V8, not the objects, so a page's own Error.prepareStackTrace changes nothing.
func (d *Document) placesOf(ctx context.Context, objects map[int]*runtime.RemoteObject) ([][]CallSite, error) {
	inspector := d.part.inspector
	places := make([][]CallSite, maxHints)

	stacks := devtools.NewBatch(d.session)
	for index, object := range objects {
		if object.Subtype != "error" {
			continue
		}
		params := runtime.GetExceptionDetailsParams{ErrorObjectID: object.ObjectID}
		devtools.AddThen(stacks, runtime.GetExceptionDetails, params, func(got runtime.GetExceptionDetailsResult) {
			if got.ExceptionDetails != nil {
				places[index] = inspector.Stack(got.ExceptionDetails.StackTrace, inspect.MaxStackDepth)
			}
		})
	}
	if err := stacks.Wait(ctx); err != nil {
		return nil, err
	}

	for index, object := range objects {
		if object.Type != "function" {
			continue
		}
		found, err := inspector.FunctionPlaces(ctx, object)
		if err != nil {
			return nil, err
		}
		places[index] = found
	}
	return places, nil
}

// Listener is an event listener on an element.
type Listener struct {
	Event string
	// At is where its function was written, and then each one that it wraps.
	At []CallSite
}

// Listeners lists what the page has added to the element itself.
func (e Element) Listeners(ctx context.Context) ([]Listener, error) {
	// The listeners' functions come only with an object that is in a group.
	const group = "listeners"
	d := e.document
	defer d.releaseGroup(group)
	grouped, err := e.callInOwnWorld(ctx, "function() { return this }", group)
	if err != nil {
		return nil, err
	}
	params := domdebugger.GetEventListenersParams{ObjectID: grouped.Result.ObjectID}
	got, err := devtools.Call(ctx, d.session, domdebugger.GetEventListeners, params)
	if err != nil {
		return nil, d.explain(err)
	}

	var listeners []Listener
	for _, found := range got.Listeners[:min(len(got.Listeners), maxListeners)] {
		at, err := d.listenerPlaces(ctx, found)
		if err != nil {
			return nil, d.explain(err)
		}
		listeners = append(listeners, Listener{Event: found.Type, At: at})
	}
	return listeners, nil
}

func (d *Document) listenerPlaces(ctx context.Context, listener *domdebugger.EventListener) ([]CallSite, error) {
	inspector := d.part.inspector
	if listener.Handler != nil && inspect.MayWrap(listener.Handler) {
		return inspector.FunctionPlaces(ctx, listener.Handler)
	}
	script := inspector.Script(listener.ScriptID, "")
	return []CallSite{{Script: script, Line: int(listener.LineNumber), Column: int(listener.ColumnNumber)}}, nil
}
