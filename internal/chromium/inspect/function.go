package inspect

import (
	"context"
	"regexp"
	"strings"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/debugger"
	"github.com/chromedp/cdproto/runtime"

	"sightline/internal/chromium/devtools"
)

const maxWrappers = 4

// Frameworks wrap a handler in a closure, which holds it under one of these names.
var wrappedName = regexp.MustCompile(`\b(?:handler|fn|listenerFn)\b`)

// MayWrap reports a function whose text suggests that it only calls another.
func MayWrap(function *runtime.RemoteObject) bool {
	return wrappedName.MatchString(function.Description)
}

// FunctionPlaces is where a function was written, and then each one that it wraps.
// It asks V8, and runs no code of the page.
func (i *Inspector) FunctionPlaces(ctx context.Context, function *runtime.RemoteObject) ([]CallSite, error) {
	var places []CallSite
	for range maxWrappers + 1 {
		internals, err := i.internalsOf(ctx, function)
		if err != nil {
			return nil, err
		}
		if bound := internals["[[TargetFunction]]"]; bound != nil {
			function = bound
			continue
		}
		if place, known := i.placeOf(internals["[[FunctionLocation]]"]); known {
			places = append(places, place)
		}

		scopes := internals["[[Scopes]]"]
		if scopes == nil || !MayWrap(function) {
			break
		}
		function, err = i.wrappedIn(ctx, scopes)
		if err != nil {
			return nil, err
		}
		if function == nil {
			break
		}
	}
	return places, nil
}

func (i *Inspector) placeOf(location *runtime.RemoteObject) (place CallSite, known bool) {
	if location == nil {
		return CallSite{}, false
	}
	var at debugger.Location
	if err := jsonv2.Unmarshal(location.Value, &at); err != nil || at.ColumnNumber == nil {
		return CallSite{}, false
	}
	return CallSite{Script: i.Script(at.ScriptID, ""), Line: int(at.LineNumber), Column: int(*at.ColumnNumber)}, true
}

// wrappedIn finds the handler that a function's nearest closure holds, or nil.
func (i *Inspector) wrappedIn(ctx context.Context, scopes *runtime.RemoteObject) (*runtime.RemoteObject, error) {
	list, err := i.Properties(ctx, scopes)
	if err != nil || len(list.Result) == 0 {
		return nil, err
	}
	nearest := list.Result[0].Value
	if nearest == nil || !strings.HasPrefix(nearest.Description, "Closure") {
		return nil, nil
	}

	variables, err := i.Properties(ctx, nearest)
	if err != nil {
		return nil, err
	}
	for _, variable := range variables.Result {
		isFunction := variable.Value != nil && variable.Value.Type == "function"
		if isFunction && wrappedName.MatchString(variable.Name) {
			return variable.Value, nil
		}
	}
	return nil, nil
}

func (i *Inspector) internalsOf(
	ctx context.Context,
	object *runtime.RemoteObject,
) (map[string]*runtime.RemoteObject, error) {
	got, err := i.Properties(ctx, object)
	if err != nil {
		return nil, err
	}
	byName := map[string]*runtime.RemoteObject{}
	for _, property := range got.InternalProperties {
		byName[property.Name] = property.Value
	}
	return byName, nil
}

// Properties lists an object's own properties, and those that only V8 sees.
func (i *Inspector) Properties(ctx context.Context, object *runtime.RemoteObject) (runtime.GetPropertiesResult, error) {
	params := runtime.GetPropertiesParams{ObjectID: object.ObjectID, OwnProperties: new(true)}
	return devtools.Call(ctx, i.Session, runtime.GetProperties, params)
}
