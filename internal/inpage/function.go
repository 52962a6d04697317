package inpage

import (
	"context"
	"reflect"
)

// Scope is where an in-page function runs: a document, or an element, which becomes the function's first argument.
type Scope interface {
	Call(ctx context.Context, result any, function string, args ...any) error
}

// Nothing is the result of a function that is called for its effect.
type Nothing struct{}

// Signature is what Go expects of an in-page function.
type Signature struct {
	// Name is the function's file and its export, as in "visible.showsLoading".
	Name      string
	Arguments []reflect.Type
	Result    reflect.Type
}

var signatures []Signature

// Signatures lists every function that the linked packages declare.
func Signatures() []Signature { return signatures }

func declare[Result any](name string, arguments ...reflect.Type) {
	signatures = append(signatures, Signature{Name: name, Arguments: arguments, Result: reflect.TypeFor[Result]()})
}

func call[Result any](ctx context.Context, scope Scope, name string, arguments ...any) (Result, error) {
	var result Result
	var into any = &result
	if _, unused := into.(*Nothing); unused {
		into = nil
	}
	err := scope.Call(ctx, into, name, arguments...)
	return result, err
}

// Func declares an in-page function with no arguments. Call it only to set a package's variable:
//
//	var jsShowsLoading = inpage.Func[bool]("visible.showsLoading")
//
//	loading, err := jsShowsLoading(ctx, document)
func Func[Result any](name string) func(context.Context, Scope) (Result, error) {
	declare[Result](name)
	return func(ctx context.Context, scope Scope) (Result, error) {
		return call[Result](ctx, scope, name)
	}
}

// Func1 is Func with one argument.
func Func1[A, Result any](name string) func(context.Context, Scope, A) (Result, error) {
	declare[Result](name, reflect.TypeFor[A]())
	return func(ctx context.Context, scope Scope, a A) (Result, error) {
		return call[Result](ctx, scope, name, a)
	}
}

// Func2 is Func with two arguments. A function that needs more takes a struct.
func Func2[A, B, Result any](name string) func(context.Context, Scope, A, B) (Result, error) {
	declare[Result](name, reflect.TypeFor[A](), reflect.TypeFor[B]())
	return func(ctx context.Context, scope Scope, a A, b B) (Result, error) {
		return call[Result](ctx, scope, name, a, b)
	}
}
