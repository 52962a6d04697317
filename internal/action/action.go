// Package action is the catalogue: everything that Sightline can be asked, each defined once.
// HTTP routes, OpenAPI, MCP tools, CLI flags and the reference all derive from it.
package action

import (
	"context"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/internal/base/schema"
	"sightline/internal/session"
)

// Workbench is the Client of calls that a person makes.
const Workbench = "workbench"

// Call asks for one action.
type Call struct {
	Action string
	// ID fills the {id} of the action's path: a session or a note.
	ID string
	// Input is a JSON object, or empty.
	Input []byte
	// Client, when set, tells one caller from another.
	Client string
}

// Reply is an action's answer: JSON with its text, or a file.
type Reply struct {
	JSON []byte
	Text string
	File *File
}

// File is the answer of an action that gives bytes.
type File struct {
	Data []byte
	Type string
	// Name is set for a download.
	Name string
	// Notes say what a picture leaves out.
	Notes []string
	// PageStatus is the HTTP status of a pictured page.
	PageStatus int
	// KeepFor is how long anyone may show the file again, on any site. Zero means that it is private.
	KeepFor time.Duration
	// Tag is the ETag of such a file.
	Tag string
}

// Text makes a File a result like any other.
func (f File) Text() string { return strings.Join(f.Notes, "; ") }

// Caller runs actions, in this process or over HTTP. Its errors have fault codes.
type Caller interface {
	Call(ctx context.Context, call Call) (Reply, error)
}

// Result is what an action gives. Text is the form that people and agents read.
type Result interface{ Text() string }

// Action is one entry of the catalogue.
type Action struct {
	Name, Summary string
	Method, Path  string
	// Status is that of success.
	Status int
	// Uploads marks an action whose request may be large.
	Uploads bool
	// Unhurried marks one that bounds its own time, and may outlast the action timeout.
	Unhurried     bool
	Input, Output reflect.Type

	run func(ctx context.Context, s *Service, call Call) (Result, error)
}

// InputSchema returns a new schema of the action's input.
func (a Action) InputSchema() *schema.Schema { return schema.For(a.Input) }

// GivesFile reports an action whose answer is bytes, not JSON.
func (a Action) GivesFile() bool { return a.Output == reflect.TypeFor[File]() }

func (a Action) with(change func(*Action)) Action {
	change(&a)
	return a
}

func created(a *Action)   { a.Status = http.StatusCreated }
func unhurried(a *Action) { a.Unhurried = true }
func uploads(a *Action)   { a.Uploads = true }

// define makes an action of a function. route is a method and a path.
func define[In any, Out Result](
	name, route, summary string,
	run func(*Service, context.Context, Call, In) (Out, error),
) Action {
	method, path, _ := strings.Cut(route, " ")
	return Action{
		Name:    name,
		Summary: summary,
		Method:  method,
		Path:    path,
		Status:  http.StatusOK,
		Input:   reflect.TypeFor[In](),
		Output:  reflect.TypeFor[Out](),
		run: func(ctx context.Context, s *Service, call Call) (Result, error) {
			var in In
			if err := schema.Decode(call.Input, &in); err != nil {
				return nil, err
			}
			return run(s, ctx, call, in)
		},
	}
}

// onPage defines POST /v1/sessions/{id}/name, which has the session to itself while it runs.
func onPage[In any, Out Result](name, summary string, run func(page, context.Context, In) (Out, error)) Action {
	return define(
		name,
		"POST /v1/sessions/{id}/"+name,
		summary,
		func(s *Service, ctx context.Context, call Call, in In) (out Out, err error) {
			err = s.inSession(ctx, call, func(ctx context.Context, p page) (err error) {
				out, err = run(p, ctx, in)
				return err
			})
			return out, err
		},
	)
}

// page is a session during one call.
type page struct {
	*session.Session
	service *Service
	client  string
}

type nothing struct{}

// Catalogue lists every action.
var Catalogue = sync.OnceValue(func() []Action {
	return slices.Concat(
		sessionActions(),
		pageActions(),
		oneShotActions(),
		noteActions(),
		siteActions(),
		personActions(),
		debugActions(),
	)
})

// Lookup finds an action by name.
func Lookup(name string) (Action, bool) {
	i := slices.IndexFunc(Catalogue(), func(a Action) bool { return a.Name == name })
	if i < 0 {
		return Action{}, false
	}
	return Catalogue()[i], true
}

// Fetch is the call that gets one of the service's own files, by the address that a reply gave.
func Fetch(address string) Call {
	given := strings.Split(address, "/")
	for _, a := range Catalogue() {
		// Every such path is /v1/things/{id}/kind/{name}.
		if parts := strings.Split(
			a.Path,
			"/",
		); a.Method == http.MethodGet && len(parts) == 6 && len(given) == 6 && parts[2] == given[2] &&
			parts[4] == given[4] {
			input, _ := json.Marshal(named{given[5]})
			return Call{Action: a.Name, ID: given[3], Input: input}
		}
	}
	return Call{}
}

// named is the input of an action whose path ends with {name}.
type named struct {
	Name string `json:"name"`
}

// Encode writes a value as a JSON object with a text field.
func Encode(value any, text string) ([]byte, error) {
	object, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	object = object[:len(object)-1]
	if len(object) > 1 {
		object = append(object, ',')
	}
	object, _ = jsontext.AppendQuote(append(object, `"text":`...), text) // invalid UTF-8 is replaced
	return append(object, '}'), nil
}
